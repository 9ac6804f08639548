#include "text/FunctionText.h"

#include "hone/analyses/Directives.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

bool mentionsAny(ArrayRef<std::string> Words,
                 std::initializer_list<StringRef> Wanted) {
  return llvm::any_of(Words, [&](StringRef Word) {
    return llvm::is_contained(Wanted, Word.trim('_'));
  });
}

/// Says how a function is linked or inlined. A static clone does without.
bool isAboutLinkage(ArrayRef<std::string> Words) {
  return mentionsAny(Words,
                     {"static", "extern", "inline", "forceinline",
                      "always_inline", "gnu_inline", "visibility", "used",
                      "declspec", "weak", "deprecated", "externally_visible",
                      "noinline", "noipa", "noclone"});
}

/// Shapes the code that is generated, so a clone must have it too.
bool isAboutCode(ArrayRef<std::string> Words) {
  return mentionsAny(Words, {"target", "optimize", "launch_bounds", "maxnreg",
                             "cluster_dims", "no_sanitize",
                             "no_sanitize_address", "no_sanitize_thread"});
}

bool cannotBeCopied(ArrayRef<std::string> Words) {
  return mentionsAny(Words, {"constructor", "destructor", "section", "naked",
                             "interrupt", "target_clones", "simd", "noreturn",
                             "Noreturn", "optnone", "Pragma", "grid_constant"});
}

/// Whether \p Macro was an ordinary name before its definition at \p Defined.
bool hidesName(const Unit &U, StringRef Macro, SourceLocation Defined) {
  for (FileID File : U.userFiles())
    for (const RawToken &Each : U.tokensOf(File))
      if (SourceLocation Loc = U.sources().getComposedLoc(File, Each.Offset);
          Each.is(Macro) && !Each.InDirective &&
          U.sources().isBeforeInTranslationUnit(Loc, Defined) &&
          llvm::none_of(U.macroUses(), [&](const MacroUse &Use) {
            return U.sources().getSpellingLoc(Use.NameLoc) == Loc;
          }))
        return true;
  return false;
}

} // namespace

FunctionText::FunctionText(Unit &U, const FunctionDecl &Function)
    : U(&U), Function(&Function),
      File(U.sources().getFileID(
          U.sources().getExpansionLoc(Function.getLocation()))),
      Text(U.sources().getBufferData(File)), Gaps(Text, U.tokensOf(File)) {}

OrDecline<FunctionText> FunctionText::of(Unit &U, const FunctionDecl &Function,
                                         Statics Kept) {
  if (std::optional<Decline> Refused = findObstacleToCloning(U, Function, Kept))
    return *Refused;
  FunctionText Result(U, Function);
  Result.IsRepeated =
      Kept != Statics::Shared || !Function.hasAttr<CUDAGlobalAttr>();
  if (std::optional<Decline> Refused = Result.findFrame())
    return *Refused;
  if (std::optional<Decline> Refused = Result.findSpecifiers())
    return *Refused;
  return Result;
}

unsigned FunctionText::offsetOf(SourceLocation Loc) const {
  return U->sources().getDecomposedExpansionLoc(Loc).second;
}

SourceLocation FunctionText::locationOf(unsigned Offset) const {
  return U->sources().getComposedLoc(File, Offset);
}

StringRef FunctionText::textOf(SourceRange Tokens) const {
  return Lexer::getSourceText(U->sources().getExpansionRange(Tokens),
                              U->sources(), U->ast().getLangOpts());
}

Decline FunctionText::decline(Reason Why, unsigned Offset,
                              const Twine &What) const {
  return {Why, U->placeOf(locationOf(Offset)), What.str()};
}

