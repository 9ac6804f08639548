// Which files and candidates the user asks about.

#ifndef HONE_SRC_PROJECT_SELECTION_H
#define HONE_SRC_PROJECT_SELECTION_H

#include "cli/Options.h"
#include "project/Sources.h"

#include "llvm/Support/Regex.h"

namespace hone {

/// An operand.
struct Aim {
  std::string Path;
  bool IsFolder = false;
  std::optional<unsigned> Line; ///< From 1.

  static llvm::Expected<Aim> of(llvm::StringRef Operand);
  bool hits(llvm::ArrayRef<Span> Spans, Sources &Files) const;
};

/// `--include` and `--exclude`, and the vendored folders that nobody named.
class PathFilter {
public:
  PathFilter() = default;
  /// \p Named are the paths that the user pointed to.
  PathFilter(const Options &Given, llvm::StringRef Root,
             std::set<std::string> Named);

  bool admits(llvm::StringRef Path) const;
  /// The folder of other people's code that holds \p Path and that the user did
  /// not name, or "".
  llvm::StringRef vendorOf(llvm::StringRef Path) const;
  /// Admits the vendored folders of \p Paths, so that their generated code does
  /// not go stale unseen.
  void watch(const std::set<std::string> &Paths);

private:
  bool isVendors(llvm::StringRef Folder) const;

  std::vector<llvm::Regex> Included, Excluded;
  std::string Root;
  bool IsInCheckout = false, NamesFunctions = false;
  std::set<std::string> Named, Watched;
};

} // namespace hone

#endif
