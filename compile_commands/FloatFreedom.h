// Works out what GCC and Clang may do to floating-point code.

#ifndef HONE_COMPILE_COMMANDS_FLOATFREEDOM_H
#define HONE_COMPILE_COMMANDS_FLOATFREEDOM_H

#include "Compiler.h"
#include "hone/compile_commands/Translate.h"

#include "llvm/Option/ArgList.h"

namespace hone {

/// \p Standard is the value of `-std` that is in force.
FloatFreedom hostFreedom(const llvm::opt::ArgList &Options,
                         Compiler::Kind Family, Language Lang,
                         llvm::StringRef Standard);

HostMaths hostMaths(const llvm::opt::ArgList &Options, Compiler::Kind Family);

/// For CUDA's device code and for offloaded regions.
FloatFreedom deviceFreedom(const llvm::opt::ArgList &Options,
                           Compiler::Kind Family, Language Lang);

} // namespace hone

#endif