std::optional<Decline> FunctionText::findFrame() {
  const SourceManager &Sources = U->sources();
  FunctionTypeLoc Type = Function->getFunctionTypeLoc();
  SourceLocation Start = Function->getBeginLoc();
  if (const FunctionTemplateDecl *Template =
          Function->getDescribedFunctionTemplate())
    Start = Template->getBeginLoc();
  if (const auto *Linkage =
          dyn_cast<LinkageSpecDecl>(Function->getLexicalDeclContext());
      Linkage && !Linkage->hasBraces())
    Start = Linkage->getBeginLoc();
  unsigned Name = offsetOf(Function->getLocation());
  auto IsSpelled = [&](SourceLocation Loc) {
    return Loc.isFileID() && Sources.getFileID(Loc) == File;
  };
  if (!Type || !IsSpelled(Sources.getExpansionLoc(Start)) ||
      !llvm::all_of(std::array{Function->getLocation(), Type.getLParenLoc(),
                               Type.getRParenLoc(),
                               Function->getBody()->getBeginLoc(), end()},
                    IsSpelled))
    return decline(Reason::MacroDefinition, Name,
                   "a macro writes its definition");
  Begin = offsetOf(Start);
  Open = offsetOf(Type.getLParenLoc());
  Close = offsetOf(Type.getRParenLoc());
  Brace = offsetOf(Function->getBody()->getBeginLoc());

  if (!Text.substr(Name).starts_with(Function->getName()) ||
      Text[Brace] != '{' || Text[offsetOf(end())] != '}')
    return decline(Reason::MacroDefinition, Name,
                   "its name or braces have an unusual spelling");

  Begin = withLeadingDecorations(Begin);
  if (std::optional<Decline> Refused = checkSurroundings())
    return Refused;
  return findParameters();
}

/// The AST's range leaves out `[[attributes]]` and macros that are empty here.
unsigned FunctionText::withLeadingDecorations(unsigned Start) const {
  auto IsDecoration = [&](const RawToken &Word) {
    SourceLocation Loc = locationOf(Word.Offset);
    return llvm::any_of(U->macroUses(), [&](const MacroUse &Use) {
      return Use.NameLoc == Loc &&
             (Use.Definition->tokens_empty() ||
              Use.Definition->tokens()[0].is(tok::l_square));
    });
  };
  for (ArrayRef<RawToken> Before = Gaps.tokensBefore(Start);
       !Before.empty() && !Before.back().InDirective;
       Before = Before.drop_back()) {
    if (Before.back().is("]"))
      while (!Text.substr(Before.back().Offset).starts_with("[[") &&
             Before.size() > 1)
        Before = Before.drop_back();
    else if (Gaps.lineBreaksBetween(Before.back().end(), Start) > 1 ||
             !IsDecoration(Before.back()))
      break;
    Start = Before.back().Offset;
  }
  return Start;
}

/// Whether the head means the same after the directives in the function, where
/// generated code repeats it.
bool FunctionText::keepsItsHead() const {
  ArrayRef<RawToken> Tokens = Gaps.tokensFrom(Begin);
  for (auto [Each, Next] : llvm::zip(Tokens, Tokens.drop_front())) {
    if (Each.Offset > offsetOf(end()))
      break;
    if (Each.InDirective &&
        (Each.Offset < Brace || Each.Text.starts_with("include")))
      return false;
    if (Each.InDirective && Each.is("define") && Text[Next.end()] != '(' &&
        hidesName(*U, Next.Text, locationOf(Each.Offset)))
      return false;
    if (Each.Offset > Brace || Each.Kind != RawToken::Word)
      continue;
    for (const std::string &Word : wordsBehind(*U, Each.Text))
      for (const Directives::Change &Change : U->directives().changesOf(Word))
        // A macro for subscripts may have the name of its array.
        if (begin() < Change.Loc && Change.Loc < end() &&
            (Word != Each.Text || Next.is("(") ||
             (!Change.IsFunctionLike &&
              (!Change.Body.empty() ||
               llvm::none_of(
                   U->directives().changesOf(Word),
                   std::mem_fn(&Directives::Change::IsFunctionLike))))))
          return false;
  }
  return true;
}

