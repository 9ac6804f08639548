#include "configuration/Preprocessing.h"

#include "configuration/Rivals.h"
#include "hone/analyses/Tokens.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

bool differsBetweenPasses(StringRef Macro) {
  return Macro.starts_with("__CUDA_ARCH") || Macro == "__NVPTX__" ||
         Macro == "__PTX__";
}

/// hone's parser answers these differently from the user's compiler.
bool namesCompiler(StringRef Macro) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "__NVCC",       "__CUDACC_VER", "__CUDA__", "__clang",  "__GNUC_",
      "__NVCOMPILER", "__PGI",        "__has_",   "__LINE__", "__COUNTER__"};
  return llvm::any_of(Prefixes,
                      [&](StringRef P) { return Macro.starts_with(P); });
}

bool contains(SourceRange Text, SourceLocation Loc) {
  return Text.getBegin() <= Loc && Loc <= Text.getEnd();
}

bool isFloatType(const MacroInfo &Macro) {
  return Macro.isObjectLike() && !Macro.tokens_empty() &&
         Macro.tokens().back().isOneOf(tok::kw_float, tok::kw_double) &&
         (Macro.getNumTokens() == 1 ||
          (Macro.getNumTokens() == 2 && Macro.tokens()[0].is(tok::kw_long)));
}

/// Whether the body of \p Macro can be written as a macro's argument.
bool isQuotable(const MacroInfo &Macro) {
  int Depth = 0;
  for (const Token &Each : Macro.tokens()) {
    Depth += Each.is(tok::l_paren) - Each.is(tok::r_paren);
    if (Depth < 0 || Each.isOneOf(tok::hash, tok::hashhash) ||
        (Each.getIdentifierInfo() &&
         Each.getIdentifierInfo()->getName() == "__VA_OPT__"))
      return false;
  }
  return Depth == 0;
}

} // namespace

Preprocessing::Preprocessing(Unit &U, SourceLocation Anchor,
                             Configuration &Result)
    : U(U), Index(U.directives()), Anchor(Anchor),
      AroundAnchor(Index.around(Anchor)), Result(Result) {}

void Preprocessing::refuse(SourceLocation At, const Twine &Text) {
  if (!Refusal)
    Refusal = Decline{Reason::ConditionalCode, U.placeOf(At), Text.str()};
}

/// The branches that decide whether \p Loc is compiled when the guard is.
std::vector<BranchRef> Preprocessing::choosing(SourceLocation Loc) const {
  std::vector<BranchRef> Found = Index.around(Loc);
  llvm::erase_if(Found, [&](BranchRef Each) {
    return llvm::any_of(AroundAnchor, [&](BranchRef Outer) {
      return Outer.Group == Each.Group;
    });
  });
  return Found;
}

const MacroInfo *Preprocessing::definitionAt(StringRef Macro,
                                             SourceLocation Loc) const {
  Preprocessor &PP = U.preprocessor();
  return PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Macro), Loc)
      .getMacroInfo();
}

StringRef Preprocessing::textOf(SourceRange Tokens) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(Tokens),
                              U.sources(), U.ast().getLangOpts());
}

bool Preprocessing::isConfigurable(StringRef Macro) const {
  Preprocessor &PP = U.preprocessor();
  for (const MacroDirective *Each =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Macro));
       Each; Each = Each->getPrevious())
    if (U.sources().isWrittenInCommandLineFile(Each->getLocation()))
      return true;
  return llvm::any_of(Index.changesOf(Macro), [&](const auto &Change) {
    return !choosing(Change.Loc).empty();
  });
}

bool Preprocessing::meansTheSameAtAnchor(StringRef Macro,
                                         SourceLocation Use) const {
  auto IsBefore = [&](SourceLocation A, SourceLocation B) {
    return U.sources().isBeforeInTranslationUnit(A, B);
  };
  for (const std::string &Name : Index.influencesOn(Macro.str()))
    for (const Directives::Change &Change : Index.changesOf(Name))
      if (IsBefore(Change.Loc, Use) != IsBefore(Change.Loc, Anchor))
        return false;
  return definitionAt(Macro, Use) == definitionAt(Macro, Anchor);
}

