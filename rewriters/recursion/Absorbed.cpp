// Which functions a nest stands in for, besides the entry. An edit to one of
// those would not reach the nest, so each must be watched.

#include "hone/analyses/Directives.h"
#include "recursion/NestNames.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace hone::recursion {

static bool canBeWatched(Source &Written, const FunctionDecl &Function) {
  const Stmt &Body = *Function.getBody();
  return isa<CompoundStmt>(Body) && !isa<CXXMethodDecl>(Function) &&
         !isa<CXXMethodDecl>(Written.Entry.declaration()) &&
         Function.getIdentifier() && !Function.isConstexpr() &&
         Function.getLexicalDeclContext()->Equals(
             Written.Entry.declaration().getLexicalDeclContext()) &&
         Function.getLocation().isFileID() && Body.getBeginLoc().isFileID() &&
         Body.getEndLoc().isFileID() &&
         Written.File.extentOf(Body.getSourceRange()) &&
         Written.U.directives().touching(Function.getSourceRange()).empty() &&
         Written.U.directives().around(Function.getLocation()) ==
             Written.U.directives().around(Written.Entry.begin()) &&
         (Written.U.ast().getLangOpts().CPlusPlus || !Function.isInlined() ||
          !Function.isExternallyVisible());
}

std::optional<std::vector<const FunctionDecl *>>
watchable(Source &Written,
          const llvm::SetVector<const FunctionDecl *> &Helpers) {
  for (const FunctionDecl *Each : Helpers)
    if (Each->isTemplateInstantiation() || Each->getQualifier() ||
        isMacro(Written.U, Each->getNameAsString()) ||
        !canBeWatched(Written, *Each) ||
        Each->getMinRequiredArguments() != Each->getNumParams() ||
        std::holds_alternative<Decline>(
            FunctionText::of(Written.U, *Each, Statics::Shared)))
      return std::nullopt;
  return std::vector(Helpers.begin(), Helpers.end());
}

/// Only a definition's own defaults are watched.
static void checkDefaults(Source &Written, const CallExpr &Call,
                          const FunctionDecl &Callee) {
  for (auto [Argument, Parameter] :
       llvm::zip(Call.arguments(), Callee.parameters()))
    if (isa<CXXDefaultArgExpr>(Argument) && Parameter->hasInheritedDefaultArg())
      Written.refuse(Reason::UnsupportedRecursion, Call.getBeginLoc(),
                     "the loops would not notice an edit to this call's "
                     "default argument; spell it out");
}

std::vector<const FunctionDecl *>
absorbedBy(Source &Written, const std::set<const FunctionDecl *> &Owners) {
  llvm::DenseSet<const Stmt *> Copied;
  forEachStatement(Written.Found.Nest, [&](const Statement &Work) {
    for (const Step &Part : Work.Steps)
      forEachCopied(Part, [&](const Stmt &S) { Copied.insert(&S); });
  });
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert_range(Written.Code.Calls.Functions);
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>> All;
  for (size_t I = 0; I < Reached.size(); ++I) {
    const FunctionDecl &Instance = *Reached[I];
    const FunctionDecl *Pattern = Instance.getTemplateInstantiationPattern();
    Pattern = Pattern ? Pattern : &Instance;
    if (I > 0 && canBeWatched(Written, *Pattern))
      All.insert(Pattern);
    // A call that gives nothing and is not copied lies on a path that the guard
    // excludes, such as that of an error.
    else if (I > 0 && (!Instance.getReturnType()->isVoidType() ||
                       Owners.contains(&Instance) ||
                       I < Written.Code.Calls.Functions.size()))
      Written.refuse(Reason::UnsupportedRecursion, Instance.getLocation(),
                     "the loops would not notice an edit to '" +
                         Instance.getNameAsString() +
                         (isa<CXXMethodDecl>(Written.Entry.declaration())
                              ? "'; write it out in the member"
                              : "'; make it a plain function next to the "
                                "recursion"));
    forEachIn(*Instance.getBody(), [&](const Stmt &S) {
      const auto *Call = dyn_cast<CallExpr>(&S);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      Callee = Callee ? Callee->getDefinition() : nullptr;
      if (Callee && !Copied.contains(Call))
        checkDefaults(Written, *Call, *Callee);
      if (Callee && Callee->getBody() && !Copied.contains(Call) &&
          !Callee->isImplicit() && Written.U.isUserCode(Callee->getLocation()))
        Reached.insert(Callee);
    });
  }
  return All.takeVector();
}

} // namespace hone::recursion
