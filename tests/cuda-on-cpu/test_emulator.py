"""Tests of the emulator itself. Most share one build of programs/scenarios.cu."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent

pytestmark = pytest.mark.skipif(
    shutil.which("nvcc") is None, reason="nvcc is not on PATH, so CUDA's headers cannot be found"
)


def build(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([HERE / "build", *arguments], capture_output=True, text=True)


def run(*command: str | Path, status: int = 0, **env: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, env=env, timeout=60)
    assert done.returncode == status, done.stderr
    return done


def counts(loads: int = 0, stores: int = 0, launches: int = 0, queries: int = 0) -> str:
    return (
        f"cuda-on-cpu: loads={loads} stores={stores}\n"
        f"cuda-on-cpu: launches={launches} allocation-queries={queries}\n"
    )


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory: pytest.TempPathFactory) -> Path:
    program = tmp_path_factory.mktemp("emulator") / "scenarios"
    done = build("-o", program, "--count", "-std=c++17", HERE / "programs/scenarios.cu")
    assert done.returncode == 0, done.stderr
    return program


def test_restrict_takes_the_store_out_of_a_loop(scenarios: Path) -> None:
    plain, restricted = run(scenarios, "sum"), run(scenarios, "sum-restrict")
    assert plain.stdout == restricted.stdout == "15 15 15 15\n"
    # Each of four threads loads its sum once, and then five terms.
    assert plain.stderr == counts(loads=4 * 6, stores=4 * 5, launches=1)
    assert restricted.stderr == counts(loads=4 * 6, stores=4, launches=1)


def test_atomics_count_twice_and_constants_not_at_all(scenarios: Path) -> None:
    done = run(scenarios, "variables")
    assert done.stdout == "72\n"
    assert done.stderr == counts(loads=24, stores=24, launches=1)


def test_barrier_publishes_shared_memory(scenarios: Path) -> None:
    done = run(scenarios, "barrier")
    assert [int(word) for word in done.stdout.split()] == list(reversed(range(70)))
    assert done.stderr == counts(stores=70, launches=1)


def test_shuffles_and_votes_stay_within_a_warp(scenarios: Path) -> None:
    assert run(scenarios, "warps").stdout.splitlines() == [
        "496 0 1 2.5 aaaaaaaa 1 0",
        "1520 62 63 58.5 aaaaaaaa 0 1",
    ]


def test_graph_replays_launches_with_their_own_arguments(scenarios: Path) -> None:
    done = run(scenarios, "capture")
    assert done.stdout.split() == ["capturing", "idle", "0", "12341234"]
    assert done.stderr == counts(loads=4, stores=4, launches=4)


def test_capturing_other_work_aborts(scenarios: Path) -> None:
    done = run(scenarios, "captured-fill", status=-signal.SIGABRT)
    assert "only kernel launches can be captured" in done.stderr


def test_errors_are_kept_and_refused_launches_do_not_run(scenarios: Path) -> None:
    done = run(scenarios, "errors")
    assert done.stdout == ""
    assert done.stderr == counts(launches=2)


def test_carveout_is_kept_per_kernel_unless_out_of_range(scenarios: Path) -> None:
    assert run(scenarios, "carveout").stdout == "25 -1\n25 -1\n"


def test_each_allocation_query_counts_once(scenarios: Path) -> None:
    done = run(scenarios, "queries")
    assert done.stdout == "40 40 40\n"
    assert done.stderr == counts(queries=4)


def test_driver_can_be_hidden(scenarios: Path) -> None:
    assert run(scenarios, "queries", CUDA_ON_CPU_NO_DRIVER="1").stdout == "no driver\n"


def test_digest_covers_only_copies_to_the_host(scenarios: Path) -> None:
    fnv1a_of_foobar = "85944171f73967e8"
    done = run(scenarios, "copies", CUDA_ON_CPU_DIGEST="1")
    assert done.stderr == f"{counts()}cuda-on-cpu: digest={fnv1a_of_foobar}\n"


def test_host_code_faults_on_device_memory(scenarios: Path) -> None:
    run(scenarios, "host-read", status=-signal.SIGSEGV)


def test_nothing_is_reported_unless_asked_for(tmp_path: Path) -> None:
    source, program = tmp_path / "main.c", tmp_path / "main"
    source.write_text("int main(void) { return 0; }\n")
    assert build("-o", program, source).returncode == 0
    assert run(program).stderr == ""


def test_inline_ptx_is_refused(tmp_path: Path) -> None:
    source = tmp_path / "ptx.cu"
    source.write_text('__global__ void stop() { asm volatile("exit;"); }\n')
    done = build("-o", tmp_path / "ptx", source)
    assert done.returncode == 1
    assert done.stderr == f"cuda-on-cpu: error: {source}: inline PTX is not supported\n"


def test_output_is_required() -> None:
    done = build("main.cu")
    assert done.returncode == 1
    assert "usage: build -o EXE" in done.stderr


def test_nvcc_may_be_a_wrapper_outside_the_toolkit(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    wrapper = tmp_path / "bin/nvcc"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec "{shutil.which("nvcc")}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=":")
    done = build("-o", tmp_path / "scenarios", "-std=c++17", HERE / "programs/scenarios.cu")
    assert done.returncode == 0, done.stderr
    assert run(tmp_path / "scenarios", "sum").stdout == "15 15 15 15\n"
