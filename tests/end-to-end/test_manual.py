"""The manual's commands run as they are written, in the tutorial's project."""

import os
import re
import shlex
import shutil

import pytest

from project import HONE, REPOSITORY, needs_perf

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)
    return "".join(blocks).replace("\\\n", "").splitlines()


def users_commands_in(page):
    return [each for each in commands_in(page) if not each.startswith("scripts/")]


@pytest.mark.parametrize("page", [
    pytest.param(page, id=page.name,
                 marks=[needs_perf] if "perf" in "".join(commands_in(page)) else [])
    for page in PAGES if users_commands_in(page)])
def test_a_pages_commands_run_in_order(project, page):
    shutil.copytree(REPOSITORY / "examples/pca", project.root, dirs_exist_ok=True)
    project.run("git", "config", "user.name", "test")
    project.run("git", "config", "user.email", "test@example.invalid")
    if page.name != "tutorial.md":
        project.run("bear", "--", "make")
        project.run("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    for command in users_commands_in(page):
        findings_pass = " || test $? = 1" if command.startswith("hone check") else ""
        # perf would take a pipe on either side for its data.
        project.run("bash", "-c", f"{{ {command}\n}} </dev/null >../log{findings_pass}",
                    PATH=f"{HONE.parent}:{os.environ['PATH']}", HOME=str(project.outside))


def test_commands_within_sentences_have_valid_options(project):
    texts = "".join(page.read_text() for page in [*PAGES, REPOSITORY / "CHANGELOG.md"])
    commands = set(re.findall(r"`hone ([a-z][^`]*)`", texts))
    assert "rewrite -i" in commands
    for command in commands:
        project.hone("--help", *shlex.split(command))


def test_the_scripts_exist():
    texts = "".join(page.read_text() for page in PAGES)
    scripts = set(re.findall(r"\bscripts/[a-z-]+", texts))
    assert scripts and all(os.access(REPOSITORY / each, os.X_OK) for each in scripts)


def test_the_example_configuration_is_valid(pending):
    page = (REPOSITORY / "docs/configuration.md").read_text()
    pending.write(".hone.yaml", re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    assert pending.check("-p", ".", status=1) == {"accumulate": "rewritten"}
