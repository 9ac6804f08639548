#include "hone/analyses/Directives.h"

#include "hone/analyses/Unit.h"

#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

/// Reads one file without preprocessing it.
class Directives::Scanner {
public:
  Scanner(Directives &Result, FileID File)
      : Result(Result), Sources(Result.U.sources()),
        Language(Result.U.ast().getLangOpts()),
        Raw(File, Sources.getBufferOrFake(File), Sources, Language) {}

  void run() {
    advance();
    for (size_t Item = 0; Current.isNot(tok::eof); ++Item) {
      if (Current.isNot(tok::hash) || !Current.isAtStartOfLine()) {
        advance();

        continue;
      }
      SourceLocation Start = Current.getLocation();
      std::vector<Token> Line;
      for (advance(); Current.isNot(tok::eof) && !Current.isAtStartOfLine();
           advance())
        Line.push_back(Current);
      if (!Line.empty())
        handle(Start, Line, Item);
    }
    if (Guard)
      Guard->Branches.clear();
  }

private:
  void advance() {
    Raw.LexFromRawLexer(Current);
    if (Current.is(tok::raw_identifier))
      Result.Identifiers.insert(Current.getRawIdentifier());
  }

  std::string spell(const Token &T) const {
    return Lexer::getSpelling(T, Sources, Language);
  }

  void handle(SourceLocation Start, ArrayRef<Token> Line, size_t &Item) {
    std::string Keyword = spell(Line.front());
    ArrayRef<Token> Rest = Line.drop_front();
    if (Keyword == "pragma" && Rest.size() == 1 && spell(Rest[0]) == "once") {
      --Item;
      return;
    }

    if (Open.empty() &&
        Keyword == "include") // It may precede an include guard.
      --Item;
    if (Keyword.starts_with("if"))
      Open.push_back(&Result.Groups.emplace_back());
    if ((Keyword.starts_with("if") || Keyword.starts_with("el")) &&
        !Open.empty())
      addBranch(Start, Keyword, Rest);
    if (Keyword == "endif" && !Open.empty())
      Open.pop_back_val()->End = Start;
    if (Keyword == "define" || Keyword == "undef" ||
        Keyword.starts_with("include"))
      Result.StateChanges.push_back(Start);
    if ((Keyword == "define" || Keyword == "undef") && !Rest.empty()) {
      Change &Added = Result.Changes[spell(Rest[0])].emplace_back(Start);
      Added.IsFunctionLike = Rest.size() > 1 && Rest[1].is(tok::l_paren) &&
                             !Rest[1].hasLeadingSpace();
      for (const Token &T : Rest.drop_front())
        Added.Body.push_back(spell(T));
      if (Item == 1 && Open.size() == 1 && opensGuard(spell(Rest[0])))
        Guard = Open.front();
    }
  }

  /// `#ifndef N` / `#define N 8` is a default, not a guard, if N is ever used.
  bool opensGuard(const std::string &Macro) const {
    return Open.front()->Names == std::vector{Macro} &&
           Open.front()->Branches.front().Test.starts_with("!") &&
           llvm::none_of(Result.U.macroUses(), [&](const MacroUse &Use) {
             return Use.Name->getName() == Macro;
           });
  }

  void addBranch(SourceLocation Start, StringRef Keyword,
                 ArrayRef<Token> Rest) {
    Conditional &Group = *Open.back();
    if (&Group == Guard)
      Guard = nullptr;
    std::string Test;
    for (const Token &T : Keyword == "else" ? ArrayRef<Token>() : Rest) {
      Test += (T.hasLeadingSpace() && !Test.empty() ? " " : "") + spell(T);
      if (T.is(tok::raw_identifier) && T.getRawIdentifier() != "defined")
        Group.Names.push_back(spell(T));
    }
    if (Keyword.ends_with("def") && !Rest.empty())
      Test = (Keyword.ends_with("ndef") ? "!defined(" : "defined(") +
             spell(Rest[0]) + ")";
    Group.Branches.push_back({Start, Test});
  }

  Directives &Result;
  const SourceManager &Sources;
  const LangOptions &Language;
  Lexer Raw;
  Token Current;
  llvm::SmallVector<Conditional *> Open;
  Conditional *Guard = nullptr;
};

