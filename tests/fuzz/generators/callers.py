"""Functions that only their callers keep from overlapping, and pointers that take detours.

A subscript is loaded, so no guard can bound it. If hone wrongly concludes that every call passes
different objects, the clone keeps an element in a register while it is read from memory.
"""

import re

from ..program import Program
from .dice import Dice
from .signature import Signature

# @ stands for the program's name.
HELPERS = """\
static unsigned @_own[8], *@_saved;
static const int @_keys[] = {1, 0, 0, 1, 2, 0, 1, 0};
struct @_box { unsigned *first, *second; };
static unsigned *@_last(unsigned *x, unsigned *y) { return y; }
static unsigned *@_recall(void) { return @_saved; }
static void @_aim(unsigned **at, unsigned *x) { *at = x; }
static void @_swap(unsigned **x, unsigned **y) { unsigned *t = *x; *x = *y; *y = t; }
static unsigned *@_new(void) { return (unsigned *)__builtin_calloc(8, 4); }
"""
WORK = """\
static void @_work(int n, unsigned *to, const unsigned *from, const int *keys) {
<region>
for (int i = 0; i < n; i++)
*to = *to * 3 + from[keys[i]] + 1;
}
"""
PRODUCTS = ["* 0.3f + from[keys[i]]", "+ from[keys[i]] * 0.3f", "+ from[0] * 0.3f + from[keys[i]]"]
RELAY = "static void @_relay(int n, unsigned *x, unsigned *y) { @_work(n, <relayed>, @_keys); }\n"
OPENING = """\
unsigned x[8] = {1, 2, 3}, y[8] = {4, 5, 6}, *heap = @_new(), *more = <allocation>;
unsigned *p = x, *q = y, *r = heap, **at = &r, *list[2] = {more, @_own};
struct @_box box = {x, heap}, other = {y, @_own};
for (int i = 0; i < 8; i++) @_own[i] = b[i] + c[i];
@_saved = @_own;
"""
CLOSING = """\
for (int i = 0; i < 8; i++) a[i] += x[i] + 3 * y[i] + 5 * heap[i] + 7 * more[i] + 9 * @_own[i];
__builtin_free(heap), __builtin_free(more);
"""

# Each <word> is replaced by one of its alternatives.
GRAMMAR = {
    "region": " |  | #pragma omp parallel\n#pragma omp single",
    "relayed": "x, y | y, x | x, y + 1 | n > 5 ? y : x, y | x, @_saved",
    "allocation": "@_new() | (unsigned *)__builtin_calloc(8, 4)",
    "object": "x | y | heap | more | @_own | x | y | a",
    "variable": "p | q | r | p | q | *at | box.first | other.second | list[s & 1] | @_saved",
    "pointer": "<object> | <variable> | <variable> | <variable> | <detour>",
    "detour": "(m > 1 ? <variable> : <object>) | @_last(<object>, <variable>) | @_recall()"
              " | (unsigned *)(unsigned long)<variable> | (unsigned *)(void *)<object>"
              " | (unsigned *)__builtin_memset(<variable>, 1, 4)",
    "address": "&p | &q | &r | at | &box.first | &box.second | &list[1] | &@_saved",
    "move": "<variable> = <pointer>; | <variable> = <pointer>; | at = <address>; | other = box;"
            " | @_aim(<address>, <pointer>); | @_swap(<address>, <address>);"
            " | __builtin_memmove(<address>, <address>, sizeof p);"
            " | { unsigned *t = p; p = q; q = t; }",
    "statement": "<move> | <move> | if (m > s) <move>",
    "arguments": "n, <pointer>, <pointer>, @_keys | n, p, q, @_keys | n, q + 1, <pointer>, @_keys",
    "call": "@_work(<arguments>); | @_work(<arguments>); | @_work(<arguments>);"
            " | @_work(<arguments>); | @_relay(n, <pointer>, <pointer>);"
            " | { __typeof__(@_work) *go = @_work; go(<arguments>); }",
}


def generate(dice: Dice, name: str) -> Program:
    def expand(text: str) -> str:
        return re.sub(r"<(\w+)>", lambda word: expand(dice.choice(GRAMMAR[word[1]].split(" | "))),
                      text)

    signature = Signature(dice, name)
    signature.element, signature.constant = "unsigned", []
    steps = ["<statement>\n"] * dice.pick(0, 1, 1, 2, 3) + ["<call>\n"] * dice.mostly(1, 2)
    dice.shuffle(steps)
    body = expand("".join(steps))
    if dice.chance(0.4):
        body = f"for (int round = 0; round < 3; round++) {{\n{body}}}\n"
    text = HELPERS + WORK + RELAY * ("_relay" in body)
    text += f"void @({signature.parameters()}) {{\n{OPENING}{body}{CLOSING}}}\n"
    arguments = dice.arguments([0, 3, 5, 8, 8], [0, 1, 2, 3], [0, 1, 2])
    text = expand(text).replace("@", name)
    if dice.wants_products:
        signature.element = "float"
        text = text.replace("unsigned *", "float *").replace("unsigned x[", "float x[")
        text = text.replace(f"unsigned {name}_own", f"float {name}_own")
        text = text.replace("* 3 + from[keys[i]] + 1", dice.choice(PRODUCTS))
    return signature.program(text, signature.call("void"), arguments)
