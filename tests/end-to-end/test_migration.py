"""programs/format1/rewritten is what `hone rewrite -i --all` of commit 0709d0e made of original."""

import json
import shutil

import pytest

from project import PROGRAMS, needs_cuda, paths_taken

ORIGINAL, REWRITTEN = PROGRAMS / "format1/original", PROGRAMS / "format1/rewritten"
HOST = ("main.c", "recursions.c", "-fopenmp", "-Wall", "-Wextra", "-Werror")
NAMES = {"total", "weigh", "rows", "ways", "smooth"}


def files_of(folder, with_cuda=False):
    return {each.name: each.read_bytes() for each in folder.iterdir()
            if with_cuda or each.suffix != ".cu"}


def sources_of(project):
    return {name: text for name, text in project.snapshot().items() if not name.endswith(".json")}


def names_with(wanted, project, *options, status=0):
    report = json.loads(project.hone("check", "--format=json", *options, status=status).stdout)
    return {each["name"] for each in report["candidates"] if each["status"] == wanted}


@pytest.fixture
def old(project):
    for name, text in files_of(REWRITTEN).items():
        project.write(name, text)
    project.add("main.c", (REWRITTEN / "main.c").read_bytes(), "-fopenmp")
    project.add("recursions.c", (REWRITTEN / "recursions.c").read_bytes())
    return project


def test_revert_restores_the_bytes(old):
    shutil.copy(REWRITTEN / "rows.cu", old.root)
    old.hone("revert")
    assert sources_of(old) == files_of(ORIGINAL, with_cuda=True)


@pytest.mark.parametrize("options", [[], ["--stale-only"]])
def test_check_reports_the_blocks_as_pending(old, options):
    assert names_with("rewritten", old, *options, status=1) == NAMES
    assert "'weigh' can be migrated from format 1" in old.hone("check", *options, status=1).stdout


def test_rewrite_migrates_them(old):
    before = old.trace(*HOST)
    old.hone("rewrite", "-i")
    assert not [name for name, text in sources_of(old).items()
                if b"format=1" in text or b"/*hone:" in text]
    assert names_with("current", old) == NAMES
    after = old.trace(*HOST)
    assert after.stdout == before.stdout
    assert paths_taken(after) == dict.fromkeys(NAMES, ["fast"])
    old.hone("revert")
    assert sources_of(old) == files_of(ORIGINAL)


@pytest.mark.parametrize("part", ["recursions.c", "total.h", "--function=weigh"])
def test_both_formats_build_side_by_side(old, part):
    before = old.trace(*HOST)
    old.hone("rewrite", "-i", part)
    text = b"".join(sources_of(old).values())
    assert b"format=1 entry" in text and b"format=2 entry" in text
    after = old.trace(*HOST)
    assert after.stdout == before.stdout
    assert {name for name, paths in paths_taken(after).items() if "fast" in paths} == NAMES


def test_a_fix_that_the_old_copy_missed_takes_effect(old):
    old.replace("main.c", "3 * x[i]", "5 * x[i]", last=True)
    assert old.trace(*HOST).stdout.startswith("40 ")
    old.hone("rewrite", "-i")
    assert old.trace(*HOST).stdout.startswith("60 ")


def test_an_edited_block_is_kept(old):
    old.replace("main.c", "3 * x[i]", "5 * x[i]")
    assert "edited by hand" in old.hone("rewrite", "-i", status=2).stderr
    assert "5 * x[i]" in old.read("main.c")


@needs_cuda
def test_a_kernel_is_migrated(project):
    project.write("hone_guard.h", (REWRITTEN / "hone_guard.h").read_bytes())
    project.add("rows.cu", (REWRITTEN / "rows.cu").read_bytes())
    before = project.trace("rows.cu")
    assert project.check(status=1)["row_sums"] == "rewritten"
    project.hone("rewrite", "-i")
    assert project.check() == {"row_sums": "current"}
    after = project.trace("rows.cu")
    assert (after.stdout, paths_taken(after)) == (before.stdout, {"row_sums": ["fast"]})
    project.hone("revert")
    assert sources_of(project) == {"rows.cu": (ORIGINAL / "rows.cu").read_bytes()}
