"""Makes the same edit in a file and in its rewritten form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .program import Failure

# What is neither generated nor blank. hone may split a line, so blanks do not count.
AUTHORS = re.compile(r"// hone: begin.*?// hone: end[^\n]*|/\*hone.*?\*/|([^\s/]+|/)", re.S)


@dataclass(frozen=True)
class Edit:
    kind: str
    at: int
    old: str  # Not empty, and without blanks.
    new: str


def applied(edits: list[Edit], text: str) -> str:
    for edit in sorted(edits, key=lambda each: -each.at):
        text = text[:edit.at] + edit.new + text[edit.at + len(edit.old):]
    return text


class _Squeezed:
    """The author's characters, and where each stands in the file."""

    def __init__(self, source: str) -> None:
        self.offsets = [at for each in AUTHORS.finditer(source) for at in range(*each.span(1))]
        self.text = "".join(source[at] for at in self.offsets)

    def starts_of(self, line: str) -> list[int]:
        return [each.start() for each in re.finditer(re.escape(line), self.text)]


def carried(edits: list[Edit], before: str, after: str) -> Iterator[Edit]:
    """Each edit of `before` at its place in `after`: in the same occurrence of the same line."""
    old, new = _Squeezed(before), _Squeezed(after)
    for edit in edits:
        start, end = before.rfind("\n", 0, edit.at) + 1, before.index("\n", edit.at)
        line, column = ("".join(before[start:stop].split()) for stop in (end, edit.at))
        was, now = old.starts_of(line), new.starts_of(line)
        if len(was) != len(now):
            raise Failure("the author's text is not kept", before[start:end].strip())
        occurrence = was.index(old.offsets.index(edit.at) - len(column))
        yield replace(edit, at=new.offsets[now[occurrence] + len(column)])