std::optional<Decline> Preprocessing::pin(const Dependencies &Used) {
  for (const auto &[D, Each] : Used.Declarations)
    pinText(D, Each.Text, Each.Symbolic && !Used.Entangled);
  for (SourceRange Each : Used.Passages)
    pinText(nullptr, Each, /*Symbolic=*/false);

  for (const MacroUse &Use : U.macroUses()) {
    SourceLocation At = U.sources().getExpansionLoc(Use.NameLoc);
    bool IsUsed = llvm::any_of(
        Used.Passages, [&](SourceRange Text) { return contains(Text, At); });
    bool Symbolic = !Used.Entangled && !IsUsed, InRecord = false;
    for (const auto &[D, Each] : Used.Declarations)
      if (contains(Each.Text, At)) {
        IsUsed = true;
        Symbolic &= Each.Symbolic;
        InRecord |= Each.InRecord;
      }
    if (IsUsed && llvm::none_of(Used.Decorations, [&](SourceRange Text) {
          return contains(Text, At);
        }))
      pinMacro(Use, Used, Symbolic, InRecord);
  }
  if (U.ast().getLangOpts().CPlusPlus)
    pinRivals(Used);
  return Refusal;
}

void Preprocessing::pinText(const Decl *D, SourceRange Text, bool Symbolic) {
  for (BranchRef Branch : choosing(Text.getBegin()))
    pinConditional(*Branch.Group, Symbolic);
  for (const Conditional *Group : Index.touching(Text))
    pinConditional(*Group, Symbolic);
  if (Symbolic)
    return;

  StringRef Spelled = textOf(Text);
  Result.Sources += withoutFormatting(Spelled, Comments::Drop) + "\n";
  std::vector<std::string> Words;
  for (const RawToken &Each : tokenise(Spelled, Comments::Drop)) {
    Words.push_back(Each.Text.str());
    SourceLocation Loc = Text.getBegin().getLocWithOffset(Each.Offset);
    if (Each.InDirective && Each.is("include") && !isa_and_present<VarDecl>(D))
      refuse(Loc, "part of a declaration that it uses is in another file");
    if (Each.Kind == RawToken::Word && !Each.InDirective)
      pinUndefined(Each.Text, Loc);
  }
  pinIgnoredDirectives(Words);
}

/// The proof overlooked the directives that this command does not enable.
void Preprocessing::pinIgnoredDirectives(ArrayRef<std::string> Words) {
  const LangOptions &Language = U.ast().getLangOpts();
  for (auto [Family, Macro, IsSeen] :
       {std::tuple("omp", "_OPENMP", Language.OpenMP != 0),
        std::tuple("acc", "_OPENACC", Language.OpenACC != 0)})
    for (size_t I = 1; !IsSeen && U.side() == Side::Host && I < Words.size();
         ++I)
      // As in `#pragma omp for`, `PRAGMA(omp for)` and `_Pragma("omp for")`.
      if ((Words[I - 1] == "pragma" || Words[I - 1] == "(") &&
          (StringRef(Words[I]).starts_with("\"" + std::string(Family) + " ") ||
           (Words[I] == Family && I + 1 < Words.size() &&
            isAsciiIdentifierStart(Words[I + 1].front()))))
        assume(Result,
               {Assumption::Directive, "!defined(" + std::string(Macro) + ")"});
}

/// Inactive code may hold an overload, a specialisation or an alias that would
/// give a name in the function another meaning.
void Preprocessing::pinRivals(const Dependencies &Used) {
  llvm::StringSet<> Wanted;
  for (const auto &[D, Each] : Used.Declarations)
    if (!Each.Symbolic || Used.Entangled)
      addNamesLookedUp(U, textOf(Each.Text), Wanted);
  for (SourceRange Each : Used.Passages)
    addNamesLookedUp(U, textOf(Each), Wanted);
  for (SourceRange Skipped : U.skippedRanges()) {
    bool IsLocal = llvm::any_of(U.functions(), [&](const FunctionDecl *Each) {
      return contains(
          U.sources().getExpansionRange(Each->getSourceRange()).getAsRange(),
          Skipped.getBegin());
    });
    if (IsLocal || !mayDeclare(textOf(Skipped), Wanted))
      continue;
    // The range starts at the directive, so this is inside the branch.
    for (BranchRef Branch : choosing(Skipped.getBegin().getLocWithOffset(1)))
      pinConditional(*Branch.Group, /*Symbolic=*/false);
  }
}

