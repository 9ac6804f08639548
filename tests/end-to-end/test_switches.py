"""The options and macros that decide whether a version is made, and whether it runs."""

import json
import re

import pytest

from project import needs_cuda, paths_taken, sample

FLOAT_SUM = sample("sum.c").replace("typedef int", "typedef float")
PLAIN_COPY = "void copy(int n, const int *in, int *out) { while (n--) out[n] = in[n]; }\n"
# A version leaves the compiler the same product to fuse.
SCALED = """void accumulate(int n, const float *in, const float *gain, float *out) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] * *gain + 1;
}
"""


def test_the_trace_is_off_by_default(rewritten):
    rewritten.build("sum.c")
    assert rewritten.execute().stderr == ""


def test_hone_disable_takes_the_original(rewritten):
    enabled, disabled = rewritten.trace("sum.c"), rewritten.trace("sum.c", "-DHONE_DISABLE")
    assert paths_taken(enabled) == {"accumulate": ["fast", "original"]}
    assert paths_taken(disabled) == {"accumulate": ["original", "original"]}
    assert enabled.stdout == disabled.stdout


def test_all_overrides_no_benefit_and_is_remembered(project):
    project.add("copy.c", PLAIN_COPY)
    assert project.check() == {"copy": "declined:no-benefit"}
    assert project.check("--all", status=1) == {"copy": "rewritten"}
    project.hone("rewrite", "-i", "--all")
    assert project.check() == {"copy": "current"}


@pytest.mark.parametrize(
    "source, flags, remedy",
    [
        pytest.param(SCALED, ["-mfma"], "-ffp-contract=off", id="fma"),
        pytest.param(FLOAT_SUM, ["-ffast-math"], "-fno-fast-math", id="fast-math"),
        pytest.param(FLOAT_SUM, ["-mfma", "-ffp-contract=off"], None, id="contraction-off"),
        pytest.param(FLOAT_SUM, ["-mno-fma"], None, id="no-fma"),
        pytest.param(sample("sum.c"), ["-mfma"], None, id="integers"),
    ],
)
def test_exact_declines_where_the_compiler_may_fuse(project, source, flags, remedy):
    project.add("sum.c", source, *flags)
    done = project.hone("check", "--format=json", status=1)
    assert json.loads(done.stdout)["candidates"][0]["exact"] == (remedy is None)
    if remedy:
        assert remedy in done.stderr
        assert project.check("--exact") == {"accumulate": "declined:inexact"}
    else:
        assert "round differently" not in done.stderr
        assert project.check("--exact", status=1) == {"accumulate": "rewritten"}


def test_the_note_on_rounding_comes_once(project):
    for name in "a.c", "b.c":
        project.add(name, SCALED, "-mfma")
    notes = re.findall(r"note: .*", project.hone("rewrite").stderr)
    assert len(notes) == 1 and "in 2 rewrites" in notes[0]


@needs_cuda
def test_nvcc_fuses_unless_told_not_to(project):
    project.write("rows.cu", sample("rows.cu"))
    done = project.hone("check", "--exact", "--show-declined", "rows.cu", "--", "nvcc")
    assert "-fmad=false" in done.stdout
    verdicts = project.check("--exact", "rows.cu", "--", "nvcc", "-fmad=false", status=1)
    assert verdicts == {"row_sums": "rewritten"}
