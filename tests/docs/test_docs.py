"""The manual agrees with the program."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def hone(*arguments: str) -> str:
    return subprocess.check_output([ROOT / "build/bin/hone", *arguments], text=True)


def words(text: str) -> list[str]:
    return re.sub(r"[`'#]", "", text).split()


def test_the_reasons_page_says_what_explain_says() -> None:
    page = (ROOT / "docs/reasons.md").read_text()
    assert words(page[page.index("\n## "):]) == words(hone("explain", *hone("explain").split()))


def test_every_option_is_documented() -> None:
    commands = re.findall(r"^  ([a-z]+)  ", hone("--help"), re.M)
    options = {o for c in commands for o in re.findall(r"--[a-z][a-z-]+", hone(c, "--help"))}
    documented = set(re.findall(r"--[a-z][a-z-]+", (ROOT / "docs/commands.md").read_text()))
    assert "--stale-only" in options and not options - documented


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page: Path) -> None:
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = (page.parent / path if path else page).read_text()
        headings = re.findall(r"^#+ (.*)", target, re.M)
        slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
        assert not anchor or anchor in slugs
