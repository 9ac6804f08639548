"""The kernels. Each is a folder that holds a kernel, its reference and their driver."""

from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs"

OPENMP = ("-fopenmp",)
OPENACC = ("-fopenacc",)
# Loaded indices have no bounds on the host, so only the callers can tell the arrays apart.
CALLERS = ("--whole-program",)


@dataclass(frozen=True)
class HostKernel:
    name: str
    flags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # For hone.


HOST = [
    # Linear algebra
    HostKernel("gemm"),
    HostKernel("bicg"),
    HostKernel("trisolve"),
    HostKernel("gesummv", OPENACC),
    HostKernel("gram", OPENMP),
    # Stencils
    HostKernel("jacobi"),
    HostKernel("shallow-water"),
    HostKernel("fir"),
    HostKernel("line-sweep", OPENMP),
    # Sparse matrices
    HostKernel("csr", options=CALLERS),
    HostKernel("csr-transposed", options=CALLERS),
    HostKernel("banded"),
    # N-body
    HostKernel("gravity"),
    HostKernel("lennard-jones", OPENMP),
    HostKernel("leapfrog"),
    # Recursion
    HostKernel("halved-product"),
    HostKernel("transpose"),
    HostKernel("edit-distance"),
    HostKernel("knapsack"),
]
CUDA = ["gemm", "gesummv", "heat", "line-sweep", "csr", "gravity", "coulomb", "lennard-jones"]
