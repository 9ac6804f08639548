// Whether a function's statements mean the same among the loops, in front of
// the entry, where its variables are declared anew.

#include "hone/analyses/Directives.h"
#include "recursion/Source.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace hone::recursion {
namespace {

/// Finds what depends on how a local is declared, and not just on its value.
class DeclarationChecker : public ConstDynamicRecursiveASTVisitor {
public:
  DeclarationChecker(Source &Written, const FunctionDecl &Function)
      : Written(Written) {
    forEachIn(*Function.getBody(),
              [&](const Stmt &S) { Evaluated.insert(&S); });
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    const VarDecl *Variable = variableNamedBy(E);
    if (Variable && Variable->isLocalVarDeclOrParm() && !Evaluated.contains(E))
      refuse(E->getLocation(),
             "a type depends on '" + Variable->getName() + "'");
    return true;
  }

  bool VisitGenericSelectionExpr(const GenericSelectionExpr *E) override {
    if (E->isTypePredicate() ||
        !E->getControllingExpr()->getType()->isFloatingType())
      refuse(E->getBeginLoc(), "in the loops this could select another type");
    return true;
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (Variable->hasAttr<AlignedAttr>())
      refuse(Variable->getLocation(), "the loops would lack this alignment");
    return addName(Variable->getNameAsString(), Variable->getLocation(), false);
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return addName(Type.getDecl()->getNameAsString(), Type.getNameLoc(), true);
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    return !Written.U.ast().getLangOpts().CPlusPlus ||
           addName(Type.getDecl()->getNameAsString(), Type.getNameLoc(), true);
  }

  // In a nest a counter may become const, and a call's result a variable.
  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || Written.Found.Kind == Solution::Tabulation ||
        Written.Code.Calls.calleeOf(*Call) ||
        !Written.U.isUserCode(Callee->getLocation()))
      return true;
    bool MayChoose = false;
    for (const NamedDecl *Rival :
         Callee->getDeclContext()->getRedeclContext()->lookup(
             Callee->getDeclName()))
      if (const FunctionDecl *Each =
              Rival->getUnderlyingDecl()->getAsFunction())
        MayChoose |=
            llvm::any_of(Each->parameters(), [&](const ParmVarDecl *Taken) {
              QualType Type = Taken->getType();
              return Each != Callee && Type->isReferenceType() &&
                     !Type->getPointeeType().isConstQualified() &&
                     !Type->getPointeeType()->isRecordType();
            });
    MayChoose |=
        llvm::any_of(Callee->parameters(), [&](const ParmVarDecl *Taken) {
          const auto *Name =
              dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
          return Taken->getType()->isReferenceType() && Name &&
                 Name->hadMultipleCandidates();
        });
    for (const Expr *Each : Call->arguments()) {
      const Expr *Core = Each->IgnoreImplicit()->IgnoreParenImpCasts();
      const VarDecl *Variable = variableNamedBy(Core);
      if (MayChoose && Core->getType()->isScalarType() &&
          (Written.Code.Calls.calleeOf(*Core) ||
           (Variable && Variable->isLocalVarDeclOrParm())))
        refuse(Each->getBeginLoc(),
               "in the loops this could select another overload");
    }
    return true;
  }

private:
  void refuse(SourceLocation At, const Twine &Text) {
    Written.refuse(Reason::UnsupportedRecursion, At, Text);
  }

  bool addName(const std::string &Name, SourceLocation At, bool IsType) {
    if (Written.NamesTypes.try_emplace(Name, IsType).first->second != IsType)
      refuse(At, "'" + Name + "' is both a type and a variable");
    return true;
  }

  Source &Written;
  llvm::DenseSet<const Stmt *> Evaluated;
};

void forEachDeclarationIn(const DeclContext &Scope, const Unit &U,
                          llvm::function_ref<void(const Decl *)> Visit) {
  for (const Decl *Each : Scope.decls())
    if (!isa<NamespaceDecl, LinkageSpecDecl>(Each))
      Visit(Each);
    else if (U.isUserCode(Each->getLocation()))
      forEachDeclarationIn(*cast<DeclContext>(Each), U, Visit);
}

} // namespace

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
  for (const RawToken &Each : tokenise(File[Own], Comments::Drop))
    Words.insert(Each.Text.str()); // Also those after `::`.
  for (const std::string &Word : Words)
    for (const Directives::Change &Each : U.directives().changesOf(Word))
      if (IsBetween(Each.Loc))
        Refuse(Each.Loc);
  for (const RawToken &Each : File.gaps().tokensFrom(From))
    if (Each.Offset < To &&
        (Each.is("_Pragma") ||
         (Each.InDirective && (Each.is("pragma") || Each.is("include")))))
      Refuse(File.locationOf(Each.Offset));
  forEachDeclarationIn(
      *U.ast().getTranslationUnitDecl(), U, [&](const Decl *Each) {
        const auto *Named = dyn_cast<NamedDecl>(Each);
        const FunctionDecl *AsFunction = Each->getAsFunction();
        bool IsOwn = AsFunction &&
                     (AsFunction->getDefinition() == &Function ||
                      llvm::any_of(Code.Calls.Functions, [&](auto *Member) {
                        const FunctionDecl *Pattern =
                            Member->getTemplateInstantiationPattern();
                        return (Pattern ? Pattern : Member) ==
                               AsFunction->getDefinition();
                      }));
        if (Named && !IsOwn && !Each->isImplicit() && Each->isFirstDecl() &&
            IsBetween(U.sources().getExpansionLoc(Each->getLocation())) &&
            (isa<UsingDirectiveDecl>(Each) ||
             (AsFunction && AsFunction->isOverloadedOperator()) ||
             Words.contains(Named->getNameAsString())))
          Refuse(Each->getLocation());
      });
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
  DeclarationChecker Checker(*this, Instance);
  for (const ParmVarDecl *Each : Instance.parameters())
    Checker.VisitVarDecl(Each);
  Checker.TraverseStmt(Instance.getBody());
  if (IsEntry)
    return;
  if (const auto *Type = Function.getType()->getAs<FunctionProtoType>();
      Type && Type->isNothrow() && Code.Everything.Opaque)
    refuse(Reason::UnsupportedRecursion, Function.getLocation(),
           "the loops would let exceptions out of '" + Function.getName() +
               "'");
  if (!Refusal)
    Refusal = findObstacleToCloning(U, Function, Statics::Copied);
  checkBetween(Function, *Own);
}

} // namespace hone::recursion
