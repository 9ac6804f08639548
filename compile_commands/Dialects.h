// Respells the options of NVIDIA's and Intel's compilers, so that the rest of
// the library reads only what Clang's option table can parse.

#ifndef HONE_COMPILE_COMMANDS_DIALECTS_H
#define HONE_COMPILE_COMMANDS_DIALECTS_H

#include "Compiler.h"
#include "Words.h"
#include "hone/compile_commands/Translate.h"

namespace hone {

/// A command's options as GCC or Clang would be given them. They are not
/// filtered yet, and may hold words that neither compiler knows.
struct GnuCommand {
  Compiler HostCompiler;
  Words Arguments;
  /// Set where options without a GNU spelling decide.
  std::optional<FloatFreedom> Host, Device;
  bool RestrictsKernels = false;
};

llvm::Expected<GnuCommand> respellNvcc(llvm::ArrayRef<std::string> Arguments,
                                       ResponseFiles &Files);

GnuCommand respellNvc(const Compiler &Nvc,
                      llvm::ArrayRef<std::string> Arguments);

/// Whether a wrapper with these options, such as mpicc, runs Intel's compiler.
bool hasIntelOptions(llvm::ArrayRef<std::string> Arguments);
GnuCommand respellIntel(Compiler Intel, llvm::ArrayRef<std::string> Arguments);

} // namespace hone

#endif
