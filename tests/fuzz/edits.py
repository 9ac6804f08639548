"""Edits programs after the rewrite, and checks that a build without hone runs the edit."""

from dataclasses import replace

from .builds import Builds
from .calls import probe
from .comparing import differ, finds_in, note_paths
from .editing import Edit, applied, carried
from .families import Family, Style
from .mutations import edit_of
from .program import Failure, Outcome, Program, Severity
from .rewriting import rewrite, write_original
from .tools import Workshop

STEMS = ("before-edited", "after-edited")


def _edit(shop: Workshop, family: Family, style: Style, programs: list[Program],
          rewritten: dict[str, set[str]]) -> dict[str, Edit]:
    """Gives each rewritten program one edit, in a copy of each file."""
    before, after = ((shop.folder / (stem + style.suffix)).read_bytes().decode()
                     for stem in ("before", "after"))
    edits = {}
    for each in (each for each in programs if each.name in rewritten):
        text = each.text.replace("\n", style.line_end)
        # Under restrict the proof is for the bytes that the text reached when hone saw it.
        may_steer = family.is_copied and "restrict" not in rewritten[each.name]
        if edit := edit_of(family, each.name, text, may_steer):
            edits[each.name] = replace(edit, at=before.index(text) + edit.at)
    made = list(edits.values())
    texts = applied(made, before), applied(list(carried(made, before, after)), after)
    for stem, text in zip(STEMS, texts):
        (shop.folder / (stem + style.suffix)).write_bytes(text.encode())
    return edits


def _build_edited(builds: Builds, compiler: str) -> None:
    try:
        builds.executable("after-edited", compiler)
    except Failure as failure:
        # Only the edit may be the cause, and only together with the rewrite.
        builds.executable("after", compiler)
        builds.executable("before-edited", compiler)
        raise Failure("the edit stops the build", failure.find.detail, Severity.STOPPED) from None


def judge(shop: Workshop, family: Family, style: Style,
          programs: list[Program]) -> dict[str, Outcome]:
    write_original(shop, style, programs)
    rewritten = rewrite(shop, family, replace(style, is_checked=False), programs)
    outcomes = {each.name: Outcome(rewritten=each.name in rewritten) for each in programs}
    edits = _edit(shop, family, style, programs, rewritten)
    if not edits:
        return outcomes
    builds, edited = Builds(shop, family, style), [each for each in programs if each.name in edits]
    _build_edited(builds, style.compiler)
    # Both texts are run, so the second probe gets only values that passed the first.
    calls = probe(shop, builds.executable("before", "traced"), family, edited)
    edited = [replace(each, arguments=tuple(dict.fromkeys(x.values for x in calls[each.name])))
              for each in edited]
    calls = probe(shop, builds.executable("before-edited", "traced"), family, edited)
    for name, own in calls.items():
        outcome = outcomes[name]
        outcome.calls, outcome.edit = sum(not each.is_racy for each in own), edits[name].kind
        outcome.finds += finds_in(builds, STEMS, style.compiler, name, own)
        note_paths(outcome, own, builds.replay("after-edited", style.compiler)[name])
        outcome.changed = differ(own, builds.replay("before", "traced")[name],
                                 builds.replay("before-edited", "traced")[name])
    return outcomes
