"""A file of nests, which prints a line for each."""

import re

from . import shapes
from .dice import Dice
from .sums import sums
from .threads import grid, shared

SHAPES = [sums, sums, sums, shapes.product, shapes.product, shapes.product, shapes.factorisation,
          shapes.stencil, shapes.stencil, shapes.borders, shapes.columns, shapes.calls]
# n, m and the length of a row. In the last ones, the rows are too short.
SIZES = [(0, 3, 4), (3, 0, 4), (1, 1, 2), (2, 3, 5), (4, 4, 9), (5, 9, 16), (8, 8, 8), (9, 2, 12),
         (17, 5, 24), (33, 35, 41), (40, 18, 48), (12, 13, 7), (9, 9, 0), (10, 10, 9)]


def function(seed: int, for_threads: bool) -> str:
    dice = Dice(f"order {seed}")
    text = dice.choice(SHAPES + [shared, shared, grid] * 5 * for_threads)(dice)
    if dice.chance(0.15):  # The same with declared rows.
        text = re.sub(r"\b([axyz])\[\(([^()]*)\) \* ld \+ ([^][]*)\]", r"\1_rows[\2][\3]", text)
        text = "if (n < 40 && m < 40)\n" + text
    size = dice.kind or "int "
    counters = "" if dice.kind else "int i = 7, j = 8, k = 9;"
    results = ["near[0] + near[1] + at", "0" if dice.kind else "i + 3 * j + 5 * k"]
    return f"""
T nest{seed}({size}n, {size}m, {size}ld, const T *a, const T *x, T *y, T *z) {{
  T t = 1, near[3] = {{0}}; {size}at = 0; {counters}
  const T (*a_rows)[48] = (const T (*)[48])a, (*x_rows)[48] = (const T (*)[48])x;
  T (*y_rows)[48] = (T (*)[48])y, (*z_rows)[48] = (T (*)[48])z;
  (void)a_rows, (void)x_rows, (void)y_rows, (void)z_rows, (void)n, (void)m, (void)ld;
  {text}
  return t + {' + '.join(results)};
}}
"""


def program(seeds: range, element: str, for_threads: bool) -> str:
    sizes = ", ".join(f"{{{n}, {m}, {row}}}" for n, m, row in SIZES)
    return f"""#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#define T {element}
/* hone gives no threads to maths in a program that it sees read errno. */
extern int *error_place(void) __asm__("__errno_location");
static int *(*volatile error)(void) = error_place;
{''.join(function(seed, for_threads) for seed in seeds)}
static const int sizes[][3] = {{{sizes}}};
static T pool[4 * 4096], fresh[4 * 4096];
static unsigned long long hash;

/* The sign of a NaN is outside hone's promise. */
static void absorb(T result) {{
  pool[0] = result + *error();
  for (size_t at = 0; at < 4 * 4096; at++) {{
    unsigned long long bits = 0;
    if (pool[at] == pool[at])
      memcpy(&bits, &pool[at], sizeof(T));
    hash = (hash ^ bits) * 1099511628211ULL + (hash >> 40);
  }}
}}
/* In the last call, the arrays overlap. */
#define RUN(f) \\
  hash = 0; \\
  for (int at = 0; at <= {len(SIZES)}; at++) {{ \\
    const int *size = sizes[at < {len(SIZES)} ? at : 5], apart = at < {len(SIZES)} ? 4096 : 3; \\
    memcpy(pool, fresh, sizeof pool), *error() = 0; \\
    absorb(f(size[0], size[1], size[2], pool + 1024, pool + 1024 + apart, \\
             pool + 1024 + 2 * apart, pool + 1024 + 3 * apart)); \\
  }} \\
  printf(#f " %llx\\n", hash);

int main(void) {{
  for (int at = 0; at < 4 * 4096; at++)
    fresh[at] = at * 37 % 101 / 1030.0 + 0.01;
  {' '.join(f'RUN(nest{seed})' for seed in seeds)}
  return 0;
}}
"""
