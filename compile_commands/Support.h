// Paths and errors, as the whole library spells them.

#ifndef HONE_COMPILE_COMMANDS_SUPPORT_H
#define HONE_COMPILE_COMMANDS_SUPPORT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace hone {

/// \p Path as seen from \p Directory: absolute, without `.` and `..`.
std::string resolvePath(llvm::StringRef Directory, llvm::StringRef Path);

/// The folders above the `bin` of \p Program, as named and with links followed.
/// Empty if a shell in \p Directory would not find the program.
std::vector<std::string> installPrefixes(llvm::StringRef Directory,
                                         llvm::StringRef Program);

/// The text of the file at \p Path, without a byte order mark.
llvm::Expected<std::string> readText(llvm::StringRef Path);

/// Puts \p Place and a colon before the message of \p Cause.
inline llvm::Error errorAt(const llvm::Twine &Place, llvm::Error Cause) {
  return llvm::createStringError(Place + ": " + toString(std::move(Cause)));
}

} // namespace hone

#endif
