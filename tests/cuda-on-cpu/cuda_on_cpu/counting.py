"""Reports each memory access to the runtime, which decides by its address whether it counts."""

import re

from .ir import expect, operands

_COUNTERS = ("Load", "Store", "BytesRead", "BytesWritten")
_ADDRESS_OPERAND = (
    r"^(?P<type>ptr(?: addrspace\(\d+\))?) "
    r"(?:(?:\w+(?:\(\d+\))?|align \d+) )*?"  # Attributes of a call's argument.
    r"(?P<value>[%@].*|(?:getelementptr|addrspacecast|inttoptr) .*|\w+)$"
)


def instrument(ir: str) -> str:
    """Puts counting calls before every instruction that reads or writes memory."""
    lines: list[str] = []
    for line in ir.split("\n"):
        lines += [*_counting_calls(line), line]
    lines += [f"declare void @cocCount{counter}(ptr, i64)" for counter in _COUNTERS]
    return "\n".join(lines) + "\n"


def _counting_calls(line: str) -> list[str]:
    if access := re.match(r"  (?:%\S+ = )?(load|store) (.*)", line):
        opcode, rest = access.groups()
        vector = re.match(r"(?:atomic |volatile )*<(\d+) x", rest)
        address = re.sub(r" (unordered|monotonic|acquire|release|seq_cst)$", "", operands(rest)[1])
        return [_call(opcode.capitalize(), address, f"i64 {vector[1] if vector else 1}")]
    if atomic := re.match(r"  (?:%\S+ = )?(?:atomicrmw|cmpxchg) .*?(ptr.*)", line):
        address = operands(atomic[1])[0]
        return [_call("Load", address, "i64 1"), _call("Store", address, "i64 1")]
    if bulk := re.match(r"  .*call void @llvm\.(memcpy|memmove|memset)\.[\w.]+\((.*)", line):
        target, source, size = operands(bulk[2])[:3]
        reads = [] if bulk[1] == "memset" else [_call("BytesRead", source, size)]
        return [_call("BytesWritten", target, size), *reads]
    return []


def _call(counter: str, operand: str, amount: str) -> str:
    address = expect(_ADDRESS_OPERAND, operand)
    return f"  call void @cocCount{counter}({address['type']} {address['value']}, {amount})"
