"""Rewrites a file of programs, and compares each call before and after."""

import re
from collections import defaultdict

from .builds import UNFORCED, Builds
from .calls import probe
from .comparing import IN_PLACE, finds_in, note_paths
from .families import Family, Style
from .program import Outcome, Program
from .rewriting import check_revert, rewrite, write_original
from .tools import Workshop


def _qualified(source: str) -> dict[str, int]:
    """For each program, a bit for each pointer that its restricted version qualifies."""
    bits = defaultdict[str, int](int)
    # This also meets prototypes and calls, which add nothing.
    for name, parameters in re.findall(r"\b(f\d+)_restrict\s*\((?=([^{;]*))", source):
        for each in re.findall(r"__restrict(?:__)?\s+(?:const\s+)?(?:p_)?([abc])\b", parameters):
            bits[name] |= 1 << "abc".index(each)
    for name in re.findall(r"\b(f\d+)_on_[abc]\b", source):
        bits[name] |= IN_PLACE
    return bits


def judge(shop: Workshop, family: Family, style: Style,
          programs: list[Program]) -> dict[str, Outcome]:
    write_original(shop, style, programs)
    builds = Builds(shop, family, style)
    calls = probe(shop, builds.executable("before", "traced"), family, programs)
    rewritten = rewrite(shop, family, style, programs)
    check_revert(shop, style)
    qualified = _qualified((shop.folder / f"after{style.suffix}").read_text())
    outcomes = {
        name: Outcome(sum(not each.is_racy for each in own), name in rewritten)
        for name, own in calls.items()
    }

    unforced = style.compiler + UNFORCED
    for kind in [*builds.optimising, unforced] + ["traced"] * (style.suffix != ".cu"):
        for name, outcome in outcomes.items():
            bits = qualified.get(name, 0)
            outcome.finds += finds_in(builds, ("before", "after"), kind, name, calls[name], bits)
            if note_paths(outcome, calls[name], builds.replay("after", kind)[name]):
                outcome.unforced |= kind == unforced
                # The last two show that the checks of the trace and of the guard had an object.
                outcome.exercised.update(rewritten[name], ["traced"] * (kind == "traced"),
                                         ["qualified"] * bool(bits))
    return outcomes
