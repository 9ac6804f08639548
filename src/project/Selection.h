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

/// `--include` and `--exclude`.
class PathFilter {
public:
  PathFilter() = default;
  PathFilter(const Options &Given, llvm::StringRef Root);

  bool admits(llvm::StringRef Path) const;

private:
  std::vector<llvm::Regex> Included, Excluded;
};

} // namespace hone

#endif
