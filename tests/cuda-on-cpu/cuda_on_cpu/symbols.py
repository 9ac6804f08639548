"""Writes the table through which the runtime finds a module's kernels and variables.

Each entry has the layout of `Symbol` in runtime/Symbols.h.
"""

from dataclasses import dataclass

from .ir import expect, operands


@dataclass(frozen=True)
class Variable:
    name: str
    address_space: str


@dataclass(frozen=True)
class Kernel:
    name: str
    parameters: list[str]
    max_threads: int


def symbol_table(module: str, symbols: list[Kernel | Variable]) -> list[str]:
    """Entries in the section coc_symbols, which the linker joins across modules."""
    lines: list[str] = []
    for index, symbol in enumerate(symbols):
        prefix = f"@coc.{module}{index}"
        key = module + symbol.name[1:].strip('"')
        lines.append(f'{prefix}.key = private constant [{len(key) + 1} x i8] c"{key}\\00"')
        if isinstance(symbol, Kernel):
            lines += _thunk(f"{prefix}.thunk", symbol)
            lines.append(_parameter_sizes(f"{prefix}.sizes", symbol))
            pointer, address = "ptr", f"{prefix}.thunk"
            rest = f"i64 {symbol.max_threads}, i64 {len(symbol.parameters)}, ptr {prefix}.sizes"
        else:
            pointer, address = f"ptr {symbol.address_space}", symbol.name
            rest = "i64 0, i64 0, ptr null"
        lines.append(
            f"{prefix} = global {{ptr, {pointer}, i64, i64, ptr}} "
            f'{{ptr {prefix}.key, {pointer} {address}, {rest}}}, section "coc_symbols", align 8'
        )
    return lines


def _thunk(name: str, kernel: Kernel) -> list[str]:
    """A function that calls the kernel with the argument array of cudaLaunchKernel."""
    lines = [f"define internal void {name}(ptr %arguments) {{"]
    arguments = []
    for i, parameter in enumerate(kernel.parameters):
        lines.append(f"  %slot{i} = getelementptr ptr, ptr %arguments, i64 {i}")
        lines.append(f"  %address{i} = load ptr, ptr %slot{i}")
        type_and_attributes = parameter.rsplit(" ", 1)[0]
        if "byval(" in parameter:
            arguments.append(f"{type_and_attributes} %address{i}")
        else:
            lines.append(f"  %value{i} = load {_value_type(parameter)}, ptr %address{i}, align 1")
            arguments.append(f"{type_and_attributes} %value{i}")
    return [*lines, f"  call void {kernel.name}({', '.join(arguments)})", "  ret void", "}"]


def _parameter_sizes(name: str, kernel: Kernel) -> str:
    sizes = [
        f"i64 ptrtoint (ptr getelementptr ({_value_type(parameter)}, ptr null, i64 1) to i64)"
        for parameter in kernel.parameters
    ]
    return f"{name} = private constant [{len(sizes)} x i64] [{', '.join(sizes)}]"


def _value_type(parameter: str) -> str:
    """The type of the object that the host passes for a parameter."""
    if "byval(" in parameter:
        return operands(parameter.partition("byval(")[2])[0]
    return expect(r"<.*?>|\S+", parameter)[0]
