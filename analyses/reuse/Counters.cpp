#include "reuse/Builder.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::reuse {

static bool onlyAdvances(const Expr &Increment, const VarDecl &Variable,
                         const Usage &Uses) {
  const Expr *Next = Increment.IgnoreParens();
  const auto *Update = dyn_cast<BinaryOperator>(Next);
  return Uses.changesIn(Variable, *Next) == 1 && !Next->children().empty() &&
         variableNamedBy(*Next->child_begin()) == &Variable &&
         (isa<UnaryOperator>(Next) ||
          (Update &&
           llvm::is_contained({BO_Assign, BO_AddAssign, BO_SubAssign},
                              Update->getOpcode()) &&
           !Update->getRHS()->HasSideEffects(Variable.getASTContext())));
}

std::optional<Counter> Builder::counterOf(const ForStmt &Loop) {
  auto [Variable, First] = startOf(Loop);
  if (!Variable || !Variable->getType()->isIntegerType() ||
      Uses.isExposed(*Variable) || !Loop.getCond() || !Loop.getInc() ||
      Loop.getConditionVariable() ||
      Uses.changesIn(*Variable, *Loop.getBody()) ||
      Uses.changesIn(*Variable, *Loop.getCond()))
    return std::nullopt;
  const model::Anchor *Read = nullptr;
  contains(*Loop.getCond(), [&](const Stmt &Part) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(&Part);
    return Cast && Cast->getCastKind() == CK_LValueToRValue &&
           variableNamedBy(Cast) == Variable && (Read = Code.anchorAt(Part));
  });
  std::optional<AtomId> Id = Read ? Read->Value.asAtom() : std::nullopt;
  if (!Id || Values[*Id].Kind != model::Term::Counter ||
      Values[*Id].Loop != Result.loopOf(Loop))
    return std::nullopt;
  const model::Term &Own = Values[*Id];
  Counter Counts{Variable, *Id, First};
  if (isRepeatable(*First))
    Counts.Start = Own.Operands[0];
  if (const std::optional<Polynomial> &Step = Own.Goes.Step;
      Step && *Step != 0 && !Result.variesIn(*Step, Loop) &&
      onlyAdvances(*Loop.getInc(), *Variable, Uses))
    Counts.Stride = Step;
  bound(Counts, Loop);

  // A step of 1 cannot pass a bound that it is sure to meet.
  bool IsStopped = Counts.Test && Counts.Test->getOpcode() == BO_NE;
  // With `<=` it could wrap only in a loop that never ends, which a compiler
  // may assume not to exist.
  IsStopped |= Counts.Test && Counts.Approach == BO_LE && Counts.step() == 1 &&
               AST.hasSameUnqualifiedType(Variable->getType(),
                                          Counts.Bound->getType()) &&
               Counts.Most && Code.Model.Loops[Own.Loop].HasOneExit &&
               llvm::none_of(Code.Actions, [&](const Settled::Action &Each) {
                 return Code.isWithin(Each.Loop, Own.Loop) &&
                        (Each.Kind == model::Step::Access
                             ? Code.Model.Accesses[Each.Number].IsShared
                             : Each.Kind != model::Step::Loop);
               });
  if ((Own.Goes.MayWrap && !IsStopped) || !Own.Goes.Step) {
    Counts.Start = Counts.Stride = std::nullopt;
    if (!Own.Type.Signed && !Counts.Least)
      Counts.Least = 0;
  } else if (Counts.step() && Counts.Start) {
    (*Counts.step() > 0 ? Counts.Least : Counts.Most) = Counts.Start;
  }
  return Counts;
}

// A signed counter that started beyond its bound would overflow, unless the
// loop has another way out.
std::optional<BinaryOperatorKind>
Builder::approachOf(const Counter &Counts, const Expr &Bound,
                    const ForStmt &Loop) const {
  QualType Type = Counts.Variable->getType();
  int64_t Step = Counts.step().value_or(0);
  if (std::abs(Step) != 1 || !AST.hasSameUnqualifiedType(Type, Bound.getType()))
    return std::nullopt;
  int Own = Result.loopOf(Loop);
  bool IsSure =
      Values[Counts.Id].Goes.MayWrap || Type->isUnsignedIntegerType()
          ? Type->isUnsignedIntegerType() && Step == 1 &&
                Counts.Start == Polynomial(0)
          : Code.Model.Loops[Own].HasOneExit &&
                !contains(
                    Loop,
                    [](const Stmt &S) { return constructOf(S).has_value(); }) &&
                llvm::none_of(Code.Actions, [&](const Settled::Action &Each) {
                  return Each.Kind == model::Step::Call &&
                         Code.isWithin(Each.Loop, Own);
                });
  return IsSure ? std::optional(Step == 1 ? BO_LT : BO_GT) : std::nullopt;
}

void Builder::bound(Counter &Counts, const ForStmt &Loop) {
  const Expr *Condition = Loop.getCond()->IgnoreParenImpCasts();
  const auto *Test = dyn_cast<BinaryOperator>(Condition);
  // Either half of a conjunction bounds the counter, but is not the whole test.
  while (Test && Test->getOpcode() == BO_LAnd)
    Test = dyn_cast<BinaryOperator>(Test->getLHS()->IgnoreParenImpCasts());
  if (!Test || !(Test->isRelationalOp() || Test->getOpcode() == BO_NE) ||
      !Test->getLHS()->getType()->isIntegerType())
    return;
  const Expr *Own = Test->getLHS(), *Bound = Test->getRHS();
  BinaryOperatorKind Op = Test->getOpcode();
  if (variableNamedBy(Own) != Counts.Variable) {
    std::swap(Own, Bound);
    Op = BinaryOperator::reverseComparisonOp(Op);
  }
  if (variableNamedBy(Own) != Counts.Variable)
    return;
  if (Op == BO_NE) {
    std::optional<BinaryOperatorKind> Side = approachOf(Counts, *Bound, Loop);
    if (!Side || Test != Condition || Result.variesIn(valueOf(*Bound), Loop))
      return;
    Op = *Side;
  }
  if (Test == Condition) {
    Counts.Approach = Op;
    Counts.Test = Test;
    Counts.Bound = Bound;
  }

  Polynomial Compared = valueOf(*Own), Limit = valueOf(*Bound);
  Counts.AlwaysRuns = Counts.Test && Op == BO_LE &&
                      Counts.Start == Polynomial(0) &&
                      Bound->getType()->isUnsignedIntegerType();
  if (Result.variesIn(Limit, Loop))
    return;
  int64_t Sign = Op == BO_LT || Op == BO_LE ? 1 : -1;
  Polynomial Last = Limit - (Op == BO_LT || Op == BO_GT ? Sign : 0);
  // Converting a negative counter to an unsigned type only makes it greater.
  if (Sign > 0)
    Counts.Most = Last;
  else if (Compared.asAtom() == Counts.Id)
    Counts.Least = Last;
  if (Counts.Test && Counts.Start)
    Counts.Lead =
        (Last - Values.replace(Compared, Counts.Id, *Counts.Start)) * Sign + 1;
}

} // namespace hone::reuse
