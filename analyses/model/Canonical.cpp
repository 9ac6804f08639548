// Whether OpenMP takes a loop as it is written, and counts its iterations as
// the language does. GCC and Clang must both agree.

#include "model/SourceLoops.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace hone {
namespace {

constexpr StringRef NotCounted = "OpenMP takes it only as a counted 'for' loop";

/// Those of calls are for the loop analysis to find.
bool hasPlainEffects(const Expr &E, const ASTContext &AST) {
  return E.HasSideEffects(AST, /*IncludePossibleEffects=*/false);
}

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

struct Advance {
  int64_t Step = 0; ///< 2 or -2 if it is large or no constant; 0 if it is none.
  bool IsConstant = true;
};

Advance advanceIn(const Expr *Increment, const VarDecl &Counter) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(Increment))
    return {variableNamedBy(Unary->getSubExpr()) == &Counter
                ? Unary->isIncrementOp() - Unary->isDecrementOp()
                : 0};
  const auto *Change = dyn_cast<BinaryOperator>(Increment);
  if (Change && Change->getOpcode() == BO_Assign &&
      variableNamedBy(Change->getLHS()) == &Counter)
    Change = dyn_cast<BinaryOperator>(Change->getRHS()->IgnoreParenImpCasts());
  else if (Change && !Change->isCompoundAssignmentOp())
    return {};
  if (!Change || variableNamedBy(Change->getLHS()) != &Counter ||
      !Change->getRHS()->getType()->isIntegerType() ||
      hasPlainEffects(*Change->getRHS(), Counter.getASTContext()) ||
      llvm::is_contained(variablesIn(Change->getRHS()), &Counter))
    return {};
  int64_t Sign =
      llvm::is_contained({BO_Add, BO_AddAssign}, Change->getOpcode()) -
      llvm::is_contained({BO_Sub, BO_SubAssign}, Change->getOpcode());
  std::optional<llvm::APSInt> Amount =
      Change->getRHS()->getIntegerConstantExpr(Counter.getASTContext());
  if (!Amount)
    return {2 * Sign, /*IsConstant=*/false};
  if (Amount->isUnsigned() && Amount->isSignBitSet()) // It is meant to wrap.
    return {};
  if (!Amount->isSignedIntN(32))
    return {Amount->isSignBitSet() ? -2 * Sign : 2 * Sign};
  return {Sign * Amount->getSExtValue()};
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
  if (Own->isPointerType()) {
    QualType Written = Bound.IgnoreParenImpCasts()->getType();
    if (Written->isArrayType())
      Written = AST.getArrayDecayedType(Written);
    if (!Written->isPointerType() || Own->isVoidPointerType() ||
        !AST.hasSameUnqualifiedType(Own->getPointeeType(),
                                    Written->getPointeeType()))
      Form.Refusal =
          "OpenMP takes it only if it can subtract the counter from the bound";
    return;
  }
  if (AST.hasSameUnqualifiedType(Own, Compared))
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
    Form.Caveats.push_back("the directive needs the bound to fit the type of " +
                           Name);
  else if (Own->isSignedIntegerType() && Compared->isUnsignedIntegerType() &&
           !fitsInto(First, Compared, AST))
    Form.Caveats.push_back("the directive needs " + Name +
                           " to start at 0 or above");
}

/// OpenMP computes the number of iterations in the counter's type, and expects
/// that the counter does not wrap.
void checkCount(const Expr &First, const Expr &Bound, int64_t Step,
                BinaryOperatorKind Order, OpenMPForm &Form) {
  const ASTContext &AST = Form.Counter->getASTContext();
  QualType Own = Form.Counter->getType();
  if (Own->isPointerType() || AST.getIntWidth(Own) > 64 ||
      !Form.Refusal.empty())
    return;
  auto ValueOf = [&](const Expr &E) -> std::optional<__int128> {
    Expr::EvalResult Result;
    if (!E.EvaluateAsInt(Result, AST) || Result.Val.getInt().getBitWidth() > 64)
      return std::nullopt;
    const llvm::APSInt &Value = Result.Val.getInt();
    return Value.isSigned() ? __int128(Value.getSExtValue())
                            : __int128(Value.getZExtValue());
  };
  std::optional<__int128> From = ValueOf(First), To = ValueOf(Bound);
  bool IsSigned = Own->isSignedIntegerType();
  std::string Name = "'" + Form.Counter->getNameAsString() + "'";
  if (From && To) {
    __int128 Most = (__int128(1) << (AST.getIntWidth(Own) - IsSigned)) - 1,
             Least = IsSigned ? -Most - 1 : 0, Stride = std::abs(Step),
             Span = (Step > 0 ? *To - *From : *From - *To) +
                    (Order == BO_LE || Order == BO_GE),
             End = *From + (Span + Stride - 1) / Stride * Step;
    if (Span > 0 ? Span + Stride - 1 > Most || End < Least || End > Most
                 : Span < 0 && Order == BO_NE)
      Form.Refusal =
          "OpenMP would count it in the type of " + Name + ", which overflows";
    return;
  }
  std::optional<__int128> Lower = Step > 0 ? From : To;
  if (IsSigned && AST.isPromotableIntegerType(Own) && Lower.value_or(-1) < 0)
    Form.Caveats.push_back(
        "the directive needs the number of iterations to fit the "
        "type of " +
        Name);
  else if (!IsSigned && Order == BO_NE && Lower != 0 &&
           AST.getIntWidth(Own) < 64)
    Form.Caveats.push_back("the directive needs " + Name + " not to wrap");
}

