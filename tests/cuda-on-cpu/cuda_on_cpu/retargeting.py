"""Turns optimised NVPTX IR into x86-64 IR, and lists what the host may refer to."""

import re

from .ir import GLOBAL_NAME, expect, operands
from .symbols import Kernel, Variable

_MAX_THREADS = 1024
_LINKAGE = r"\b(?:dso_local|linkonce_odr|weak_odr|weak|internal|private|hidden|protected) "
_VARIABLE = re.compile(
    rf"(?P<name>{GLOBAL_NAME}) = (?!external )(?P<prefix>.*?)(?:global|constant) (?P<rest>.*)"
)


def retarget(ir: str) -> str:
    """Every definition becomes internal, because host code defines the same names."""
    lines = ['target triple = "x86_64-pc-linux-gnu"']
    for line in ir.split("\n"):
        if not re.match(r"target |\$|@llvm\.(compiler\.)?used", line):
            lines.append(_retarget_line(line))
    return "\n".join(lines) + "\n"


def host_visible_symbols(ir: str) -> list[Kernel | Variable]:
    """The kernels and the __device__ and __constant__ variables in NVPTX IR."""
    launch_bounds = dict(re.findall(r'^attributes (#\d+) .*"nvvm.maxntid"="(\d+)"', ir, re.M))
    symbols: list[Kernel | Variable] = []
    for line in ir.split("\n"):
        if line.startswith("define ") and " ptx_kernel " in line:
            name, rest = expect(rf"({GLOBAL_NAME})\((.*)", line).groups()
            max_threads = launch_bounds.get(expect(r"#\d+", rest)[0], _MAX_THREADS)
            symbols.append(Kernel(name, operands(rest), int(max_threads)))
        elif variable := _VARIABLE.match(line):
            if space := re.search(r"addrspace\([14]\)", variable["prefix"]):
                symbols.append(Variable(variable["name"], space[0]))
    return symbols


def _retarget_line(line: str) -> str:
    if line.startswith("define "):
        signature = re.sub(rf"{_LINKAGE}|ptx_kernel ", "", line.removeprefix("define "))
        return "define internal " + re.sub(r" comdat(\(.*?\))?(?= )", "", signature)
    if variable := _VARIABLE.match(line):
        return _retarget_variable(variable["name"], variable["prefix"], variable["rest"])
    if line.startswith("attributes "):
        return re.sub(r' "target-(cpu|features)"="[^"]*"', "", line)
    if line.startswith("declare ") and "@llvm." not in line:
        return line.replace(" immarg", "").replace("dso_local ", "")
    if line.startswith("  "):
        return re.sub(r' syncscope\("\w*"\)', "", line)
    return line


def _retarget_variable(name: str, prefix: str, rest: str) -> str:
    """Constants become writable, for cudaMemcpyToSymbol.

    __device__ variables go in one section, so that the runtime knows them by their address.
    """
    rest = re.sub(r", comdat(\(.*?\))?(?=,|$)", "", rest)
    if "addrspace(1)" in prefix:
        rest += ', section "coc_globals"'
    prefix = re.sub(rf"{_LINKAGE}|\w*unnamed_addr ", "", prefix)
    return f"{name} = internal {prefix}global {rest}"
