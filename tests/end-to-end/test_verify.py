"""`hone verify` on programs that agree, differ, and differ from themselves."""

import json
import signal
import subprocess
import time

import pytest

from project import EMULATOR, HONE, needs_cuda, sample

BUILD = "gcc -O2 -DHONE_ALWAYS sum.c -o sum"
# A stand-in for a wrong rewrite: the output depends on whether a version exists.
BETRAY = "; grep -c {}_restrict sum.c || true"
# A stand-in for times, with a margin that no load on the machine takes.
ONE_GAINS = "./sum; grep -q one_restrict sum.c || sleep 1"


def function(name):
    return (
        f"void {name}(int n, const int *in, int *out) {{\n"
        "  for (int i = 0; i < n; i++)\n    *out += in[i];\n}\n"
    )


@pytest.fixture
def four(project):
    project.add("sum.c", "".join(map(function, ["one", "two", "aliased", "unused"])) + """
#include <stdio.h>
int main(void) {
  int data[8] = {1, 2, 3, 4};
  one(4, data, data + 5), two(4, data, data + 6), two(4, data, data), aliased(4, data, data);
  printf("%d\\n", data[0] + data[5] + data[6]);
}
""")
    return project


def verify(project, *options, build=BUILD, run="./sum", status=0):
    return project.hone("verify", "--runs=2", "--build", build, "--run", run, *options,
                        status=status)


def findings(project, *options, **commands):
    report = json.loads(verify(project, "--format=json", *options, **commands).stdout)
    return {each["name"]: each for each in report["rewrites"]}


def test_only_a_rewrite_that_ran_is_verified(four):
    before = four.snapshot()
    done = verify(four, run="./sum > log 2>&1; cat log")
    *lines, timing = done.stdout.splitlines()
    assert [line.split(": ", 2)[2].removesuffix(" [restrict]") for line in lines] == [
        "'one' is verified: the fast path ran in 1 of 1 call",
        "'two' is verified: the fast path ran in 1 of 2 calls",
        "'aliased' is not verified: the fast path ran in 0 of 1 call",
        "'unused' is not verified: the run never reached it",
    ]
    assert timing.startswith("With the rewrites")
    assert done.stderr.endswith("hone: 2 verified, 2 never ran\n")
    assert four.snapshot() == before


def test_committed_rewrites_are_compared_with_their_originals(rewritten):
    assert findings(rewritten)["accumulate"]["fast"] == 1
    found = findings(rewritten, run="./sum" + BETRAY.format("accumulate"), status=1)
    assert found["accumulate"]["status"] == "differs"


def test_a_difference_is_narrowed_down(four):
    found = findings(four, run="./sum" + BETRAY.format("two"), status=1)
    culprit = found["two"]
    assert culprit["difference"] == "in standard output, line 2 is '2' in place of '0'"
    assert culprit["alone"] and not culprit["contraction"]
    assert [each["status"] for each in found.values()] == [
        "verified", "differs", "never-ran", "never-ran"
    ]


def test_a_difference_that_takes_two_rewrites(four):
    run = "./sum; ! (grep -q one_restrict sum.c && grep -q aliased_restrict sum.c)"
    culprit = findings(four, run=run, status=1)["aliased"]
    assert culprit["difference"] == "exit status 1 in place of exit status 0"
    assert not culprit["alone"]


def test_result_files_are_compared(pending):
    run = f"(./sum{BETRAY.format('accumulate')}) > out; echo done"
    verify(pending, run=run)
    assert "in 'out', line 2" in verify(pending, "--result=out", run=run, status=1).stdout


def test_a_program_that_differs_from_itself_needs_a_mask(pending):
    run = "./sum; echo took $(date +%N) ns"
    done = verify(pending, run=run, status=2)
    assert "the original differs from itself: in standard output, line 2" in done.stderr
    assert done.stdout == ""
    assert "is verified" in verify(pending, "--mask=^took [0-9]+", run=run).stdout


def test_a_build_that_differs_from_itself_blames_no_rewrite(pending):
    done = verify(pending, build=BUILD + "; date +%N > stamp", run="cat stamp", status=2)
    assert "when it is built again" in done.stderr and done.stdout == ""


