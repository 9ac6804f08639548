"""A profile chooses what is rewritten, and orders the reports."""

import json
import os
import re

import pytest

from project import needs_perf, verdicts


def adder(name, head=""):
    return (f"{head}void {name}(int n, const int *in, int *out) {{\n"
            "  for (int i = 0; i < n; i++)\n    *out += in[i];\n}\n")


def sweep(target):
    return ("  for (int j = 0; j < n; j++)\n    for (int i = 0; i < n; i++)\n"
            f"      {target}[j] += in[i * n + j];\n")


SOURCE = "#include <stdio.h>\n" + adder("rare").replace("+=", "-=") + adder("warm") + f"""\
void sweeps(int n, int both, const int *in, int *out) {{
{sweep("out")}  if (!both)
    return;
{sweep("(out + n)")}}}
int elsewhere(int);
void opaque(int n, const int *in, int *out) {{
  for (int i = 0; i < n; i++)
    out[i] = elsewhere(in[i]);
}}
"""
MAIN = """#include <stdio.h>
void rare(int, const int *, int *), warm(int, const int *, int *), opaque(int, const int *, int *);
void sweeps(int, int, const int *, int *);
int elsewhere(int x) { return x + 1; }
static int in[1 << 18] = {1}, out[1 << 18];
int main(void) {
  rare(4, in, out);
  for (int step = 0; step < 4; step++)
    sweeps(512, 0, in, out), warm(1 << 17, in, out), opaque(1 << 15, in, out + 9);
  printf("%d\\n", out[0]);
}
"""
FOLDED = "main;sweeps 700\nmain;warm 200\nmain;opaque 95\nmain;rare 5\n"


@pytest.fixture
def program(project):
    project.add("a.c", SOURCE)
    project.add("main.c", MAIN)
    return project


def report(project, profile, *options, status=1):
    if isinstance(profile, (str, bytes)):
        project.write("profile", profile)
    done = project.hone("check", "--format=json", "--profile=profile", *options, status=status)
    return json.loads(done.stdout)


def rewritten(found):
    return [(each["name"], each["line"]) for each in found["candidates"]
            if each["status"] == "rewritten"]


def test_folded_stacks_choose_and_order(program):
    found = report(program, FOLDED)
    assert rewritten(found) == [("sweeps", 11), ("sweeps", 16), ("warm", 6)]
    (rare,) = [each for each in found["candidates"] if each["name"] == "rare"]
    assert (verdicts(found)["rare"], rare["share"]) == ("declined:cold", 0.005)
    spots = [(each["name"], each["share"], each["findings"][0]["code"])
             for each in found["hotspots"]]
    assert spots == [("sweeps", 0.7, "loops"), ("warm", 0.2, "restrict"),
                     ("opaque", 0.095, "opaque-call")]
    assert ("rare", 2) in rewritten(report(program, FOLDED, "--min-share=0.4"))
    assert rewritten(report(program, FOLDED, "--function=rare")) == [("rare", 2)]


@pytest.mark.parametrize("saved", [
    FOLDED.replace("\n", "\r\n"), "\ufeff" + FOLDED, "# taken on Monday\n\n" + FOLDED,
    FOLDED.replace("sweeps", "app`sweeps.constprop.0").replace("warm", "warm._omp_fn.1_[i]"),
    FOLDED.replace("sweeps", "sweeps:12").replace("warm", "warm+0x1f"),
    FOLDED.replace("warm", "std::thread::_State_impl<warm(int, int*)::{lambda()#1}>::_M_run"),
    FOLDED.replace("sweeps", "void grid::sweeps<std::pair<int, int> >(int, int const*) const")
          .replace("warm", "_ZZ4warmiPKiPiENKUliE_clEi"),
])
def test_spellings_of_one_profile(program, saved):
    assert rewritten(report(program, saved)) == [("sweeps", 11), ("sweeps", 16), ("warm", 6)]


def test_a_function_that_may_be_inlined_shares_its_callers_time(project):
    project.add("a.c", adder("small", "static ") + adder("unused")
                + "void big(int n, int *a, int *b) { small(n, a, b), small(n, b, a); }\n")
    found = {each["name"]: each for each in report(project, "big 9\nmemcpy 1\n")["candidates"]}
    small, unused = found["small"], found["unused"]
    assert (small["status"], small["share"], small["share_is_upper_bound"]) == (
        "rewritten", 0.9, True)
    assert unused["reason"]["code"] == "cold"


@pytest.mark.parametrize("options", [[], ["--dump-instr=yes"], ["--compress-pos=no"]])
def test_callgrind_tells_the_nests_of_a_function_apart(program, options):
    program.build("a.c", "main.c", "-g", "-fno-inline")
    program.run("valgrind", "-q", "--tool=callgrind", "--callgrind-out-file=profile", *options,
                program.outside / "program")
    found = report(program, None)
    assert rewritten(found) == [("sweeps", 11), ("warm", 6)]
    hottest = found["hotspots"][0]
    assert (hottest["name"], hottest["line"], hottest["loop"]) == ("sweeps", 11, True)
    assert 0.97 < sum(each["share"] for each in found["hotspots"]) <= 1

    # Generated code moves the lines, and the profile still fits.
    program.hone("rewrite", "-i", "--profile=profile")
    again = report(program, None, status=0)
    assert again["hotspots"][0]["share"] == hottest["share"]


def sample_at(project, line):
    """What `perf script` prints for an instruction of that line of a.c."""
    binary = project.outside / "program"
    table = project.run("objdump", "--dwarf=decodedline", binary).stdout
    address = int(re.search(rf"^a\.c +{line} +0x(\w+)", table, re.M)[1], 16)
    start = int(re.search(r"(\w+) T sweeps", project.run("nm", binary).stdout)[1], 16)
    return f"{0x55d000000000 + address:x} sweeps+{address - start:#x} ({binary})"


