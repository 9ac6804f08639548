"""OpenMP and OpenACC regions, for scalars.

The comments THREAD and BARRIER become calls in a traced build, which so finds races.
"""

from ..program import Program
from .dice import Dice
from .signature import Signature
from .statements import SIZES, STRIDES, Statements

THREAD, BARRIER = "/*thread*/", "/*barrier*/"


def shared_loop(code: Statements, is_collapsed: bool = False) -> str:
    dice, elements = code.dice, code.elements
    start, test, step = dice.pick(
        *[("0", "i < n", "i++")] * 4, ("1", "i < n - 1", "i++"), ("0", "i <= n", "i += 2"),
        ("n", "i > 0", "i--"),
    )
    # GCC 12 miscompiles an `unsigned` loop that counts down under schedule(dynamic), and a
    # directive converts a `long` bound to the counter's type, which the traced build does not.
    must_be_signed = step == "i--" or code.signature.integers["n"] == "long"
    kind = dice.pick("int", "int", "int", "long", "int" if must_be_signed else "unsigned")
    header = f"for ({kind} i = {BARRIER} {start}; {THREAD} {test}; {step})\n"
    elements.indices, elements.owner, elements.known = ["i"], "i", []
    if is_collapsed:
        header += f"for (int h = 0; {THREAD} h < 3; h++)\n"
        elements.indices, elements.owner = ["i", "h"], "(i * 3 + h)"
    parts = [code.statement(3)] * dice.chance(0.4) + [code.loop(1)]
    parts += [code.statement(2)] * dice.chance(0.4)
    return f"{header}{{\n{''.join(parts)}}}\n"


def _one_thread(code: Statements) -> str:
    return f"{{\n{code.loop(0)}}}\n"


def _program(signature: Signature, region: str) -> Program:
    dice = signature.dice
    if dice.chance(0.15):
        region = f"for (int round = 0; round < 2; round++) {{\n{region}m--;\n}}\n"
    text = f"void {signature.name}({signature.parameters()}) {{\n{region}}}\n"
    return signature.program(text, signature.call("void"), dice.arguments(SIZES, SIZES, STRIDES))


def openacc(dice: Dice, name: str) -> Program:
    signature = Signature(dice, name, ("bytes", "pairs", "rows"))
    code = Statements(signature)
    data = dice.pick("", " deviceptr(a, b, c)", " present(a[0:1], b[0:1], c[0:1])")
    if dice.chance(0.5):
        construct = dice.pick("serial", "serial", "kernels", "parallel num_gangs(1)")
        return _program(signature, f"#pragma acc {construct}{data}\n{_one_thread(code)}")
    collapse = dice.pick("", "", "", " collapse(2)")
    construct = dice.pick("parallel loop", "parallel loop gang", "kernels loop independent")
    loop = shared_loop(code, bool(collapse))
    return _program(signature, f"#pragma acc {construct}{collapse}{data}\n{loop}")


def openmp(dice: Dice, name: str) -> Program:
    signature = Signature(dice, name, ("bytes", "pairs", "rows"))
    code, kind = Statements(signature), dice.random()
    data = dice.pick("", " is_device_ptr(a, b, c)", " is_device_ptr(b)",
                     " map(tofrom: a[0:0]) map(to: b[0:0], c[0:0])")
    if kind < 0.25:
        return _program(signature, f"#pragma omp target{data}\n{_one_thread(code)}")
    if kind < 0.4:
        if dice.chance(0.5):
            code.elements.global_array = signature.global_array()
        return _program(signature, f"#pragma omp parallel\n#pragma omp single\n{_one_thread(code)}")
    if dice.chance(0.15):
        code.rare.append("#pragma omp atomic\n{target} += 3;")
    if kind < 0.55:
        loops = "".join(f"#pragma omp for\n{shared_loop(code)}" for _ in range(2))
        return _program(signature, f"#pragma omp parallel\n{{\n{loops}}}\n")
    collapse = dice.pick("", "", "", " collapse(2)")
    construct = dice.pick("parallel for", "parallel for", "parallel for schedule(dynamic)",
                          f"target teams distribute parallel for{data}")
    loop = shared_loop(code, bool(collapse))
    return _program(signature, f"#pragma omp {construct}{collapse}\n{loop}")
