// An OpenACC compiler may take a sum into a variable for a reduction, and
// reorder it. `acc loop seq` forbids that, but changes the loop in other ways.

#include "scalars/Finder.h"

using namespace clang;

namespace hone::reuse {

/// Whether GCC accepts \p Loop under a directive.
static bool hasCanonicalForm(const ASTContext &AST, const Node &Loop) {
  const std::optional<Counter> &Counts = Loop.Counts;
  if (!Counts || !Counts->Lead || !Counts->step() || Loop.IsBrokenOff ||
      Loop.Whole != Loop.Core)
    return false;
  const auto &For = cast<ForStmt>(*Loop.Core);
  const BinaryOperator &Test = *Counts->Test;
  bool IsOnLeft = Counts->Bound == Test.getRHS();
  bool Ascends = Counts->Approach == BO_LT || Counts->Approach == BO_LE;
  const auto *Set = dyn_cast<BinaryOperator>(For.getInit());
  auto IsBare = [](const Expr *E) {
    return !isa<ParenExpr>(E->IgnoreImpCasts());
  };
  return Test.isRelationalOp() && Ascends == (*Counts->step() > 0) &&
         AST.hasSameUnqualifiedType(Counts->Bound->getType(),
                                    Counts->Variable->getType()) &&
         (Set ? IsBare(Set->getLHS())
              : Counts->Variable->getInitStyle() == VarDecl::CInit) &&
         IsBare(For.getCond()) &&
         IsBare(IsOnLeft ? Test.getLHS() : Test.getRHS()) &&
         !contains(*For.getInc(), llvm::IsaPred<ParenExpr>);
}

/// A reduction must be named on every directive between two that name it.
static bool holdsPrivatisingDirective(const Node &Loop) {
  return contains(*Loop.Core, [](const Stmt &S) {
    std::optional<Construct> Directive = constructOf(S);
    return Directive &&
           llvm::any_of(Directive->Operands, [](const Operand &Each) {
             return Each.Role == Operand::Private;
           });
  });
}

/// GCC counts the iterations in advance, as a signed difference.
bool Finder::ensureCountable(Temporary &Made, const Node &Loop) {
  constexpr int64_t Far = int64_t(1) << 30;
  const Counter &Counts = *Loop.Counts;
  QualType Type = Counts.Variable->getType();
  int64_t Step = std::abs(*Counts.step());
  auto IsNatural = [&](const Polynomial &P) {
    return isPositive(Code, P + 1, Loop.Enclosing);
  };
  if (Step == 1 && Counts.Start == Polynomial(0) &&
      (Type->isSignedIntegerType() || U.ast().getTypeSize(Type) == 64))
    return true;
  if (Step == 1 && Type->isSignedIntegerType() && IsNatural(*Counts.Least) &&
      (IsNatural(*Counts.Most + 1) ||
       llvm::is_contained(Made.Positive, *Counts.Lead)))
    return true;
  return Step < Far &&
         ensurePositive(Made, Far - *Counts.Lead, Loop.Enclosing) &&
         ensurePositive(Made, Far + *Counts.Lead, Loop.Enclosing);
}

std::optional<Decline> Finder::keepInOrder(Temporary &Made, const Node &Loop) {
  if (!Around.Region || !Around.Region->IsOpenACC || Loop.Binder ||
      !isa<ForStmt>(Loop.Core) || llvm::is_contained(Made.Ordered, &Loop))
    return std::nullopt;
  std::optional<unsigned> Begin = Spelled.Text.beginOf(*Loop.Core),
                          Before = Spelled.Text.tokenBefore(Loop);
  // No other pragma may come between, and the counter becomes private.
  if (Begin && Before &&
      tokenise(Spelled.Text[{*Before, *Begin}], Comments::Drop).size() == 1 &&
      hasCanonicalForm(U.ast(), Loop) &&
      Code.Uses.isOnlyCounter(*Loop.Counts->Variable) &&
      !holdsPrivatisingDirective(Loop) && ensureCountable(Made, Loop)) {
    Made.Ordered.push_back(&Loop);
    return std::nullopt;
  }
  if (Around.Region->Kind != Construct::Kernels)
    return std::nullopt;
  return Decline{Reason::UnsupportedRegion, U.placeOf(Loop.Core->getBeginLoc()),
                 "under 'kernels' this loop would need 'acc loop seq', which "
                 "its form or a later use of its counter rules out"};
}

} // namespace hone::reuse