@pytest.mark.skipif(" fma " not in open("/proc/cpuinfo").read(), reason="this CPU has no FMA")
def test_contraction_is_named_as_the_cause(project):
    # A stand-in for a version that fuses otherwise, which hone would decline.
    project.add("sum.c", function("one") + """#include <stdio.h>
int main(int count, char **words) {
  int data[2] = {0};
  volatile double root = 0.1, square = root * root;
  one(count, data, data + 1);
  printf("%a\\n", count > 1 ? root * root - square : 0);
}
""", "-mfma")
    run = "./sum $(grep -o one_restrict sum.c | head -n 1)"
    done = verify(project, build=BUILD + " -mfma", run=run, status=1)
    assert "fused multiply-adds are the cause" in done.stdout


@pytest.mark.parametrize(
    "options, commands, complaint",
    [
        ([], {"build": "echo no rule; false"}, "no rule\nhone: error: the build without rewrites"),
        ([], {"build": "! grep -q hone sum.c && " + BUILD}, "'accumulate' rewritten failed"),
        ([], {"run": "./absent"}, "starts no program"),
        ([], {"run": "./sum > log"}, "no output to compare"),
        ([], {"run": "./sum; kill -SEGV $$"}, "the original crashes"),
        (["--result=sum.c"], {}, "the original does not write 'sum.c'"),
        (["--result=../elsewhere"], {}, "not a relative path within the project"),
        (["--mask=("], {}, "no regular expression"),
    ],
)
def test_what_cannot_be_compared_is_an_error(pending, options, commands, complaint):
    before = pending.snapshot()
    assert complaint in verify(pending, *options, **commands, status=2).stderr
    assert pending.snapshot() == before


def test_old_objects_build_folders_and_links_do_not_reach_the_copy(pending):
    pending.write("Makefile", "sum: sum.o\n")
    pending.write("CMakeLists.txt", "project(p C)\nadd_executable(sum sum.c)\n")
    pending.write("logs/kept", "")
    (pending.root / "link").symlink_to(pending.root / "logs")
    pending.run("make")
    pending.run("cmake", "-B", "build")
    before = pending.snapshot()
    assert "is verified" in verify(pending, build="make CFLAGS=-DHONE_ALWAYS",
                                   run="./sum | tee link/kept").stdout
    assert "must configure one" in verify(pending, build="cmake --build build", status=2).stderr
    assert pending.snapshot() == before


def test_keep_faster_writes_the_others_to_the_configuration(four):
    four.write(".hone.yaml", "# Ours.\nskip:\n  - other  # Why.\nall: false\n")
    verify(four, "--keep-faster", "--skip=aliased", "--runs=4", run=ONE_GAINS)
    assert four.read(".hone.yaml") == (
        '# Ours.\nskip:\n  - other  # Why.\n  - "sum.c:two"\n  - "sum.c:unused"\nall: false\n'
    )
    assert four.check(status=1)["two"] == "declined:suppressed"


def test_in_place_writes_only_what_ran(four):
    verify(four, "-i", "--runs=4", run=ONE_GAINS)
    assert four.check(status=1) == {
        "one": "current", "two": "current", "aliased": "rewritten", "unused": "rewritten"}


def test_in_place_writes_nothing_that_is_slower(four):
    before = four.snapshot()
    done = verify(four, "-i", run="./sum; sleep 0.1; ! grep -q one_restrict sum.c || sleep 0.5")
    assert "nothing is written" in done.stderr and four.snapshot() == before


def test_an_earlier_gain_does_not_pay_for_a_new_loss(four):
    four.hone("rewrite", "-i", "--function=one")
    before = four.snapshot()
    done = verify(four, "-i", run=ONE_GAINS + "; ! grep -q two_restrict sum.c || sleep 0.3")
    assert "Against the sources as they are" in done.stdout and four.snapshot() == before


