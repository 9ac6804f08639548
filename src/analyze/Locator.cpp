#include "analyze/Locator.h"

#include "edit/TextIndex.h"
#include "project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace hone {

std::string Spot::str() const {
  return Line ? formatv("{0}:{1}:{2}", File, Line, Column).str() : File.str();
}

Spot Locator::spotOf(const Position &Where) {
  if (Where.File.empty())
    return {};
  const std::optional<std::string> &Text = Texts[Where.File].Text;
  auto [Known, IsNew] = Files.try_emplace(Where.File);
  auto &[Name, Lines] = Known->second;
  if (IsNew) {
    Name = reportedPath(Where.File, Root);
    TextIndex Index(Text ? *Text : StringRef());
    for (size_t Line = 0; Text && Line < Index.size(); ++Line)
      Lines.push_back(Index.line(Line));
  }
  if (!Text || !Where.Offset)
    return {Name};

  const char *Byte =
      std::max(Text->data() + std::min<size_t>(*Where.Offset, Text->size()),
               Lines.front().begin());
  auto Next = partition_point(
      Lines, [&](StringRef Line) { return Line.begin() <= Byte; });
  StringRef Line = Next[-1];
  return {Name, unsigned(Next - Lines.begin()),
          unsigned(std::min(Byte, Line.end()) - Line.begin() + 1)};
}

} // namespace hone
