"""The text of a file of programs."""

import re

from .generators.regions import BARRIER, THREAD
from .program import Program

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
    source = source.replace(THREAD, "next_thread(),").replace(BARRIER, "barrier() +")
    if "<<<" not in source:
        return source
    source = re.sub(r"(\S+)<<<grid, block>>>", r"EACH_THREAD(grid, block) \1", source)
    return source.replace("\n", '\n#include "threads.h"\n', 1)
