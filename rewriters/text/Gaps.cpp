#include "text/Gaps.h"

#include "hone/rewriters/Helpers.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

struct Directive {
  StringRef Keyword;
  size_t Last; ///< Its last token.
  int Depth;   ///< Of conditionals, after it.
  bool FollowsCode;
};

std::vector<Directive> directivesOf(ArrayRef<RawToken> Tokens, StringRef Text) {
  std::vector<Directive> Found;
  int Depth = 0;
  bool SawCode = false;
  for (auto [I, Each] : enumerate(Tokens)) {
    SawCode |= !Each.InDirective && Each.Kind != RawToken::Comment;
    if (!Each.InDirective)
      continue;
    StringRef Before = Text.take_front(Each.Offset).rtrim(" \t");
    bool Starts = Each.is("#") &&
                  (I == 0 || !Tokens[I - 1].InDirective ||
                   (Before.ends_with("\n") && !Before.rtrim().ends_with("\\")));
    if (Starts) {
      StringRef Keyword = I + 1 < Tokens.size() ? Tokens[I + 1].Text : "";
      Depth += Keyword.starts_with("if") - (Keyword == "endif");
      Found.push_back({Keyword, I, Depth, SawCode});
    }
    Found.back().Last = I;
  }
  return Found;
}

bool hasIncludeGuard(ArrayRef<Directive> All, ArrayRef<RawToken> Tokens) {
  All =
      All.drop_while([](const Directive &D) { return D.Keyword == "pragma"; });
  auto IsComment = [](const RawToken &T) {
    return T.Kind == RawToken::Comment;
  };
  return All.size() >= 3 && All[0].Keyword.starts_with("if") &&
         All[1].Keyword == "define" && !All[1].FollowsCode &&
         all_of(Tokens.drop_front(All.back().Last + 1), IsComment) &&
         none_of(All.drop_back(), [](const Directive &D) {
           return D.Depth == 0 || (D.Depth == 1 && D.Keyword.starts_with("el"));
         });
}

} // namespace

ArrayRef<RawToken> GapFinder::tokensBefore(unsigned Offset) const {
  auto End = partition_point(
      Tokens, [&](const RawToken &Each) { return Each.Offset < Offset; });
  return ArrayRef(Tokens).take_front(End - Tokens.begin());
}

std::string GapFinder::indentAt(unsigned Offset) const {
  StringRef Line = Text.substr(Text.rfind('\n', Offset) + 1);
  return Line.take_while([](char C) { return C == ' ' || C == '\t'; }).str();
}

Gap GapFinder::afterToken(size_t Index, std::string Indent) const {
  size_t Last = Index;
  for (; Last + 1 < Tokens.size() &&
         !lineBreaksBetween(Tokens[Last].end(), Tokens[Last + 1].Offset);
       ++Last)
    if (Tokens[Last + 1].Kind != RawToken::Comment && !Tokens[Last + 1].is(";"))
      return {Gap::Split, Tokens[Index].end(), std::move(Indent)};
  size_t End = Text.find_first_of("\r\n", Tokens[Last].end());
  return {Gap::LineEnd, unsigned(std::min(End, Text.size())),
          std::move(Indent)};
}

Gap GapFinder::before(unsigned Begin) const {
  size_t First = tokensBefore(Begin).size();
  auto IsAttached = [&](size_t I) {
    return Tokens[I].Kind == RawToken::Comment && !Tokens[I].InDirective &&
           lineBreaksBetween(Tokens[I].end(), Tokens[I + 1].Offset) < 2 &&
           (I == 0 || lineBreaksBetween(Tokens[I - 1].end(), Tokens[I].Offset));
  };
  while (First > 0 && IsAttached(First - 1))
    --First;
  if (First == 0)
    return {Gap::Top,
            unsigned(Text.starts_with(ByteOrderMark) * ByteOrderMark.size())};
  return afterToken(First - 1, indentAt(Begin));
}

Gap GapFinder::after(unsigned Begin, unsigned Last) const {
  return afterToken(tokensBefore(Last).size(), indentAt(Begin));
}

Gap GapFinder::beforeBody(unsigned Name, unsigned Brace) const {
  size_t Last = tokensBefore(Brace).size() - 1;
  if (Text.slice(Tokens[Last].end(), Brace) == " ")
    return {Gap::Space, Tokens[Last].end(), indentAt(Name)};
  return afterToken(Last, indentAt(Name));
}

Gap GapFinder::belowIncludes() const {
  std::vector<Directive> All = directivesOf(Tokens, Text);
  int Base = hasIncludeGuard(All, Tokens);
  const Directive *Chosen = nullptr;
  bool SawInclude = false;
  for (const Directive &Each : All) {
    if (Each.FollowsCode)
      break;
    SawInclude |= Each.Keyword == "include";
    // Without includes, go below the last directive: it may be a feature macro.
    if (Each.Depth == Base && Each.Keyword != "pragma" &&
        (!SawInclude || Each.Keyword == "include" || Each.Keyword == "endif"))
      Chosen = &Each;
    if (!Chosen && Tokens[Each.Last].is("once"))
      Chosen = &Each;
  }
  if (Chosen)
    return afterToken(Chosen->Last, "");
  auto First = find_if(Tokens, [](const RawToken &Each) {
    return Each.Kind != RawToken::Comment;
  });
  Gap Found = before(First == Tokens.end() ? 0 : First->Offset);
  Found.Indent.clear();
  return Found;
}

Gap gapForHelpers(StringRef Text) {
  return GapFinder(Text, tokenise(Text, Comments::Keep)).belowIncludes();
}

} // namespace hone
