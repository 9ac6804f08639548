"""Faults to plant in hone, each of which the fuzzer must catch. See planting.py."""

from dataclasses import dataclass

ORDERS = "orders"  # In place of a family: the nests of scripts/fuzz-orders.


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    old: str  # Occurs once in the file.
    new: str
    families: tuple[str, ...]  # Each must catch it by itself.
    embedded_by: str = ""  # For a runtime header, the source that carries it as text.


FAULTS = [
    Fault(
        name="guard-off-by-one",
        file="include/hone/runtime/guard.h",
        old="(a_.hi_ < b_.lo_ || b_.hi_ < a_.lo_)",
        new="(a_.hi_ <= b_.lo_ || b_.hi_ < a_.lo_)",
        families=("nests", "kernels", "openacc"),
        embedded_by="rewriters/version/Helpers.cpp",
    ),
    Fault(
        name="dropped-write-back",
        file="rewriters/scalars/Edits.cpp",
        old='After[Loop].push_back("if (" + Held + ") "',
        new='After[Loop].push_back("if (0 && " + Held + ") "',
        families=("openmp", "openacc"),
    ),
    Fault(
        name="skipped-obligation",
        file="analyses/recursion/proof/Cover.cpp",
        old='P.refute(Missing, "every point of its box is visited");',
        new="",
        families=("covers",),
    ),
    Fault(
        name="missed-dependence",
        file="analyses/loops/Conflicts.cpp",
        old="std::abs(*Step))",
        new="std::abs(*Step) + 1)",
        families=("verdicts",),
    ),
    Fault(
        name="illegal-order",
        file="analyses/schedule/Preserves.cpp",
        old="Sets.notNegative(From - To - 1)",
        new="Sets.notNegative(From - To - 2)",
        families=(ORDERS,),
    ),
]
