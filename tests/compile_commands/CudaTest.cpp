#include "Cuda.h"
#include "Project.h"

using namespace hone;
using namespace hone::test;

namespace {

struct CudaProject : Project {
  std::string nvcc(const std::string &Options) const {
    return flags("cuda/bin/nvcc " + Options + " a.cu");
  }
};

} // namespace

TEST_CASE_METHOD(CudaProject, "CUDA is parsed with the named toolkit") {
  auto Toolkit = has("--cuda-path=" + path("cuda"));
  CHECK_THAT(nvcc(""), has("-x cuda") && Toolkit && has("-nocudalib") &&
                           !Contains("cccl") && !Contains("__NVCC__"));
  CHECK_THAT(flags("clang++ --cuda-path=cuda -x cuda a.cpp"), Toolkit);
  write("cuda/include/cccl/cuda/version");
  CHECK_THAT(nvcc(""), has("-isystem " + path("cuda/include/cccl")));
}

TEST_CASE_METHOD(Project, "a folder without headers is no toolkit") {
  write("bare/bin/nvcc");
  CHECK(findToolkit({path("bare"), path("cuda")}) == path("cuda"));
  CHECK_FALSE(findToolkit({path("bare"), path("gone")}));
}

TEST_CASE_METHOD(Project, "nvcc compiles other files as CUDA only on request") {
  CHECK(translated("cuda/bin/nvcc -x cu a.cpp").Lang == Language::CUDA);
  CHECK(translated("cuda/bin/nvcc a.cpp -x=cu a.cpp").Lang == Language::CUDA);
  CHECK_THAT(flags("cuda/bin/nvcc -ccbin g++ -std=c++17 -rdc=true a.c"),
             has("-x c -std=gnu17") && !Contains("--cuda") &&
                 has("-isystem " + path("cuda/include")));
}

TEST_CASE_METHOD(CudaProject, "the highest architecture is the only one") {
  auto [Options, Chosen] = GENERATE(table<std::string, std::string>(
      {{"", "sm_75"},
       {"-arch sm_60", "sm_60"},
       {"-arch=native", "sm_90"},
       {"--gpu-architecture=compute_90a", "sm_90a"},
       {"-arch=sm_100f", "sm_100"},
       {"-gencode arch=compute_70,code=sm_86", "sm_70"},
       {"-gencode arch=compute_80,code=sm_80 -arch=sm_990", "sm_80"},
       {"--generate-code=arch=compute_120,code=[compute_120,sm_120] "
        "-gencode=code=sm_80,arch=compute_80",
        "sm_120"}}));
  std::string Flags = nvcc(Options);
  CHECK_THAT(Flags, has("--cuda-gpu-arch=" + Chosen));
  CHECK(llvm::StringRef(Flags).count("-arch=") == 1);
}

TEST_CASE_METHOD(Project, "Clang's CUDA options are read") {
  CHECK_THAT(flags("clang++ --cuda-path=cuda --offload-arch=sm_86,sm_70 "
                   "--cuda-gpu-arch=sm_80 -fgpu-rdc --cuda-host-only a.cu"),
             has("--cuda-gpu-arch=sm_86") && has("-fgpu-rdc") &&
                 !has("--cuda-host-only"));
}

TEST_CASE_METHOD(CudaProject, "nvcc's lists are split at commas") {
  CHECK_THAT(nvcc("-DA=1,B -I=a,b -U C"), has("-DA=1 -DB -Ia -Ib -UC"));
  CHECK_THAT(nvcc(R"('-DA=1\,2' '-DB="x,y"')"), has(R"(-DA=1,2 -DB="x,y")"));
  CHECK_THAT(nvcc("--pre-include a.h,b.h"), has("-include a.h -include b.h"));
}

TEST_CASE_METHOD(CudaProject, "the host compiler's options come first") {
  write("host.rsp", "-DC=1,2");
  CHECK_THAT(nvcc("-DD -Xcompiler '-DA -DB,@host.rsp'"),
             has("-DA -DB -DC=1,2 -DD"));
  CHECK_THAT(nvcc("-Xcompiler=-fopenmp"),
             has("-Xarch_host -fopenmp-simd -D_OPENMP=201511"));
  CHECK_THAT(nvcc("-ccbin clang++-22 -fopenmp"), has("-D_OPENMP=202011"));
}

TEST_CASE_METHOD(CudaProject, "nvcc's own options are respelled") {
  CHECK_THAT(nvcc("-dc"), has("-fgpu-rdc"));
  CHECK_THAT(nvcc("-rdc=true -rdc false"), !has("-fgpu-rdc"));
  CHECK_THAT(nvcc("--std c++20"), has("-std=c++20"));
  CHECK_THAT(nvcc("-G -fwrapv"), has("-fwrapv"));
  CHECK_THAT(nvcc("--default-stream per-thread"),
             has("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"));
  CHECK(nvcc("-Xptxas -DA -Xcudafe -Ia -maxrregcount 64 -Werror all-warnings "
             "--extended-lambda -lineinfo -t 4 -Xcompiler -fplugin=p.so") ==
        nvcc(""));
}

TEST_CASE_METHOD(CudaProject, "option files nest, up to a limit") {
  write("sub/outer", "-I\"x y\" -isystem=\"s\" -optf inner");
  write("inner", "-DA,B");
  write("loop", "-optf loop");
  CHECK_THAT(nvcc("--options-file sub/outer"), has("-Ix y -isystem s -DA -DB"));
  CHECK_THAT(refusal("nvcc -optf loop a.cu"), Contains("more than 64"));
  CHECK_THAT(refusal("nvcc -optf gone a.cu"), Contains(path("gone")));
  write("cut", "-arch");
  CHECK_THAT(refusal("nvcc -optf cut a.cu"), Contains("-arch lacks its value"));
}
