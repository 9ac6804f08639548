// Turns many places into lines and columns, with one pass over each file.

#ifndef HONE_SRC_ANALYZE_LOCATOR_H
#define HONE_SRC_ANALYZE_LOCATOR_H

#include "project/Sources.h"

namespace hone {

/// A place as a reader is told it. Line and column are those of lineColumnOf,
/// or 0 where there are none.
struct Spot {
  llvm::StringRef File; ///< Lives as long as the Locator; may be empty.
  unsigned Line = 0, Column = 0;

  /// `file:line:column`, as far as that is known.
  std::string str() const;
};

class Locator {
public:
  struct File {
    std::string Name;
    std::vector<llvm::StringRef> Lines; ///< Without ends; none if unreadable.
  };

  /// Names files relative to \p Root, if they lie in there.
  Locator(Sources &Texts, llvm::StringRef Root) : Texts(Texts), Root(Root) {}

  Spot spotOf(const Place &Where) { return spotOf(Texts.positionOf(Where)); }
  Spot spotOf(const Position &Where);

  /// The files that have been asked about, by their paths.
  const std::map<std::string, File> &files() const { return Files; }

private:
  Sources &Texts;
  std::string Root;
  std::map<std::string, File> Files;
};

} // namespace hone

#endif
