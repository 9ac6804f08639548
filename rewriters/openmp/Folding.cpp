#include "openmp/Folding.h"

#include "hone/analyses/Rounding.h"

#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

namespace {

/// The variable that \p E is, or is an element of, and after how many
/// subscripts.
std::pair<const VarDecl *, int> arrayOf(const Expr &E) {
  const Expr *Base = E.IgnoreParenImpCasts();
  int Rank = 0;
  for (; isa<ArraySubscriptExpr>(Base); ++Rank)
    Base = cast<ArraySubscriptExpr>(Base)->getBase()->IgnoreParenImpCasts();
  return {variableNamedBy(Base), Rank};
}

bool isPower(const Stmt &S) {
  return isa<CallExpr>(S) &&
         llvm::is_contained({Builtin::BIpow, Builtin::BIpowf, Builtin::BIpowl,
                             Builtin::BI__builtin_pow,
                             Builtin::BI__builtin_powf,
                             Builtin::BI__builtin_powl},
                            Builtin::ID(cast<CallExpr>(S).getBuiltinCallee()));
}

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
          Set && Set->isAssignmentOp() && arrayOf(*Set->getLHS()).first)
        Values.emplace(arrayOf(*Set->getLHS()).first, Set->getRHS());
    });
  }

  /// The values from outside that settle \p E. None if it needs the shared
  /// counter. An array's first element stands for the others.
  std::vector<std::string> of(const Expr &E, bool &HasLocalArray) const {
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
      auto [Variable, Rank] = arrayOf(*Part);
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
      HasLocalArray |= Rank > 0 && Variable && Variable->hasLocalStorage() &&
                       Variable->getType()->isArrayType() &&
                       !Values.contains(Variable) &&
                       !Uses.isDeclaredIn(*Variable, *Loop.Whole);
      if (Rank > 0 && !IsFixed) {
        Parts.insert_range(childrenOf(*Part));
        std::string First = Variable->getNameAsString();
        while (Rank-- > 0)
          First += "[0]";
        if (!Uses.changesIn(*Variable, *Loop.Whole) &&
            !Uses.isDeclaredIn(*Variable, *Loop.Whole))
          Known.insert("HONE_IS_KNOWN(" + First + ")");
        continue;
      }
      // A constant is known in the new function too.
      if (IsFixed && ((Variable && Rank == 0) || Spelled) &&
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

OrDecline<std::vector<std::string>> foldingTestsOf(const NestEditor &Edits,
                                                   const reuse::Node &Loop) {
  const Flattened &Code = Edits.Code.Model.Code.Code.code();
  Rounding Rounds = roundingOfNest(Edits.U, Code);
  // Most integers that a callee gets are sizes, which may well be known.
  bool FoldsIntegers =
      Rounds.CallWithoutData ||
      llvm::any_of(Code.Callees, [](const FunctionDecl *Each) {
        return Each->getBody() && contains(*Each->getBody(), isPower);
      });
  Sources Behind(Edits, Loop);
  std::vector<std::string> Tests;
  std::optional<Decline> Refused;
  auto Add = [&](const Expr &E, StringRef When) {
    bool HasLocalArray = false;
    std::vector<std::string> Known = Behind.of(E, HasLocalArray);
    if (HasLocalArray && !Known.empty())
      Refused = {
          Reason::NewRounding,
          Edits.U.placeOf(Edits.U.sources().getExpansionLoc(E.getBeginLoc())),
          "the compiler could work this out itself, from an array that threads "
          "would hide from it"};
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
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || Call->isLValue() ||
        !(Callee->getBuiltinID() || Callee->hasBody()))
      return;
    for (const Expr *Each : Call->arguments())
      if (bool IsFloat = Each->getType()->isFloatingType();
          Rounds.InexactCall &&
          (IsFloat || (FoldsIntegers && Each->getType()->isIntegerType())))
        Add(*Each, "");
      else if (IsFloat && Callee->hasBody())
        Add(*Each, "HONE_FOLDS_FUSED && ");
  });
  if (Refused)
    return *Refused;
  return Tests;
}

} // namespace hone
