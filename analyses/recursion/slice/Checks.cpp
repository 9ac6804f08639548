// What can be judged only once all the work is known.

#include "recursion/slice/Slicer.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone::recursion {
namespace {

/// Counts the uses of a variable that neither read it nor assign to it.
struct AddressFinder : ConstDynamicRecursiveASTVisitor {
  AddressFinder(const Unit &U, const VarDecl &Variable)
      : U(U), Variable(Variable) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    return (D && !isa<TranslationUnitDecl>(D) &&
            !U.isUserCode(D->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitStmt(const Stmt *S) override {
    // In C++ an assignment is an lvalue, so only its consumer can tell.
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    bool Consumes =
        isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, SwitchCase>(S) ||
        (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
        (isa<Expr>(S) && cast<Expr>(S)->isPRValue() && isUpdate(*S));
    if (Consumes || (isUpdate(*S) && Harmless.contains(S)))
      for (const Stmt *Child : childrenOf(*S))
        Harmless.insert(isa<Expr>(Child) ? cast<Expr>(Child)->IgnoreParens()
                                         : Child);
    IsTaken |= isa<DeclRefExpr>(S) && variableNamedBy(S) == &Variable &&
               !Harmless.contains(S);
    return true;
  }

  static bool isUpdate(const Stmt &S) {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    return (Binary && (Binary->isAssignmentOp() || Binary->isCommaOp())) ||
           (Unary && Unary->isIncrementDecrementOp());
  }

  const Unit &U;
  const VarDecl &Variable;
  llvm::DenseSet<const Stmt *> Harmless;
  bool IsTaken = false;
};

bool mayBePointedTo(const Unit &U, const VarDecl &Variable) {
  if (Variable.isExternallyVisible() && !Variable.isStaticLocal())
    return true;
  if (llvm::any_of(U.skippedRanges(), [&](SourceRange Skipped) {
        return U.isUserCode(Skipped.getBegin()) &&
               Lexer::getSourceText(CharSourceRange::getCharRange(Skipped),
                                    U.sources(), U.ast().getLangOpts())
                   .contains(Variable.getName());
      }))
    return true;
  AddressFinder Finder(U, Variable);
  Finder.TraverseAST(U.ast());
  return Finder.IsTaken;
}

bool isWithin(const Array *Part, const Array &Whole) {
  return Part && (Part == &Whole ||
                  (!Part->IsPointee && isWithin(Part->Parent, Whole)));
}

bool isUnchanging(const Array &Memory) {
  const VarDecl *Storage = Memory.storage();
  return Memory.IsPrivate ||
         (Storage && Storage->getType().isConstant(Storage->getASTContext()) &&
          !Storage->getType()->getBaseElementTypeUnsafe()->isRecordType());
}

} // namespace

bool mayReach(const Unit &U, const Access &Use, const Array &Memory) {
  if (isUnchanging(Memory) && Use.Writes)
    return false;
  if (isWithin(Use.Memory, Memory) ||
      (Use.Memory && isWithin(&Memory, *Use.Memory)))
    return true;
  const VarDecl *Storage = Memory.storage();
  if (Storage && Use.Memory && Use.Memory->storage())
    return false;
  if (Storage && Storage->getType()->isScalarType() &&
      !mayBePointedTo(U, *Storage))
    return false;
  // Memory is a number, a pointer, or a container's own pointers and sizes.
  return !U.hasStrictAliasing() || !Use.Type->isFloatingType() ||
         Memory.Element->isFloatingType();
}

void Slicer::checkStability() {
  const Effects &All = Code.Everything;
  const Unit &U = Names.U;
  // The guard can keep an access away if it knows the access's range.
  auto IsSafe = [&](const Array &Memory, bool EvenFromReads) {
    return (!All.Opaque || isUnchanging(Memory)) &&
           llvm::all_of(All.Accesses, [&](const Access &Each) {
             return (!Each.Writes && !EvenFromReads) ||
                    !mayReach(U, Each, Memory) ||
                    (Each.Offset && Each.Memory->IsNameable &&
                     !isWithin(Each.Memory, Memory) &&
                     !isWithin(&Memory, *Each.Memory));
           });
  };
  for (const Array *Each : Code.Stable) {
    // Otherwise the guard must first make sure that some work reads it.
    bool IsRead =
        Code.isReadable(*Each) ||
        (Code.IsOpen && llvm::any_of(All.Accesses, [&](const Access &Use) {
           return Use.IsCertain && Use.Memory == Each;
         }));
    if (!IsRead || !IsSafe(*Each, false))
      Yielded.Unstable.insert(Each->Spelling);
  }
  // The guard keeps other stores away from the pointers to rows.
  for (const Array &Each : Code.Arrays)
    if (Each.RowPitch && llvm::any_of(All.Accesses, [&](const Access &Use) {
          return Use.Writes && Use.Memory == Each.Parent;
        }))
      Yielded.Unstable.insert(Each.Spelling);
  for (const State &Each : Code.States) {
    if (IsSafe(Names.arrayOf(*Each.Variable), true))
      continue;
    Message Why = All.Opaque.value_or(Names.say(
        Each.Variable->getLocation(), "a pointer of unknown range is used"));
    if (!Refusal)
      Refusal = {Reason::UnsupportedRecursion, Why.Where,
                 Why.Text + ", which may use '" +
                     Each.Variable->getNameAsString() + "'"};
  }
}

void Slicer::checkHoles() {
  const Effects &All = Code.Everything;
  for (auto &[Around, Does] : AroundCalls) {
    const auto *E = dyn_cast<Expr>(Around.Code);
    const auto *Top =
        E ? dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts()) : nullptr;
    size_t Writes = llvm::count_if(Does.Accesses, std::mem_fn(&Access::Writes));
    bool Reads = Does.Accesses.size() > Writes;
    // An assignment stores after all its operands are known.
    bool EndsInWrite = Top && Top->isAssignmentOp() && Writes == 1 &&
                       Does.Accesses.back().Writes;
    auto IsState = [&](const VarDecl *Each) { return Names.isState(*Each); };
    if ((Reads && All.writes()) || (Writes && !EndsInWrite) || Does.Opaque ||
        Does.Ordered || llvm::any_of(Does.LiveIn, IsState) ||
        llvm::any_of(Does.Assigned, IsState) ||
        (!Does.ErrorNumbers.empty() &&
         (All.ErrorNumbers.size() > 1 || All.writes())))
      refuse(Reason::UnsupportedRecursion, Around.Hole->getBeginLoc(),
             "the other operands may be evaluated before or after this call, "
             "which changes memory");
  }
}

/// Data does not survive a recursive call. But where nothing has effects, all
/// the work of a frame can wait until the call has returned.
void Slicer::checkSurvivors(Path &Each) {
  if (Each.Calls.size() > 1 && !Each.Work[1].empty() &&
      !Each.Work.back().empty())
    refuse(Reason::UnsupportedRecursion, Each.Calls[1].Source->getBeginLoc(),
           "it works both before and after a second call");
  std::vector<Statement> &Before = Each.Work.front();
  for (std::vector<Statement> &After : llvm::drop_begin(Each.Work))
    for (const VarDecl *Variable : After.empty() ? decltype(Effects::LiveIn)()
                                                 : After.front().Does.LiveIn) {
      bool IsSetBefore =
          !Before.empty() && Before.front().Does.Assigned.contains(Variable);
      if (Names.isState(*Variable) ||
          (!IsSetBefore && !Code.Carried.contains(Variable)))
        continue;
      if (!Code.Everything.isPure() || !Code.Carried.empty() ||
          !Code.States.empty())
        return refuse(Reason::UnsupportedRecursion, Variable->getLocation(),
                      "the value of '" + Variable->getName() +
                          "' must survive a recursive call");
      llvm::append_range(Before.front().Steps, After.front().Steps);
      Before.front().Does.add(After.front().Does);
      After = std::exchange(Before, {});
    }
}

/// A statement can move alone only if no data variable leads into it.
void Slicer::closeLoops(const Path &Each) {
  for (const std::vector<Statement> &Segment : Each.Work)
    for (const Statement &User : Segment)
      for (const VarDecl *Variable : User.Does.LiveIn) {
        const Statement *Deepest = &User;
        for (const Statement &Other : Segment)
          if (Other.Loops.size() > Deepest->Loops.size() &&
              (Other.Does.Assigned.contains(Variable) ||
               Other.Does.LiveIn.contains(Variable)))
            Deepest = &Other;
        if (!Deepest->Loops.empty()) {
          Yielded.Closed.insert(Deepest->Loops.back().Source);
          return;
        }
        refuse(Reason::CallOrder, Variable->getLocation(),
               "'" + Variable->getName() +
                   "' carries a value from one part to the next");
      }
}

} // namespace hone::recursion
