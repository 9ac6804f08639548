"""A quick slice of the fuzzer. scripts/fuzz runs more, and keeps what it finds."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from .campaign import Campaign
from .families import FAMILIES
from .faults import FAULTS, Fault
from .planting import planted_text
from .program import Program
from .shrinking import shrink
from .tools import HONE
from .verdicts import CLAUSES

# For each family, how many programs run, and what their fast paths must have exercised.
SLICE = {
    "nests": (15, {"restrict"}),
    "ranges": (30, {"restrict"}),
    "callers": (15, {"restrict", "scalars"}),
    "kernels": (15, {"restrict"}),
    "openmp": (20, {"loads_saved", "stores_saved"}),
    "openacc": (20, {"loads_saved", "stores_saved"}),
    "chains": (10, {"recursion"}),
    "covers": (8, {"recursion"}),
    "tables": (15, {"tables"}),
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
