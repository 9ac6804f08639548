"""Random nests around a sum. In many, a later iteration must not overtake an earlier one."""

import random

SIZES = [(0, 3), (3, 0), (1, 1), (4, 4), (5, 9), (8, 8), (9, 2), (17, 5), (33, 35), (40, 18)]


def _loop(dice: random.Random, counter: str, kind: str, start: str, end: str) -> str:
    tests = [f"< {end}"] * 3
    if kind != "size_t ":
        tests += [f"<= {end}", f"< {end} - 1"]
    step = dice.choice([f"{counter}++", f"++{counter}", f"{counter} += 1"])
    return f"for ({kind}{counter} = {start}; {counter} {dice.choice(tests)}; {step})"


def _with_variable(dice: random.Random, parts: list[str], element: str) -> list[str]:
    """The same, with the sum in a variable from inside or from outside."""
    start, name = dice.choice([("T sum = x[i];", "sum"), ("T sum = 0, old = x[i];", "sum"),
                               ("const int at = i + 1; T sum = x[at];", "sum"), ("t = x[i];", "t"),
                               ("if (x[i] > 0.05f) t = 0;", "t"), ("t *= 0.5f;", "t")])
    end = dice.choice([f"{element} = {name};", f"if ({name} > t) {{ t = 2 * {name}; }}",
                       f"{element} += {name};", f"z[0] += {name};"])
    parts = [each.replace(element, name) if each.startswith("for") else each for each in parts]
    return [start, *parts, end + " z[i] += old;" * ("old" in start)]


def nest(dice: random.Random, name: str) -> str:
    def rarely(usual: list[str], odd: list[str]) -> str:
        return dice.choice(odd if dice.random() < 0.15 else usual)

    kind = dice.choice(["int ", "int ", "long ", "size_t ", ""])
    size = kind or "int "
    starts = ["0", "0", "1"] + ([] if kind == "size_t " else ["-2", "m - 6"])
    has_rows = dice.random() < 0.4
    own = rarely(["r * n + i"], ["r + i", "r * m + i", "i * n + r", "i"]) if has_rows else rarely(
        ["i"], ["2 * i", "-i", "i * m", "i / 2", "0"])
    is_triangle = not has_rows and dice.random() < 0.4

    def near() -> str:
        return f"y[{own} {dice.choice('+-')} {dice.choice(['1', '2', '7', 'n', 'j'])}]"

    def outside() -> str:
        return rarely([f"y[{own}] = x[i];", f"y[{own}] *= 0.5f;", f"z[{own}] = y[{own}];"], [
            f"y[{own}] = {near().replace('j', '1')};", f"{near().replace('j', '3')} = x[i];",
            "z[i + 1] = 1;", f"y[{own}] += z[i];", f"t += y[{own}];", f"y[{own}] += t;",
            "z[0] = x[i];", f"y[{own}] = j;" if kind == "" else "z[i] *= 2;"])

    matrix = dice.choice(["a[j * n + i]", "a[j * n + i]", "a[i * m + j]", "a[i + j]"])
    factor = rarely(["x[j]", "y[j]" if is_triangle else "x[j + 1]"],
                    [near(), "y[j]", "y[j + 1]", "z[j]", "z[i]", "t"])
    inside = [f"y[{own}] {dice.choice('+-')}= {matrix} * {factor};"]
    if dice.random() < 0.15:
        beside = rarely(["(j - 1) * n + i"], ["j * n + i - 1", "j * n + i + 1", "j * m + i"])
        inside = [f"z[j * {rarely(['n'], ['m', '(n - 1)'])} + i] += 0.5f * z[{beside}];"]
    if dice.random() < 0.3:
        inside.insert(dice.randrange(2), dice.choice([
            "z[j] = z[j] * 0.5f + x[i];", "z[j] = z[j + 1] + x[i];", "z[j + 1] = z[j] + x[i];",
            "z[i + j] = z[i + j] * 0.5f + x[j];", f"z[i * m + j] = y[{own}];",
            f"z[{own}] += x[j];", "t = t * 0.5f + x[i];", "z[0] = z[0] * 0.5f + x[i];",
            "const T u = x[i] + x[j]; z[i] += u;"]))
    inner = _loop(dice, "j", kind, rarely(["0"], [*starts, "i"]), "i" if is_triangle else "m")
    parts = [outside() for _ in range(dice.randrange(2))]
    parts += [f"{inner} {{ {' '.join(inside)} }}"]
    parts += [outside() for _ in range(dice.randrange(2))]
    if dice.random() < 0.4:
        parts = _with_variable(dice, parts, f"y[{own}]")
    text = _loop(dice, "i", kind, rarely(["0"], starts), "n")
    text += " {\n      " + "\n      ".join(parts) + "\n    }"
    if has_rows:
        text = f"{_loop(dice, 'r', kind, dice.choice(starts), dice.choice('nm'))}\n    {text}"
    counters = "" if kind else "int r = 7, i = 8, j = 9; (void)r;"
    result = "t" if kind or dice.random() < 0.5 else "t + r + 3 * i + 5 * j"
    if result == "t" and not kind and "= j;" not in text:
        counters = "int r, i, j;" if has_rows else "int i, j;"
    # With a call beside it, the nest is versioned where it stands.
    call = "fflush(stdout);" * (dice.random() < 0.5)
    return f"""T {name}({size}n, {size}m, const T *a, const T *x, T *y, T *z) {{
  T t = 1; {counters}
  (void)z, (void)m, (void)x, (void)a, (void)y; {call}
  {text}
  return {result};
}}
"""


def program(seed: int, count: int) -> str:
    """Prints a line for each function."""
    dice = random.Random(seed)
    names = [f"nest{number}" for number in range(count)]
    sizes = ", ".join(f"{{{n}, {m}}}" for n, m in SIZES)
    return f"""#include <stddef.h>
#include <stdio.h>
#define T {dice.choice(['float', 'double'])}
{''.join(nest(dice, name) for name in names)}
static const int sizes[][2] = {{{sizes}}};
static T pool[4][4096];
static unsigned long long hash;

static void reset(void) {{
  for (int at = 0; at < 4 * 4096; at++)
    pool[at / 4096][at % 4096] = at * 37 % 101 / 1030.0 + 0.01;
}}
static void absorb(T result) {{
  pool[0][0] = result;
  for (size_t at = 0; at < sizeof pool; at++)
    hash = hash * 1099511628211ULL + ((const unsigned char *)pool)[at];
}}
#define RUN(f) \\
  hash = 0; \\
  for (int at = 0; at < {len(SIZES)}; at++) \\
    reset(), absorb(f(sizes[at][0], sizes[at][1], pool[0] + 1024, pool[1] + 1024, \\
                      pool[2] + 2048, pool[3] + 2048)); \\
  printf(#f " %llx\\n", hash);

int main(void) {{
  {' '.join(f'RUN({name})' for name in names)}
}}
"""
