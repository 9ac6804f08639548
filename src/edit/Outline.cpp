#include "edit/Outline.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

/// The word after `hone:`, if \p Token is a comment that starts so.
static std::optional<StringRef> requestIn(const RawToken &Token) {
  StringRef Text = Token.Text.ltrim("/* \t");
  if (Token.Kind != RawToken::Comment || !Text.consume_front("hone:"))
    return std::nullopt;
  return Text.ltrim().take_while(isAlnum);
}

Outlines::Extent Outlines::Outline::extentAt(unsigned Offset) const {
  size_t First =
      partition_point(
          Tokens, [&](const RawToken &Each) { return Each.end() <= Offset; }) -
      Tokens.begin();
  if (First == Tokens.size())
    return {Offset, Offset};
  auto Separates = [](const RawToken &Each) {
    return Each.InDirective || Each.is(";") || Each.is("{") || Each.is("}");
  };
  while (First > 0 && !Tokens[First].InDirective &&
         !Separates(Tokens[First - 1]))
    --First;
  int Depth = 0;
  for (const RawToken &Each : drop_begin(Tokens, First)) {
    if (Each.InDirective)
      continue;
    Depth += (Each.is("(") || Each.is("{")) - (Each.is(")") || Each.is("}"));
    if (Depth <= 0 && (Each.is(";") || Each.is("}")))
      return {Tokens[First].Offset, Each.Offset};
  }
  return {Tokens[First].Offset, Tokens.back().Offset};
}

const Outlines::Outline &Outlines::outlineOf(const std::string &Path) {
  auto [Found, IsNew] = Known.try_emplace(Path);
  Outline &Result = Found->second;
  if (!IsNew)
    return Result;
  StringRef Text = Files[Path].Marked.Original;
  std::vector<unsigned> Subjects;
  for (const RawToken &Each : tokenise(Text, Comments::Keep)) {
    if (Each.Kind != RawToken::Comment)
      Result.Tokens.push_back(Each);
    if (requestIn(Each) != "skip")
      continue;
    // After code on its line a comment is about that, or else about the next.
    unsigned Line = Text.rfind('\n', Each.Offset) + 1;
    Subjects.push_back(!Result.Tokens.empty() &&
                               Result.Tokens.back().end() > Line
                           ? Line
                           : Each.Offset);
  }
  for (unsigned Offset : Subjects)
    Result.Suppressed.push_back(Result.extentAt(Offset));
  return Result;
}

Span Outlines::spanAt(const Place &Where) {
  auto [First, Last] = outlineOf(Where.File).extentAt(Where.Offset);
  const MarkedText &Marked = Files[Where.File].Marked;
  return {Where.File, Marked.fileOffsetOf(First), Marked.fileOffsetOf(Last)};
}

bool Outlines::isSuppressed(const Place &Where) {
  const Outline &Own = outlineOf(Where.File);
  Extent Subject = Own.extentAt(Where.Offset);
  return any_of(Own.Suppressed, [&](Extent Each) {
    return Each.first <= Subject.second && Subject.first <= Each.second;
  });
}

std::vector<Position> Outlines::unknownRequestsIn(const std::string &Path) {
  StringRef Text = Files[Path].Marked.Original;
  std::vector<Position> Unknown;
  if (Text.contains("hone:"))
    for (const RawToken &Each : tokenise(Text, Comments::Keep))
      if (requestIn(Each).value_or("skip") != "skip")
        Unknown.push_back(Files.positionOf({Path, Each.Offset}));
  return Unknown;
}

std::vector<Span> Outlines::spansOf(const Generated &Old) {
  std::vector<Span> Spans;
  for (const auto &[File, Found] :
       concat<const MarkRef>(Old.Blocks, Old.Sites)) {
    unsigned Size = Found->Kind == Mark::Launch
                        ? 0
                        : StringRef(Found->Redo.front().Text).trim().size();
    Spans.push_back({File, Found->FileOffset, Found->FileOffset + Size});
  }
  if (Old.Blocks.empty())
    return Spans;
  const auto &[File, Block] = Old.Blocks.back();
  if (!Old.isOutdated() || Old.Sites.empty()) {
    // The last block closes a frame, or follows a kernel.
    Spans.push_back(
        {File,
         Old.Blocks.end()[Old.Blocks.size() > 1 ? -2 : -1].Found->FileOffset,
         Block->FileOffset});
    for (const MarkRef &Each : Old.Blocks)
      if (StringRef(Files[File].Marked.Original)
              .drop_front(Each.Found->offset())
              .ltrim()
              .starts_with("{"))
        Spans.push_back(spanAt(Place{File, Each.Found->offset()}));
    return Spans;
  }
  // In format 1 a kernel stands before its block, and any other function after
  // it.
  bool IsBefore =
      StringRef(Old.Header.Entry).rtrim("0123456789").ends_with(LauncherSuffix);
  std::optional<unsigned> Name;
  for (const RawToken &Each : outlineOf(File).Tokens)
    if (Each.is(Old.Header.Name) &&
        (IsBefore ? Each.Offset < Block->offset()
                  : !Name && Each.Offset >= Block->offset()))
      Name = Each.Offset;
  if (Name)
    Spans.push_back(spanAt({File, *Name}));
  return Spans;
}

} // namespace hone