void Preprocessing::pinMacro(const MacroUse &Use, const Dependencies &Used,
                             bool Symbolic, bool InRecord) {
  std::string Name = Use.Name->getName().str();
  SourceLocation At = U.sources().getExpansionLoc(Use.NameLoc);
  requireOnePass(Name, At);
  const MacroInfo &Macro = *Use.Definition;
  if (!Symbolic && !Macro.isBuiltinMacro() && namesCompiler(Name))
    refuse(At, "it depends on '" + Name + "', which differs between compilers");
  if (!U.isUserCode(Macro.getDefinitionLoc()) && !isConfigurable(Name)) {
    if (Name == "assert")
      pinAssert(Use);
    return;
  }

  if (!Used.Entangled && Used.SymbolicMacros.contains(Use.NameLoc) &&
      !Used.FoldedMacros.contains(Use.NameLoc)) {
    // The guard names it, although another configuration might not.
    if (Use.NameLoc.isMacroID() && isConfigurable(Name) &&
        llvm::any_of(Used.Constants, [&](const auto &Each) {
          return Each.first->Name == Name;
        }))
      assume(Result, {Assumption::Directive, "defined(" + Name + ")"});
    return;
  }
  if (Symbolic)
    return;
  if (!Used.Entangled && !InRecord && isFloatType(Macro) &&
      meansTheSameAtAnchor(Name, At)) {
    if (U.ast().getLangOpts().CPlusPlus && isConfigurable(Name))
      assume(Result, {Assumption::IsArithmetic, Name});
    return;
  }

  Result.Sources += Name + "(";
  for (const IdentifierInfo *Parameter : Macro.params())
    Result.Sources += Parameter->getName().str() + ",";
  std::vector<std::string> Words{"("};
  for (const Token &Each : Macro.tokens()) {
    Words.push_back(U.preprocessor().getSpelling(Each));
    Result.Sources += withoutFormatting(Words.back(), Comments::Drop);
    if (const IdentifierInfo *Word = Each.getIdentifierInfo())
      pinUndefined(Word->getName(), At);
  }
  pinIgnoredDirectives(Words);
  if (isConfigurable(Name) || Used.FoldsMacros)
    pinDefinition(Use);
}

void Preprocessing::pinDefinition(const MacroUse &Use) {
  const MacroInfo &Macro = *Use.Definition;
  std::string Name = Use.Name->getName().str();
  SourceLocation At = U.sources().getExpansionLoc(Use.NameLoc);
  if (!isQuotable(Macro) || !meansTheSameAtAnchor(Name, At) ||
      llvm::any_of(Index.influencesOn(Name), [](StringRef Word) {
        // These expand to something else each time.
        return llvm::is_contained({"_Pragma", "__LINE__", "__COUNTER__"}, Word);
      })) {
    if (!U.isUserCode(Macro.getDefinitionLoc()))
      refuse(At, "the guard cannot test what '" + Name + "' expands to");
    for (const Directives::Change &Change : Index.changesOf(Name))
      for (BranchRef Branch : choosing(Change.Loc))
        pinConditional(*Branch.Group, /*Symbolic=*/false);
    return;
  }

  auto Rename = [](const std::string &Word) {
    return Word == "__VA_ARGS__" ? "hone_rest" : Word;
  };
  std::vector<std::string> Parameters;
  for (const IdentifierInfo *Parameter : Macro.params())
    Parameters.push_back(Rename(Parameter->getName().str()));
  if (Macro.isFunctionLike())
    Name += "(" + llvm::join(Parameters, ", ") + ")";
  std::string Body;
  for (const Token &Each : Macro.tokens())
    Body += (Each.hasLeadingSpace() && !Body.empty() ? " " : "") +
            Rename(U.preprocessor().getSpelling(Each));
  assume(Result, {Assumption::ExpandsTo, Name, Body});
}

