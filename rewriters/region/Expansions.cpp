#include "region/Expansions.h"

#include "hone/analyses/Directives.h"
#include "text/Naming.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hone::reuse {

static std::vector<Extent> argumentsOf(StringRef Call, unsigned Start) {
  std::vector<Extent> Found;
  int Depth = 0;
  bool StartsOne = false;
  for (const RawToken &Each : tokenise(Call, Comments::Drop)) {
    Depth -= Each.is(")");
    if (Depth == 1 && Each.is(",")) {
      StartsOne = true;
    } else if (Depth > 0) {
      if (std::exchange(StartsOne, false) || Found.empty())
        Found.push_back({Start + Each.Offset, 0});
      Found.back().End = Start + Each.end();
    }
    Depth += Each.is("(");
  }
  return Found;
}

void Expansions::addUseOf(SourceRange Tokens, ArrayRef<Extent> Edited) {
  SourceLocation Name = U.sources().getExpansionLoc(Tokens.getEnd());
  auto Use = llvm::find_if(U.macroUses(), [&](const MacroUse &Each) {
    return Each.NameLoc == Name;
  });
  std::optional<Extent> Whole =
      Use == U.macroUses().end() || Uses.contains(Name)
          ? std::nullopt
          : File.extentOf(Use->Range);
  if (!Whole)
    return;
  const MacroInfo &Macro = *Use->Definition;
  Expansion Made{*Whole, {}, argumentsOf(File[*Whole], Whole->Begin)};
  // The use would be expanded again if anything in it led back to its name.
  auto LeadsBack = [&](StringRef Word) {
    return llvm::is_contained(wordsBehind(U, Word), Use->Name->getName());
  };
  if (Macro.isVariadic() || Made.Arguments.size() != Macro.getNumParams() ||
      U.directives().changesOf(Use->Name->getName()).size() != 1 ||
      llvm::is_contained(wordsBehind(U, Use->Name->getName()), "_Pragma") ||
      File[*Whole].find_first_of("#\n") != StringRef::npos ||
      llvm::any_of(Edited,
                   [&](Extent Each) {
                     return Each.Begin < Whole->End && Whole->Begin < Each.End;
                   }) ||
      llvm::any_of(Macro.tokens(),
                   [&](const Token &Each) {
                     return Each.isOneOf(tok::hash, tok::hashhash,
                                         tok::kw_decltype) ||
                            (Each.getIdentifierInfo() &&
                             LeadsBack(Each.getIdentifierInfo()->getName()));
                   }) ||
      // A macro is expanded before it becomes part of another's arguments.
      llvm::any_of(U.macroUses(), [&](const MacroUse &Inner) {
        return Inner.Definition->isFunctionLike() && Inner.NameLoc != Name &&
               U.sources().getExpansionLoc(Inner.NameLoc) == Name;
      }))
    return;

  Made.Result.Begin = Text.size();
  for (const Token &Each : Macro.tokens()) {
    int Number = Each.getIdentifierInfo()
                     ? Macro.getParameterNum(Each.getIdentifierInfo())
                     : -1;
    std::string Spelled = Number < 0 ? U.preprocessor().getSpelling(Each)
                                     : File[Made.Arguments[Number]].str();
    auto Joins = [](char C) { return StringRef("+-*/&|<>=.").contains(C); };
    if (Text.size() > Made.Result.Begin &&
        (Each.hasLeadingSpace() ||
         (Joins(Text.back()) && Joins(Spelled.front()))))
      Text += ' ';
    Made.Tokens[Each.getLocation()] = {Text.size(), Number};
    Text += Spelled;
  }
  Made.Result.End = Text.size();
  Text += '\n';
  Uses.try_emplace(Name, std::move(Made));
}

std::optional<unsigned> Expansions::offsetOf(SourceLocation Token) const {
  const SourceManager &Sources = U.sources();
  SourceLocation InBody =
      Sources.isMacroArgExpansion(Token)
          ? Sources.getImmediateExpansionRange(Token).getBegin()
          : Token;
  auto Use =
      InBody.isMacroID()
          ? Uses.find(Sources.getImmediateExpansionRange(InBody).getBegin())
          : Uses.end();
  if (Use == Uses.end())
    return std::nullopt;
  auto [Offset, Number] =
      Use->second.Tokens.at(Sources.getImmediateSpellingLoc(InBody));
  SourceLocation Written = Sources.getImmediateSpellingLoc(Token);
  if (Number < 0)
    return Offset;
  if (!Written.isFileID())
    return std::nullopt;
  return Offset + Sources.getFileOffset(Written) -
         Use->second.Arguments[Number].Begin;
}

std::optional<Extent> Expansions::extentOf(SourceRange Tokens) const {
  std::optional<unsigned> First = offsetOf(Tokens.getBegin()),
                          Last = offsetOf(Tokens.getEnd());
  if (!First || !Last ||
      U.sources().getExpansionLoc(Tokens.getBegin()) !=
          U.sources().getExpansionLoc(Tokens.getEnd()))
    return File.extentOf(Tokens);
  return Extent{*First, *Last + Lexer::MeasureTokenLength(
                                    U.sources().getSpellingLoc(Tokens.getEnd()),
                                    U.sources(), U.ast().getLangOpts())};
}

std::vector<Edit>
Expansions::editsFor(const std::map<Extent, std::string> &Changes) const {
  auto Within = [&](Extent Whole) {
    std::vector<Edit> Edits;
    for (const auto &[Part, New] : Changes)
      if (Whole.Begin <= Part.Begin && Part.End <= Whole.End)
        Edits.push_back({Part.Begin - Whole.Begin, Part.End - Part.Begin, New});
    return Edits;
  };
  std::vector<Edit> All = Within({0, unsigned(File.all().size())});
  for (const Expansion &Each : llvm::make_second_range(Uses))
    if (std::vector<Edit> Own = Within(Each.Result); !Own.empty()) {
      // Its first and last token must not join their neighbours.
      auto Space = [&](unsigned At) {
        return StringRef(" \t\r\n(),;[]").contains(Text[At]) ? "" : " ";
      };
      All.push_back({Each.Use.Begin, Each.Use.End - Each.Use.Begin,
                     Space(Each.Use.Begin - 1) +
                         applyEdits((*this)[Each.Result], Own) +
                         Space(Each.Use.End)});
    }
  return All;
}

} // namespace hone::reuse
