// What a parse learnt from the file system, so that it can be asked again.

#ifndef HONE_SRC_WORKERS_OBSERVATIONS_H
#define HONE_SRC_WORKERS_OBSERVATIONS_H

#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace hone {

struct Question {
  /// A header that was absent counts too, since it would be found first.
  enum QuestionKind : char { Content, Listing, RealPath } Kind;
  std::string Path; ///< Absolute.

  auto operator<=>(const Question &) const = default;
};

/// A hash of each answer.
using Observations = std::map<Question, uint64_t>;

/// The answer as of now.
uint64_t ask(const Question &Again);

/// The real file system. It reads a file as soon as it is asked about it.
class ObservedFiles : public llvm::vfs::ProxyFileSystem {
public:
  ObservedFiles() : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Error) override;
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Real) override;

  Observations Seen;

protected:
  /// What Clang is to see of the source at \p Path.
  virtual std::string shown(llvm::StringRef Path, llvm::StringRef Text) = 0;

private:
  struct Source {
    llvm::vfs::Status Info;
    std::string Text;
  };

  std::string absolute(const llvm::Twine &Path) const;
  /// Null unless it is a source.
  const Source *read(const llvm::Twine &Path);

  std::map<std::string, std::optional<Source>> Sources;
};

} // namespace hone

#endif
