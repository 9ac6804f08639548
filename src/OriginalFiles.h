// Shows Clang each file as its author wrote it, without hone's own text.

#ifndef HONE_SRC_ORIGINALFILES_H
#define HONE_SRC_ORIGINALFILES_H

#include "llvm/Support/VirtualFileSystem.h"

#include <set>

namespace hone {

class OriginalFiles : public llvm::vfs::ProxyFileSystem {
public:
  OriginalFiles() : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  /// The files that were read and have markers that hone cannot interpret.
  std::set<std::string> Damaged;
};

} // namespace hone

#endif
