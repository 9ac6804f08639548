"""What hone says, on which stream, and with which exit status."""

import json
import os
import pty
import re
import subprocess

import pytest

from project import HONE, sample, verdicts

OPAQUE = """\
void update(void);
void sweep(const int *in, int *out) {
  for (int i = 0; i < 999; i++, *out += *in)
  update();
}
"""


def on_terminal(project, *arguments, **env):
    controller, terminal = pty.openpty()
    with subprocess.Popen(
        [HONE, *arguments], cwd=project.root, stdout=terminal, stderr=terminal, env=env
    ):
        os.close(terminal)
        output = b""
        try:
            while chunk := os.read(controller, 4096):
                output += chunk
        except OSError:  # How Linux says that the other end is closed.
            pass
    os.close(controller)
    return output.decode()


def test_check_reports_like_a_compiler_and_writes_nothing(pending):
    before = pending.snapshot()
    done = pending.hone("check", status=1)
    message, line, caret = done.stdout.splitlines()
    assert re.fullmatch(
        r"sum\.c:8:6: warning: 'accumulate' can be rewritten .* \[restrict\]", message
    )
    assert caret.index("^") == line.index("accumulate(int n")
    assert done.stderr == "hone: 1 to rewrite\n"
    assert pending.snapshot() == before


def test_check_is_quiet_when_all_is_current(rewritten):
    done = rewritten.hone("check")
    assert (done.stdout, done.stderr) == ("", "hone: 1 current\n")


def test_a_decline_names_the_obstacle_and_is_no_finding(project):
    project.add("sweep.c", OPAQUE)
    done = project.hone("check")
    assert done.stdout == ""
    assert done.stderr == "hone: 1 declined (1 opaque-call; see --show-declined)\n"
    done = project.hone("check", "--show-declined")
    assert re.match(
        r"sweep\.c:4:3: remark: 'sweep' is declined: 'update' .*; move .* \[opaque-call\]\n",
        done.stdout,
    )
    assert done.stderr == "hone: 1 declined (1 opaque-call)\n"


def test_positions_are_those_of_the_file_with_its_generated_code(project):
    project.add("sum.c", sample("sum.c") + OPAQUE)
    project.hone("rewrite", "-i")
    line = project.read("sum.c").splitlines().index("  update();") + 1
    assert project.hone("check", "--show-declined").stdout.startswith(f"sum.c:{line}:3: ")


def test_the_report_has_the_documented_shape(pending):
    pending.add("src/sweep.c", OPAQUE)
    pending.add("src/bad.c", "int broken(\n")
    printed = pending.hone("check", "--format=json", "--report", "../report.json", status=2).stdout
    assert (pending.outside / "report.json").read_text() == printed
    report = json.loads(printed)
    assert report["schema"] == 1
    declined, found = sorted(report["candidates"], key=lambda each: each["status"])
    keys = "rewrite", "name", "file", "line", "status"
    assert [found[key] for key in keys] == ["restrict", "accumulate", "sum.c", 8, "rewritten"]
    assert found["benefit"]["stores_out_of_loops"] == 1
    assert [declined[key] for key in keys] == ["restrict", "sweep", "src/sweep.c", 2, "declined"]
    assert declined["reason"]["code"] == "opaque-call"
    assert "'update'" in declined["reason"]["message"]
    assert {each["file"] for each in report["errors"]} == {"src/bad.c"}


def test_the_report_of_a_rewrite_tells_new_from_current(pending):
    for status in "rewritten", "current":
        pending.hone("rewrite", "-i", "--report", "report.json")
        assert verdicts(json.loads(pending.read("report.json"))) == {"accumulate": status}


def test_a_report_that_cannot_be_written_is_an_error(rewritten):
    assert "error: " in rewritten.hone("check", "--report", "sum.c/report.json", status=2).stderr


def test_the_number_of_jobs_changes_nothing(project):
    for number in range(5):
        project.add(f"{number}.c", sample("sum.c") + OPAQUE)
    serial, parallel = project.hone("rewrite", "-j1"), project.hone("rewrite", "-j", "4")
    assert (serial.stdout, serial.stderr) == (parallel.stdout, parallel.stderr)
    assert "5 to rewrite, 5 declined" in serial.stderr


@pytest.mark.parametrize("command, coloured", [("check", "warning: "), ("rewrite", "+#include")])
def test_a_terminal_gets_colour(pending, command, coloured):
    assert re.search(
        r"\x1b\[[\d;]+m" + re.escape(coloured), on_terminal(pending, command, TERM="xterm")
    )
    plain = on_terminal(pending, command, TERM="dumb")
    assert coloured in plain and "\x1b" not in plain
