// Picks, from GNU-style options, those that shape a parse or the meaning of
// code. Whatever is not listed is dropped, so no plug-in or output gets
// through.

#ifndef HONE_COMPILE_COMMANDS_OPTIONS_H
#define HONE_COMPILE_COMMANDS_OPTIONS_H

#include "Compiler.h"
#include "Words.h"
#include "hone/compile_commands/Translate.h"

#include "llvm/Option/ArgList.h"

namespace hone {

/// Parses with Clang's option table, which knows the options that take a value.
/// The result points into \p Arguments.
llvm::Expected<llvm::opt::InputArgList> parseOptions(const Words &Arguments);

/// Macros, include folders and forced includes, also those behind `-Wp,`.
llvm::Expected<Words> preprocessorOptions(const llvm::opt::ArgList &Options,
                                          llvm::StringRef Directory);

/// The `-f` options that change what code means, such as `-fwrapv`, and
/// `-mllvm -polly`, which changes which rewrites pay.
Words meaningOptions(const llvm::opt::ArgList &Options, Compiler::Kind Family);

struct TargetChoice {
  Words Arguments;
  bool HasUnknownCPU = false; ///< Clang does not know the last `-march`.
};

/// The target, its features and where its system headers are.
TargetChoice targetOptions(const llvm::opt::ArgList &Options,
                           const Compiler &HostCompiler);

/// OpenMP and OpenACC, in the forms that leave loops inline in the IR.
Words directiveOptions(const llvm::opt::ArgList &Options, Compiler::Kind Family,
                       Language Lang);

/// Whether the compiler warns of what ISO C and C++ leave undefined.
bool isPedantic(const llvm::opt::ArgList &Options);
bool usesOpenMP(const llvm::opt::ArgList &Options);
bool usesOpenACC(const llvm::opt::ArgList &Options);

/// The word that the user wrote for \p Option, without a separate value.
llvm::StringRef writtenWord(const llvm::opt::ArgList &Options,
                            const llvm::opt::Arg &Option);

} // namespace hone

#endif
