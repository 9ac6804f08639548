// Splits command lines and response files into words.

#ifndef HONE_COMPILE_COMMANDS_WORDS_H
#define HONE_COMPILE_COMMANDS_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace hone {

using Words = std::vector<std::string>;

/// Splits \p Line as a POSIX shell does, but expands nothing.
llvm::Expected<Words> splitShellWords(llvm::StringRef Line);

/// Reads the response files of one command.
class ResponseFiles {
public:
  /// Counts nested files too, so it also ends a file that names itself.
  static constexpr unsigned MaxFiles = 64;

  explicit ResponseFiles(llvm::StringRef Directory) : Directory(Directory) {}

  /// The words in the file \p Name. Like the compilers, this looks for a nested
  /// file in the command's directory, not beside the file that names it.
  llvm::Expected<Words> read(llvm::StringRef Name);

  /// Replaces each `@file` in \p Arguments, however nested, with its words.
  llvm::Expected<Words> expand(llvm::ArrayRef<std::string> Arguments);

private:
  std::string Directory;
  unsigned FilesRead = 0;
};

} // namespace hone

#endif
