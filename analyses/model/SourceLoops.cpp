#include "model/SourceLoops.h"

#include "hone/analyses/Unit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace hone {
namespace {

const VarDecl *counterSetBy(const Stmt *Start) {
  if (const auto *Declared = dyn_cast_or_null<DeclStmt>(Start))
    return Declared->isSingleDecl()
               ? dyn_cast<VarDecl>(Declared->getSingleDecl())
               : nullptr;
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Start);
  return Assignment && Assignment->getOpcode() == BO_Assign
             ? variableNamedBy(Assignment->getLHS())
             : nullptr;
}

/// The step of \p Counter, or for one that is no constant 2 or -2; else 0.
int64_t stepIn(const Expr *Increment, const VarDecl &Counter) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(Increment))
    return variableNamedBy(Unary->getSubExpr()) == &Counter
               ? Unary->isIncrementOp() - Unary->isDecrementOp()
               : 0;
  const auto *Change = dyn_cast<BinaryOperator>(Increment);
  if (Change && Change->getOpcode() == BO_Assign &&
      variableNamedBy(Change->getLHS()) == &Counter)
    Change = dyn_cast<BinaryOperator>(Change->getRHS()->IgnoreParenImpCasts());
  else if (Change && !Change->isCompoundAssignmentOp())
    return 0;
  if (!Change || variableNamedBy(Change->getLHS()) != &Counter ||
      !Change->getRHS()->getType()->isIntegerType())
    return 0;
  int64_t Sign =
      llvm::is_contained({BO_Add, BO_AddAssign}, Change->getOpcode()) -
      llvm::is_contained({BO_Sub, BO_SubAssign}, Change->getOpcode());
  std::optional<llvm::APSInt> Amount =
      Change->getRHS()->getIntegerConstantExpr(Counter.getASTContext());
  return Sign * (Amount ? Amount->getSExtValue() : 2);
}

const VarDecl *canonicalCounterOf(const ForStmt &Loop) {
  const VarDecl *Counter = counterSetBy(Loop.getInit());
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Loop.getCond());
  if (!Counter || !Test || !Loop.getInc() || !Test->isComparisonOp() ||
      Test->HasSideEffects(Counter->getASTContext(),
                           /*IncludePossibleEffects=*/false))
    return nullptr;
  // OpenMP converts the bound to the counter's type.
  QualType Compared = Test->getLHS()->getType();
  if (!Compared->isIntegerType() && !Compared->isPointerType())
    return nullptr;
  BinaryOperatorKind Order = Test->getOpcode();
  if (variableNamedBy(Test->getRHS()) == Counter)
    Order = BinaryOperator::reverseComparisonOp(Order);
  else if (variableNamedBy(Test->getLHS()) != Counter)
    return nullptr;
  int64_t Step = stepIn(Loop.getInc(), *Counter);
  bool Approaches = Order == BO_NE ? std::abs(Step) == 1
                    : Order == BO_LT || Order == BO_LE
                        ? Step > 0
                        : Order != BO_EQ && Step < 0;
  return Approaches ? Counter : nullptr;
}

class LoopFinder {
public:
  explicit LoopFinder(const FunctionDecl &Function)
      : AST(Function.getASTContext()), IsTemplate(Function.isTemplated()) {}

  /// \p Around repeats \p S.
  void search(const Stmt *S, int Around) {
    if (!S || isa<LambdaExpr>(S))
      return;
    Result.Catches |= isa<CXXTryStmt>(S);
    for (int At = Around; At != model::None; At = Result.Loops[At].Parent) {
      Result.Loops[At].AccessesArrays |= isa<ArraySubscriptExpr>(S);
      Result.Loops[At].Calls |= isa<CallExpr>(S);
    }
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          Result.DeclaredIn[Variable] = Around;
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return search(Captured->getCapturedStmt(), Around);
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && !If->getCond()->isValueDependent())
      if (std::optional<const Stmt *> Kept = If->getNondiscardedCase(AST))
        return search(*Kept, Around);

    int Inside = add(*S, Around);
    const auto *Counted = dyn_cast<ForStmt>(S);
    const auto *Range = dyn_cast<CXXForRangeStmt>(S);
    for (const Stmt *Child : S->children()) {
      bool RunsOnce = (Counted && Child == Counted->getInit()) ||
                      (Range && Child != Range->getLoopVarStmt() &&
                       Child != Range->getBody());
      search(Child, RunsOnce ? Around : Inside);
    }
  }

  SourceLoops Result;

private:
  /// Returns the innermost loop in the children of \p S.
  int add(const Stmt &S, int Around) {
    const Expr *Test = nullptr;
    SourceLoop Made{&S, Around,
                    Around == model::None ? 0 : Result.Loops[Around].Depth + 1};
    if (const auto *Counted = dyn_cast<ForStmt>(&S)) {
      Test = Counted->getCond();
      Made.Counter = IsTemplate ? nullptr : canonicalCounterOf(*Counted);
      Made.IsCanonical = Made.Counter;
    } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S)) {
      Test = Range->getCond();
      Made.IsCanonical = !Range->getInit();
    } else if (const auto *While = dyn_cast<WhileStmt>(&S)) {
      Test = While->getCond();
    } else if (const auto *Do = dyn_cast<DoStmt>(&S)) {
      Test = Do->getCond();
    } else {
      return Around;
    }
    bool Outcome = true;
    Made.HasTest = Test && (Test->isValueDependent() ||
                            !Test->EvaluateAsBooleanCondition(Outcome, AST));
    if (!Outcome && isa<DoStmt>(S))
      return Around;
    Result.Loops.push_back(Made);
    return Result.Loops.size() - 1;
  }

  const ASTContext &AST;
  bool IsTemplate;
};

} // namespace

const VarDecl *variableNamedBy(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable ? Variable->getCanonicalDecl() : nullptr;
}

SmallVector<const VarDecl *> variablesInHeaderOf(const Stmt &Loop) {
  SmallVector<const VarDecl *> Found;
  SmallVector<const Stmt *> Pending;
  if (const auto *Counted = dyn_cast<ForStmt>(&Loop))
    Pending = {Counted->getInit(), Counted->getCond(), Counted->getInc()};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Next);
        Name && variableNamedBy(Name))
      Found.push_back(variableNamedBy(Name));
    else if (Next)
      llvm::append_range(Pending, Next->children());
  }
  return Found;
}

bool SourceLoops::isInside(const VarDecl *Variable, int Loop) const {
  for (int At = DeclaredIn.lookup_or(Variable, model::None); At != model::None;
       At = Loops[At].Parent)
    if (At == Loop)
      return true;
  return false;
}

LoopTraits traitsOf(const Unit &U, const FunctionDecl &Function,
                    const SourceLoops &All, int Number) {
  const SourceLoop &Loop = All.Loops[Number];
  auto StartOf = [&](const SourceLoop &Each) {
    return U.sources().getFileLoc(Each.Statement->getBeginLoc());
  };
  return {.Where = U.placeOf(StartOf(Loop)),
          .Ordinal =
              unsigned(llvm::count_if(ArrayRef(All.Loops).take_front(Number),
                                      [&](const SourceLoop &Each) {
                                        return StartOf(Each) == StartOf(Loop);
                                      })),
          .Function = Function.getNameAsString(),
          .Depth = Loop.Depth,
          .AccessesArrays = Loop.AccessesArrays,
          .Calls = Loop.Calls};
}

SourceLoops sourceLoopsOf(const FunctionDecl &Function) {
  LoopFinder Finder(Function);
  Finder.search(Function.getBody(), model::None);
  return std::move(Finder.Result);
}

} // namespace hone
