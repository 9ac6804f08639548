#include "Project.h"

using namespace hone;
using namespace hone::test;

namespace {

constexpr auto None = FloatFreedom::None;
constexpr auto WithFMA = FloatFreedom::FusesWithFMA;
constexpr auto Always = FloatFreedom::Always;
constexpr auto Reorders = FloatFreedom::Reorders;

struct Case {
  const char *Line;
  FloatFreedom::Kind Host, Device;
};

constexpr Case Cases[] = {
    {"cc a.c", WithFMA, None},
    {"gcc -ffp-contract=off a.c", None, None},
    {"gcc -ffp-contract=off -ffp-contract=fast a.c", WithFMA, None},
    {"gcc -std=c11 a.c", None, None},
    {"gcc -std=c11 -ffp-contract=fast a.c", WithFMA, None},
    {"g++ -std=c++17 a.cpp", WithFMA, None},
    {"gcc -ffast-math -ffp-contract=off a.c", Reorders, None},
    {"gcc -ffast-math -fno-associative-math a.c", Reorders, None},
    {"gcc -freciprocal-math a.c", Reorders, None},
    {"gcc -Ofast a.c", Reorders, None},
    {"gcc -Ofast -O2 a.c", WithFMA, None},
    {"gcc -fno-fast-math -Ofast a.c", WithFMA, None},
    {"gcc --target=x86_64 -march=future a.c", Always, None},
    {"gcc -fopenmp -ffp-contract=off a.c", None, Always},
    {"gcc -fopenacc -foffload=disable a.c", WithFMA, None},
    {"clang -fopenmp a.c", None, None},
    {"clang -ffp-contract=fast a.c", WithFMA, None},
    {"clang -ffp-model=fast a.c", Reorders, None},
    {"clang -ffp-model=fast -ffp-model=precise a.c", None, None},
    {"clang -fno-fast-math -Ofast a.c", Reorders, None},
    {"clang -fopenmp -fopenmp-targets=nvptx64 -ffp-contract=fast a.c", WithFMA,
     Always},
    {"clang --cuda-path=cuda a.cu", None, Always},
    {"clang --cuda-path=cuda -ffp-contract=on a.cu", None, None},
    {"clang --cuda-path=cuda -Xarch_device -ffp-contract=off a.cu", None, None},
    {"cuda/bin/nvcc a.cu", WithFMA, Always},
    {"cuda/bin/nvcc a.cpp", WithFMA, None},
    {"cuda/bin/nvcc --fmad false a.cu", WithFMA, None},
    {"cuda/bin/nvcc -fmad=false -fmad=true a.cu", WithFMA, Always},
    {"cuda/bin/nvcc --use_fast_math -fmad=false a.cu", WithFMA, Reorders},
    {"cuda/bin/nvcc -Xcompiler -ffp-contract=off a.cu", None, Always},
    {"cuda/bin/nvcc -ccbin clang++ a.cu", None, Always},
    {"nvc a.c", Always, None},
    {"nvc -Kieee a.c", Always, None},
    {"nvc -Mnofma a.c", None, None},
    {"nvc -fast -Mnofma a.c", Reorders, None},
    {"nvc -fast -Mnofma -Kieee -acc=multicore a.c", None, None},
    {"nvc -acc a.c", Always, Always},
    {"nvc -mp=gpu -gpu=cc80,nofma a.c", Always, None},
    {"icx a.c", Reorders, None},
    {"mpiicpc -fp-model fast=2 a.cpp", Reorders, None},
    {"icx -fp-model precise a.c", WithFMA, None},
    {"icpx -fp-model=precise -no-fma a.cpp", None, None},
    {"icc -fp-model strict -fp-model except a.c", None, None},
    {"mpicc -xHost a.c", Reorders, None},
};

} // namespace

TEST_CASE_METHOD(Project, "floating-point freedom follows compiler and flags") {
  for (const Case &Expected : Cases) {
    INFO(Expected.Line);
    ClangCommand Command = translated(Expected.Line);
    CHECK(Command.Host.Level == Expected.Host);
    CHECK(Command.Device.Level == Expected.Device);
  }
}

TEST_CASE_METHOD(Project, "the restoring flag takes the freedom away") {
  std::string Start =
      GENERATE("gcc -fopenmp", "gcc -Ofast", "clang -ffast-math",
               "gcc -fassociative-math", "icx", "nvc -fast -acc",
               "nvc -Ofast -Mfprelaxed");
  ClangCommand Free = translated(Start + " a.c");
  ClangCommand Bound = translated(Start + " " + Free.Host.RestoringFlag + " " +
                                  Free.Device.RestoringFlag + " a.c");
  CHECK(Bound.Host == FloatFreedom());
  CHECK(Bound.Device == FloatFreedom());
}

TEST_CASE_METHOD(Project, "nvcc's restoring flags are in nvcc's spelling") {
  ClangCommand Command = translated("cuda/bin/nvcc a.cu");
  CHECK(Command.Device.RestoringFlag == "-fmad=false");
  CHECK(Command.Host.RestoringFlag == "-Xcompiler=-ffp-contract=off");
}

TEST_CASE_METHOD(Project, "other sources of rounding are seen") {
  CHECK(translated("gcc -mfpmath=387 a.c").Maths.HasExcessPrecision);
  CHECK_FALSE(
      translated("gcc -mfpmath=387 -mfpmath=sse a.c").Maths.HasExcessPrecision);
  CHECK(translated("clang -fveclib=libmvec a.c").Maths.HasVectorLibrary);
  CHECK_FALSE(translated("clang -fveclib=none a.c").Maths.HasVectorLibrary);
  CHECK(translated("clang a.c").Maths.FusesConstants);
  CHECK_FALSE(translated("clang -ffp-contract=off a.c").Maths.FusesConstants);
}
