"""Plants faults in hone, one at a time, and checks that the fuzzer catches each.

Needs a finished build, and changes neither that nor the sources.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .campaign import Campaign
from .families import FAMILIES, Family
from .faults import FAULTS, ORDERS, Fault
from .orders.judging import FILE_SIZE, judge
from .tools import REPOSITORY

BUILD = REPOSITORY / "build"
SEEDS = range(500)


def planted_text(fault: Fault) -> str:
    text = (REPOSITORY / fault.file).read_text()
    if text.count(fault.old) != 1:
        raise ValueError(f"{fault.file} must hold this once, for {fault.name}: {fault.old}")
    return text.replace(fault.old, fault.new)


def _with_output(command: list[str], output: Path) -> list[str]:
    at = command.index("-o") + 1
    return [*command[:at], str(output), *command[at + 1:]]


def _compile(fault: Fault, scratch: Path) -> Path:
    source = REPOSITORY / (fault.embedded_by or fault.file)
    copy, output = scratch / source.name, scratch / "planted.o"
    if fault.embedded_by:
        # As rewriters/CMakeLists.txt writes it. The copy finds this before the build's.
        embedded = scratch / f"{Path(fault.file).stem}.inc"
        embedded.write_text(f'R"hone({planted_text(fault)})hone"\n')
        shutil.copy(source, copy)
    else:
        copy.write_text(planted_text(fault))
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    entry = next(each for each in entries if Path(each["file"]).resolve() == source)
    command = shlex.split(entry["command"])
    command[command.index(entry["file"])] = str(copy)
    subprocess.run([*_with_output(command, output), "-w", f"-iquote{source.parent}"],
                   cwd=entry["directory"], check=True)
    return output


def _link(planted: Path, scratch: Path) -> Path:
    """With its symbols defined first, the linker leaves the library's own object out."""
    query = ["ninja", "-t", "commands", "-s", "bin/hone"]
    steps = subprocess.check_output(query, cwd=BUILD, text=True)
    linker, *arguments = (each for each in shlex.split(steps) if each not in (":", "&&"))
    command = _with_output([linker, str(planted), *arguments], scratch / "hone")
    subprocess.run(command, cwd=BUILD, check=True)
    return scratch / "hone"


def _first_find(planted: Campaign, sound: Campaign, family: Family) -> str | None:
    for seed, outcome in planted.run(family, SEEDS):
        # What hone gets wrong without the fault too does not count.
        if outcome.finds and not dict(sound.run(family, range(seed, seed + 1)))[seed].finds:
            return f"caught at seed {seed}: {outcome.worst().kind}"
    return None


def _first_wrong_order(planted: Path) -> str | None:
    for first in SEEDS[::FILE_SIZE]:
        if (finds := judge(first, planted).finds) and not judge(first).finds:
            return f"caught in {finds[0]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz-faults", description=__doc__)
    names = [each.name for each in FAULTS]
    parser.add_argument("faults", nargs="*", default=names,
                        help=f"by default all: {', '.join(names)}")
    wanted, missed = parser.parse_args().faults, False
    if unknown := set(wanted) - set(names):
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    for fault in (each for each in FAULTS if each.name in wanted):
        with tempfile.TemporaryDirectory(prefix="hone-fault-") as folder:
            scratch = Path(folder)
            faulty = _link(_compile(fault, scratch), scratch)
            planted = Campaign(faulty, scratch)
            sound = Campaign(BUILD / "bin/hone", scratch)
            for name in fault.families:
                if name == "kernels" and not shutil.which("nvcc"):
                    print(f"{fault.name}, {name}: skipped, because nvcc is not on PATH")
                    continue
                found = (_first_wrong_order(faulty) if name == ORDERS
                         else _first_find(planted, sound, FAMILIES[name]))
                verdict = found or f"missed in {len(SEEDS)} programs"
                print(f"{fault.name}, {name}: {verdict}", flush=True)
                missed |= not found
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
