// A scratch project in which commands are translated.

#ifndef HONE_TESTS_COMPILE_COMMANDS_PROJECT_H
#define HONE_TESTS_COMPILE_COMMANDS_PROJECT_H

#include "Words.h"
#include "hone/compile_commands/Translate.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <catch2/catch.hpp>

#include <fstream>

namespace hone::test {

using Catch::Contains;

template <typename T> T valueOf(llvm::Expected<T> Result) {
  if (!Result)
    FAIL(toString(Result.takeError()));
  return std::move(*Result);
}

template <typename T> std::string errorOf(llvm::Expected<T> Result) {
  return Result ? "no error" : toString(Result.takeError());
}

/// Matches whole words, in a row, in the result of Project::flags.
inline auto has(const std::string &Run) { return Contains(" " + Run + " "); }

/// Starts with a.c, a.cpp, a.cu and a toolkit in `cuda`.
class Project {
public:
  Project() {
    llvm::SmallString<128> Made, Real;
    REQUIRE(!llvm::sys::fs::createUniqueDirectory("hone", Made));
    REQUIRE(!llvm::sys::fs::real_path(Made, Real));
    Root = Real.str();
    for (const char *Name : {"a.c", "a.cpp", "a.cu", "cuda/bin/nvcc",
                             "cuda/include/cuda_runtime.h"})
      write(Name);
  }
  Project(const Project &) = delete;
  ~Project() { std::ignore = llvm::sys::fs::remove_directories(Root); }

  std::string path(const std::string &Name) const { return Root + "/" + Name; }

  void write(const std::string &Name, const std::string &Text = "") const {
    std::string Path = path(Name);
    REQUIRE(
        !llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    std::ofstream(Path, std::ios::binary) << Text;
  }

  /// The command in the shell's \p Line, whose last word is the source.
  CompileCommand command(const std::string &Line) const {
    Words Arguments = valueOf(splitShellWords(Line));
    return {Root, path(Arguments.back()), Arguments};
  }

  ClangCommand translated(const std::string &Line) const {
    return valueOf(translate(command(Line)));
  }

  /// The translated arguments, each between spaces.
  std::string flags(const std::string &Line) const {
    return " " + llvm::join(translated(Line).Arguments, " ") + " ";
  }

  std::string refusal(const std::string &Line) const {
    return errorOf(translate(command(Line)));
  }

  std::string Root;
};

} // namespace hone::test

#endif
