#include "edit/Layout.h"

#include "hone/analyses/Tokens.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using clang::format::FormatStyle;

namespace hone {
namespace {

/// The commonest indentation of the first line inside unindented braces.
StringRef indentUnitOf(StringRef Text) {
  auto IndentOf = [&](const RawToken &Token) {
    return Text.substr(Text.rfind('\n', Token.Offset) + 1)
        .take_while([](char C) { return C == ' ' || C == '\t'; });
  };
  std::map<StringRef, unsigned> Counts{{"  ", 0}};
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  erase_if(Tokens, [](const RawToken &Each) { return Each.InDirective; });
  for (size_t I = 1; I < Tokens.size(); ++I)
    if (Tokens[I - 1].is("{") && IndentOf(Tokens[I - 1]).empty() &&
        !IndentOf(Tokens[I]).empty())
      ++Counts[IndentOf(Tokens[I])];
  return max_element(Counts, less_second())->first;
}

FormatStyle styleLike(StringRef Text) {
  FormatStyle Style = clang::format::getLLVMStyle();
  StringRef Unit = indentUnitOf(Text);
  if (Unit.contains('\t')) {
    Style.UseTab = FormatStyle::UT_AlignWithSpaces;
    Style.TabWidth = Style.IndentWidth = 4;
  } else {
    Style.IndentWidth = std::min<size_t>(Unit.size(), 8);
  }
  Style.ContinuationIndentWidth = std::max(Style.IndentWidth, 4U);
  Style.BreakTemplateDeclarations = FormatStyle::BTDS_Yes;
  Style.ColumnLimit = 100;
  return Style;
}

/// Lines that start inside a token, or with `#`, stay as they are. Spaces go
/// after any tabs, which would swallow them.
std::string indented(StringRef Text, StringRef By) {
  std::vector<Edit> Edits;
  unsigned Done = 0;
  for (const RawToken &Each : tokenise(Text, Comments::Keep)) {
    size_t Break = Text.take_front(Each.Offset).rfind('\n');
    unsigned Start = Break == StringRef::npos ? 0 : Break + 1;
    if ((Start > Done || Done == 0) &&
        (Each.Offset > Start || !Each.InDirective))
      Edits.push_back({By.contains('\t') ? Start : Each.Offset, 0, By.str()});
    Done = Each.end();
  }
  return applyEdits(Text, Edits);
}

} // namespace

StringRef lineEndOf(StringRef Text) {
  return 2 * Text.count("\r\n") > Text.count('\n') ? "\r\n" : "\n";
}

Layout::Layout(StringRef Path, StringRef Text, bool IsShown)
    : Style(clang::format::getNoStyle()), IsShown(IsShown),
      LineEnd(lineEndOf(Text)) {
  if (!IsShown)
    return;
  // A style file that this version cannot read counts as none.
  std::optional<FormatStyle> Own = expectedToOptional(clang::format::getStyle(
      "file", Path, "none", "", nullptr, /*AllowUnknownOptions=*/true,
      [](const SMDiagnostic &, void *) {}));
  HasOwnStyle = Own && !Own->DisableFormat && Own->isCpp();
  Style = HasOwnStyle ? *Own : styleLike(Text);
  Style.LineEnding = FormatStyle::LE_LF;
  Style.InsertNewlineAtEOF = false;
  // What is compared as text must stay as it is.
  Style.BreakStringLiterals = false;
}

std::string Layout::format(StringRef Code, StringRef Indent) const {
  if (!IsShown)
    return Code.rtrim().str();
  FormatStyle Narrowed = Style;
  unsigned Taken = Indent.count(' ') + Indent.count('\t') * Style.TabWidth;
  if (Narrowed.ColumnLimit > 2 * Taken)
    Narrowed.ColumnLimit -= Taken;
  std::string Formatted = cantFail(clang::tooling::applyAllReplacements(
      Code,
      clang::format::reformat(Narrowed, Code, {{0, unsigned(Code.size())}})));
  std::string Result;
  for (StringRef Line : split(StringRef(Formatted).rtrim(), '\n')) {
    if (!Result.empty())
      Result +=
          ("\n" + (Line.empty() || Line.starts_with("#") ? "" : Indent)).str();
    Result += Line;
  }
  return Result;
}

std::string Layout::linesOf(const Piece &Part, StringRef Outer) const {
  std::string Indent = Outer.str();
  for (unsigned Level = 0; Level < Part.Depth; ++Level)
    Indent += Style.UseTab == FormatStyle::UT_Never
                  ? std::string(Style.IndentWidth, ' ')
                  : "\t";
  auto Indented = [&](StringRef Line) {
    return (Line.starts_with("#") ? "" : Indent) + Line.str();
  };
  if (Part.Shape == Piece::Lines) {
    std::vector<std::string> Lines;
    for (StringRef Line : split(Part.Generated, '\n'))
      Lines.push_back(
          (!Lines.empty() && Lines.back().ends_with('\\') ? "    " : "") +
          Indented(Line));
    return join(Lines, "\n");
  }
  if (Part.Shape == Piece::Head)
    return Indented(StringRef(format(Part.Generated + ";", Indent)).rtrim(';'));

  Layout Plain = *this;
  if (!Part.Copied.empty())
    Plain.Style.AllowShortFunctionsOnASingleLine = FormatStyle::SFS_None;
  std::string Text = Indented(Plain.format(Part.Generated, Indent));
  if (Part.Copied.empty())
    return Text;
  // A copy stands deeper than its original, so no patch for that fits it.
  auto [Front, Back] = StringRef(Text).split(CloneHere);
  StringRef Above = Front.rtrim(" \t");
  StringRef Deeper =
      Front.drop_front(std::min(Front.size(), Above.size() + Outer.size()));
  return (Above + indented(Part.Copied, Deeper) + Back).str();
}

Edit Layout::block(const BlockHeader &Header, const Block &Content) const {
  std::string Text;
  bool FollowsDeclaration = false;
  for (const Piece &Each : Content.Pieces) {
    bool IsDeclaration = Each.Shape == Piece::Declaration;
    Text +=
        (IsDeclaration && std::exchange(FollowsDeclaration, true) ? "\n" : "") +
        linesOf(Each, Content.At.Indent) + "\n";
  }
  return markBlock(Header, Text, Content.At, LineEnd,
                   /*IsTight=*/Content.Role != Block::Declarations);
}

} // namespace hone
