// The files that a run looks at, each read once.

#ifndef HONE_SRC_PROJECT_SOURCES_H
#define HONE_SRC_PROJECT_SOURCES_H

#include "hone/rewriters/Marks.h"

#include <set>

namespace hone {

struct SourceFile {
  std::optional<std::string> Text; ///< None if it cannot be read.
  std::string ReadError;
  MarkedText Marked;

  bool isUsable() const { return Text && Marked.Errors.empty(); }
};

/// A place in a file as it is, with hone's own text.
struct Position {
  std::string File; ///< May be empty.
  std::optional<unsigned> Offset;

  auto operator<=>(const Position &) const = default;
};

/// From the byte First to the byte Last of a file as it is.
struct Span {
  std::string File;
  unsigned First = 0, Last = 0;
};

struct Problem {
  Position Where;
  std::string Text;

  auto operator<=>(const Problem &) const = default;
};

using Problems = std::set<Problem>;

class Sources {
public:
  const SourceFile &operator[](const std::string &Path);
  Position positionOf(const Place &Where);
  /// Adds to \p Errors why \p Path is not usable, if it is not.
  bool checkUsable(const std::string &Path, Problems &Errors);

private:
  std::map<std::string, SourceFile> Files;
};

} // namespace hone

#endif