def test_in_place_tells_the_nests_of_a_function_apart(project):
    nest = "for (int j = 0; j < n; j++)\n  for (int i = 0; i < n; i++) y[j] += x[i * n + j];\n"
    project.add("sum.c", f"void f(int n, const int *x, int *y) {{\n{nest}if (n < 9) return;\n"
                f"{nest}}}\nint main(void) {{ int x[4] = {{0}}, y[2] = {{0}}; f(2, x, y); }}\n")
    verify(project, "-i", "--runs=4", run="./sum; echo ok; grep -q hone sum.c || sleep 1")
    assert project.read("sum.c").count("Reordered") == 1


def test_no_speed_is_claimed_for_code_that_never_ran(four):
    done = verify(four, "--function=unused", run=ONE_GAINS.replace("one", "unused"))
    assert done.stdout.endswith("No fast path ran, so there is nothing to time.\n")


def test_a_guard_that_mostly_fails_has_its_share(four):
    four.replace("sum.c", "two(4, data, data),", "two(4, data, data)," * 3)
    assert "warning: 'two' is verified, but 75.0% of its calls" in verify(four).stdout


def test_dispatches_are_found_in_any_layout(project):
    project.add("sum.c", sample("sum.c"))
    project.hone("rewrite", "-i")
    project.run("clang-format-22", "-i", "--style={ColumnLimit: 30, BreakStringLiterals: false}",
                "sum.c")
    assert findings(project)["accumulate"]["fast"] == 1


def test_each_region_must_run(project):
    region = (
        "#pragma omp parallel for\n  for (int i = 0; i < n; i++)\n"
        "    for (int j = 0; j < n; j++)\n      out[i] += in[j];\n"
    )
    project.add("sum.c", f"""void two(int n, const int *in, int *out) {{
{region}  if (n < 9)
    return;
{region}}}
int main(void) {{ int a[4] = {{0}}, b[4] = {{0}}; two(4, a, b); }}
""", "-fopenmp")
    found = findings(project, build=BUILD + " -fopenmp -foffload=disable", run="./sum && echo ok")
    assert found["two"]["status"] == "partly-ran"


@needs_cuda
def test_cuda(project):
    project.add("rows.cu", sample("rows.cu"))
    found = findings(project, build=f"{EMULATOR} -o sum rows.cu")
    assert (found["row_sums"]["status"], found["row_sums"]["fast"]) == ("verified", 1)


def test_an_interrupt_ends_the_run_and_leaves_nothing(pending):
    scratch, started = pending.outside / "tmp", pending.outside / "started"
    scratch.mkdir()
    command = ["env", f"TMPDIR={scratch}", HONE, "verify", "--no-cache", "--build=true",
               f"--run=touch {started}; sleep 200"]
    with subprocess.Popen(command, cwd=pending.root, stderr=subprocess.DEVNULL) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.02)
        process.terminate()
        assert process.wait(100) == -signal.SIGTERM
    assert not list(scratch.iterdir())


def test_stale_code_is_not_verified(rewritten):
    rewritten.replace("sum.c", "+ 1;", "+ 2;", last=True)
    done = verify(rewritten, status=2)
    assert "'accumulate' is stale" in done.stderr and done.stdout == ""


def test_a_build_through_the_launcher_has_a_true_original(pending):
    run = "./sum; nm sum | grep -c accumulate_restrict"
    verify(pending, build=f"{HONE} launch {BUILD}", run=run, status=1)


def test_commands_that_leave_the_copy_are_noticed(pending):
    done = verify(pending, build=f"{BUILD}; mktemp -p {pending.root}")
    assert "by an absolute path" in done.stderr
    (pending.outside / "shared").mkdir()
    (pending.root / "bin").symlink_to("../shared")
    done = verify(pending, build="gcc sum.c -o bin/sum", run="bin/sum", status=2)
    assert "'bin' is a link out of the project" in done.stderr


def test_a_cmake_build_in_the_sources_is_left_behind(pending):
    pending.write("CMakeLists.txt", "project(p C)\nadd_executable(sum sum.c)\n")
    pending.run("cmake", ".")
    before = pending.snapshot()
    assert "must configure one" in verify(pending, build="make", status=2).stderr
    assert pending.snapshot() == before