std::optional<Decline> FunctionText::checkSurroundings() const {
  // What stands directly above must not apply to a block put in between.
  for (const RawToken &Each : llvm::reverse(Gaps.tokensBefore(Begin))) {
    if (Each.InDirective &&
        (Each.is("routine") || Each.is("simd") || Each.is("variant")))
      return decline(Reason::UnsupportedDeclaration, Each.Offset,
                     "a directive applies to its declaration");
    if (Each.InDirective || Each.Kind == RawToken::Comment)
      continue;
    bool IsSkipped = llvm::any_of(U->skippedRanges(), [&](SourceRange Skipped) {
      return Skipped.fullyContains(locationOf(Each.Offset));
    });
    if (IsSkipped && !StringRef(";{}").contains(Each.Text))
      return decline(Reason::ConditionalCode, Each.Offset,
                     "its declaration starts inside a conditional");
    break;
  }

  const Directives &Index = U->directives();
  if (SourceLocation Change = Index.stateChangeIn({begin(), end()});
      Change.isValid() && (IsRepeated || !keepsItsHead()))
    return decline(Reason::MacroDefinition, offsetOf(Change),
                   "a copy would repeat this directive");
  for (const Conditional *Group : Index.touching({begin(), end()}))
    if (Group->begin() < locationOf(Brace) || end() < Group->End)
      return decline(Reason::ConditionalCode, offsetOf(Group->begin()),
                     "a conditional cuts through its declaration");
  return std::nullopt;
}

std::optional<Decline> FunctionText::findParameters() {
  const SourceManager &Sources = U->sources();
  unsigned Previous = Open;
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    // The AST's range leaves out attributes and macros that expand to nothing.
    std::vector<RawToken> Tokens =
        tokenise(Text.slice(Previous + 1, Close), Comments::Drop);
    unsigned Declarator = offsetOf(Parameter->getLocation()) - Previous - 1;
    size_t Last = 0, Stop = 0;
    for (; Stop < Tokens.size(); ++Stop) {
      if (Tokens[Stop].Offset > Declarator &&
          (Tokens[Stop].is(",") || Tokens[Stop].is("=")))
        break;
      Last = Stop = closerOf(Tokens, Stop).value_or(Stop);
    }
    if (Tokens.empty() || offsetOf(Parameter->getLocation()) <= Previous)
      return decline(Reason::MacroDefinition, Open,
                     "a macro declares several parameters");
    Parameters.push_back({Previous + 1 + Tokens.front().Offset,
                          Previous + 1 + Tokens[Last].end()});
    unsigned End = std::max(
        Parameters.back().End,
        offsetOf(Sources.getExpansionRange(Parameter->getEndLoc()).getEnd()) +
            1);
    const auto Comma = llvm::find_if(Tokens, [&](const RawToken &Each) {
      return Each.is(",") && Previous + 1 + Each.Offset >= End;
    });
    Previous = Comma == Tokens.end() ? Close : Previous + 1 + Comma->Offset;
  }
  return std::nullopt;
}

std::optional<Decline> FunctionText::findSpecifiers() {
  SpecifiersBegin = Begin;
  if (const TemplateParameterList *List =
          Function->getDescribedTemplateParams())
    SpecifiersBegin = offsetOf(List->getRAngleLoc()) + 1;
  StringRef Spelled =
      Text.slice(SpecifiersBegin, offsetOf(Function->getLocation()));
  SpecifiersBegin += Spelled.size() - Spelled.ltrim().size();
  Spelled = Spelled.ltrim();
  SourceRange Returned = Function->getReturnTypeSourceRange();

  std::vector<RawToken> Tokens = tokenise(Spelled, Comments::Drop);
  std::vector<Edit> Edits;
  unsigned StaticAt = 0;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    // One specifier: `[[...]]`, or a word with its arguments.
    size_t First = I;
    bool IsFollowed = I + 1 < Tokens.size() && Tokens[I].Kind == RawToken::Word;
    if (IsFollowed &&
        (Tokens[I + 1].is("(") || Tokens[I + 1].Kind == RawToken::Literal))
      ++I;
    I = closerOf(Tokens, I).value_or(I);
    std::vector<std::string> Words;
    for (const RawToken &Each : ArrayRef(Tokens).slice(First, I - First + 1))
      llvm::append_range(Words, wordsBehind(*U, Each.Text));
    unsigned From = Tokens[First].Offset;
    unsigned To = I + 1 < Tokens.size() ? Tokens[I + 1].Offset : Spelled.size();
    bool HoldsType = Returned.isValid() &&
                     offsetOf(Returned.getBegin()) == SpecifiersBegin + From;
    if (Tokens[First].is("{"))
      return decline(Reason::UnsupportedDeclaration, SpecifiersBegin + From,
                     "a clone would define its return type again");
    if (cannotBeCopied(Words) ||
        (isAboutLinkage(Words) && (isAboutCode(Words) || HoldsType)))
      return decline(Reason::UnsupportedDeclaration, SpecifiersBegin + From,
                     "a clone can neither keep nor drop '" +
                         Spelled.slice(From, Tokens[I].end()) + "'");
    if (isAboutLinkage(Words))
      Edits.push_back({From, To - From,
                       mentionsAny(Words, {"global"}) ? "__global__ " : ""});
    if (Tokens[First].is("[") && From == StaticAt)
      StaticAt = To;
  }
  LinkageAt = StaticAt;
  for (const Edit &Each : Edits)
    LinkageAt -= Each.Offset < StaticAt ? Each.Length : 0;
  Specifiers = applyEdits(Spelled, Edits);

  for (const RawToken &Each : tokenise(Text.slice(Open, Brace), Comments::Drop))
    if (Each.Kind == RawToken::Word &&
        mentionsAny(wordsBehind(*U, Each.Text), {"grid_constant"}))
      return decline(Reason::UnsupportedDeclaration, Open + Each.Offset,
                     "a host function cannot pass on '" + Each.Text + "'");
  return std::nullopt;
}

