// What the launcher must know of the command that it runs.

#ifndef HONE_SRC_LAUNCH_COMPILATION_H
#define HONE_SRC_LAUNCH_COMPILATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace hone::launch {

struct Compilation {
  explicit Compilation(llvm::ArrayRef<std::string> Words);

  /// Which of the words are sources. None if the command makes no code.
  std::vector<size_t> Sources;
  /// Where it may write what a source depends on.
  std::vector<std::string> DependencyFiles;
  /// Something in the command that a copy would disturb, if there is one.
  std::string Obstacle;
  bool IsNvcc = false, IsClang = false;
};

/// \p Rules, in Make's syntax, with the path \p Old spelled \p New.
std::string withPathReplaced(llvm::StringRef Rules, llvm::StringRef Old,
                             llvm::StringRef New);

/// The same for every spelling of the folder that ends in \p Last, since ccache
/// makes paths relative.
std::string withFolderReplaced(llvm::StringRef Rules, llvm::StringRef Last,
                               llvm::StringRef New);

} // namespace hone::launch

#endif
