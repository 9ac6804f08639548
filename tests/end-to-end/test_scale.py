"""The cache, shards and limits: none may change a result."""

import os
import pty
import shutil
import signal
import subprocess
import time

import pytest

from project import HONE, sample

USER = '#include "step.h"\nvoid f{}(int n, int *in, int *out) {{\n  while (n--) *out += STEP;\n}}\n'


@pytest.fixture
def units(project):
    project.write("late/step.h", "#define STEP in[n]\n")
    for number in range(5):
        project.add(f"u{number}.c", USER.format(number), "-Iearly", "-Ilate")
    project.add("bad.c", "int broken = ;\n")
    return project


def outcome(project, *options):
    done = project.hone("rewrite", *options, status=2)
    return done.stdout, done.stderr


def entries(project):
    return {path: path.stat().st_ino for path in (project.outside / "cache/hone").glob("*-*")}


def test_output_is_the_same_for_any_jobs_and_cache_state(units):
    cold = outcome(units, "--no-cache", "-j1")
    assert "f4_restrict" in cold[0] and not entries(units)
    assert outcome(units, "-j7") == cold
    stored = entries(units)
    assert outcome(units) == cold
    assert len(stored) == 6 and entries(units) == stored


@pytest.mark.parametrize("header", ["late/step.h", "early/step.h"], ids=["edited", "shadowed"])
def test_a_header_is_part_of_the_key(units, header):
    before = outcome(units)
    times = (units.root / "late/step.h").stat()
    units.write(header, "#define STEP in[0]\n")
    os.utime(units.root / header, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert outcome(units) == outcome(units, "--no-cache") != before


@pytest.mark.parametrize(
    "option", ["--only=scalars", "--extra-arg=-Dout=in2", "--removed-arg=-Ilate"]
)
def test_options_are_part_of_the_key(units, option):
    before = outcome(units)
    assert outcome(units, option) == outcome(units, option, "--no-cache") != before


def test_facts_from_other_units_are_part_of_the_key(project):
    project.add("a.c", """void gather(int n, const int *at, const int *in, int *out) {
  for (int i = 0; i < n; i++) *out += in[at[i]];
}
""")
    project.add("main.c", """void gather(int, const int *, const int *, int *);
int at[4], in[4], out[4];
int main(void) { gather(4, at, in, out); }
""")
    assert project.check("--whole-program", status=1) == {"gather": "rewritten"}
    project.replace("main.c", "in, out)", "in, in)")
    assert project.check("--whole-program") == {"gather": "declined:unbounded-access"}


def test_a_damaged_entry_is_a_miss(units):
    before = outcome(units)
    for number, path in enumerate(entries(units)):
        text = path.read_bytes()
        path.write_bytes([b"", text[:-9], text.replace(b"restrict", b"restrikt")][number % 3])
    assert outcome(units) == before


def test_a_cache_that_cannot_be_written_is_no_error(pending):
    assert pending.check("--cache-dir", "sum.c/x", status=1) == {"accumulate": "rewritten"}
    assert "cannot write" in pending.hone("check", "--cache-dir=sum.c/x", "--shard=1/1",
                                          status=2).stderr


def test_runs_may_share_a_cache(units):
    expected = outcome(units, "--no-cache")[0]
    command = [HONE, "rewrite", "--cache-dir", units.outside / "shared"]
    runs = [subprocess.Popen(command, cwd=units.root, stdout=subprocess.PIPE,
                             stderr=subprocess.DEVNULL, text=True) for _ in range(6)]
    assert [run.communicate()[0] for run in runs] == [expected] * 6


@pytest.mark.parametrize("command", [["rewrite"], ["analyze", "--format=json"]], ids=str)
def test_shards_merge_into_the_same_result(units, command):
    assert shutil.which("parallel"), "GNU parallel is missing; run scripts/setup"
    whole = units.hone(*command, "--no-cache", status=2)
    units.run("parallel", "--will-cite", HONE, *command, "--shard={}/3", "--cache-dir=../part{}",
              ":::", "1", "2", "3", status=1, HOME=str(units.outside))
    assert [len(list(units.outside.glob(f"part{n}/*"))) for n in (1, 2, 3)] == [2, 2, 2]

    parts = [f"--merge=../part{n}" for n in (1, 2, 3)]
    merged = units.hone(*command, "--no-cache", *parts, status=2)
    assert (merged.stdout, merged.stderr) == (whole.stdout, whole.stderr)
    partial = units.hone(*command, "--no-cache", *parts[1:], status=2)
    assert partial.stdout == whole.stdout and "2 of 6 units" in partial.stderr


@pytest.mark.parametrize(
    "options, complaint",
    [
        (["--shard=0/2", "--cache-dir=x"], "from 1 to N"),
        (["--shard=3/2", "--cache-dir=x"], "from 1 to N"),
        (["--shard=1/2"], "needs a '--cache-dir'"),
        (["--shard=1/2", "--cache-dir=x", "-i"], "writes no sources"),
        (["--merge=absent"], "not a folder"),
        (["--query-driver=gcc"], "no absolute path"),
    ],
)
def test_bad_options(pending, options, complaint):
    assert complaint in pending.hone("rewrite", *options, status=2).stderr


def test_a_unit_that_needs_too_much_memory(pending):
    doubled = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(30))
    pending.add("huge.c", f"#define M0 0,\n{doubled}int all[] = {{M30}};\n")
    done = pending.hone("rewrite", "--memory=200", status=2)
    assert "huge.c: its analysis needed more than 200 MB" in done.stderr
    assert "accumulate_restrict" in done.stdout


def hanging(project):
    os.mkfifo(project.root / "never.h")  # Opening it waits for a writer.
    project.add("z.c", '#include "never.h"\n')


def test_a_terminal_shows_progress(pending):
    hanging(pending)
    ours, theirs = pty.openpty()
    subprocess.run([HONE, "check", "--no-cache", "--timeout=2"], cwd=pending.root,
                   stdout=subprocess.DEVNULL, stderr=theirs)
    assert b"hone: 2 of 2 units\r\x1b[K" in os.read(ours, 1 << 16)


def test_an_interrupted_run_changes_nothing_and_keeps_its_work(pending):
    hanging(pending)
    cache = pending.outside / "kept"
    run = subprocess.Popen([HONE, "rewrite", "-i", "--cache-dir", cache], cwd=pending.root)
    while run.poll() is None and not list(cache.glob("*")):
        time.sleep(0.02)
    run.send_signal(signal.SIGTERM)
    assert run.wait() == -signal.SIGTERM
    assert pending.read("sum.c") == sample("sum.c")


def test_an_empty_shard_can_be_merged(pending):
    for shard in "12":
        pending.hone("check", f"--shard={shard}/2", f"--cache-dir=../{shard}")
    assert pending.check("--merge=../1", "--merge=../2", status=1) == {"accumulate": "rewritten"}
