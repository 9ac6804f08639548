// Whether OpenMP takes a loop as it is written, and counts its iterations as
// the language does. GCC and Clang must both agree.

#include "model/SourceLoops.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace hone {
namespace {

constexpr StringRef NotCounted = "OpenMP takes it only as a counted 'for' loop";

/// The counter and its first value.
std::pair<const VarDecl *, const Expr *> startIn(const Stmt *Start) {
  if (const auto *Declared = dyn_cast_or_null<DeclStmt>(Start)) {
    const auto *Counter = Declared->isSingleDecl()
                              ? dyn_cast<VarDecl>(Declared->getSingleDecl())
                              : nullptr;
    if (!Counter || Counter->getInitStyle() != VarDecl::CInit)
      return {};
    return {Counter, Counter->getInit()};
  }
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Start);
  if (!Assignment || Assignment->getOpcode() != BO_Assign ||
      isa<ParenExpr>(Assignment->getLHS()))
    return {};
  return {variableNamedBy(Assignment->getLHS()), Assignment->getRHS()};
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
      !Change->getRHS()->getType()->isIntegerType() ||
      llvm::is_contained(variablesIn(Change->getRHS()), &Counter))
    return 0;
  int64_t Sign =
      llvm::is_contained({BO_Add, BO_AddAssign}, Change->getOpcode()) -
      llvm::is_contained({BO_Sub, BO_SubAssign}, Change->getOpcode());
  std::optional<llvm::APSInt> Amount =
      Change->getRHS()->getIntegerConstantExpr(Counter.getASTContext());
  if (Amount && !Amount->isSignedIntN(32))
    return Amount->isSignBitSet() ? -2 * Sign : 2 * Sign;
  return Sign * (Amount ? Amount->getSExtValue() : 2);
}

/// Whether each value of \p E is one of the integer type \p To.
bool fitsInto(const Expr &E, QualType To, const ASTContext &AST) {
  const Expr &Own = *E.IgnoreParenImpCasts();
  unsigned Width = AST.getIntWidth(To);
  bool IsUnsigned = To->isUnsignedIntegerType();
  if (std::optional<llvm::APSInt> Value = Own.getIntegerConstantExpr(AST))
    return *Value >= 0 ? Value->getActiveBits() <= Width - !IsUnsigned
                       : !IsUnsigned && Value->isSignedIntN(Width);
  if (!Own.getType()->isIntegralOrEnumerationType())
    return false;
  bool WasUnsigned = Own.getType()->isUnsignedIntegerOrEnumerationType();
  return (WasUnsigned || !IsUnsigned) &&
         AST.getIntWidth(Own.getType()) + (WasUnsigned && !IsUnsigned) <= Width;
}

/// OpenMP converts the bound to the counter's type, and lets neither wrap.
void checkTypes(const Expr &First, const Expr &Bound, int64_t Step,
                bool TestsOrder, OpenMPForm &Form) {
  const ASTContext &AST = Form.Counter->getASTContext();
  QualType Own = Form.Counter->getType(), Compared = Bound.getType();
  if (Own->isPointerType() || AST.hasSameUnqualifiedType(Own, Compared))
    return;
  bool Fits = fitsInto(Bound, Own, AST);
  if (AST.isPromotableIntegerType(Own) && (!TestsOrder || std::abs(Step) > 1)) {
    Form.Refusal = "OpenMP does not allow for a narrow counter that may wrap";
    return;
  }
  // On the way up, a bound that is too large means that the loop never ends.
  bool IsTooLargeAtWorst =
      Step > 0 && Bound.IgnoreParenImpCasts()
                      ->getType()
                      ->isUnsignedIntegerOrEnumerationType();
  std::string Name = "'" + Form.Counter->getNameAsString() + "'";
  if (!Fits && !IsTooLargeAtWorst && Own->isUnsignedIntegerType())
    Form.Refusal = "OpenMP would convert its bound to the type of " + Name;
  else if (!Fits && !IsTooLargeAtWorst)
    Form.Caveat = "the directive needs the bound to fit the type of " + Name;
  else if (Own->isSignedIntegerType() && Compared->isUnsignedIntegerType() &&
           !fitsInto(First, Compared, AST))
    Form.Caveat = "the directive needs " + Name + " to start at 0 or above";
}

