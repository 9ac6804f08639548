"""Loop nests whose arrays and sizes are not plain parameters."""

import re
from collections.abc import Callable

from ..program import Program
from .dice import Dice
from .regions import shared_loop
from .signature import Signature
from .statements import SIZES, STRIDES, Statements

# Each gives the text and the driver of a program, from its signature and its loops.
Spelling = Callable[[Signature, str], tuple[str, str]]

# For an element type, the class and how to make one from a pointer.
CONTAINERS = [
    ("lent_vector<{bare}>", "vector_at({start})"),
    ("std::span<{element}>", "std::span<{element}>({start}, 4096)"),
    ("lent_array<{element}>", "lent_array<{element}>({start})"),
    ("open_view<{element}>", "open_view<{element}>{{{start}}}"),
    ("closed_view<{element}>", "closed_view<{element}>({start})"),
]


def _renamed(body: str, pattern: str, names: str = "nmsabc") -> str:
    return re.sub(rf"(?<![\w.>])([{names}])\b", pattern, body)


def _members(signature: Signature) -> str:
    return signature.parameters().replace(", ", ";\n") + ";\n"


def _values(signature: Signature) -> str:
    """The arguments, with the conversions that a list in braces needs."""
    values = signature.arguments()
    for k, kind in enumerate(signature.integers.values()):
        values = values.replace(f"call->v[{k}]", f"({kind})call->v[{k}]")
    return values


def _between_calls(signature: Signature, body: str) -> tuple[str, str]:
    call = 'keep("mark", 4);\n'
    head = f"void {signature.name}({signature.parameters()})"
    return f"{head} {{\n{call}{body}{call}}}\n", signature.call("void")


def _in_struct(signature: Signature, body: str) -> tuple[str, str]:
    name, kind = signature.name, f"struct {signature.name}_state"
    star, access, passed = signature.dice.mostly(("*", "p->", "&"), ("", "p.", ""))
    body = _renamed(body, access + r"\1")
    text = f"{kind} {{\n{_members(signature)}}};\nvoid {name}({kind} {star}p) {{\n{body}}}\n"
    return text, f"{{ {kind} state = {{{_values(signature)}}}; {name}({passed}state); }}"


def _in_globals(signature: Signature, body: str) -> tuple[str, str]:
    name = signature.name
    pattern = rf"{name}_\1"
    setter = "".join(f"{name}_{each} = {each};\n" for each in "nmsabc")
    text = (f"{_renamed(_members(signature), pattern)}"
            f"void {name}_set({signature.parameters()}) {{\n{setter}}}\n"
            f"void {name}(void) {{\n{_renamed(body, pattern)}}}\n")
    return text, f"{name}_set({signature.arguments()}); {name}();"


def _in_method(signature: Signature, body: str) -> tuple[str, str]:
    name, dice = signature.name, signature.dice
    template, arguments = dice.pick(("", ""), ("template <typename T> ", "<int>"))
    body = _renamed(body, r"this->\1") if dice.chance(0.3) else body
    method = f"void {name}() {{\n{body}}}\n"
    text = f"{template}struct {name}_state {{\n{_members(signature)}{method}}};\n"
    return text, f"{name}_state{arguments}{{{_values(signature)}}}.{name}();"


def _in_lambda(signature: Signature, body: str) -> tuple[str, str]:
    head = f"void {signature.name}({signature.parameters()})"
    work = f"auto work = [{signature.dice.pick('&', '=')}] {{\n{body}}};\n"
    return f'{head} {{\n{work}keep("mark", 4);\nwork();\n}}\n', signature.call("void")


def _in_containers(signature: Signature, body: str) -> tuple[str, str]:
    kind, making = signature.dice.choice(CONTAINERS)
    start = ".get()" if "lent_array" in kind else ".data()"
    body = re.sub(r"\b([abc]) \+ \(", rf"\1{start} + (", body)
    parameters = [f"{integer} {name}" for name, integer in signature.integers.items()]
    arguments, made = [f"call->v[{k}]" for k in range(3)], ""
    for k, array in enumerate("abc"):
        element = "const " * (array in signature.constant) + signature.element
        parts = {"element": element, "bare": signature.element,
                 "start": f"({element} *)call->p[{k}]"}
        parameters.append(f"{kind.format(**parts)} &{array}")
        arguments.append(array)
        made += f"auto {array} = {making.format(**parts)}; "
    text = f"void {signature.name}({', '.join(parameters)}) {{\n{body}}}\n"
    return text, f"{{ {made}{signature.name}({', '.join(arguments)}); }}"


def _generate(signature: Signature, spell: Spelling) -> Program:
    dice, code = signature.dice, Statements(signature)
    if dice.chance(0.2) and spell is not _in_lambda:
        body = f"#pragma omp parallel for\n{shared_loop(code)}"
    else:
        if dice.chance(0.15):
            code.rare.append("if ({test} && n > 99) __builtin_trap();")
        if dice.chance(0.15) and spell is not _in_lambda:
            code.rare += ["m--;", "if (m > 2) m = 2;"]
        body = code.loop(0)
    text, driver = spell(signature, body)
    return signature.program(text, driver, dice.arguments(SIZES, SIZES, STRIDES))


def structs(dice: Dice, name: str) -> Program:
    signature = Signature(dice, name, ("pairs", "rows", "indirect", "indirect"))
    return _generate(signature, dice.pick(_between_calls, _in_struct, _in_struct, _in_globals))


def classes(dice: Dice, name: str) -> Program:
    spell = dice.pick(_in_method, _in_lambda, _in_containers, _in_containers)
    shapes = () if spell is _in_containers else ("pairs", "indirect")
    return _generate(Signature(dice, name, shapes), spell)
