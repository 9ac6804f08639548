// Changes a set of files, all or none.

#ifndef HONE_SRC_EDIT_FILEWRITER_H
#define HONE_SRC_EDIT_FILEWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace hone {

struct FileChange {
  std::string Path;
  std::optional<std::string> Before; ///< None if the file is to be created.
  std::optional<std::string> After;  ///< None if the file is to be removed.
};

/// Makes \p Changes in the order given. On an error, which names the file,
/// everything stays as it was. An interrupt takes effect before the first
/// change or after the last.
///
/// A file must still hold its `Before` and be writable. It keeps its mode and,
/// where allowed, its owner. A symbolic link is written through, but removed
/// itself. A file with several hard links is not replaced: that would part it
/// from its other names, and writing it in place would not be atomic.
llvm::Error applyChanges(llvm::ArrayRef<FileChange> Changes);

} // namespace hone

#endif
