// Finds and reads compilation databases.

#ifndef HONE_COMPILE_COMMANDS_DATABASE_H
#define HONE_COMPILE_COMMANDS_DATABASE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace hone {

/// One entry of a database, as the build runs it.
struct CompileCommand {
  std::string Directory;              ///< Absolute.
  std::string File;                   ///< Absolute, without `.` and `..`.
  std::vector<std::string> Arguments; ///< Starts with the program.
};

/// The path of the compile_commands.json that serves \p Directory: in it or its
/// `build/`, or else likewise in the nearest parent.
std::optional<std::string> findDatabase(llvm::StringRef Directory);

/// Reads the database at \p Path, which names the file or its folder.
llvm::Expected<std::vector<CompileCommand>> readDatabase(llvm::StringRef Path);

/// The command that compiles \p File with the \p Flags given after `--`, which
/// may start with the name of a compiler.
CompileCommand commandFromFlags(llvm::StringRef Directory, llvm::StringRef File,
                                llvm::ArrayRef<std::string> Flags);

} // namespace hone

#endif