std::string Conditional::testFor(std::optional<unsigned> Taken) const {
  std::vector<std::string> Parts;
  for (const auto &[Number, Each] : llvm::enumerate(Branches)) {
    if (Each.Test.empty() || (Taken && Number > *Taken))
      break;
    StringRef Test = Each.Test;
    bool Wanted = Taken == Number;
    bool IsSimple = Test.find_first_of(" |&<>=?+-*/%^") == StringRef::npos;
    if (IsSimple && Test.consume_front("!"))
      Wanted = !Wanted;
    Parts.push_back((Wanted ? "" : "!") +
                    (IsSimple ? Test.str() : "(" + Test.str() + ")"));
  }
  return llvm::join(Parts, " && ");
}

Directives::Directives(const Unit &U) : U(U) {
  for (FileID File : U.userFiles())
    Scanner(*this, File).run();
}

std::vector<BranchRef> Directives::around(SourceLocation Loc) const {
  const SourceManager &Sources = U.sources();
  std::vector<BranchRef> Found;
  // Locations in one file are ordered, and contiguous.
  for (Loc = Sources.getExpansionLoc(Loc); Loc.isValid();
       Loc = Sources.getIncludeLoc(Sources.getFileID(Loc)))
    for (const Conditional &Group : Groups) {
      if (Group.Branches.empty() || !(Group.begin() < Loc && Loc < Group.End))
        continue;
      unsigned Number = llvm::count_if(
          Group.Branches, [&](const auto &Each) { return Each.Start < Loc; });
      Found.push_back({&Group, Number - 1});
    }
  return Found;
}

std::vector<const Conditional *> Directives::touching(SourceRange Span) const {
  auto IsInside = [&](SourceLocation Loc) {
    return Span.getBegin() < Loc && Loc < Span.getEnd();
  };
  std::vector<const Conditional *> Found;
  for (const Conditional &Group : Groups)
    if (!Group.Branches.empty() &&
        (IsInside(Group.End) || llvm::any_of(Group.Branches, [&](auto &Each) {
           return IsInside(Each.Start);
         })))
      Found.push_back(&Group);
  return Found;
}

std::optional<unsigned> Directives::takenIn(const Conditional &Group) const {
  for (const auto &[Number, Each] : llvm::enumerate(Group.Branches))
    if (llvm::none_of(U.skippedRanges(), [&](SourceRange Skipped) {
          SourceLocation Next = Number + 1 < Group.Branches.size()
                                    ? Group.Branches[Number + 1].Start
                                    : Group.End;
          return Skipped.getBegin() <= Each.Start && Next < Skipped.getEnd();
        }))
      return Number;
  return std::nullopt;
}

SourceLocation Directives::stateChangeIn(SourceRange Span) const {
  auto Found = llvm::find_if(StateChanges, [&](SourceLocation Loc) {
    return Span.getBegin() < Loc && Loc < Span.getEnd();
  });
  return Found == StateChanges.end() ? SourceLocation() : *Found;
}

ArrayRef<Directives::Change> Directives::changesOf(StringRef Macro) const {
  auto Found = Changes.find(Macro);
  if (Found == Changes.end())
    return {};
  return Found->second;
}

std::vector<std::string>
Directives::influencesOn(ArrayRef<std::string> Names) const {
  llvm::SetVector<StringRef> All(Names.begin(), Names.end());
  for (size_t I = 0; I < All.size(); ++I)
    for (const Change &Each : changesOf(All[I])) {
      All.insert_range(Each.Body);
      for (BranchRef Branch : around(Each.Loc))
        All.insert_range(Branch.Group->Names);
    }
  return {All.begin(), All.end()};
}

bool Directives::isTaken(StringRef Name) const {
  const IdentifierTable &Table = U.preprocessor().getIdentifierTable();
  return Identifiers.contains(Name) || Table.find(Name) != Table.end();
}

std::vector<std::string> wordsBehind(Unit &U, StringRef Word) {
  Preprocessor &PP = U.preprocessor();
  llvm::SetVector<StringRef> Words;
  Words.insert(Word);
  for (size_t I = 0; I < Words.size(); ++I) {
    for (const Directives::Change &Change : U.directives().changesOf(Words[I]))
      Words.insert_range(Change.Body);
    auto Known = PP.getIdentifierTable().find(Words[I]);
    const MacroInfo *Macro = Known == PP.getIdentifierTable().end()
                                 ? nullptr
                                 : PP.getMacroInfo(Known->second);
    for (const Token &Each : Macro ? Macro->tokens() : ArrayRef<Token>())
      if (const IdentifierInfo *Inner = Each.getIdentifierInfo())
        Words.insert(Inner->getName());
  }
  return {Words.begin(), Words.end()};
}

} // namespace hone
