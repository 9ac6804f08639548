// Decides which language and standard a command compiles its source as.

#ifndef HONE_COMPILE_COMMANDS_LANGUAGE_H
#define HONE_COMPILE_COMMANDS_LANGUAGE_H

#include "hone/compile_commands/Translate.h"

#include "llvm/Option/ArgList.h"

namespace hone {

/// The language that the name of \p File implies. \p IsCXX says that the
/// compiler treats C files as C++.
Language languageOfFile(llvm::StringRef File, bool IsCXX);

/// As above, unless an `-x` applies to the source of \p Command. A relative of
/// C that hone does not read is an error.
llvm::Expected<Language> languageOfCommand(const CompileCommand &Command,
                                           const llvm::opt::ArgList &Options,
                                           bool IsCXX);

/// The value of `-x` for \p Lang.
llvm::StringRef languageName(Language Lang);

/// The value of `-std` for \p Lang.
llvm::Expected<llvm::StringRef>
chooseStandard(const llvm::opt::ArgList &Options, Language Lang);

} // namespace hone

#endif
