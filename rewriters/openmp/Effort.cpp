#include "openmp/Effort.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace hone {

using reuse::Node;

constexpr double UnknownTrips = 64, UsualTrips = 300;

std::string tripsOf(const NestEditor &Edits, const Node &Loop) {
  std::optional<reuse::Extent> First = Edits.Text.extentOf(
                                   Loop.Counts->First->getSourceRange()),
                               Bound = Edits.Text.extentOf(
                                   Loop.Counts->Bound->getSourceRange());
  if (!First || !Bound ||
      Edits.Text[{std::min(First->Begin, Bound->Begin), Bound->End}].contains(
          "//"))
    return "";
  if (Loop.Counts->step() < 0)
    std::swap(First, Bound);
  return ("HONE_TRIPS(" + Edits.Text[*First] + ", " + Edits.Text[*Bound] + ")")
      .str();
}

std::optional<int64_t> constantTripsOf(const Unit &U, const Node &Loop) {
  auto ValueOf = [&](const Expr *E) -> std::optional<int64_t> {
    Expr::EvalResult Value;
    if (const NamedConstant *Named =
            U.constants().hiddenAt(E->IgnoreParenImpCasts()))
      return Named->Value.getInt().tryExtValue();
    return E->EvaluateAsInt(Value, U.ast()) ? Value.Val.getInt().tryExtValue()
                                            : std::nullopt;
  };
  if (!Loop.Counts || !Loop.Counts->Bound || !Loop.Counts->step())
    return std::nullopt;
  std::optional<int64_t> First = ValueOf(Loop.Counts->First),
                         Bound = ValueOf(Loop.Counts->Bound);
  if (!First || !Bound || std::abs(*First) > INT32_MAX ||
      std::abs(*Bound) > INT32_MAX)
    return std::nullopt;
  return std::max<int64_t>((*Bound - *First) / *Loop.Counts->step(), 1);
}

namespace {

class Estimator {
public:
  Estimator(const NestEditor &Edits, const Node &Root)
      : Edits(Edits), Uses(Edits.Code.Uses), Root(Root) {}

  Effort of(const Node &N) {
    Effort Heaviest;
    double Rest = N.Children.empty() ? costOf(*N.Whole) : 1;
    for (const Node *Child : N.Children) {
      Effort Own = of(*Child);
      if (Own.usual() > Heaviest.usual())
        std::swap(Own, Heaviest);
      Rest += Own.usual();
    }
    Heaviest.Cost += Rest / Heaviest.UsualTrips;
    if (N.Kind == Node::Loop)
      repeat(Heaviest, N);
    Heaviest.IsUneven |= N.Kind == Node::If && !Heaviest.Trips.empty();
    return Heaviest;
  }

private:
  double costOf(const Stmt &S, unsigned Depth = 0) {
    constexpr double LibraryCall = 40, UnseenCall = 100, Division = 6;
    constexpr unsigned MaxDepth = 6;
    // The subscripts of one element make one address.
    double Sum = isa<BinaryOperator, ArraySubscriptExpr>(S) &&
                 !cast<Expr>(S).getType()->isArrayType();
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
        Binary && Binary->getOpcode() == BO_Div)
      Sum += Division;
    if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      const Stmt *Body = Callee ? Callee->getBody() : nullptr;
      if (Body && Depth < MaxDepth && !Callees.contains(Body)) {
        double Own = costOf(*Body, Depth + 1);
        Callees[Body] = Own;
      }
      Sum += Body                        ? Callees.lookup(Body)
             : !Call->getBuiltinCallee() ? UnseenCall
             : Edits.U.ast().BuiltinInfo.isConst(Call->getBuiltinCallee())
                 ? 1
                 : LibraryCall;
    }
    for (const Stmt *Child : childrenOf(S))
      Sum += costOf(*Child, Depth);
    return isLoop(S) ? Sum * UnknownTrips / 4 : Sum;
  }

  /// Whether \p E can be evaluated in front of the root without a fault.
  bool isSafe(const Expr &E) const {
    return !Edits.mayNameMore(E, *Root.Whole) &&
           !contains(E, [&](const Stmt &S) {
             if (const VarDecl *Variable =
                     isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr)
               return Uses.isDeclaredIn(*Variable, *Root.Whole) ||
                      Uses.changesIn(*Variable, *Root.Whole) ||
                      Variable->getType()->isPointerType() ||
                      Variable->getType().isVolatileQualified() ||
                      (Variable->hasLocalStorage() &&
                       Uses.mayBeUnset(*Variable, *Root.Whole));
             if (const auto *Cell = dyn_cast<ArraySubscriptExpr>(&S))
               return !isa<IntegerLiteral>(Cell->getIdx());
             if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
               return !Binary->isAdditiveOp();
             if (const auto *Member = dyn_cast<MemberExpr>(&S))
               return Member->isArrow() && !Member->isImplicitAccess();
             return !isa<DeclRefExpr, IntegerLiteral, CastExpr, ParenExpr,
                         CXXThisExpr>(S);
           });
  }

  void repeat(Effort &Body, const Node &Loop) const {
    bool IsCounted = Loop.Counts && Loop.Counts->Bound && Loop.Counts->step();
    std::optional<int64_t> Constant = constantTripsOf(Edits.U, Loop);
    auto Names = [&](const Expr &E, const VarDecl *Variable) {
      return schedule::variablesIn(E).contains(Variable);
    };
    std::string Trips;
    if (IsCounted && isSafe(*Loop.Counts->First) &&
        isSafe(*Loop.Counts->Bound)) {
      Trips = tripsOf(Edits, Loop);
    } else if (IsCounted &&
               (variableNamedBy(Loop.Counts->First) == Root.Counts->Variable ||
                variableNamedBy(Loop.Counts->Bound) == Root.Counts->Variable)) {
      // A triangle.
      Trips = tripsOf(Edits, Root);
      Body.Cost /= 2;
    }
    Body.IsUneven |= !IsCounted || Loop.IsBrokenOff ||
                     Names(*Loop.Counts->First, Root.Counts->Variable) ||
                     Names(*Loop.Counts->Bound, Root.Counts->Variable);
    if (Trips.empty() || Constant.value_or(INT64_MAX) <= UnknownTrips) {
      Body.Cost *= Constant.value_or(UnknownTrips);
      return;
    }
    Body.Cost /= std::abs(*Loop.Counts->step());
    Body.Trips.insert(Body.Trips.begin(), Trips);
    Body.UsualTrips *= Constant.value_or(UsualTrips);
  }

  const NestEditor &Edits;
  const Usage &Uses;
  const Node &Root;
  llvm::DenseMap<const Stmt *, double> Callees;
};

} // namespace

Effort effortIn(const NestEditor &Edits, const Node &Loop) {
  return Estimator(Edits, Loop).of(*Loop.Children.front());
}

} // namespace hone
