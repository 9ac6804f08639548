"""Applies hone to a copy of a kernel."""

import json
from pathlib import Path

from ..timing import build, hone


def rewrite(source: Path, *options: str) -> str:
    """Rewrites in place, and returns the names of the rewrites made, or else the reasons."""
    report = source.with_name("report.json")
    build(hone(), "rewrite", "--in-place", "--exact", "--no-cache", "--report", report, source,
          *options, cwd=source.parent)
    candidates = json.loads(report.read_text())["candidates"]
    made = {each["rewrite"] for each in candidates if each["status"] == "rewritten"}
    reasons = {each["reason"]["code"] for each in candidates if "reason" in each}
    return ", ".join(sorted(made)) or "none: " + ", ".join(sorted(reasons))
