// Shows Clang each file as its author wrote it, without hone's own text.

#ifndef HONE_SRC_PROJECT_ORIGINALFILES_H
#define HONE_SRC_PROJECT_ORIGINALFILES_H

#include "hone/rewriters/Marks.h"
#include "workers/Observations.h"

namespace hone {

class OriginalFiles : public ObservedFiles {
public:
  explicit OriginalFiles(bool IsCuda) : IsCuda(IsCuda) {}

  /// The files that were read and have markers that hone cannot interpret.
  std::set<std::string> Damaged;

private:
  std::string shown(llvm::StringRef Path, llvm::StringRef Text) override {
    MarkedText Marked = readMarks(Text);
    if (llvm::SmallString<256> Real;
        !Marked.Errors.empty() && !getRealPath(Path, Real))
      Damaged.emplace(Real);
    return IsCuda ? withJoinedChevrons(std::move(Marked.Original))
                  : std::move(Marked.Original);
  }

  bool IsCuda;
};

} // namespace hone

#endif
