"""A quick slice of the fuzzer. scripts/fuzz runs more, and keeps what it finds."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from .campaign import Campaign
from .editing import Edit, carried
from .families import FAMILIES, Family
from .faults import FAULTS, Fault
from .fused import can_run
from .modes import EDIT, FUSED, Mode
from .planting import planted_text
from .program import Outcome, Program, Severity
from .shrinking import shrink
from .source import traceable, without_quoted_hooks
from .tools import HONE
from .verdicts import CLAUSES

# For each family, how many programs run, and what their fast paths must have exercised.
SLICE = {
    "nests": (15, {"restrict", "qualified", "traced"}),
    "structs": (30, {"restrict", "loads_saved", "traced"}),
    "classes": (70, {"restrict", "loads_saved", "traced"}),
    "ranges": (30, {"restrict", "qualified", "traced"}),
    "callers": (15, {"restrict", "scalars"}),
    "kernels": (15, {"restrict", "qualified"}),
    "openmp": (20, {"loads_saved", "stores_saved", "traced"}),
    "openacc": (20, {"loads_saved", "stores_saved", "traced"}),
    "chains": (10, {"recursion", "traced"}),
    "covers": (8, {"recursion"}),
    "tables": (15, {"tables", "traced"}),
    "verdicts": (200, set(CLAUSES)),
}


@pytest.fixture(scope="module")
def campaign(tmp_path_factory: pytest.TempPathFactory) -> Campaign:
    return Campaign(HONE, tmp_path_factory.mktemp("fuzz"))


@pytest.mark.parametrize("name", FAMILIES)
def test_nothing_is_found(name: str, campaign: Campaign) -> None:
    if name == "kernels" and not shutil.which("nvcc"):
        pytest.skip("nvcc is not on PATH, so CUDA cannot be compiled")
    count, expected = SLICE[name]
    outcomes = dict(campaign.run(FAMILIES[name], range(count)))
    assert not {f"scripts/fuzz {seed} 1 {name}": x.finds for seed, x in outcomes.items() if x.finds}
    # Programs that hone declines, or whose guards never hold, would prove nothing.
    assert sum(each.fast for each in outcomes.values()) >= count / 4
    assert any(each.original for each in outcomes.values())
    assert expected <= {claim for each in outcomes.values() for claim in each.exercised}


def _changed_in(mode: Mode, name: str, seeds: range, folder: Path) -> list[Outcome]:
    """Requires that nothing is found, and gives the outcomes in which something could be."""
    outcomes = dict(Campaign(HONE, folder, mode).run(FAMILIES[name], seeds))
    assert not {f"{mode.command} {seed} 1 {name}": x.finds for seed, x in outcomes.items()
                if x.finds and x.worst().severity > Severity.STOPPED}
    return [each for each in outcomes.values() if each.changed]


@pytest.mark.parametrize("name, count, kinds", [
    ("nests", 40, {"value"}),
    ("openmp", 15, {"value", "control"}),
    ("chains", 10, {"value", "control"}),
    ("tables", 10, {"value"}),
])
def test_an_edit_takes_effect(name: str, count: int, kinds: set[str], tmp_path: Path) -> None:
    assert kinds <= {each.edit for each in _changed_in(EDIT, name, range(count), tmp_path)}


@pytest.mark.skipif(not can_run(), reason="the processor lacks AVX2 or FMA")
@pytest.mark.parametrize("name, first", [("nests", 50), ("openmp", 0)])
def test_fusing_stays_as_it_was(name: str, first: int, tmp_path: Path) -> None:
    assert _changed_in(FUSED, name, range(first, first + 15), tmp_path)


def test_a_build_that_stops_hides_no_other_program(tmp_path: Path) -> None:
    strict = tmp_path / "hone"
    # Refuses every edit of f0 at compile time, and leaves the other programs as they are.
    strict.write_text(f"""#!{sys.executable}
import json, re
text = open("after.c").read()
if "f0_BIAS" in text:
    text += '// hone: begin restrict f0\\n_Static_assert(f0_BIAS == 2, "");\\n// hone: end\\n'
open("after.c", "w").write(text)
json.dump({{"candidates": [dict(name=name, status="rewritten", rewrite="restrict", benefit={{}})
                          for name in re.findall(r"(f\\d+)_run", text)]}}, open("report.json", "w"))
""")
    strict.chmod(0o755)

    def program(family: Family, seed: int) -> Program:
        made = family.program(seed)
        return made if seed else replace(made, text="#define f0_BIAS 2\n" + made.text)

    campaign = Campaign(strict, tmp_path, replace(EDIT, program=program))
    first, *others = dict(campaign.run(FAMILIES["ranges"], range(3))).values()
    assert first.worst().severity is Severity.STOPPED
    assert any(each.changed for each in others) and not any(each.finds for each in others)


def test_an_edit_skips_generated_text() -> None:
    before = "void f1() {\nx += 1;\nif (y) x += 1;\n}\nvoid f1_run() {}\n"
    block = "\n// hone: begin scalars f1\nx += 1;\n// hone: end\n"
    after = f"void f1(){block} {{\nx += 1;\nif (y){block} x += @;\n}}\nvoid f1_run() {{}}\n"
    edit = Edit("value", before.rindex("1;"), "1", "7")
    (moved,) = carried([edit], before, after.replace("@", "1"))
    assert moved.at == after.index("@")


def test_a_hook_is_no_edit_of_a_watched_original() -> None:
    loop = "for (i = /*barrier*/ 0; /*thread*/ i < n; i++)"
    source = traceable(f"#define BOTH(...) #__VA_ARGS__ __VA_ARGS__\nBOTH({loop})\n")
    expanded = subprocess.check_output(["clang-22", "-E", "-P", "-"], input=source, text=True)
    expected = f'"for (i = 0; i < n; i++)" {traceable(loop)}'
    assert without_quoted_hooks(expanded).strip() == expected


def test_a_wrong_guard_is_found_and_kept(tmp_path: Path) -> None:
    careless = tmp_path / "hone"
    # The guards' helpers are text in the binary, so this fault needs no compiler.
    careless.write_bytes(HONE.read_bytes().replace(b"a_.hi_ < b_.lo_", b"a_.lo_ < b_.hi_"))
    careless.chmod(0o755)
    campaign, family = Campaign(careless, tmp_path), FAMILIES["ranges"]
    seed, found = next(each for each in campaign.run(family, range(3)) if each[1].finds)
    campaign.save(family, seed, found, tmp_path / "find", attempts=0)
    assert "the guard accepts an overlap" in (tmp_path / "find/NOTE").read_text()
    assert (tmp_path / "find/before.c").read_text().count("_run(") == 1


def test_shrinking_keeps_only_what_fails() -> None:
    text = "void f() {\none;\nif (x) {\ntwo;\n}\nfor (;;) {\nbad;\nthree;\n}\n}\n"
    program = Program("f", text, arguments=((1,), (2,), (3,), (4,)))
    small = shrink(program, lambda each: "bad" in each.text and (3,) in each.arguments, 20)
    assert small == replace(program, text="void f() {\nfor (;;) {\nbad;\n}\n}\n", arguments=((3,),))


@pytest.mark.parametrize("fault", FAULTS, ids=[each.name for each in FAULTS])
def test_the_fault_still_applies(fault: Fault) -> None:
    assert fault.new in planted_text(fault)
