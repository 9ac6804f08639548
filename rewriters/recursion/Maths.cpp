// A compiler rounds a maths call that it works out itself otherwise than the
// library does. It may know a changing parameter in the first or last turn of a
// table's loop. But a floating parameter that every call passes on is known
// only if the outer caller's is, and so keeps a call that uses it from being
// folded.

#include "recursion/Source.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {
namespace {

using Parameters = llvm::SetVector<const ParmVarDecl *>;

/// Without the prefix of a built-in and the suffix for its type.
bool isOneOf(const FunctionDecl &Callee, ArrayRef<StringRef> Stems) {
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  Name.consume_front("__builtin_");
  return llvm::any_of(Stems, [&](StringRef Stem) {
    return Name == Stem || Name == Stem.str() + "f" || Name == Stem.str() + "l";
  });
}

std::vector<const CallExpr *> inexactCallsIn(const Unit &U,
                                             const FunctionDecl &Function) {
  std::vector<const CallExpr *> All;
  forEachIn(*Function.getBody(), [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Callee && Call->isPRValue() && Call->getType()->isFloatingType() &&
        !(Callee->hasBody() && U.isUserCode(Callee->getLocation())) &&
        !isOneOf(*Callee, {"sqrt", "abs", "fabs", "fmin", "fmax", "fmod",
                           "floor", "ceil", "trunc", "round", "copysign"}))
      All.push_back(Call);
  });
  return All;
}

bool changes(const Stmt &Whole, const VarDecl &Variable) {
  return contains(Whole, [&](const Stmt &S) {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    return (Binary && Binary->isAssignmentOp() &&
            variableNamedBy(Binary->getLHS()) == &Variable) ||
           (Unary && Unary->isIncrementDecrementOp() &&
            variableNamedBy(Unary->getSubExpr()) == &Variable);
  });
}

/// The initialiser of a local variable that keeps its first value.
const Expr *soleValueOf(const VarDecl &Variable) {
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  if (!Variable.isLocalVarDecl() || !Owner || !Owner->getBody())
    return nullptr;
  return changes(*Owner->getBody(), Variable) ? nullptr : Variable.getInit();
}

/// Visits \p E and the sole values of its variables, each once.
void forEachSource(const Expr &E,
                   llvm::function_ref<void(const Stmt &)> Visit) {
  llvm::SetVector<const Expr *> All;
  All.insert(&E);
  for (size_t I = 0; I < All.size(); ++I)
    forEachIn(*All[I], [&](const Stmt &S) {
      const VarDecl *Variable =
          isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
      if (const Expr *Value = Variable ? soleValueOf(*Variable) : nullptr)
        All.insert(Value);
      else
        Visit(S);
    });
}

/// Whether \p Call stays a call while the parameters that it adds are unknown.
bool addAnchors(const Unit &U, const Solution &Found, const CallExpr &Call,
                Parameters &To) {
  bool IsAnchored = false, IsFollowed = true;
  forEachSource(Call, [&](const Stmt &S) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Variable);
    const auto *Inner = dyn_cast<CallExpr>(&S);
    // A choice or a helper may drop the parameter.
    IsFollowed &=
        !isa<AbstractConditionalOperator, UnaryExprOrTypeTraitExpr>(S) &&
        !(Inner && (!Inner->getDirectCallee() ||
                    (Inner->getDirectCallee()->hasBody() &&
                     U.isUserCode(Inner->getDirectCallee()->getLocation())))) &&
        !(Variable && Variable->isLocalVarDecl());
    if (!Parameter || !Parameter->getType()->isArithmeticType())
      return;
    // One known operand of two is enough to replace a call, as in `pow(x, 2)`.
    if (llvm::is_contained(
            llvm::map_range(Found.Cells.Axes,
                            std::mem_fn(&Table::Axis::Parameter)),
            Parameter)) {
      IsFollowed &= Call.getNumArgs() == 1;
      return;
    }
    IsAnchored |= Parameter->getType()->isFloatingType();
    To.insert(Parameter);
  });
  return IsAnchored && IsFollowed;
}

bool isCounter(const VarDecl &Variable, const FunctionDecl &Owner) {
  return contains(*Owner.getBody(), [&](const Stmt &S) {
    const auto *For = dyn_cast<ForStmt>(&S);
    return For && For->getInc() && changes(*For->getInc(), Variable);
  });
}

/// Whether a compiler may hand \p Argument on as a constant. It does that
/// before it unrolls loops, so their counters are none.
bool mayBeConstant(const Expr &Argument) {
  bool Varies = false;
  forEachSource(Argument, [&](const Stmt &S) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const auto *Owner = dyn_cast_or_null<FunctionDecl>(
        Variable ? Variable->getParentFunctionOrMethod() : nullptr);
    if (Callee)
      Varies |= !Callee->hasBody() && !Callee->getBuiltinID();
    else if (isa_and_present<ParmVarDecl>(Variable))
      Varies |= Owner && !Owner->isUsed();
    else if (Variable)
      Varies |= Variable->getType().isVolatileQualified() ||
                (Owner ? isCounter(*Variable, *Owner)
                       : Variable->isExternallyVisible() &&
                             !Variable->getType().isConstant(
                                 Variable->getASTContext()));
  });
  return !Varies;
}

} // namespace

std::optional<std::vector<KnownArgument>> anchorsOf(Unit &U,
                                                    const Solution &Found) {
  const Cycle &Calls = Found.Code->Calls;
  if (Found.Kind != Solution::Tabulation ||
      llvm::any_of(Calls.Helpers, [&](const FunctionDecl *Each) {
        return U.isUserCode(Each->getLocation()) &&
               !inexactCallsIn(U, *Each).empty();
      }))
    return std::nullopt;
  Parameters Anchors;
  bool HasSine = false, HasCosine = false;
  for (const CallExpr *Each : inexactCallsIn(U, Calls.entry())) {
    HasSine |= isOneOf(*Each->getDirectCallee(), {"sin"});
    HasCosine |= isOneOf(*Each->getDirectCallee(), {"cos"});
    if (!addAnchors(U, Found, *Each, Anchors))
      return std::nullopt;
  }
  // Those of different cells could become one `sincos` in front of the loop.
  if (Anchors.empty() || (HasSine && HasCosine))
    return std::nullopt;

  std::vector<KnownArgument> All;
  for (const ParmVarDecl *Each : Anchors) {
    KnownArgument &Added = All.emplace_back(Each, KnownArgument::Rounds);
    for (const FunctionDecl *Caller : U.functions())
      if (Caller != &Calls.entry() && Caller->getBody() &&
          !Caller->isTemplated())
        for (const CallExpr *Call : Calls.callsIn(*Caller->getBody()))
          if (unsigned Index = Each->getFunctionScopeIndex();
              Index < Call->getNumArgs() && mayBeConstant(*Call->getArg(Index)))
            Added.Passed = U.placeOf(Call->getBeginLoc());
  }
  return All;
}

} // namespace hone::recursion
