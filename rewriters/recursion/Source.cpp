#include "recursion/Source.h"

#include "Guard.h"
#include "hone/analyses/Directives.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {

std::string Signature::declaration() const {
  return "(" + (Parameters.empty() ? "void" : llvm::join(Parameters, ", ")) +
         ")";
}

std::string Signature::call() const {
  return "(" + llvm::join(Arguments, ", ") + ")";
}

Source::Source(Unit &U, const FunctionText &Entry, const Solution &Found)
    : U(U), Entry(Entry), Found(Found), Code(*Found.Code),
      File(U, Entry.declaration().getLocation()) {
  for (const FunctionDecl *Each : llvm::concat<const FunctionDecl *const>(
           Code.Calls.Functions, Code.Calls.Helpers))
    if (auto Whole = File.extentOf(Each->getSourceRange()))
      Taken.merge(wordsOf(U, File[*Whole], /*Expanded=*/true));
  Taken.merge(wordsOf(U, Entry.templateArguments(), /*Expanded=*/false));
}

void Source::refuse(Reason Why, SourceLocation At, const Twine &Text) {
  if (!Refusal)
    Refusal = {Why, U.placeOf(At), Text.str()};
}

std::string Source::freshLocal(const Twine &Wanted) {
  return localName(U, Wanted, Taken);
}

void Source::checkBetween(const FunctionDecl &Function, reuse::Extent Own) {
  unsigned Anchor = *File.offsetOf(Entry.begin());
  auto [From, To] = std::minmax(Anchor, Own.Begin);
  auto IsBetween = [&](SourceLocation Loc) {
    return !U.sources().isBeforeInTranslationUnit(Loc, File.locationOf(From)) &&
           U.sources().isBeforeInTranslationUnit(Loc, File.locationOf(To));
  };
  auto Refuse = [&](SourceLocation At) {
    refuse(Reason::UnsupportedRecursion, At,
           "this stands between '" + Function.getName() +
               "' and the place for its loops; move it above both");
  };
  std::set<std::string> Words = wordsOf(U, File[Own], /*Expanded=*/true);
  for (const std::string &Word : Words)
    for (const Directives::Change &Each : U.directives().changesOf(Word))
      if (IsBetween(Each.Loc))
        Refuse(Each.Loc);
  for (const RawToken &Each : File.gaps().tokensFrom(From))
    if (Each.Offset < To &&
        (Each.is("_Pragma") ||
         (Each.InDirective && (Each.is("pragma") || Each.is("include")))))
      Refuse(File.locationOf(Each.Offset));
  for (const Decl *Each : Function.getLexicalDeclContext()->decls()) {
    const auto *Named = dyn_cast<NamedDecl>(Each);
    const FunctionDecl *AsFunction = Each->getAsFunction();
    bool IsOwn =
        AsFunction &&
        (AsFunction->getDefinition() == &Function ||
         llvm::any_of(Code.Calls.Functions, [&](auto *Member) {
           const FunctionDecl *Pattern =
               Member->getTemplateInstantiationPattern();
           return (Pattern ? Pattern : Member) == AsFunction->getDefinition();
         }));
    if (Named && !IsOwn && !Each->isImplicit() && Each->isFirstDecl() &&
        IsBetween(U.sources().getExpansionLoc(Each->getLocation())) &&
        (isa<UsingDirectiveDecl>(Each) ||
         (AsFunction && AsFunction->isOverloadedOperator()) ||
         Words.contains(Named->getNameAsString())))
      Refuse(Each->getLocation());
  }
}

void Source::checkMovable(const FunctionDecl &Instance) {
  const FunctionDecl *Pattern = Instance.getTemplateInstantiationPattern();
  const FunctionDecl &Function = Pattern ? *Pattern : Instance;
  std::optional<reuse::Extent> Own = File.extentOf(Function.getSourceRange());
  bool IsEntry = &Function == &Entry.declaration();
  if (!Own ||
      Function.getLexicalDeclContext() !=
          Entry.declaration().getLexicalDeclContext() ||
      (!IsEntry &&
       (Pattern || Function.hasAttr<TargetAttr>() ||
        Entry.declaration().hasAttr<TargetAttr>() || Function.isWeak())))
    return refuse(Reason::UnsupportedRecursion, Function.getLocation(),
                  "'" + Function.getNameAsString() +
                      "' is a template, or has another file, scope or target");
  for (const RawToken &Each : File.gaps().tokensFrom(Own->Begin))
    if (Each.Offset < Own->End && (Each.InDirective || Each.is("_Pragma")))
      refuse(Reason::UnsupportedRecursion, File.locationOf(Each.Offset),
             "its loops would lack this directive");
  for (const MacroUse &Use : U.macroUses())
    if (std::optional<unsigned> At = File.offsetOf(Use.NameLoc);
        At >= Own->Begin && At < Own->End && !Use.Name->isStr("assert") &&
        U.isUserCode(Use.Definition->getDefinitionLoc()) &&
        llvm::any_of(
            Use.Definition->tokens(),
            [](const Token &Each) {
              return Each.is(tok::hash) ||
                     (Each.getIdentifierInfo() &&
                      Each.getIdentifierInfo()->isStr("_Pragma"));
            }))
      refuse(Reason::MacroDefinition, Use.NameLoc,
             "'" + Use.Name->getName() +
                 "' quotes its argument or holds a pragma");
  if (IsEntry)
    return;
  if (!Refusal)
    Refusal = findObstacleToCloning(U, Function, Statics::Copied);
  checkBetween(Function, *Own);
}

