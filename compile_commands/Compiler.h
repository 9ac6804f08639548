// Tells from a command's first words which compiler it runs.

#ifndef HONE_COMPILE_COMMANDS_COMPILER_H
#define HONE_COMPILE_COMMANDS_COMPILER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace hone {

struct Compiler {
  enum Kind { GCC, Clang, Nvcc, Nvc, Intel, MSVC };
  Kind Family = GCC;
  bool IsCXX = false; ///< Compiles `.c` files as C++.
  std::string Target; ///< From the name's prefix; empty for this machine.
  bool IsKnown = false;
};

/// Goes by the name alone. One that is not known counts as GCC.
Compiler identifyCompiler(llvm::StringRef Program);

/// Drops ccache, `env` and their like, with their settings, from the front of
/// \p Arguments. The compiler then comes first, unless the launcher implied it.
llvm::ArrayRef<std::string>
skipLaunchers(llvm::ArrayRef<std::string> Arguments);

/// Where \p Program, a GCC for \p Target, has headers of its own, or "".
std::string findGccHeaders(llvm::StringRef Directory, llvm::StringRef Program,
                           llvm::StringRef Target);

/// The options that lead Clang to the libraries' headers of a cross compiler
/// that is installed in a folder of its own.
std::vector<std::string> crossToolchainOptions(llvm::StringRef Directory,
                                               llvm::StringRef Program,
                                               llvm::StringRef Target);

/// The folder of mpi.h, if \p Program is an MPI wrapper.
std::optional<std::string> findMpiHeaders(llvm::StringRef Directory,
                                          llvm::StringRef Program);

} // namespace hone

#endif
