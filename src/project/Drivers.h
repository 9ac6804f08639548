// Asks the compilers that the user allows where their headers are. This is the
// only place where hone runs a program that a database names.

#ifndef HONE_SRC_PROJECT_DRIVERS_H
#define HONE_SRC_PROJECT_DRIVERS_H

#include "hone/compile_commands/Database.h"

namespace hone {

/// Adds those folders to each command whose compiler's path matches one of
/// \p Globs.
llvm::Error queryDrivers(llvm::MutableArrayRef<CompileCommand> Commands,
                         llvm::ArrayRef<std::string> Globs);

} // namespace hone

#endif
