"""CUDA kernels and their launches, for restrict and scalars."""

import re

from ..program import Program
from .dice import Dice
from .signature import Signature
from .statements import SIZES, STRIDES, Statements


def _index(dice: Dice, axis: str) -> str:
    block, size, thread = (f"{each}.{axis}" for each in ("blockIdx", "blockDim", "threadIdx"))
    return dice.pick(*[f"{block} * {size} + {thread}"] * 4, f"{thread} + {size} * {block}",
                     f"{thread} * gridDim.{axis} + {block}", f"{block} * 4 + {thread}")


def _opening(code: Statements) -> tuple[str, bool]:
    """Text that defines the thread's indices and opens a brace, and whether it reads y."""
    dice, elements = code.dice, code.elements
    kind, x = dice.pick("int", "int", "int", "unsigned", "long", "unsigned long"), _index(dice, "x")
    elements.indices, elements.owner = ["i"], "i"
    if dice.chance(0.7):
        return dice.pick(
            f"{kind} i = {x};\nif (i {dice.pick('<', '<', '<=')} n) {{\n",
            f"{kind} i = {x};\nif (i >= n) return;\n{{\n",
            f"{kind} i = {x};\nif (i > 0 && i < n - 1) {{\n",
            f"{kind} i = {x};\n{{\n",
            f"{kind} i = n - 1 - (int)({x});\nif (i >= 0) {{\n",
            f"for ({kind} i = {x}; i < n; i += gridDim.x * blockDim.x) {{\n",
        ), False
    elements.indices, elements.owner = ["i", "h"], dice.pick("(h * n + i)", "(i * m + h)")
    if dice.chance(0.3):
        return (f"{kind} i = blockIdx.x;\n"
                "if (i < n) for (int h = threadIdx.x; h < m; h += blockDim.x) {\n"), False
    return f"{kind} i = {x}, h = {_index(dice, 'y')};\nif (i < n && h < m) {{\n", True


def generate(dice: Dice, name: str) -> Program:
    signature = Signature(dice, name, ("bytes", "pairs", "rows"))
    code = Statements(signature)
    opening, reads_y = _opening(code)
    if signature.element == "unsigned" and signature.shapes["c"] == "flat" and dice.chance(0.3):
        signature.constant = []
        code.rare.append("atomicAdd(c + 40, {value});")
    body = opening + "".join(code.statement(1) for _ in range(dice.pick(1, 1, 2))) + "}\n"

    parameters, arguments = signature.parameters(), signature.arguments()
    above, callee, form = "", name, dice.random()
    if form < 0.15:
        above, callee = "template <int Leaf>\n", f"{name}<{dice.pick(1, 3, 4)}>"
        body = body.replace("LEAF", "Leaf")
    elif form < 0.3:
        above = f"struct {name}_all {{ {parameters.replace(',', ';')}; }};\n"
        body = re.sub(r"\b[abcnms]\b", r"p.\g<0>", body)
        for k, kind in enumerate(signature.integers.values()):
            arguments = arguments.replace(f"call->v[{k}]", f"({kind})call->v[{k}]")
        parameters, arguments = f"{name}_all p", f"{name}_all{{{arguments}}}"
    driver = ("const dim3 grid(call->v[3], call->v[4]), block(call->v[5], call->v[6]);\n"
              f"  {callee}<<<grid, block>>>({arguments});")
    # A launch along an axis that the kernel ignores is a race, unless its threads write nothing.
    along_x, along_y = [1, 1, 2, 3, 4], [1, 2, 3] if reads_y else [1] * 15 + [2]
    values = dice.arguments(SIZES, SIZES, STRIDES, along_x, along_y, along_x, along_y)
    return signature.program(
        f"{above}__global__ void {name}({parameters}) {{\n{body}}}\n", driver, values
    )