Gap FunctionText::gapAfter(const FunctionDecl &Prototype) const {
  unsigned From = offsetOf(Prototype.getLocation());
  for (const RawToken &Each : Gaps.tokensBefore(Begin))
    if (Each.Offset > From && Each.is(";"))
      return Gaps.after(offsetOf(Prototype.getBeginLoc()), Each.Offset);
  return gapBefore();
}

Gap FunctionText::gapAfterInclude(SourceLocation Loc) const {
  unsigned Last = offsetOf(Loc);
  for (const RawToken &Each : Gaps.tokensFrom(Last)) {
    if (Gaps.lineBreaksBetween(Last, Each.Offset) ||
        Each.Kind == RawToken::Comment)
      break;
    Last = Each.Offset;
  }
  return Gaps.after(Last, Last);
}

Gap FunctionText::gapBeforeBody() const {
  return Gaps.beforeBody(offsetOf(Function->getLocation()), Brace);
}

std::string FunctionText::specifiers() const {
  return std::string(Specifiers).insert(LinkageAt, "static ");
}

std::string FunctionText::parameter(unsigned Index) const {
  return Text.slice(Parameters[Index].Begin, Parameters[Index].End).str();
}

std::string FunctionText::parameters() const {
  return llvm::join(llvm::map_range(llvm::seq(Function->getNumParams()),
                                    [&](unsigned I) { return parameter(I); }),
                    ", ");
}

std::string FunctionText::arguments() const {
  return llvm::join(llvm::map_range(llvm::seq(Function->getNumParams()),
                                    [&](unsigned I) { return nameOf(I); }),
                    ", ");
}

std::string FunctionText::nameOf(unsigned Index) const {
  return Function->getParamDecl(Index)->getNameAsString();
}