OpenMPForm formOf(const ForStmt &Loop) {
  OpenMPForm Refused{.Refusal = NotCounted.str()};
  auto [Counter, First] = startIn(Loop.getInit());
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Loop.getCond() ? Loop.getCond()->IgnoreImplicit() : nullptr);
  if (!Counter || !First || !Test || !Loop.getInc() ||
      !Test->isComparisonOp() ||
      hasPlainEffects(*Test, Counter->getASTContext()))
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
  auto [Step, IsConstant] = advanceIn(Loop.getInc(), *Counter);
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
  checkCount(*First, *Bound, Step, Order, Form);
  // OpenMP divides by it.
  if (!IsConstant)
    Form.Caveats.push_back(
        "the directive needs the step of '" + Counter->getNameAsString() +
        "' to lead towards the bound, even if there is no iteration");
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
    return llvm::any_of(Class->decls(), [&](const Decl *Each) {
      if (const auto *Friend = dyn_cast<FriendDecl>(Each))
        Each = Friend->getFriendDecl();
      const FunctionDecl *Function = Each ? Each->getAsFunction() : nullptr;
      return Function && Function->getOverloadedOperator() == Operator;
    });
  };
  if (!ASTContext::hasSameType(Iterator, TypeOf(Loop.getEndStmt())) ||
      (Class && !(Has(OO_PlusEqual) && Has(OO_Subscript) && Has(OO_Minus))))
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
    if (isa<ReturnStmt, IndirectGotoStmt, CXXThrowExpr>(Next) ||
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

/// A statement in \p Text that \p Fits, or null.
const Stmt *findIn(const Stmt *Text,
                   llvm::function_ref<bool(const Stmt &)> Fits) {
  if (!Text || Fits(*Text))
    return Text;
  for (const Stmt *Child : Text->children())
    if (const Stmt *Found = findIn(Child, Fits))
      return Found;
  return nullptr;
}

const Stmt &bodyOf(const Stmt &Loop) {
  return isa<ForStmt>(Loop) ? *cast<ForStmt>(Loop).getBody()
                            : *cast<CXXForRangeStmt>(Loop).getBody();
}

/// \p Loop in its template, with what `if constexpr` discards.
const Stmt *asWritten(const Stmt &Loop, const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const Stmt *Found =
      findIn(Pattern ? Pattern->getBody() : nullptr, [&](const Stmt &Each) {
        return Each.getStmtClass() == Loop.getStmtClass() &&
               Each.getBeginLoc() == Loop.getBeginLoc();
      });
  return Found ? Found : &Loop;
}

bool callsAlloca(const Stmt &S) {
  return isa<CallExpr>(S) &&
         llvm::is_contained({Builtin::BIalloca, Builtin::BI__builtin_alloca,
                             Builtin::BI__builtin_alloca_with_align},
                            cast<CallExpr>(S).getBuiltinCallee());
}

/// Whether \p Loop names a local structured binding from outside it.
bool capturesBinding(const Stmt &Loop) {
  return findIn(&Loop, [&](const Stmt &Each) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Each);
    const auto *Binding =
        Name ? dyn_cast<BindingDecl>(Name->getDecl()) : nullptr;
    return Binding && Binding->getDeclContext()->isFunctionOrMethod() &&
           !findIn(&Loop, [&](const Stmt &Other) {
             return isa<DeclStmt>(Other) &&
                    llvm::is_contained(cast<DeclStmt>(Other).decls(),
                                       Binding->getDecomposedDecl());
           });
  });
}

} // namespace

const Expr *startOf(const Stmt &Loop) {
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop))
    return Range->getRangeInit();
  const auto *Counted = dyn_cast<ForStmt>(&Loop);
  return Counted ? startIn(Counted->getInit()).second : nullptr;
}

OpenMPForm openMPFormOf(const Stmt &Loop, const FunctionDecl &Function) {
  const auto *Counted = dyn_cast<ForStmt>(&Loop);
  const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop);
  if (!Counted && !Range)
    return {.Refusal = NotCounted.str()};
  OpenMPForm Form = Counted ? formOf(*Counted) : formOf(*Range);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Function.isConstexpr() && !(Method && Method->getParent()->isLambda()))
    Form.Refusal = "OpenMP takes no loop in a constexpr function";
  else if (hasWayOut(bodyOf(*asWritten(Loop, Function))))
    Form.Refusal = "OpenMP allows no jump out of it, even one that never runs";
  else if (capturesBinding(Loop))
    Form.Refusal = "Clang's OpenMP takes no structured binding from outside it";
  else if (findIn(&Loop, callsAlloca))
    Form.Refusal =
        "under OpenMP, what 'alloca' returns would end with the loop";
  else if (Form.Refusal.empty() &&
           hasPlainEffects(*startOf(Loop), Function.getASTContext()))
    Form.Refusal = model::RepeatedStart;
  return Form;
}

} // namespace hone
