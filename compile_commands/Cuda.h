// Finds a CUDA toolkit and sets Clang up to parse with its headers.

#ifndef HONE_COMPILE_COMMANDS_CUDA_H
#define HONE_COMPILE_COMMANDS_CUDA_H

#include "Words.h"

#include "llvm/Option/ArgList.h"

namespace hone {

/// The folders that may hold the toolkit, best first. \p Nvcc is the program
/// that the command runs, or empty.
Words toolkitCandidates(const llvm::opt::ArgList &Options,
                        llvm::StringRef Directory, llvm::StringRef Nvcc);

/// The first toolkit among \p Candidates.
std::optional<std::string> findToolkit(const Words &Candidates);

/// The include folders that nvcc adds for every language.
Words toolkitHeaders(llvm::StringRef Toolkit);

/// What Clang needs for either of CUDA's passes.
Words cudaOptions(const llvm::opt::ArgList &Options,
                  const std::optional<std::string> &Toolkit);

} // namespace hone

#endif
