"""Points what device code leaves undefined at the runtime and at libm."""

import ctypes
import re

from .ir import GLOBAL_NAME
from .tools import BuildError

_DYNAMIC_SHARED = "@CocDynamicShared"
_EXTERN_SHARED = re.compile(rf"^({GLOBAL_NAME}) = external .*addrspace\(3\).*$", re.M)
_LIBM = ctypes.CDLL("libm.so.6")


def mark_maths_pure(ir: str) -> str:
    """Says that libdevice functions without pointer parameters touch no memory.

    The optimiser would otherwise learn that from their bodies, which it does not get.
    """
    declaration = r"^(declare .*@__nv_\w+\((?:(?!ptr)[^)])*\)) #\d+"
    return re.sub(declaration, r"\1 nounwind willreturn nosync memory(none)", ir, flags=re.M)


def bind_externals(ir: str, source: str, provided: set[str]) -> str:
    """Renames external functions to their stand-ins, and extern __shared__ to one buffer."""
    if re.search(r'\basm (?:\w+ )*"[^"]', ir):
        raise BuildError(f"{source}: inline PTX is not supported")

    renamed = {name: _DYNAMIC_SHARED for name in _EXTERN_SHARED.findall(ir)}
    for name in re.findall(r"^declare .*?@([\w.$]+)\(", ir, re.M):
        stand_in = _stand_in(name, provided)
        if not stand_in:
            raise BuildError(
                f"{source}: unsupported device intrinsic or undefined device function {name}"
            )
        renamed[f"@{name}"] = f"@{stand_in}"

    ir = _EXTERN_SHARED.sub("", ir)
    # Matching string constants as well keeps an @ inside one from being taken for a name.
    ir = re.sub(rf'c"[^"]*"|{GLOBAL_NAME}', lambda token: renamed.get(token[0], token[0]), ir)
    return f"{ir}{_DYNAMIC_SHARED} = external addrspace(3) global [0 x i8]\n"


def _stand_in(name: str, provided: set[str]) -> str | None:
    """llvm.nvvm.a.b becomes coc_a_b, and __nv_f becomes coc_nv_f or else libm's f."""
    ours = "coc_" + re.sub(r"^(llvm\.nvvm\.(read\.ptx\.)?|__)", "", name).replace(".", "_")
    if ours in provided:
        return ours
    if name.startswith("__nv_"):
        maths = name.removeprefix("__nv_")
        return maths if hasattr(_LIBM, maths) else None
    portable_intrinsic = name.startswith("llvm.") and not name.startswith("llvm.nvvm.")
    return name if portable_intrinsic or name in ("malloc", "free") else None
