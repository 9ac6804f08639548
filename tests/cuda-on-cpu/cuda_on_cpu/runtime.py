"""Compiles the C++ runtime once and keeps it in a cache that concurrent builds share."""

import fcntl
import hashlib
import os
import re
from pathlib import Path

from .tools import CLANG, run

_SOURCES = Path(__file__).resolve().parents[1] / "runtime"


def compiled_runtime(toolkit: Path) -> Path:
    """One object file with the whole runtime."""
    flags = ["-std=c++17", "-O2", "-isystem", str(toolkit / "include"), "-nostdlib", "-r"]
    sources = sorted(_SOURCES.glob("*.cpp"))
    headers = [*sorted(_SOURCES.glob("*.h")), toolkit / "include/cuda_runtime_api.h"]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cuda-on-cpu"
    path = cache / f"{_fingerprint([CLANG, *flags], sources + headers)}.o"
    if path.exists():
        return path

    cache.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            # Readers take no lock, so the object gets its name only when it is whole.
            partial = path.with_suffix(f".{os.getpid()}.partial")
            run(CLANG, *flags, *sources, "-o", partial)
            partial.replace(path)
    return path


def device_functions(runtime: Path) -> set[str]:
    """The names of the runtime's stand-ins for intrinsics and libdevice."""
    return set(re.findall(r"\bcoc_\w+", run("nm", "--defined-only", runtime)))


def _fingerprint(command: list[str], files: list[Path]) -> str:
    digest = hashlib.sha256(repr(command).encode())
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()