std::optional<std::string> FunctionText::qualified(unsigned Index) const {
  const ParmVarDecl &Parameter = *Function->getParamDecl(Index);
  std::string Spelled = parameter(Index), Name = nameOf(Index);
  SourceLocation NameLoc = U->sources().getFileLoc(Parameter.getLocation());
  unsigned At = offsetOf(NameLoc) - Parameters[Index].Begin,
           Length = Name.size();
  if (!Parameter.getType()->isPointerOrReferenceType() ||
      Parameter.getType().isRestrictQualified() || At >= Spelled.size() ||
      !StringRef(Spelled).substr(At).starts_with(Name))
    return std::nullopt;
  if (!Parameter.getOriginalType()->isArrayType()) {
    if (Parameter.getLocation().isMacroID() || Spelled[At - 1] == '(')
      return std::nullopt;
    return applyEdits(Spelled, {{At, 0, "__restrict__ "}});
  }

  std::vector<RawToken> After =
      tokenise(StringRef(Spelled).substr(At), Comments::Drop);
  std::optional<size_t> Bracket =
      After.size() > 1 && After[1].is("[") ? closerOf(After, 1) : std::nullopt;
  if (!Bracket || Parameter.getLocation().isMacroID())
    return "HONE_POINTER(" +
           StringRef(applyEdits(Spelled, {{At, Length}})).trim().str() +
           ") __restrict__ " + Name;
  if (!U->ast().getLangOpts().CPlusPlus)
    return applyEdits(Spelled,
                      {{At + After[1].end(), 0,
                        *Bracket == 2 ? "__restrict__" : "__restrict__ "}});
  std::string Pointer = "*__restrict__ " + Name;
  bool HasRows = *Bracket + 1 < After.size();
  return applyEdits(Spelled, {{At, After[*Bracket].end(),
                               HasRows ? "(" + Pointer + ")" : Pointer}});
}

std::string withAttribute(std::string Specifiers, StringRef Attribute) {
  // `[[attributes]]` must stay in front, where `static` follows them.
  for (const RawToken &Each : tokenise(Specifiers, Comments::Drop))
    if (Each.is("static"))
      return Specifiers.insert(Each.Offset, (Attribute + " ").str());
  return Specifiers;
}

std::string FunctionText::head(StringRef Name, StringRef Linkage,
                               ArrayRef<unsigned> Restricted,
                               StringRef Extra) const {
  std::vector<std::string> Declared;
  for (unsigned I : llvm::seq(Function->getNumParams()))
    Declared.push_back(llvm::is_contained(Restricted, I) ? *qualified(I)
                                                         : parameter(I));
  // What follows the parameters, such as `noexcept`, or the `)` of a result.
  StringRef Rest = Text.slice(Close, Brace);
  Rest = Rest.take_front(tokenise(Rest, Comments::Drop).back().end());
  unsigned NameEnd =
      offsetOf(Function->getLocation()) + Function->getName().size();
  bool IsVoid = Declared.empty() && !U->ast().getLangOpts().CPlusPlus;
  return (templateHeader() +
          std::string(Specifiers)
              .insert(LinkageAt, Linkage.empty() ? "" : Linkage.str() + " ") +
          Name + Text.slice(NameEnd, Open + 1) +
          (IsVoid ? "void" : llvm::join(Declared, ", ")) + Extra + Rest)
      .str();
}

std::string FunctionText::body(std::vector<Edit> Edits) const {
  Edits.push_back({0, Brace});
  return gapBeforeBody().Indent +
         applyEdits(Text.take_front(offsetOf(end()) + 1), std::move(Edits));
}

unsigned FunctionText::numTemplateParameters() const {
  const TemplateParameterList *List = Function->getDescribedTemplateParams();
  // A member's generated code lies inside it, and so sees its parameters.
  return List && !isa<CXXMethodDecl>(Function) ? List->size() : 0;
}

std::string FunctionText::templateHeader(unsigned From, unsigned To,
                                         bool WithDefaults) const {
  std::vector<std::string> Spelled;
  for (unsigned I = From; I < std::min(To, numTemplateParameters()); ++I) {
    const NamedDecl &Each =
        *Function->getDescribedTemplateParams()->getParam(I);
    StringRef Whole = textOf(Each.getSourceRange());
    size_t Name = offsetOf(Each.getLocation()) - offsetOf(Each.getBeginLoc());
    Spelled.push_back(
        Whole.take_front(WithDefaults ? StringRef::npos : Whole.find('=', Name))
            .rtrim()
            .str());
  }
  return Spelled.empty() ? ""
                         : "template <" + llvm::join(Spelled, ", ") + ">\n";
}

std::string FunctionText::templateArguments(unsigned Count) const {
  SmallVector<StringRef> Names;
  for (unsigned I = 0; I < std::min(Count, numTemplateParameters()); ++I)
    Names.push_back(
        Function->getDescribedTemplateParams()->getParam(I)->getName());
  return Names.empty() ? "" : "<" + llvm::join(Names, ", ") + ">";
}

} // namespace hone
