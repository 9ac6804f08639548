// The configuration file, whose keys are the long names of options.

#ifndef HONE_SRC_CLI_CONFIGFILE_H
#define HONE_SRC_CLI_CONFIGFILE_H

#include "cli/Options.h"

namespace hone {

constexpr llvm::StringLiteral ConfigFileName = ".hone.yaml";

/// The settings in \p Text, the file at \p Path, that bear on \p Action.
llvm::Expected<Options> parseConfig(llvm::StringRef Text, llvm::StringRef Path,
                                    Command Action);

/// The command line \p Arguments on top of the configuration that applies
/// to \p File, or else to what they name.
llvm::Expected<Options> configure(llvm::ArrayRef<std::string> Arguments,
                                  llvm::StringRef File = "");

/// \p Text, a valid configuration, with \p Entries added to `skip`. Comments
/// stay.
llvm::Expected<std::string> withSkipped(llvm::StringRef Text,
                                        llvm::ArrayRef<std::string> Entries);

} // namespace hone

#endif
