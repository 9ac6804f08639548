// How far declarations and statements reach, going by brackets alone. That is
// enough to choose among candidates, and works on code that does not parse.

#ifndef HONE_SRC_EDIT_OUTLINE_H
#define HONE_SRC_EDIT_OUTLINE_H

#include "edit/Generated.h"
#include "hone/analyses/Tokens.h"

namespace hone {

class Outlines {
public:
  explicit Outlines(Sources &Files) : Files(Files) {}

  /// The function or statement that \p Where is at the head of.
  Span spanAt(const Place &Where);
  /// The blocks and sites of \p Old, and the code that it was made from.
  std::vector<Span> spansOf(const Generated &Old);
  /// Whether a `hone: skip` comment is about any part of spanAt().
  bool isSuppressed(const Place &Where);
  /// The user's comments that start with `hone:` and go on with anything else.
  std::vector<Position> unknownRequestsIn(const std::string &Path);

private:
  using Extent = std::pair<unsigned, unsigned>;
  struct Outline {
    std::vector<RawToken> Tokens; ///< Without comments.
    std::vector<Extent> Suppressed;

    Extent extentAt(unsigned Offset) const;
  };

  const Outline &outlineOf(const std::string &Path);

  Sources &Files;
  std::map<std::string, Outline> Known;
};

} // namespace hone

#endif
