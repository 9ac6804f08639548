// An editor's unsaved texts, which stand in for their files wherever this
// process and its workers read a source.

#ifndef HONE_SRC_PROJECT_UNSAVED_H
#define HONE_SRC_PROJECT_UNSAVED_H

#include "llvm/Support/FileSystem.h"

#include <map>

namespace hone {

/// By identity, since a file may be reached under several names.
inline std::map<llvm::sys::fs::UniqueID, std::string> &unsavedTexts() {
  static std::map<llvm::sys::fs::UniqueID, std::string> Texts;
  return Texts;
}

inline const std::string *unsavedTextOf(const std::string &Path) {
  llvm::sys::fs::UniqueID File;
  if (unsavedTexts().empty() || llvm::sys::fs::getUniqueID(Path, File) ||
      !unsavedTexts().contains(File))
    return nullptr;
  return &unsavedTexts().at(File);
}

} // namespace hone

#endif
