// Paths as strings. All are absolute unless a name says otherwise.

#ifndef HONE_SRC_PROJECT_PATHS_H
#define HONE_SRC_PROJECT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

#include <string>

namespace hone {

/// Absolute, with links resolved as far as \p Path exists.
std::string resolvedPath(llvm::StringRef Path);
std::string joinedPath(llvm::StringRef Folder, llvm::StringRef Name);
std::string relativePath(llvm::StringRef Path, llvm::StringRef From);
bool isInside(llvm::StringRef Path, llvm::StringRef Folder);

/// The top of the git checkout.
std::optional<std::string> checkoutAround(llvm::StringRef Folder);

/// For messages: relative to the current folder, if it lies in there.
std::string shownPath(llvm::StringRef Path);
/// For reports: relative to \p Root, if it lies in there.
std::string reportedPath(llvm::StringRef Path, llvm::StringRef Root);

/// As in clangd, `*` stays within a folder and `**` does not.
llvm::Regex patternOf(llvm::StringRef Glob);

/// \p Path with what a URI cannot hold escaped.
std::string uriEscaped(llvm::StringRef Path);

bool hasSourceExtension(llvm::StringRef Path);
bool hasHeaderExtension(llvm::StringRef Path);

} // namespace hone

#endif
