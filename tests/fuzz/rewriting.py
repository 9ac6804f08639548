"""Writes a file of programs, and has hone rewrite it."""

import json
import shutil

from .builds import driver_of
from .families import Family, Style
from .program import Failure, Program, Severity
from .source import source_of
from .tools import HARNESS, Workshop


def write_original(shop: Workshop, style: Style, programs: list[Program]) -> None:
    for header in ("program.h", "containers.h", "threads.h")[:2 + (style.suffix == ".cu")]:
        shutil.copy(HARNESS / header, shop.folder)
    text = source_of(programs, style.suffix == ".cu")
    (shop.folder / f"before{style.suffix}").write_text(text, newline=style.line_end)


def rewrite(shop: Workshop, family: Family, style: Style, programs: list[Program],
            compiler: str = "gcc", flags: tuple[str, ...] = ()) -> dict[str, set[str]]:
    """Makes after.c from before.c.

    Gives for each rewritten program the names of its rewrites and of their benefits.
    """
    driver = "nvcc" if style.suffix == ".cu" else driver_of(compiler, style)
    selection = [f"--function={each.name}{family.only}" for each in programs if family.only]

    def hone(*arguments: str) -> None:
        shop.run(f"hone {arguments[0]}", shop.hone, *arguments, f"after{style.suffix}",
                 "--no-cache", *style.options, *selection,
                 "--", driver, "-O2", *family.flags, *family.language, *flags)

    shop.run("copying", "cp", f"before{style.suffix}", f"after{style.suffix}")
    hone("rewrite", "-i", "--report", "report.json")
    if style.is_checked:
        hone("check")

    rewritten: dict[str, set[str]] = {}
    for each in json.loads((shop.folder / "report.json").read_text())["candidates"]:
        if each["status"] == "rewritten":
            gains = [name for name, count in each["benefit"].items() if count]
            rewritten.setdefault(each["name"].split("_")[0], set()).update([each["rewrite"]], gains)
    return rewritten


def check_revert(shop: Workshop, style: Style) -> None:
    before, after = (shop.folder / (stem + style.suffix) for stem in ("before", "after"))
    copy = shop.folder / "reverted"
    copy.mkdir()
    for path in [after, *shop.folder.glob("hone_guard.h")]:
        shutil.copy(path, copy)
    shop.run("hone revert", "env", "-C", copy.name, shop.hone, "revert", after.name)
    if [each.read_bytes() for each in copy.iterdir()] != [before.read_bytes()]:
        raise Failure("revert leaves other bytes", f"see {copy.name}/", Severity.MISMATCH)
