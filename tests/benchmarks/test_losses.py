"""benchmarks/losses reports what a stand-in for hone does to a program. Nothing here is timed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = "quantise"
STAND_IN = """\
#!{python}
import json, sys
with open("{program}.c", "a") as source:
    source.write("__attribute__((constructor)) static void added(void) {{ {statement} }}")
with open(sys.argv[sys.argv.index("--report") + 1], "w") as report:
    json.dump({{"candidates": [{{"status": "rewritten", "rewrite": "restrict"}}]}}, report)
"""

pytestmark = pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not on PATH")


def outcome_of_adding(statement: str, folder: Path) -> tuple[int, list[str]]:
    """The exit status, and the cell of each compiler."""
    hone = folder / "hone"
    hone.write_text(STAND_IN.format(python=sys.executable, program=PROGRAM, statement=statement))
    hone.chmod(0o755)
    done = subprocess.run([sys.executable, "-m", "benchmarks.losses", PROGRAM], cwd=ROOT,
                          env=os.environ | {"HONE": str(hone)}, capture_output=True, text=True)
    assert f"| {PROGRAM} | rewritten: restrict |" in done.stdout, done.stderr
    return done.returncode, done.stdout.splitlines()[2].strip("| ").split(" | ")[-2:]


def test_a_harmless_change_passes(tmp_path: Path) -> None:
    assert outcome_of_adding("", tmp_path) == (0, ["1.000"] * 2)


def test_a_loss_is_reported(tmp_path: Path) -> None:
    status, cells = outcome_of_adding("for (volatile int i = 0; i < 200000; i++);", tmp_path)
    assert status == 1
    assert all(each.startswith("**") and float(each.strip("*")) > 1.03 for each in cells)


def test_another_output_is_reported(tmp_path: Path) -> None:
    assert outcome_of_adding("putchar(48);", tmp_path) == (1, ["**other output**"] * 2)


def test_a_crash_is_reported(tmp_path: Path) -> None:
    statement = "void exit(int); exit(3);"
    assert outcome_of_adding(statement, tmp_path) == (1, ["**ends with 3**"] * 2)
