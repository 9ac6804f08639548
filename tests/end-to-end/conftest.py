from pathlib import Path

import pytest

pytest.register_assert_rewrite("project")

from project import HONE, Project, sample  # noqa: E402


@pytest.fixture
def project(tmp_path: Path) -> Project:
    assert HONE.is_file(), f"{HONE} is missing; run scripts/build, or set HONE"
    return Project(tmp_path)


@pytest.fixture
def pending(project: Project) -> Project:
    """A project whose sum.c has one function that is worth rewriting, `accumulate`."""
    project.add("sum.c", sample("sum.c"))
    return project


@pytest.fixture
def rewritten(pending: Project) -> Project:
    pending.hone("rewrite", "-i")
    return pending
