"""The page of `hone analyze --format html`, in a browser."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from browser import Browser
from project import Project

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!-- &amp; {{script}}"
SOURCE = f"""\
// {MARKUP}
void clear(float *a, int n) {{
  for (int i = 0; i < n; i++)
    a[i] = 0;
}}
void scan(float *a, int n) {{
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * 2;
}}
void copy(float *to, float *from, int n) {{
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}}
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    started = Browser(chromium, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


def show(project: Project, browser: Browser, name: str, source: str, status: int = 0) -> Path:
    project.add(name, source)
    page = project.outside / "page.html"
    page.write_text(project.hone("analyze", "--format", "html", status=status).stdout)
    browser.open(page)
    return page


def test_filters_narrow_the_loop_table(project: Project, browser: Browser) -> None:
    show(project, browser, "a.c", SOURCE)
    functions = "#rows td:nth-child(2)"
    assert browser.texts(functions) == ["clear", "scan", "copy"]
    assert browser.texts("#rows td:nth-child(5)") == ["parallel", "serial", "aliasing"]

    browser.evaluate("verdict.value = 'serial'; verdict.dispatchEvent(new Event('input'))")
    assert browser.texts(functions) == ["scan", "copy"]
    browser.click("#filter")
    browser.send("Input.insertText", text="Overlap")
    assert browser.texts(functions) == ["copy"]
    assert browser.texts("#shown") == ["1 of 3"]


def test_a_row_leads_to_its_conflict_and_its_tree(project: Project, browser: Browser) -> None:
    show(project, browser, "a.c", SOURCE)
    browser.click("#rows tr:nth-child(3)")
    assert browser.texts(".line.conflict span") == ["    to[i] = from[i];"]
    assert "lies apart from" in browser.texts(".card li")[0]

    browser.click("#tree-tab")
    labels = browser.texts("svg text")
    assert {"all memory", "to[]", "from[]", "i 4 B"} < set(labels)
    assert len(browser.texts("svg rect")) == len(labels) - 1  # The arrays share a box.
    browser.click("svg text:nth-of-type(2)")
    assert browser.texts("#accesses")[0].startswith(f"{labels[1]} is accessed at 12:")


def test_markup_stays_text_and_nothing_is_loaded(project: Project, browser: Browser) -> None:
    name = "<img src=y>.c"
    page = show(project, browser, name, SOURCE)
    assert browser.texts("#line-1 span") == [f"// {MARKUP}"]
    assert browser.texts("#rows a")[0] == f"{name}:3"
    browser.click("#tree-tab")
    assert browser.evaluate("document.images.length") == 0
    assert browser.evaluate("document.title").endswith("hone analyze")
    requests = browser.events("Network.requestWillBeSent")
    assert [each["request"]["url"] for each in requests] == [page.as_uri()]
    # What the page's own policy had blocked would be logged.
    assert browser.events("Log.entryAdded") == browser.events("Runtime.exceptionThrown") == []


def test_a_page_without_loops_shows_the_errors(project: Project, browser: Browser) -> None:
    show(project, browser, "bad.c", "int broken = ;\n", status=2)
    browser.click("#errors summary")
    assert browser.texts("#errors li") == ["bad.c:1:14 expected expression"]
    assert browser.events("Runtime.exceptionThrown") == []


def test_shares_and_rewrites_stand_beside_the_verdicts(project: Project, browser: Browser) -> None:
    project.write("profile", "add 3\nscan 1\n")
    project.write(".hone.yaml", "profile: profile\n")
    show(project, browser, "a.c", SOURCE + """void add(int n, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}
""")
    assert browser.texts("#rows td:nth-child(3)")[:2] == ["\u226475.0%", "\u226425.0%"]
    assert browser.texts("#rows td:nth-child(4)")[:3] == ["restrict", "no-benefit", "cold"]
    assert browser.texts("#hotspots b") == ["75.0%", "25.0%"]
