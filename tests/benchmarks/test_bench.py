"""scripts/bench builds, compares and counts what it says. No test here depends on a time."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from benchmarks.kernels import chart, ptx, suite, tables  # noqa: E402
from benchmarks.kernels.host import Timing  # noqa: E402
from benchmarks.timing import Ratio, alternate  # noqa: E402

needs_cuda = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")


def bench(*arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([ROOT / "scripts/bench", *arguments], capture_output=True, text=True,
                          env={"HONE": str(ROOT / "build/bin/hone"), **os.environ})
    assert done.returncode == status, done.stderr
    return done


def timing(name: str, hone: float, reference: float) -> Timing:
    return Timing(suite.HostKernel(name), "restrict", ["GCC"] * 3, 1e-3, Ratio(hone, 0),
                  Ratio(reference, 0), Ratio(reference / hone, 0), hone)


def test_a_host_kernel_gets_a_row_and_a_bar(tmp_path: Path) -> None:
    table = bench("host/bicg", "--rounds", "2", "--chart", tmp_path / "chart.svg").stdout
    assert re.search(r"^\| bicg \| loops \| [\d.,]+ \| [\d.]+ ±\d+% \|", table, re.M)
    assert "bicg" in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()


@needs_cuda
def test_the_exported_folder_builds_with_nvcc_alone(tmp_path: Path) -> None:
    bench("cuda/heat", "--export", tmp_path / "out")
    assert "heat_kernel_restrict" in (tmp_path / "out/heat/hone.cu").read_text()
    done = subprocess.run([tmp_path / "out/run", "-arch=sm_80"], capture_output=True, text=True,
                          env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert (done.returncode, done.stderr[:6]) == (1, "CUDA: "), done.stderr


@pytest.mark.parametrize("arguments, message", [
    (["host/nothing"], "unknown name"), (["--rounds", "1"], "at least 2"),
    (["host", "--export", "out"], "CUDA kernel"), (["host", "--update-docs"], "all kernels"),
])
def test_usage_errors(arguments: list[str], message: str) -> None:
    assert message in bench(*arguments, status=2).stderr


def test_every_kernel_is_listed_and_documented() -> None:
    page = (ROOT / "docs/benchmarks.md").read_text()
    for side, names in ("host", [each.name for each in suite.HOST]), ("cuda", suite.CUDA):
        assert {path.parent.name for path in suite.PROGRAMS.glob(f"{side}/*/*")} == set(names)
        assert all(f"\n| {name} |" in page for name in names)


def test_builds_that_disagree_are_not_timed(tmp_path: Path) -> None:
    programs = [tmp_path / "one", tmp_path / "other"]
    for program in programs:
        program.write_text(f"#!/bin/sh\necho {program.name}; echo seconds=1 >&2\n")
        program.chmod(0o755)
    with pytest.raises(SystemExit, match="different results"):
        alternate(programs, 2)


def test_a_ratio_ignores_a_disturbed_round() -> None:
    assert Ratio.of([2, 4, 6, 8, 90], [1, 2, 3, 4, 5]) == Ratio(2, 0)


def test_the_misses_are_named() -> None:
    text = tables.host([timing("near", 2, 2.08), timing("far", 1, 2), timing("slow", 0.97, 1)], 5)
    assert "slower than the original: **2 of 3**; not slow." in text
    assert "of the reference: **2 of 3**; not far." in text


def test_a_huge_gain_stays_inside_the_chart() -> None:
    drawn = ElementTree.fromstring(chart.draw([timing("table", 5000, 9000), timing("a", 0.1, 1)]))
    for box in drawn.iter("{http://www.w3.org/2000/svg}rect"):
        assert 0 <= float(box.attrib["x"]) <= chart.WIDTH - float(box.attrib["width"])


LOAD, STORE = "ld.global.f32 %f1, [%rd1];", "st.global.f32 [%rd1], %f1;"


@pytest.mark.parametrize("lines, expected", [
    ([LOAD, "A:", LOAD, "@%p bra A;", STORE], (1, 0)),
    (["A:", "ld.global.nc.v4.f32 {%a, %b, %c, %d}, [%rd1];", "ld.shared.f32 %f1, [%r1];",
      "@%p bra A;"], (4, 0)),
    (["A:", STORE, "B:", LOAD, "@%p bra B;", "@%q bra A;"], (1, 1)),
    (["A:", LOAD, "@%p bra A;", "B:", LOAD, LOAD, "@%p bra B;"], (2, 0)),
    (["bra.uni B;", "A:", LOAD, "ret;", "B:", STORE, "bra.uni A;"], (0, 0)),
], ids=["around", "vector", "nest", "two-versions", "out-of-line"])
def test_ptx_counts(lines: list[str], expected: tuple[int, int]) -> None:
    text = "\n".join([".visible .entry kernel()", "{", *lines, "ret;", "}"])
    assert ptx.accesses_in_loops(text) == {"kernel": expected}