Edit Source::replace(SourceRange Tokens, std::string Text) {
  std::optional<reuse::Extent> Part = File.extentOf(Tokens);
  if (!Part)
    refuse(Reason::MacroDefinition, Tokens.getBegin(),
           "a macro writes part of this");
  return Part ? Edit{Part->Begin, Part->End - Part->Begin, std::move(Text)}
              : Edit();
}

std::string Source::copy(reuse::Extent Part, std::vector<Edit> Edits) {
  std::ranges::stable_sort(Edits, {}, &Edit::Offset);
  Edits.erase(llvm::unique(Edits), Edits.end());
  unsigned Done = Part.Begin;
  for (Edit &Each : Edits) {
    if (Each.Offset < Done || Each.Offset + Each.Length > Part.End)
      refuse(Reason::MacroDefinition, File.locationOf(Part.Begin),
             "a macro writes part of this");
    Done = Each.Offset + Each.Length;
    Each.Offset -= Part.Begin;
  }
  return Refusal ? "" : applyEdits(File[Part], std::move(Edits));
}

std::string Source::textOf(const Stmt &S, std::vector<Edit> Edits) {
  Edit Whole = replace(S.getSourceRange(), "");
  return copy({Whole.Offset, Whole.Offset + Whole.Length}, std::move(Edits));
}

std::string Source::statementOf(const Stmt &S, std::vector<Edit> Edits) {
  std::optional<unsigned> Begin = File.beginOf(S), Last = File.lastTokenOf(S);
  std::string Comment;
  if (Begin) {
    ArrayRef<RawToken> Before = File.gaps().tokensBefore(*Begin);
    for (; Before.size() > 1 && Before.back().Kind == RawToken::Comment &&
           File.gaps().lineBreaksBetween(Before.end()[-2].end(),
                                         Before.back().Offset);
         Before = Before.drop_back())
      Comment = Before.back().Text.rtrim().str() + "\n" + Comment;
  }
  if (isa<Expr>(S))
    return Comment + textOf(S, std::move(Edits)) + ";\n";
  if (!Begin || !Last) {
    refuse(Reason::MacroDefinition, S.getBeginLoc(),
           "a macro writes part of this");
    return "";
  }
  return Comment +
         copy({*Begin, File.gaps().tokensFrom(*Last).front().end()},
              std::move(Edits)) +
         "\n";
}

QualType Source::typeOf(const VarDecl &Variable) const {
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  const FunctionDecl *Pattern =
      Owner ? Owner->getTemplateInstantiationPattern() : nullptr;
  if (!Pattern)
    return Variable.getType();
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable))
    return Pattern->getParamDecl(Parameter->getFunctionScopeIndex())->getType();
  for (const Decl *Each : Pattern->decls())
    if (isa<VarDecl>(Each) && Each->getLocation() == Variable.getLocation() &&
        !cast<VarDecl>(Each)->getType()->getContainedDeducedType())
      return cast<VarDecl>(Each)->getType();
  return Variable.getType();
}

std::string Source::declarator(QualType Type, StringRef Name) {
  // The length of a row would be written as today's number.
  if (QualType Pointee = Type->getPointeeType();
      !Pointee.isNull() && Pointee->isArrayType() &&
      !Pointee->getAs<TypedefType>() && !Type->getAs<TypedefType>())
    refuse(Reason::UnsupportedRecursion, Entry.declaration().getLocation(),
           "the loops cannot declare a pointer to rows");
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Type.print(OS, U.ast().getPrintingPolicy(), Name);
  return Text;
}

std::string Source::resultDeclarator(StringRef Name) {
  return declarator(Entry.declaration().getReturnType().getUnqualifiedType(),
                    Name);
}

Signature
Source::signatureFor(std::set<std::string> Used,
                     llvm::function_ref<std::string(unsigned)> Declare) {
  unsigned Count = Entry.declaration().getNumParams();
  std::set<std::string> Needed = Used;
  for (unsigned I = Count; I-- > 0;)
    if (Needed.contains(Entry.nameOf(I)))
      Needed.merge(wordsOf(U, Entry.parameter(I), /*Expanded=*/true));
  Signature Result;
  for (unsigned I = 0; I < Count; ++I) {
    if (Needed.contains(Entry.nameOf(I)))
      Result.add(Declare(I), Entry.nameOf(I));
    if (Needed.contains(Entry.nameOf(I)) && !Used.contains(Entry.nameOf(I)))
      Result.Unused += "(void)" + Entry.nameOf(I) + ";\n";
  }
  return Result;
}

} // namespace hone::recursion
