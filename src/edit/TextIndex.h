// Converts between offsets and the lines and columns of editors.

#ifndef HONE_SRC_EDIT_TEXTINDEX_H
#define HONE_SRC_EDIT_TEXTINDEX_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace hone {

/// Lines and columns count from 0. A line ends with LF, CRLF or a lone CR, and
/// a byte order mark does not count.
class TextIndex {
public:
  enum Unit { Bytes, UTF16 };
  struct Point {
    unsigned Line = 0, Column = 0;
  };

  explicit TextIndex(llvm::StringRef Text, Unit Counted = UTF16);

  unsigned lineOf(size_t Offset) const;
  Point pointOf(size_t Offset) const;
  /// What lies past the end of a line, or of the text, is that end.
  size_t offsetOf(Point Where) const;
  size_t size() const { return Starts.size(); }
  /// Without its line end.
  llvm::StringRef line(unsigned Number) const;

private:
  unsigned widthOf(unsigned char Byte) const;

  llvm::StringRef Text;
  Unit Counted;
  std::vector<size_t> Starts;
};

/// The length of the name at \p Offset, with any `#` in front, to underline it.
unsigned wordLengthAt(llvm::StringRef Text, size_t Offset);

} // namespace hone

#endif
