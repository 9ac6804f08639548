#include "reuse/Builder.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::reuse {

std::optional<Counter> Builder::counterOf(const ForStmt &Loop) {
  auto [Variable, First] = startOf(Loop);
  if (!Variable || !Variable->getType()->isIntegerType() ||
      Uses.isExposed(*Variable) || !Loop.getCond() || !Loop.getInc() ||
      Loop.getConditionVariable() ||
      Uses.changesIn(*Variable, *Loop.getBody()) ||
      Uses.changesIn(*Variable, *Loop.getCond()))
    return std::nullopt;
  Polynomial Own = Values.intern({.Kind = Atom::Name,
                                  .Declaration = Variable,
                                  .Type = typeOf(Variable->getType()).code()});
  Counter Counts{Variable, *Own.asAtom(), First};
  if (Polynomial Start = valueOf(*First); !mayChange(Start, Loop))
    Counts.Start = Start;
  Counts.Stride = strideOf(Loop, *Variable);
  bound(Counts, Loop);

  // A step of 1 cannot pass a strict bound in the counter's own type.
  std::optional<int64_t> Step = Counts.step();
  bool IsStopped =
      Counts.Test && Step && Counts.Bound &&
      typeOf(Counts.Bound->getType()) == typeOf(Variable->getType()) &&
      Counts.Approach == (*Step == 1 ? BO_LT : BO_GT) && std::abs(*Step) == 1;
  if (wraps(Variable->getType()) && !IsStopped) {
    Counts.Start = Counts.Stride = std::nullopt;
    if (!typeOf(Variable->getType()).Signed && !Counts.Least)
      Counts.Least = 0;
  } else if (Step && Counts.Start) {
    (*Step > 0 ? Counts.Least : Counts.Most) = Counts.Start;
  }
  return Counts;
}

std::optional<Polynomial> Builder::strideOf(const ForStmt &Loop,
                                            const VarDecl &Variable) {
  const Expr *Next = Loop.getInc()->IgnoreParens();
  if (Uses.changesIn(Variable, *Next) != 1 || Next->children().empty() ||
      variableNamedBy(*Next->child_begin()) != &Variable)
    return std::nullopt;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Next);
      Unary && Unary->isIncrementDecrementOp())
    return Unary->isIncrementOp() ? 1 : -1;

  // In another type the sum would be converted back, and that wraps around.
  const auto *Update = dyn_cast<BinaryOperator>(Next);
  if (!Update || !AST.hasSameUnqualifiedType(Update->getRHS()->getType(),
                                             Variable.getType()))
    return std::nullopt;
  Polynomial Stride = valueOf(*Update->getRHS());
  if (Update->getOpcode() == BO_SubAssign)
    Stride = -Stride;
  else if (Update->getOpcode() == BO_Assign)
    Stride = Stride - valueOf(*Update->getLHS());
  else if (Update->getOpcode() != BO_AddAssign)
    return std::nullopt;
  if (mayChange(Stride, Loop) || Stride == 0)
    return std::nullopt;
  return Stride;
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
  bool IsSure =
      wraps(Type)
          ? Type->isUnsignedIntegerType() && Step == 1 &&
                Counts.Start == Polynomial(0)
          : !contains(Loop, [&](const Stmt &S) {
              return isa<BreakStmt, ReturnStmt, GotoStmt, CXXThrowExpr>(S) ||
                     constructOf(S) ||
                     (isa<CallExpr>(S) &&
                      !isSelfContained(U, cast<CallExpr>(S)));
            });
  return IsSure ? std::optional(Step == 1 ? BO_LT : BO_GT) : std::nullopt;
}

void Builder::addFacts(const Expr &Test, bool Holds, Node &Block) {
  const Expr *E = Test.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot)
    return addFacts(*Not->getSubExpr(), !Holds, Block);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->getOpcode() == (Holds ? BO_LAnd : BO_LOr)) {
    addFacts(*Binary->getLHS(), Holds, Block);
    return addFacts(*Binary->getRHS(), Holds, Block);
  }
  if (!Binary || !Binary->isRelationalOp() ||
      !Binary->getLHS()->getType()->isIntegerType())
    return;
  BinaryOperatorKind Op =
      Holds ? Binary->getOpcode()
            : BinaryOperator::negateComparisonOp(Binary->getOpcode());
  Polynomial Fact = (valueOf(*Binary->getLHS()) - valueOf(*Binary->getRHS())) *
                        (Op == BO_GT || Op == BO_GE ? 1 : -1) -
                    int64_t(Op == BO_GT || Op == BO_LT);
  if (!mayChange(Fact, *Block.Parent->Core))
    Block.Facts.push_back(Fact);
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
    if (!Side || Test != Condition || mayChange(valueOf(*Bound), Loop))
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
  if (mayChange(Limit, Loop))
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
