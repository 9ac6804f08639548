// What lanes could share besides array elements: variables, and the effects of
// calls.

#include "scalars/Lanes.h"

using namespace clang;

namespace hone::reuse {
namespace {

bool names(const Stmt &S, const VarDecl &Variable) {
  return contains(S, [&](const Stmt &Part) {
    return isa<DeclRefExpr>(Part) && variableNamedBy(&Part) == &Variable;
  });
}

bool names(Span Statements, const VarDecl &Variable) {
  return llvm::any_of(Statements, [&](const Node *Each) {
    return names(*Each->Whole, Variable);
  });
}

bool headerNames(const Node &Loop, const VarDecl &Variable) {
  return llvm::any_of(llvm::drop_end(childrenOf(*Loop.Core)),
                      [&](const Stmt *Each) { return names(*Each, Variable); });
}

/// Whether \p Statements assign \p Variable before they use it.
bool setsFirst(Span Statements, const VarDecl &Variable) {
  Span Rest = Statements.drop_until(
      [&](const Node *Each) { return names(*Each->Whole, Variable); });
  const auto *Set =
      Rest.empty() ? nullptr : dyn_cast<BinaryOperator>(Rest.front()->Whole);
  return Set && Set->getOpcode() == BO_Assign &&
         variableNamedBy(Set->getLHS()) == &Variable &&
         !names(*Set->getRHS(), Variable);
}

/// Whether the declaration \p N gives the same values anywhere in its lane.
bool isRepeatable(const Body &Code, const Lanes &Found, const Node &N) {
  const Stmt &Inside = *Found.Outer.Children.front()->Whole;
  auto IsFixed = [&](const VarDecl &Variable) {
    return Code.Uses.changesIn(Variable, Inside) ==
           unsigned(Code.Uses.isDeclaredIn(Variable, Inside));
  };
  return llvm::all_of(cast<DeclStmt>(N.Core)->decls(), [&](const Decl *Each) {
    const auto &Variable = cast<VarDecl>(*Each);
    const Expr *Value = Variable.getInit();
    return Value && Variable.hasLocalStorage() && IsFixed(Variable) &&
           (Variable.getType()->isReferenceType() ||
            (Variable.getType()->isScalarType() &&
             !Code.Uses.isExposed(Variable))) &&
           !Value->HasSideEffects(Variable.getASTContext(), false) &&
           Code.Model.readsSteadily(*Value) &&
           !contains(*Value, [&](const Stmt &Part) {
             const VarDecl *Used = variableNamedBy(&Part);
             return isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(Part) ||
                    (Used && !IsFixed(*Used));
           });
  });
}

bool fitsAnArray(const Body &Code, const VarDecl &Variable) {
  QualType Type = Variable.getType();
  return Variable.hasLocalStorage() && Type->isBuiltinType() &&
         Type->isArithmeticType() && !Type.isVolatileQualified() &&
         !Code.Uses.isExposed(Variable);
}

/// A callee can change the region's own variables without a step, since they
/// are registers.
bool mayReachOwnVariable(const Body &Code, const CallExpr &Call) {
  return contains(Call, [&](const Stmt &Part) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(Part) ? variableNamedBy(&Part) : nullptr;
    if (!Variable)
      return isa<LambdaExpr>(Part);
    QualType Type = Variable->getType();
    bool IsOwn =
        Code.Uses.isDeclaredIn(*Variable, Code.Whole) ||
        (!Code.Model.Code.Code.Part && isa<ParmVarDecl>(Variable) &&
         !(Type->isPointerOrReferenceType() && Code.Uses.isFixed(*Variable)));
    return IsOwn &&
           (!Type->isArithmeticType() || Code.Uses.isExposed(*Variable));
  });
}

} // namespace

bool separateVariables(const Body &Code, Lanes &Found) {
  Span Inside = Found.Inner.Children.front()->Children;
  const VarDecl &Step = *Found.Inner.Counts->Variable;
  if (names(Found.Head, Step) || names(Found.Tail, Step))
    return false;
  for (const Node *Each : Found.Head) {
    const auto *Declarations = dyn_cast<DeclStmt>(Each->Core);
    if (Declarations && isRepeatable(Code, Found, *Each)) {
      Found.Repeated.insert(Each);
    } else if (Declarations) {
      for (const Decl *D : Declarations->decls()) {
        const auto *Variable = cast<VarDecl>(D);
        // A constant that came out of an array would no longer be one.
        if (!Variable->hasInit() || !fitsAnArray(Code, *Variable) ||
            (Variable->getType().isConstQualified() &&
             Variable->getInit()->isEvaluatable(Variable->getASTContext())))
          return false;
        Found.Own.push_back(Variable->getCanonicalDecl());
      }
    }
  }
  return llvm::all_of(Code.Assignments, [&](const Assignment &Each) {
    const VarDecl &Variable = *Each.Variable;
    if (!Each.In->isWithin(Found.Outer))
      return true;
    if (Each.In == &Found.Outer || Each.In == &Found.Inner)
      return &Variable == Each.In->Counts->Variable;
    if (headerNames(Found.Outer, Variable) ||
        headerNames(Found.Inner, Variable))
      return false;
    if (Code.Uses.isDeclaredIn(Variable, *Found.Outer.Whole) ||
        llvm::is_contained(Found.Own, &Variable))
      return true;
    // The heads keep their order, and so do the tails.
    bool InHead = names(Found.Head, Variable),
         InTail = names(Found.Tail, Variable);
    if (!names(Inside, Variable) && InHead != InTail)
      return true;
    if (!InHead)
      return !InTail && setsFirst(Inside, Variable);
    Found.Own.push_back(&Variable);
    return fitsAnArray(Code, Variable) && setsFirst(Found.Head, Variable);
  });
}

// Even `errno` would show the order of calls, but the tails keep theirs.
bool callsShowOrder(const Body &Code, const Lanes &Found, const Node &Whole) {
  const Settled &Model = Code.Model.Code;
  auto HasEffect = [&](const Settled::Action *Each) {
    return Each->Kind == model::Step::Access
               ? Model.Model.Accesses[Each->Number].Writes
               : Each->Kind != model::Step::Event ||
                     Model.Model.Events[Each->Number].Kind !=
                         model::Event::Library;
  };
  llvm::DenseSet<const Stmt *> InTail;
  for (const Node *Each : Found.Tail)
    forEachIn(*Each->Whole, [&](const Stmt &S) { InTail.insert(&S); });
  return contains(*Whole.Core, [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    return Call && !extremeTakenBy(S) &&
           (mayReachOwnVariable(Code, *Call) ||
            (!InTail.contains(&S) &&
             llvm::any_of(Code.Model.stepsOf(*Call), HasEffect)));
  });
}

} // namespace hone::reuse
