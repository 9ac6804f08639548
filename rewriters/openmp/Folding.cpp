#include "openmp/Folding.h"

#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

namespace {

class Sources {
public:
  Sources(const NestEditor &Edits, const reuse::Node &Loop)
      : Uses(Edits.Code.Uses), Text(Edits.Text), Loop(Loop) {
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

  /// The values from outside that settle \p E. None if it needs the shared
  /// counter, or elements that a counter chooses.
  std::vector<std::string> of(const Expr &E) const {
    llvm::SetVector<std::string, std::vector<std::string>,
                    std::set<std::string>>
        Known;
    llvm::SetVector<const Stmt *> Parts;
    Parts.insert(&E);
    for (size_t I = 0; I < Parts.size(); ++I) {
      const auto *Part = dyn_cast<Expr>(Parts[I]);
      if (!Part || !Part->isGLValue() || !Part->getType()->isArithmeticType() ||
          isa<ParenExpr>(Part)) {
        Parts.insert_range(childrenOf(*Parts[I]));
        continue;
      }
      const VarDecl *Variable = variableNamedBy(Part);
      std::optional<reuse::Extent> Spelled =
          Text.extentOf(Part->getSourceRange());
      bool IsFixed =
          llvm::none_of(schedule::variablesIn(*Part), [&](const VarDecl *Each) {
            return Uses.changesIn(*Each, *Loop.Whole) ||
                   Uses.isDeclaredIn(*Each, *Loop.Whole);
          });
      if (Variable == Loop.Counts->Variable || (!Variable && !IsFixed))
        return {};
      for (auto [Same, End] = Values.equal_range(Variable); Same != End; ++Same)
        Parts.insert(Same->second);
      // A constant is known in the new function too.
      if (IsFixed && (Variable || Spelled) &&
          !(Variable && Variable->getType().isConstQualified() &&
            Variable->hasInit() &&
            Variable->getInit()->isEvaluatable(Variable->getASTContext())))
        Known.insert(
            "HONE_IS_KNOWN(" +
            (Spelled ? Text[*Spelled].str() : Variable->getNameAsString()) +
            ")");
    }
    return Known.takeVector();
  }

private:
  const Usage &Uses;
  const reuse::FileText &Text;
  const reuse::Node &Loop;
  std::multimap<const VarDecl *, const Expr *> Values;
};

bool isProduct(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  return Binary && Binary->getOpcode() == BO_Mul;
}

} // namespace

std::vector<std::string> foldingTestsOf(const NestEditor &Edits,
                                        const reuse::Node &Loop) {
  const ASTContext &AST = Edits.U.ast();
  Sources Behind(Edits, Loop);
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