OpenMPForm formOf(const ForStmt &Loop) {
  OpenMPForm Refused{.Refusal = NotCounted.str()};
  auto [Counter, First] = startIn(Loop.getInit());
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Loop.getCond() ? Loop.getCond()->IgnoreImplicit() : nullptr);
  if (!Counter || !First || !Test || !Loop.getInc() ||
      !Test->isComparisonOp() ||
      Test->HasSideEffects(Counter->getASTContext(),
                           /*IncludePossibleEffects=*/false))
    return Refused;
  for (QualType Type : {Counter->getType(), Test->getLHS()->getType()})
    if ((!Type->isIntegerType() && !Type->isPointerType()) ||
        Type->isEnumeralType() || Type->isBooleanType())
      return Refused;
  BinaryOperatorKind Order = Test->getOpcode();
  const Expr *Tested = Test->getLHS(), *Bound = Test->getRHS();
  if (variableNamedBy(Bound) == Counter) {
    Order = BinaryOperator::reverseComparisonOp(Order);
    std::swap(Tested, Bound);
  }
  int64_t Step = stepIn(Loop.getInc(), *Counter);
  bool Approaches = Order == BO_NE ? std::abs(Step) == 1
                    : Order == BO_LT || Order == BO_LE
                        ? Step > 0
                        : Order != BO_EQ && Step < 0;
  if (!Approaches || variableNamedBy(Tested) != Counter ||
      llvm::is_contained(variablesIn(Bound), Counter) ||
      llvm::is_contained(variablesIn(First), Counter))
    return Refused;
  OpenMPForm Form{Counter};
  checkTypes(*First, *Bound, Step, Order != BO_NE, Form);
  return Form;
}

OpenMPForm formOf(const CXXForRangeStmt &Loop) {
  auto TypeOf = [](const DeclStmt *Declared) {
    return cast<VarDecl>(Declared->getSingleDecl())->getType();
  };
  if (Loop.getInit() || !Loop.getBeginStmt())
    return {.Refusal = NotCounted.str()};
  QualType Iterator = TypeOf(Loop.getBeginStmt());
  const CXXRecordDecl *Class = Iterator->getAsCXXRecordDecl();
  auto Has = [&](OverloadedOperatorKind Operator) {
    return llvm::any_of(Class->methods(), [&](const CXXMethodDecl *Each) {
      return Each->getOverloadedOperator() == Operator;
    });
  };
  if (!ASTContext::hasSameType(Iterator, TypeOf(Loop.getEndStmt())) ||
      (Class && !(Has(OO_PlusEqual) && Has(OO_Subscript))))
    return {.Refusal = "OpenMP takes only a range with random access"};
  return {};
}

/// Whether the text of \p Body has a way out, even one that is never taken.
bool hasWayOut(const Stmt &Body) {
  llvm::SmallPtrSet<const Stmt *, 4> Labels, Targets;
  SmallVector<std::pair<const Stmt *, bool>> Pending{{&Body, false}};
  while (!Pending.empty()) {
    auto [Next, HoldsBreaks] = Pending.pop_back_val();
    if (!Next || isa<LambdaExpr>(Next))
      continue;
    if (isa<ReturnStmt, IndirectGotoStmt>(Next) ||
        (isa<BreakStmt>(Next) && !HoldsBreaks))
      return true;
    if (isa<LabelStmt>(Next))
      Labels.insert(Next);
    if (const auto *Jump = dyn_cast<GotoStmt>(Next))
      Targets.insert(Jump->getLabel()->getStmt());
    HoldsBreaks |=
        isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, SwitchStmt>(Next);
    for (const Stmt *Child : Next->children())
      Pending.emplace_back(Child, HoldsBreaks);
  }
  return llvm::any_of(Targets,
                      [&](const Stmt *Each) { return !Labels.contains(Each); });
}

} // namespace

OpenMPForm openMPFormOf(const Stmt &Loop, const FunctionDecl &Function) {
  const auto *Counted = dyn_cast<ForStmt>(&Loop);
  const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop);
  if (!Counted && !Range)
    return {.Refusal = NotCounted.str()};
  OpenMPForm Form = Counted ? formOf(*Counted) : formOf(*Range);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Function.isConstexpr() && !(Method && Method->getParent()->isLambda()))
    Form.Refusal = "OpenMP takes no loop in a constexpr function";
  else if (hasWayOut(Counted ? *Counted->getBody() : *Range->getBody()))
    Form.Refusal = "OpenMP allows no jump out of it, even one that never runs";
  return Form;
}

} // namespace hone
