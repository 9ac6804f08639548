// Turns intended changes into a diff, changed files or copies.

#ifndef HONE_SRC_EDIT_DELIVERY_H
#define HONE_SRC_EDIT_DELIVERY_H

#include "edit/HelperBlocks.h"

namespace hone {

class Delivery {
public:
  /// Leaves out, with an error, any file from which `revert` would not give
  /// the original back, and all files if a shared header cannot be made.
  Delivery(const Revision &Changes, HelperBlocks &Helpers, Sources &Files,
           Problems &Errors);

  std::vector<FileChange> allChanges() const;
  std::string diff(llvm::StringRef Root) const;
  void writeInPlace();
  /// Copies the changed files and \p Others to the same places under \p Folder.
  void writeCopies(llvm::StringRef Root, llvm::StringRef Folder,
                   const std::set<std::string> &Others);

  /// The files that were to change and did not.
  std::set<std::string> Failed;
  size_t Written = 0;

private:
  bool apply(llvm::ArrayRef<FileChange> Group);

  Sources &Files;
  Problems &Errors;
  std::vector<FileChange> First, Last;
  std::vector<std::vector<FileChange>> Groups;
};

/// Makes or replaces a file that holds no work of the user's.
llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Text);

} // namespace hone

#endif
