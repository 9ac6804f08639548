"""Reads the command line."""

import re
from dataclasses import dataclass, field

from .tools import BuildError

USAGE = "build -o EXE [--count] [--fmad=true] [Clang flags] FILE.cu [FILE.cu|FILE.cpp|FILE.c ...]"

_FLAGS_WITH_VALUE = ("-include", "-I", "-isystem", "-D")
_EMULATED_LIBRARIES = ("-lcuda", "-lcudart")


@dataclass
class Options:
    output: str = ""
    counting: bool = False
    fusing: bool = False
    flags: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)


def parse(arguments: list[str]) -> Options:
    """Picks out the driver's own options and the sources. All else is a flag for Clang."""
    options = Options()
    words = iter(arguments)
    for word in words:
        if word == "-o":
            options.output = next(words, "")
        elif word == "--count":
            options.counting = True
        elif fmad := re.fullmatch(r"--?fmad=(true|false)", word):
            options.fusing = fmad[1] == "true"
        elif word in _FLAGS_WITH_VALUE:
            options.flags += [word, next(words, "")]
        elif re.fullmatch(r"[^-].*\.(cu|cpp|cc|cxx|c)", word):
            options.sources.append(word)
        elif word not in _EMULATED_LIBRARIES:
            options.flags.append(word)
    if not options.output or not options.sources:
        raise BuildError(f"an output and a source file are required\nusage: {USAGE}")
    return options
