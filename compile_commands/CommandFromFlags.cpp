// Makes a command out of the flags that a user gives in place of a database.

#include "hone/compile_commands/Database.h"

#include "Support.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

bool isClangCudaFlag(StringRef Flag) {
  // nvcc has --cuda, --cudart and --cudadevrt, but nothing with this hyphen.
  return Flag.starts_with("--cuda-") || Flag.starts_with("--offload-arch");
}

StringRef guessCompiler(StringRef File, ArrayRef<std::string> Flags) {
  StringRef Extension = sys::path::extension(File);
  if (any_of(Flags, isClangCudaFlag))
    return Extension == ".c" ? "clang" : "clang++";
  if (Extension == ".cu" || Extension == ".cuh")
    return "nvcc";
  return Extension == ".c" ? "gcc" : "g++";
}

} // namespace

CompileCommand commandFromFlags(StringRef Directory, StringRef File,
                                ArrayRef<std::string> Flags) {
  CompileCommand Command{resolvePath(Directory, "."),
                         resolvePath(Directory, File)};
  if (Flags.empty() || Flags.front().starts_with('-') ||
      Flags.front().starts_with('@'))
    Command.Arguments.emplace_back(guessCompiler(File, Flags));
  append_range(Command.Arguments, Flags);
  Command.Arguments.push_back(Command.File);
  return Command;
}

} // namespace hone
