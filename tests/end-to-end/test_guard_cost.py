"""What a rewritten CUDA program saves and what it asks of the driver, counted by the emulator."""

import re

from project import needs_cuda, paths_taken, sample

pytestmark = needs_cuda


def counts(run):
    return {name: int(count) for name, count in re.findall(r"([\w-]+)=(\d+)", run.stderr)}


def test_computed_ranges_save_stores_without_an_allocation_query(project):
    project.add("rows.cu", sample("rows.cu"))
    project.hone("rewrite", "-i")
    slow = project.trace("rows.cu", "--count", "-DHONE_DISABLE")
    fast = project.trace("rows.cu", "--count")
    assert fast.stdout == slow.stdout
    assert paths_taken(slow) == {"row_sums": ["original"]}
    assert (counts(slow)["stores"], counts(fast)["stores"]) == (6 * 8, 6)
    assert (counts(fast)["launches"], counts(fast)["allocation-queries"]) == (1, 0)


def test_indices_that_are_data_need_the_driver(project):
    project.add("gather.cu", sample("restrict/gather.cu"))
    project.hone("rewrite", "-i")
    asked = project.trace("gather.cu", "--count")
    assert counts(asked)["allocation-queries"] >= counts(asked)["launches"] == 5
    unanswered = project.execute(CUDA_ON_CPU_NO_DRIVER="1")
    assert paths_taken(unanswered) == {"gather": ["original"] * 4, "huge": ["original"]}
    assert unanswered.stdout == asked.stdout
