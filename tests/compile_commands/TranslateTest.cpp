#include "Project.h"

using namespace hone;
using namespace hone::test;

TEST_CASE_METHOD(Project, "options that shape a parse are kept") {
  std::string Option = GENERATE(
      "-DA=1 -UA -DA=2", "-Ib -Ia", "-isystem s", "-iquote q", "-idirafter d",
      "-include f.h", "-imacros m.h", "-nostdinc", "-nostdinc++", "-pthread",
      "--sysroot=/r", "-std=c99", "-m32", "-mfma", "-mno-avx2",
      "-march=haswell", "-fwrapv", "-fno-strict-overflow", "-funsigned-char",
      "-fshort-enums", "-fpack-struct=2", "-fno-strict-aliasing",
      "-fno-exceptions", "-fno-rtti", "-ffast-math", "-ffp-contract=off",
      "-fms-extensions", "-fgnu89-inline", "-fno-builtin-memcpy");
  CHECK_THAT(flags("gcc " + Option + " a.c"), has(Option));
}

TEST_CASE_METHOD(Project, "all other options are dropped with their values") {
  std::string Option = GENERATE(
      "-c -o -DA", "-O3 -g -fPIC", "-MD -MF x.d -MT -DA", "-Wp,-MMD,x.d",
      "-Wall -Werror -pedantic-errors", "-fipa-pta --param max-unroll-times=4",
      "-fplugin=p.so -fpass-plugin=p.so", "-Xclang -load -Xclang p.so",
      "-Xpreprocessor -load -Xpreprocessor p.so", "-mllvm -DA", "-Xlinker -Ia",
      "--config=x.cfg -specs=x -B tools", "-save-temps -ftime-trace",
      "-fmodules -fmodules-cache-path=m", "-include-pch x.pch", "-I- -I ''",
      "-mtune=intel -mindirect-branch=thunk", "-Xarch_host -fplugin=p.so",
      "-fsanitize=address --coverage", "-aux-info x -lm other.c");
  CHECK(flags("gcc " + Option + " a.c") == flags("gcc a.c"));
}

TEST_CASE_METHOD(Project, "other spellings are understood") {
  CHECK_THAT(flags("gcc -D A --include-directory=i a.c"), has("-DA -Ii"));
  CHECK_THAT(flags("gcc -Wp,-U_A,-D_A=2,-MD,x.d a.c"), has("-U_A -D_A=2"));
  CHECK_THAT(flags("gcc --sysroot /r a.c"), has("--sysroot=/r"));
  CHECK_THAT(flags("gcc -Ofast a.c"), has("-ffast-math") && !has("-Ofast"));
  CHECK_THAT(flags("gcc -Ofast -O2 a.c"), !has("-ffast-math"));
}

TEST_CASE_METHOD(Project, "a precompiled header is read from its source") {
  std::string Line = "clang -Xclang -include-pch -Xclang p.h.pch "
                     "-Xclang -include -Xclang p.h a.c";
  CHECK_THAT(flags(Line), has("-include p.h") && !Contains("pch"));
  write("p.h.pch");
  CHECK_THAT(flags(Line), has("-Xpreprocessor -include -Xpreprocessor p.h"));
}

TEST_CASE_METHOD(Project, "the language follows the file, compiler and -x") {
  write("a.inc");
  CHECK_THAT(flags("cc a.c"), has("-x c -std=gnu17"));
  CHECK_THAT(flags("gcc a.cpp"), has("-x c++ -std=gnu++17"));
  CHECK_THAT(flags("g++-12 a.c"), has("-x c++"));
  CHECK_THAT(flags("/opt/clang++-22 a.c"), has("-x c++"));
  CHECK_THAT(flags("g++ -x c a.c"), has("-x c"));
  CHECK_THAT(flags("gcc -xc++ b.c -x none a.c"), has("-x c"));
  CHECK_THAT(flags("gcc a.c -x c++ a.c"), has("-x c"));
  CHECK_THAT(flags("gcc -x c a.inc"), has("-x c"));
}

TEST_CASE_METHOD(Project, "other languages give no arguments") {
  std::string Line = GENERATE("gfortran -DA gone.f90", "gcc gone.S",
                              "gcc -x assembler a.c", "clang -cc1 -x c a.c");
  CHECK(translated(Line) == ClangCommand{Root, command(Line).File});
}

TEST_CASE_METHOD(Project, "the last standard of the file's language counts") {
  CHECK_THAT(flags("gcc -std=c99 -std=c11 -std=c++20 a.c"), has("-std=c11"));
  CHECK_THAT(flags("g++ -std=c99 a.c"), has("-std=gnu++17"));
  CHECK_THAT(flags("gcc -std=c11 -ansi a.c"), has("-std=c89"));
  CHECK_THAT(flags("nvc++ --c++20 a.cpp"), has("-std=gnu++20"));
}

TEST_CASE_METHOD(Project, "launchers are skipped") {
  std::string Launcher =
      GENERATE("ccache", "/bin/sccache", "ccache distcc", "A=/b/c",
               "env -u B A=1 ccache", "cmake -E env A=1 --", "hone launch");
  CHECK(translated(Launcher + " clang++ -DA a.c") ==
        translated("clang++ -DA a.c"));
  CHECK(translated("distcc -DA a.c") == translated("cc -DA a.c"));
}

