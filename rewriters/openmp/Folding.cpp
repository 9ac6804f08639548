#include "openmp/Folding.h"

#include "hone/analyses/schedule/Description.h"

#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

namespace {

using schedule::VariableSet;

class Sources {
public:
  Sources(const reuse::Body &Code, const reuse::Node &Loop)
      : Uses(Code.Uses), Loop(Loop) {
    forEachIn(*Loop.Whole, [&](const Stmt &S) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
        for (const Decl *Each : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(Each);
              Variable && Variable->hasInit())
            Values.emplace(Variable, Variable->getInit());
      if (const auto *Set = dyn_cast<BinaryOperator>(&S);
          Set && Set->isAssignmentOp() && variableNamedBy(Set->getLHS()))
        Values.emplace(variableNamedBy(Set->getLHS()), Set->getRHS());
    });
  }

  /// The variables from outside that settle \p E. None if it needs data or the
  /// shared counter.
  std::vector<std::string> of(const Expr &E) const {
    std::vector<std::string> Names;
    llvm::SetVector<const Expr *> Parts;
    Parts.insert(&E);
    VariableSet Seen;
    for (size_t I = 0; I < Parts.size(); ++I) {
      if (contains(*Parts[I], [](const Stmt &S) {
            return isa<ArraySubscriptExpr>(S) ||
                   (isa<CallExpr>(S) && cast<CallExpr>(S).isLValue());
          }))
        return {};
      for (const VarDecl *Each : schedule::variablesIn(*Parts[I])) {
        if (Each == Loop.Counts->Variable)
          return {};
        if (!Seen.insert(Each))
          continue;
        for (auto [Same, End] = Values.equal_range(Each); Same != End; ++Same)
          Parts.insert(Same->second);
        if (Each->hasLocalStorage() && Each->getType()->isArithmeticType() &&
            !Uses.changesIn(*Each, *Loop.Whole) &&
            !Uses.isDeclaredIn(*Each, *Loop.Whole) &&
            !(Each->getType().isConstQualified() && Each->hasInit() &&
              Each->getInit()->isEvaluatable(Each->getASTContext())))
          Names.push_back("HONE_IS_KNOWN(" + Each->getNameAsString() + ")");
      }
    }
    return Names;
  }

private:
  const Usage &Uses;
  const reuse::Node &Loop;
  std::multimap<const VarDecl *, const Expr *> Values;
};

bool isProduct(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  return Binary && Binary->getOpcode() == BO_Mul;
}

} // namespace

std::vector<std::string> foldingTestsOf(const reuse::Body &Code,
                                        const reuse::Node &Loop) {
  const ASTContext &AST = Code.Uses.function().getASTContext();
  Sources Behind(Code, Loop);
  std::vector<std::string> Tests;
  auto Add = [&](const Expr &E, StringRef When) {
    std::vector<std::string> Known = Behind.of(E);
    std::string Test = ("!(" + When + llvm::join(Known, " && ") + ")").str();
    if (!Known.empty() && !llvm::is_contained(Tests, Test))
      Tests.push_back(Test);
  };
  forEachIn(*Loop.Whole, [&](const Stmt &S) {
    if (const auto *Sum = dyn_cast<BinaryOperator>(&S);
        Sum && Sum->isAdditiveOp() && Sum->getType()->isFloatingType() &&
        (isProduct(Sum->getLHS()) || isProduct(Sum->getRHS())))
      Add(*Sum, "HONE_FOLDS_FUSED && ");
    const auto *Call = dyn_cast<CallExpr>(&S);
    unsigned Builtin = Call ? Call->getBuiltinCallee() : 0;
    if (!Call || (Builtin ? AST.BuiltinInfo.isConst(Builtin)
                          : !Call->getDirectCallee() ||
                                !Call->getDirectCallee()->hasBody()))
      return;
    for (const Expr *Each : Call->arguments())
      if (Each->getType()->isFloatingType())
        Add(*Each, "");
  });
  return Tests;
}

} // namespace hone
