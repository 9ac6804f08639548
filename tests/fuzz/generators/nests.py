"""Host functions with loop nests, for restrict."""

from ..program import Program
from .dice import Dice
from .signature import Signature
from .statements import SIZES, STRIDES, Statements


def generate(dice: Dice, name: str) -> Program:
    signature = Signature(dice, name, ("bytes", "pairs", "rows"))
    code, result = Statements(signature), dice.pick("void", "void", signature.element)
    if dice.chance(0.25):
        code.elements.global_array = signature.global_array()
    helper = ""
    if result != "void":
        code.rare += ["sum += {value};", "if ({test}) return sum;"]
    if dice.chance(0.2):
        moved = dice.pick(*"abc")
        code.rare += [f"{moved}{dice.pick('++', '--', ' += s', ' += 2')};", "m--;"]
    if dice.chance(0.25) and "bytes" not in signature.shapes.values():
        helper = f"static void {name}_add({signature.element} *to, {signature.element} x) {{\n"
        helper += f"to[{dice.pick(0, 0, 1)}] += x;\n}}\n"
        code.rare += [f"{name}_add(&{{target}}, {{value}});",
                      "__builtin_memset(&{target}, 0, (m & 3) * sizeof({target}));"]
    body = code.loop(0) + (code.statement(1) if dice.chance(0.3) else "")
    if result != "void":
        body = f"{result} sum = 0;\n{body}return sum;\n"
    head = f"{dice.pick('', '', 'static ')}{result} {name}({signature.parameters()})"
    arguments = dice.arguments(SIZES, SIZES, STRIDES)
    return signature.program(f"{helper}{head} {{\n{body}}}\n", signature.call(result), arguments)
