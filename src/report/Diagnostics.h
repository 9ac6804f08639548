// Prints messages in the form of Clang's.
//
// Colours follow OS.colors_enabled(). LLVM turns that on for every file stream,
// terminal or not, so whoever owns the stream calls enable_colors() first.

#ifndef HONE_SRC_REPORT_DIAGNOSTICS_H
#define HONE_SRC_REPORT_DIAGNOSTICS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <cstddef>
#include <string>

namespace hone {

enum class Severity { Error, Warning, Remark, Note };

/// Both count from 1, the column in bytes.
struct LineColumn {
  unsigned Line, Column;
};

/// Where \p Offset lies in \p Text. A byte order mark does not count. As in
/// Clang, a line ends with LF, CRLF or a lone CR.
LineColumn lineColumnOf(llvm::StringRef Text, size_t Offset);

/// Prints `File:line:column: severity: Message [Code]`, then the line of
/// \p Text that holds \p Offset, with a caret under it. \p Code may be empty.
void printDiagnostic(llvm::raw_ostream &OS, Severity Level,
                     llvm::StringRef Message, llvm::StringRef Code,
                     llvm::StringRef File, llvm::StringRef Text, size_t Offset);

/// Prints `Place: severity: Message [Code]`.
void printDiagnostic(llvm::raw_ostream &OS, Severity Level,
                     llvm::StringRef Message, llvm::StringRef Code = "",
                     llvm::StringRef Place = "hone");

/// \p Text with invalid bytes spelled like `<E9>`, and with control and
/// formatting characters, other than \p Kept, like `<U+202E>`.
std::string printable(llvm::StringRef Text, llvm::StringRef Kept = "");

} // namespace hone

#endif