@pytest.mark.parametrize("between, after", [("  ", "\n"), ("\n\t", "\n\t12 main+0x1 (app)\n\n")])
def test_perf_script_gets_its_lines_from_the_program(program, between, after):
    program.build("a.c", "main.c", "-g", "-O0")
    text = "".join(
        f"  my app 77 [001] 9.{line}: {period} {event}:{between}{sample_at(program, line)}{after}"
        for line, period, event in [(13, 5, "cycles"), (18, 995, "cycles"), (13, 999, "faults")])
    assert rewritten(report(program, text)) == [("sweeps", 16)]
    os.utime(program.root / "profile", (0, 0))
    done = program.hone("check", "--profile=profile", status=1)
    assert "is newer than the profile" in done.stderr and "up to 100.0%" in done.stdout


@pytest.mark.parametrize("edit", [("<stdio.h>\n", "<stdio.h>\n\n\n"), ("#include <stdio.h>\n", "")])
def test_an_edit_after_the_profile_makes_nothing_cold(program, edit):
    program.build("a.c", "main.c", "-g", "-O0")
    program.write("profile", f"app 7 1.5: 10 cycles: {sample_at(program, 13)}\n")
    program.replace("a.c", *edit)
    done = program.hone("check", "--profile=profile", status=1)
    assert "does not fit" in done.stderr and done.stdout.count("can be rewritten") == 2


def test_a_library_that_calls_back_counts_once(program):
    found = report(program, "events: Ir\nfl=a.c\nfn=sweeps\ncfn=GOMP_parallel\ncalls=1 0\n11 90\n"
                   "fn=sweeps._omp_fn.0\n13 90\nfl=???\nfn=GOMP_parallel\n0 10\n"
                   "cfn=sweeps._omp_fn.0\ncalls=1 11\n0 90\n")
    assert found["hotspots"][0]["share"] == 0.9


def test_names_that_only_look_special(project):
    project.add("a.cpp", "template <class T> " + adder("laplace_operator").replace("int *", "T *")
                + "template void laplace_operator(int, const int *, int *);\n")
    assert rewritten(report(project, "void laplace_operator<int>(int) 1\n"))


def test_link_time_inlining_is_guessed(program):
    found = rewritten(report(program, "main 1\n", "--extra-arg=-flto"))
    assert ("warm", 6) in found and not rewritten(report(program, None, status=0))


def test_perf_script_with_source_lines(program):
    text = "app 7 1.5: 10 cycles: 4011 sweeps+0x11 (/gone/app)\n  a.c:18\n"
    assert rewritten(report(program, text)) == [("sweeps", 16)]


def test_a_profile_never_removes_a_rewrite(program):
    program.hone("rewrite", "-i")
    before = program.snapshot()
    program.write("profile", "warm_restrict 1\n")
    assert "100.0%  'warm'" in program.hone("rewrite", "-i", "--profile=profile").stderr
    assert program.snapshot() == before | {"profile": b"warm_restrict 1\n"}


def test_a_hosts_profile_says_nothing_of_a_device(project):
    project.add("a.c", """void rows(int n, const int *in, int *out) {
#pragma acc parallel loop copyin(in[0:n]) copy(out[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i] += in[j];
}
int main(void) { return 0; }
""", "-fopenacc")
    assert rewritten(report(project, "main 1\n")) == [("rows", 2)]


@pytest.mark.parametrize("content, complaint", [
    (b"", "no samples"), (b"PERFILE2\0\0", "the output of 'perf script'"),
    (b"\x1f\x8b\x08\0", "compressed"), (FOLDED.encode("utf-16"), "UTF-16"),
    (b"Flat profile:\n\nEach sample counts.\n", "no samples"),
    (b"main;warm 3\nmain;ra", "line 2 does not end in a count"),
    (b"events: Ir\nfn=warm\n3 x\n", "line 3 is not in callgrind's format"),
    (FOLDED.replace("\n", "\r").encode(), "carriage return"),
    (b"python;eval 3\n", "names no function of this project"),
])
def test_a_bad_profile_rewrites_nothing(program, content, complaint):
    program.write("profile", content)
    before = program.snapshot()
    assert complaint in program.hone("rewrite", "-i", "--profile=profile", status=2).stderr
    assert program.snapshot() == before


def test_analyze_puts_the_hottest_loop_first(program):
    program.write("profile", "warm 3\nopaque 1\n")
    done = program.hone("analyze", "--format=json", "--profile=profile")
    loops = json.loads(done.stdout)["loops"]
    assert [(each["function"], each["share"]) for each in loops[:3]] == [
        ("warm", 0.75), ("opaque", 0.25), ("rare", 0)]


@pytest.mark.parametrize("profiler", ["callgrind", pytest.param("perf", marks=needs_perf)])
def test_verify_takes_the_profile_itself(program, profiler):
    if profiler == "perf":
        program.replace("main.c", "step < 4", "step < 400")
    done = program.hone("verify", "--record", profiler, "--runs=2", "--format=json",
                        "--build=gcc -O2 a.c main.c", "--run=./a.out")
    found = {each["name"]: each["status"] for each in json.loads(done.stdout)["rewrites"]}
    assert found["sweeps"] == "verified" and "rare" not in found


def test_without_a_profile_the_summary_leads_with_a_few(program):
    program.write("a.c", SOURCE + "".join(adder(f"more{n}") for n in range(5)))
    lines = program.hone("check", status=1).stderr.splitlines()
    assert [line.split("'")[1] for line in lines if line.startswith("  ")] == [
        "sweeps", "sweeps", "warm", "opaque"]
