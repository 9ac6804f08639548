"""Compares programs before and after where the compilers fuse multiply-adds as they like."""

from dataclasses import replace
from pathlib import Path

from .builds import FUSED, SILENT, TARGET, Builds
from .calls import probe
from .comparing import compare, differ, note_paths
from .families import Family, Style
from .program import Find, Outcome, Program, Severity
from .rewriting import rewrite, write_original
from .tools import Workshop


def can_run() -> bool:
    return {"avx2", "bmi2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split())


def judge(shop: Workshop, family: Family, style: Style,
          programs: list[Program]) -> dict[str, Outcome]:
    write_original(shop, style, programs)
    rewritten = rewrite(shop, family, replace(style, is_checked=False), programs, style.compiler,
                        (TARGET,) * style.shows_target)
    outcomes = {each.name: Outcome(rewritten=each.name in rewritten) for each in programs}
    if not rewritten:
        return outcomes
    builds = Builds(shop, family, style)
    calls = probe(shop, builds.executable("before", "traced"), family,
                  [each for each in programs if each.name in rewritten])
    for name, own in calls.items():
        outcome = outcomes[name]
        outcome.calls = len(own)
        for kind in (each + FUSED for each in builds.optimising):
            # The trace's calls change what is inlined, and so what the original fuses.
            before, after = (builds.replay(stem, kind + SILENT)[name]
                             for stem in ("before", "after"))
            if len(before) < len(own):
                outcome.finds.append(Find(f"original, {kind}: it dies", own[len(before)].line,
                                          Severity.MISCOMPILED))
                continue
            outcome.finds += compare(f"rewritten, {kind}", own, before, after)
            note_paths(outcome, own, builds.replay("after", kind)[name])
            outcome.changed |= differ(own, builds.replay("before", "traced")[name], before)
    return outcomes
