"""Helpers for reading textual LLVM IR."""

import re

from .tools import BuildError

GLOBAL_NAME = r'@(?:"[^"]*"|[-\w.$]+)'


def expect(pattern: str, text: str) -> re.Match[str]:
    """Searches for a pattern that IR in any known form contains."""
    match = re.search(pattern, text)
    if not match:
        raise BuildError(f"cannot read this IR: {text.strip()}")
    return match


def operands(text: str) -> list[str]:
    """Splits at top-level commas, stopping at an unmatched closing bracket."""
    parts = [""]
    depth = 0
    for char in text:
        if char in "([{<":
            depth += 1
        elif char in ")]}>":
            depth -= 1
        if depth < 0:
            break
        if char == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += char
    return [part.strip() for part in parts if part.strip()]
