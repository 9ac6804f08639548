"""Kernels with inline PTX, CUB and nvcc's built-ins. The emulator runs none of these."""

import json

import pytest

from project import needs_cuda

KERNEL = """__global__ void k(const int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, v = in[i];
  STATEMENT;
  out[i] = v;
  out[i] += in[i];
}
void run(const int *in, int *out) { k<<<2, 64>>>(in, out); }
"""
GROUPS = "#include <cooperative_groups.h>\nusing namespace cooperative_groups;\n"
SHUFFLE = 'asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, -1;" : "+r"(v))'


def add_kernel(project, statement, before=""):
    project.add("k.cu", before + KERNEL.replace("STATEMENT", statement), "-arch=sm_90")


def reason_of(project):
    (only,) = json.loads(project.hone("check", "--format", "json").stdout)["candidates"]
    return only["reason"]


@pytest.mark.parametrize(
    "statement",
    [
        SHUFFLE,
        'asm volatile("popc.b32 %0, %0;" : "+r"(v))',
        'asm("mov.u32 %0, %%lanemask_lt;" : "=r"(i)); v += i; i = threadIdx.x + 64 * blockIdx.x',
        'asm("{ .reg .pred p; setp.gt.s32 p, %0, 0; @p neg.s32 %0, %0; }" : "+r"(v))',
        'asm("add.cc.u32 %0, %0, %0; addc.u32 %0, %0, 0;" : "+r"(v))',
        'if (v < 0) asm("trap;")',
    ],
)
def test_assembly_on_registers_is_no_obstacle(project, statement):
    add_kernel(project, statement)
    assert project.check(status=1) == {"k": "rewritten"}


@pytest.mark.parametrize(
    "statement",
    [
        'asm("ld.global.u32 %0, [%1];" : "=r"(v) : "l"((long)i))',
        'asm volatile("" ::: "memory")',
        'asm volatile("membar.gl;")',
        'asm volatile("mov.u32 %0, 1; bar.sync 0;" : "=r"(v))',
        r'asm volatile("mov.u32 %0, 1; { @!p\n\tmembar.gl; }" : "=r"(v))',
        r'asm volatile("mov.u32 %0, 1; add.s32 %0, %0, 1 // ;\n" : "=r"(v))',
        'asm volatile("mov: membar.gl;")',
        'asm volatile("{ .reg .pred add; setp.gt.s32 add, %0, 0; @ add bar.sync 0; }" : "+r"(v))',
        'asm("add.cc.u32 %0, %0, %0;" : "+r"(v)); asm("addc.u32 %0, %0, 0;" : "+r"(v))',
        'asm volatile(".reg .u32 r; mov.u32 r, 0;"); asm("add.u32 %0, %0, r;" : "+r"(v))',
        'asm volatile(".reg .u32 r;"); asm("{ .reg .u32 r; } add.u32 %0, %0, r;" : "+r"(v))',
        'asm volatile("{ .reg .u32 r;"); asm("{ .reg .u32 r; } mov.u32 %0, r; }" : "=r"(v))',
        'asm("{ .reg .pred p; @p add.cc.u32 %0, %0, 1; addc.u32 %0, %0, 0; }" : "+r"(v))',
        'asm("mov.u32 %0, %%tid.y;" : "=r"(v))',
        'asm volatile("mov.u32 %0, %%clock;" : "=r"(v))',
    ],
)
def test_other_assembly_is_declined(project, statement):
    add_kernel(project, statement)
    assert project.check() == {"k": "declined:opaque-call"}


def test_a_shuffle_in_assembly_lets_threads_take_turns(project):
    add_kernel(project, f"out[i] = v; {SHUFFLE}; v = out[i ^ 1]; {SHUFFLE}")
    diff = project.hone("rewrite").stdout
    assert "*__restrict__ in" in diff and "*__restrict__ out" not in diff


def test_an_address_from_a_special_register_has_no_origin(project):
    add_kernel(project, 'asm("mov.u32 %0, %%envreg1;" : "=r"(v)); v = *(int *)(long)v')
    assert project.check() == {"k": "declined:indirect-pointer"}


def test_a_lane_number_does_not_tell_blocks_apart(project):
    add_kernel(project, 'asm("mov.u32 %0, %%laneid;" : "=r"(v))')
    project.replace("k.cu", "blockIdx.x * blockDim.x + ", "")
    assert project.check() == {"k": "declined:data-race"}


@needs_cuda
def test_a_kernel_with_a_reduction_of_cub(project):
    add_kernel(
        project,
        "__shared__ Reduce::TempStorage room; v = Reduce(room).Sum(v)",
        "#include <cub/block/block_reduce.cuh>\nusing Reduce = cub::BlockReduce<int, 64>;\n",
    )
    project.hone("rewrite", "-i")
    project.build("k.cu", "-ptx", compiler="nvcc")
    original, clone = (project.outside / "program").read_text().split(".entry")[1:3]
    assert "ld.global.nc" in clone and "ld.global.nc" not in original


@needs_cuda
@pytest.mark.parametrize(
    "statement, verdict",
    [
        ("auto b = this_thread_block(); sync(b); tiled_partition<8>(b).sync()", "rewritten"),
        ("v = in[this_grid().thread_rank()]", "rewritten"),
        ("this_grid().sync()", "declined:opaque-call"),
        ("this_cluster().sync()", "declined:opaque-call"),
    ],
)
def test_cooperative_groups(project, statement, verdict):
    add_kernel(project, statement, GROUPS)
    assert project.check(status=int(verdict == "rewritten")) == {"k": verdict}


def test_the_atomics_of_nvcc_cost_only_their_kernels(project):
    add_kernel(project, "v++")
    project.write("k.cu", project.read("k.cu") + """__global__ void waits(int *flag, int *out) {
  while (!__nv_atomic_load_n(flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)) {}
  *out = __nv_atomic_fetch_or(flag, 2, __NV_ATOMIC_RELAXED);
  __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE);
}
""")
    assert project.check(status=1) == {"k": "rewritten", "waits": "declined:opaque-call"}


@needs_cuda
def test_a_decline_names_what_the_kernel_calls(project):
    add_kernel(project, "atomicAdd((__half *)out, __half(v))", "#include <cuda_fp16.h>\n")
    assert "'atomicAdd'" in reason_of(project)["message"]


def test_a_decline_names_what_the_function_calls(project):
    project.add("a.cpp", """#include <algorithm>
void sorted(const int *in, int *out, int n) { std::copy_n(in, n, out); std::sort(out, out + n); }
""")
    assert "'sort'" in reason_of(project)["message"]
