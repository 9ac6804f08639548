"""Runs hone, the compilers and what they build."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .program import Failure

REPOSITORY = Path(__file__).resolve().parents[2]
HARNESS = Path(__file__).resolve().parent / "harness"
EMULATOR = REPOSITORY / "tests/cuda-on-cpu/build"
HONE = Path(os.environ.get("HONE", REPOSITORY / "build/bin/hone")).resolve()
# The probe drops calls that race, so several threads must compute what one does.
ENVIRONMENT = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive", "LC_ALL": "C"}


@dataclass
class Workshop:
    """A folder to work in. It remembers its commands, so that a find can list them."""

    folder: Path
    hone: Path
    harness: Path  # The object file that programs link with.
    commands: list[str] = field(default_factory=list)

    def run(self, step: str, *command: str | Path, given: str = "") -> str:
        """The command's output. `given` names the file that is its input."""
        words = [str(each) for each in command]
        self.commands.append(shlex.join(words) + (f" < {given}" if given else ""))
        try:
            done = subprocess.run(
                words,
                cwd=self.folder,
                env=os.environ | ENVIRONMENT,
                input=(self.folder / given).read_text() if given else "",
                capture_output=True,
                errors="replace",
                timeout=1800,
            )
        except subprocess.TimeoutExpired as error:
            raise Failure(f"{step} hangs", str(error)) from error
        if done.returncode:
            lines = done.stderr.splitlines()
            errors = [each for each in lines if "error" in each] or lines
            raise Failure(f"{step} fails", "\n".join([f"status {done.returncode}", *errors[:10]]))
        return done.stdout


def build_harness(folder: Path) -> Path:
    """Compiled once and apart from the programs, so that it is neither traced nor rewritten."""
    output = folder / "harness.o"
    subprocess.run(["gcc", "-O2", "-r", *sorted(HARNESS.glob("*.c")), "-o", output], check=True)
    return output
