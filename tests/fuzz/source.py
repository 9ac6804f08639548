"""The text of a file of programs."""

import re

from .generators.regions import BARRIER, THREAD
from .program import Program

HOOKS = {THREAD: "next_thread(),", BARRIER: "barrier() +"}
PRELUDE = """\
#include "program.h"
#ifndef ROW
#define ROW 24
#endif
#ifndef LEAF
#define LEAF 3
#endif
#define AT(array, index) array[index]
#define AT2(row, column) ((row) * ROW + (column))
#define READ(index) (*a += b[index])
#define ADD_PRODUCT(index) (*a += b[index] * *c)
#define ADD_INVARIANT(index) (*a += b[index] + c[0] * c[1])
static {device}long index_of(long row, long column) {{ return row * 8 + column; }}
"""


def source_of(programs: list[Program], is_cuda: bool) -> str:
    parts = [PRELUDE.format(device="__device__ " * is_cuda)]
    for each in programs:
        head = f"static void {each.name}_run(const struct call *call)"
        parts += [each.text, f"{head} {{\n  {each.driver}\n}}\n"]
    rows = "".join(f'  {{"{each.name}", {each.name}_run, {each.layout}}},\n' for each in programs)
    return "\n".join([*parts, f"struct program programs[] = {{\n{rows}  {{0}}}};\n"])


def traceable(source: str) -> str:
    """The same as sequential host code that tells the tracer where each thread starts."""
    for comment, call in HOOKS.items():
        source = source.replace(comment, call)
    if "<<<" not in source:
        return source
    source = re.sub(r"(\S+)<<<grid, block>>>", r"EACH_THREAD(grid, block) \1", source)
    return source.replace("\n", '\n#include "threads.h"\n', 1)


def without_quoted_hooks(preprocessed: str) -> str:
    """A dispatch makes a string of the original, and would take a hook in it for an edit."""
    hooks = "|".join(re.escape(each) + " ?" for each in HOOKS.values())
    return re.sub(r'"(?:[^"\\\n]|\\.)*"', lambda text: re.sub(hooks, "", text[0]), preprocessed)
