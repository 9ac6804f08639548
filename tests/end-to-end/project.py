"""A scratch project, and the ways in which a user runs hone and compilers on it."""

import json
import os
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
HONE = Path(os.environ.get("HONE", REPOSITORY / "build/bin/hone")).resolve()
EMULATOR = REPOSITORY / "tests/cuda-on-cpu/build"
PROGRAMS = Path(__file__).resolve().parent / "programs"
COMPILERS = {".c": ("gcc", "clang-22"), ".cpp": ("g++", "clang++-22"), ".cu": ("nvcc",)}

needs_cuda = pytest.mark.skipif(
    shutil.which("nvcc") is None, reason="nvcc is not on PATH, so CUDA cannot be compiled"
)
needs_perf = pytest.mark.skipif(
    subprocess.run("perf record -N -o /dev/null true", shell=True, capture_output=True).returncode
    != 0,
    reason="perf is absent, or may not record here",
)

Result = subprocess.CompletedProcess[str]


def sample(name: str) -> str:
    return (PROGRAMS / name).read_text()


def paths_taken(run: Result) -> dict[str, list[str]]:
    """For each function, what its dispatches printed under -DHONE_TRACE."""
    paths = defaultdict(list)
    for line in run.stderr.splitlines():
        if line.startswith("hone: "):
            _, name, path = line.split()
            paths[name].append(path)
    return dict(paths)


def verdicts(report: dict[str, Any]) -> dict[str, str]:
    """For each candidate its status, followed by the reason's code if there is one.

    The loops of `main` only set a test up.
    """
    return {
        each["name"]: each["status"] + (":" + each["reason"]["code"] if "reason" in each else "")
        for each in report["candidates"]
        if each["name"] != "main"
    }


def host_as_device() -> tuple[str, ...]:
    """Clang's flags for running `omp target` on the host, with memory of its own."""
    libraries = Path(shutil.which("clang-22") or "").resolve().parents[1] / "lib"
    return "-fopenmp-targets=x86_64-pc-linux-gnu", f"-Wl,-rpath,{libraries}"


class Project:
    """A git checkout in `root`. Build products go to `outside`, so that it stays clean."""

    def __init__(self, outside: Path) -> None:
        self.outside = outside
        self.root = outside / "project"
        self.root.mkdir()
        self._commands: list[dict[str, Any]] = []
        self.run("git", "init", "--quiet")

    def write(self, name: str, content: str | bytes) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name: str) -> str:
        return (self.root / name).read_text()

    def replace(self, name: str, old: str, new: str, *, last: bool = False) -> None:
        """Edits the first or last occurrence."""
        text = self.read(name)
        before, found, after = text.rpartition(old) if last else text.partition(old)
        assert found, f"no {old!r} in:\n{text}"
        self.write(name, before + new + after)

    def add(self, name: str, content: str | bytes, *flags: str) -> None:
        """Writes a source and lists it in the compilation database."""
        self.write(name, content)
        arguments = [COMPILERS[Path(name).suffix][0], "-O2", *flags, "-c", name]
        self._commands.append({"directory": str(self.root), "file": name, "arguments": arguments})
        self.write("compile_commands.json", json.dumps(self._commands))

    def snapshot(self) -> dict[str, bytes]:
        return {
            str(path.relative_to(self.root)): path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file() and not path.is_relative_to(self.root / ".git")
        }

    def run(self, *command: str | Path, status: int = 0, stdin: str = "", **env: str) -> Result:
        # Inside a git hook, git's variables would name the wrong checkout.
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        done = subprocess.run(
            command,
            cwd=self.root,
            env=inherited | {"LC_ALL": "C", "XDG_CACHE_HOME": str(self.outside / "cache")} | env,
            input=stdin,
            capture_output=True,
            errors="surrogateescape",
            timeout=300,
        )
        assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
        return done

    def hone(self, *arguments: str | Path, status: int = 0) -> Result:
        return self.run(HONE, *arguments, status=status)

    def check(self, *arguments: str, status: int = 0) -> dict[str, str]:
        done = self.hone("check", "--format", "json", *arguments, status=status)
        return verdicts(json.loads(done.stdout))

    def build(
        self, *arguments: str | Path, compiler: str | Path = "", offload: bool = False
    ) -> Result:
        """Builds the program that execute() runs. The first argument is a source."""
        suffix = Path(arguments[0]).suffix
        compiler = compiler or (EMULATOR if suffix == ".cu" else COMPILERS[suffix][0])
        optimise = [] if compiler == EMULATOR else ["-O2"]
        if str(compiler) in ("gcc", "g++"):
            arguments += ("-foffload=disable",)
        elif "-fopenmp" in arguments and offload:
            arguments += host_as_device()
        return self.run(compiler, *optimise, "-o", self.outside / "program", *arguments)

    def execute(self, **env: str) -> Result:
        return self.run(self.outside / "program", status=0, stdin="", **env)

    def trace(self, *arguments: str | Path) -> Result:
        """Runs with every fast path open, however small the call."""
        self.build(*arguments, "-DHONE_TRACE", "-DHONE_ALWAYS")
        return self.execute()
