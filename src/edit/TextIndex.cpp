#include "edit/TextIndex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

TextIndex::TextIndex(StringRef Text, Unit Counted)
    : Text(Text), Counted(Counted),
      Starts{Text.starts_with("\xEF\xBB\xBF") ? 3U : 0U} {
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] == '\n' ||
        (Text[I] == '\r' && !Text.substr(I).starts_with("\r\n")))
      Starts.push_back(I + 1);
}

/// A character counts at its first byte.
unsigned TextIndex::widthOf(unsigned char Byte) const {
  if (Counted == Bytes)
    return 1;
  return (Byte & 0xC0) == 0x80 ? 0 : Byte >= 0xF0 ? 2 : 1;
}

unsigned TextIndex::lineOf(size_t Offset) const {
  return upper_bound(drop_begin(Starts), Offset) - Starts.begin() - 1;
}

StringRef TextIndex::line(unsigned Number) const {
  StringRef Rest = Text.substr(Starts[Number]);
  return Rest.take_until([](char C) { return C == '\n' || C == '\r'; });
}

TextIndex::Point TextIndex::pointOf(size_t Offset) const {
  Point Result{lineOf(Offset)};
  for (char Byte : Text.slice(Starts[Result.Line], Offset))
    Result.Column += widthOf(Byte);
  return Result;
}

size_t TextIndex::offsetOf(Point Where) const {
  if (Where.Line >= size())
    return Text.size();
  size_t Offset = Starts[Where.Line];
  unsigned Column = 0;
  for (char Byte : line(Where.Line)) {
    Column += widthOf(Byte);
    if (Column > Where.Column)
      break;
    ++Offset;
  }
  return Offset;
}

unsigned wordLengthAt(StringRef Text, size_t Offset) {
  return Text.substr(Offset)
      .take_while([](char C) {
        return isAlnum(C) || C == '_' || C == '#' || !isASCII(C);
      })
      .size();
}

} // namespace hone