/// The proof ignores what an active assertion says, so it also holds without
/// one, unless that has effects. An inactive one hides accesses.
void Preprocessing::pinAssert(const MacroUse &Use) {
  if (definitionAt("NDEBUG", U.sources().getExpansionLoc(Use.NameLoc)))
    return assume(Result, {Assumption::Directive, "defined(NDEBUG)"});
  std::vector<RawToken> Tokens =
      tokenise(textOf(U.sources().getExpansionRange(Use.Range).getAsRange()),
               Comments::Drop);
  for (size_t I = 2; I < Tokens.size(); ++I) {
    StringRef Text = Tokens[I].Text;
    bool Assigns = Text == "++" || Text == "--" ||
                   (Text.ends_with("=") &&
                    !llvm::is_contained({"==", "!=", "<=", ">="}, Text));
    bool Hides = Tokens[I].Kind == RawToken::Word && I + 1 < Tokens.size() &&
                 Tokens[I + 1].is("(");
    if (Assigns || Hides || Use.NameLoc.isMacroID())
      return assume(Result, {Assumption::Directive, "!defined(NDEBUG)"});
  }
}

/// An ordinary name may be a macro in another configuration.
void Preprocessing::pinUndefined(StringRef Name, SourceLocation Use) {
  auto MayApply = [&](const Directives::Change &Change) {
    return U.sources().isBeforeInTranslationUnit(Change.Loc, Use) &&
           !choosing(Change.Loc).empty();
  };
  if (llvm::none_of(Index.changesOf(Name), MayApply) || definitionAt(Name, Use))
    return;
  requireOnePass(Name.str(), Use);
  if (!meansTheSameAtAnchor(Name, Use))
    refuse(Use, "'" + Name + "' is a macro in some configurations");
  assume(Result, {Assumption::Directive, ("!defined(" + Name + ")").str()});
}

void Preprocessing::pinConditional(const Conditional &Group, bool Symbolic) {
  requireOnePass(Group.Names, Group.begin());
  bool IsUnreached = llvm::any_of(U.skippedRanges(), [&](SourceRange Skipped) {
    return Skipped.getBegin() < Group.begin() && Group.End < Skipped.getEnd();
  });
  if (Symbolic || IsUnreached)
    return;
  std::string Test = Group.testFor(Index.takenIn(Group));
  // Generated code is for compilers that define it.
  std::string Rest = Test;
  for (StringRef Plain :
       {"defined(__GNUC__)", "defined (__GNUC__)", "defined __GNUC__"})
    for (size_t At = 0; (At = Rest.find(Plain)) != std::string::npos;)
      Rest.erase(At, Plain.size());
  std::vector<RawToken> Tested = tokenise(Rest, Comments::Drop);
  for (const std::string &Name : Group.Names) {
    if (llvm::none_of(Tested,
                      [&](const RawToken &Each) { return Each.is(Name); }))
      continue;
    if (namesCompiler(Name))
      refuse(Group.begin(),
             "it depends on '" + Name + "', which differs between compilers");
    if (!meansTheSameAtAnchor(Name, Group.begin()))
      refuse(Group.begin(),
             "it depends on '" + Name +
                 "', which changes before the guard can test it");
  }
  Result.Sources += Test;
  if (!Group.Names.empty())
    assume(Result, {Assumption::Directive, Test});
}

/// A guard runs on the host, so it cannot test what the device pass saw.
void Preprocessing::requireOnePass(ArrayRef<std::string> Names,
                                   SourceLocation At) {
  if (U.side() != Side::Device)
    return;
  for (const std::string &Name : Index.influencesOn(Names))
    if (differsBetweenPasses(Name))
      refuse(At, "it depends on '" + Name +
                     "', so each architecture may compile other code");
}

} // namespace hone