TEST_CASE_METHOD(Project, "a prefix names the target") {
  CHECK_THAT(flags("powerpc64le-linux-gnu-g++-12 -mcpu=power9 a.c"),
             has("--target=powerpc64le-linux-gnu -mcpu=power9") && has("c++"));
  CHECK_THAT(flags("avr-clang -target riscv64 a.c"), has("--target=riscv64"));
  CHECK_THAT(flags("my-gcc a.c"), !Contains("--target"));
  CHECK_THAT(flags("gcc --target=x86_64 -mcpu=k8 -march=eden-x2 a.c"),
             !Contains("-mcpu") && !Contains("-march"));
}

TEST_CASE_METHOD(Project, "an MPI wrapper brings its headers") {
  write("mpi/bin/mpicxx");
  write("mpi/include/mpi.h");
  write("links/bin/stamp");
  REQUIRE(!llvm::sys::fs::create_link(path("mpi/bin/mpicxx"),
                                      path("links/bin/mpicc")));
  auto Headers = has("-isystem " + path("mpi/include"));
  CHECK_THAT(flags("mpi/bin/mpicxx a.c"), Headers && has("-x c++"));
  CHECK_THAT(flags("ccache links/bin/mpicc a.c"), Headers);
  CHECK_THAT(flags("gone/bin/mpicc a.c"), !has("-isystem"));
}

TEST_CASE_METHOD(Project, "directives stay inline and keep their macros") {
  CHECK_THAT(flags("gcc -fopenmp a.c"),
             has("-fopenmp-simd -D_OPENMP=201511") && !has("-fopenmp"));
  CHECK_THAT(flags("clang -fopenmp=libomp a.c"), has("-D_OPENMP=202011"));
  CHECK_THAT(flags("clang -fopenmp -fopenmp-version=45 a.c"),
             has("-D_OPENMP=201511"));
  CHECK_THAT(flags("nvc -mp=gpu a.c"), has("-D_OPENMP=202011"));
  CHECK_THAT(flags("gcc -fopenmp-simd a.c"),
             has("-fopenmp-simd") && !Contains("_OPENMP"));
  CHECK_THAT(flags("gcc -fopenacc a.c"),
             has("-fopenacc") && has("-D_OPENACC=201711"));
  CHECK(flags("gcc -fopenmp -fopenacc -fno-openmp -fno-openacc a.c") ==
        flags("gcc a.c"));
}

TEST_CASE_METHOD(Project, "nvc's own options are respelled or dropped") {
  CHECK(flags("nvc -fast -acc=gpu -gpu=cc80 -Minfo=accel -tp zen3 -Muchar "
              "-B -DA a.c") == flags("gcc -fopenacc -funsigned-char -DA a.c"));
}

TEST_CASE_METHOD(Project, "response files nest") {
  write("sub/outer.rsp", "\xEF\xBB\xBF-DA\r\n@inner.rsp -DC\r\n");
  write("inner.rsp", "'-DB=\"x y\"'");
  CHECK_THAT(flags("gcc @sub/outer.rsp a.c"), has("-DA -DB=\"x y\" -DC"));
}

TEST_CASE_METHOD(Project, "a refusal names the source and the cause") {
  write("loop.rsp", "@loop.rsp");
  auto [Line, Message] = GENERATE(table<std::string, std::string>(
      {{"gcc gone.c", "no such file"},
       {"gcc @gone.rsp a.c", "gone.rsp"},
       {"gcc @loop.rsp a.c", "more than 64 response files"},
       {"gcc -std=c77 a.c", "-std=c77"},
       {"gcc -Wp,-D a.c", "-D lacks its value"},
       {"clang-cl /DA a.c", "MSVC"},
       {"cl.exe /DA a.c", "MSVC"}}));
  CHECK_THAT(refusal(Line),
             Catch::StartsWith(command(Line).File + ": ") && Contains(Message));
}

TEST_CASE_METHOD(Project, "a missing directory is named with the source") {
  CHECK_THAT(errorOf(translate({path("gone"), path("a.c"), {"cc", "a.c"}})),
             Contains(path("a.c")) && Contains(path("gone")));
}

TEST_CASE_METHOD(Project, "Intel's -x names a processor") {
  CHECK_THAT(flags("icx -xHost a.c"), has("-x c") && has("-march=native"));
  CHECK_THAT(flags("mpicxx -xCORE-AVX2 a.cpp"),
             has("-x c++") && has("-march=core-avx2"));
  CHECK_THAT(flags("icx -xc++ a.c"), has("-x c++"));
  CHECK_THAT(flags("icpx -qopenmp a.cpp"),
             has("-fopenmp-simd") && Contains("-D_OPENMP="));
}

TEST_CASE_METHOD(Project, "a relative of C is not skipped in silence") {
  write("a.hip");
  CHECK_THAT(refusal("hipcc a.hip"), Contains("'HIP'"));
  CHECK_THAT(refusal("clang -x hip a.cpp"), Contains("'HIP'"));
  CHECK_THAT(refusal("gcc -x objective-c a.c"), Contains("'objective-c'"));
}
