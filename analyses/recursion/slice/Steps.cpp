// Adds one piece of control, work or recursion to a path.

#include "recursion/slice/Slicer.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

static unsigned timesNamed(const Stmt &S, const VarDecl *Variable) {
  unsigned Count = 0;
  forEachIn(S, [&](const Stmt &Part) {
    Count += isa<DeclRefExpr>(Part) && variableNamedBy(&Part) == Variable;
  });
  return Count;
}

/// Whether evaluating \p S always evaluates \p Call, once.
static bool alwaysMakes(const Stmt &S, const CallExpr &Call) {
  if (&S == &Call)
    return true;
  const auto *Operator = dyn_cast<BinaryOperator>(&S);
  if (isa<ConditionalOperator>(S) || (Operator && Operator->isLogicalOp()))
    return alwaysMakes(*childrenOf(S).front(), Call);
  return isa<DeclStmt, ParenExpr, CastExpr, UnaryOperator, BinaryOperator,
             CallExpr, FullExpr, MaterializeTemporaryExpr, ArraySubscriptExpr>(
             S) &&
         llvm::any_of(childrenOf(S), [&](const Stmt *Child) {
           return alwaysMakes(*Child, Call);
         });
}

static void markCertain(const Effects &Does, Slice &Code) {
  for (const Access &Each : Does.Accesses)
    for (const Array *Memory = Each.IsCertain ? Each.Memory : nullptr; Memory;
         Memory = Memory->Parent)
      if (Memory != Each.Memory || Each.Offset == Polynomial(0))
        Code.Certain.insert(Memory);
}

Evaluator Slicer::controlAt(const Walk &W) {
  Evaluator Control(Names, W.Known);
  Control.IsControl = true;
  Control.Here = W.Inside;
  return Control;
}

/// Takes over what \p Control made of \p S, unless that was work.
bool Slicer::adopt(Evaluator &Control, const Stmt &S, Walk &W) {
  if (!Control.foundOnlyControl())
    return false;
  for (const State &Each : Code.States)
    if (Control.Known.lookup(Each.Variable) != W.Known.lookup(Each.Variable) &&
        (W.MayHaveLeft || !W.Loops.empty()))
      refuse(Reason::DataSteers, S.getBeginLoc(),
             "data decides whether '" + Each.Variable->getName() + "' changes");
  if (W.So.Function == 0 && W.So.When.isAlways() && W.Loops.empty() &&
      W.So.Calls.empty() && W.So.Work.back().empty())
    markCertain(Control.Does, Code);
  llvm::append_range(W.So.Bounds, Control.Does.Bounds);
  W.Known = Control.Known;
  return true;
}

void Slicer::declare(const DeclStmt &S, const VarDecl &Variable, Walk &W) {
  QualType Type = Variable.getType();
  if (!Variable.hasLocalStorage())
    return;
  if (Type.isDestructedType() || Variable.hasAttr<CleanupAttr>())
    return refuse(Reason::UnsupportedRecursion, Variable.getLocation(),
                  "'" + Variable.getName() + "' has a destructor");
  if (Type->isVariablyModifiedType() || isa<DecompositionDecl>(Variable) ||
      (!S.isSingleDecl() && !Type->isScalarType()))
    return refuse(Reason::UnsupportedRecursion, Variable.getLocation(),
                  "hone does not follow this declaration");
  W.Known.erase(&Variable);
  const Expr *Initial = Variable.getInit();
  bool MayBeControl = !Yielded.Data.contains(&Variable) &&
                      (Type->isScalarType() || Type->isReferenceType());
  if (!Initial && Type->isScalarType()) {
    if (MayBeControl)
      W.Known[&Variable] = {};
    return;
  }
  if (MayBeControl && Code.Calls.callsIn(*Initial).empty()) {
    Evaluator Control = controlAt(W);
    Value First = Control.initialiser(Variable, *Initial);
    if (isControl(First) &&
        (!First.Memory || Names.holds(*First.Memory, Type->getPointeeType())) &&
        adopt(Control, S, W)) {
      W.Known[&Variable] = First;
      return;
    }
  }
  // It may stand for a counter, and so change with it.
  if (Type->isReferenceType() && contains(*Initial, [](const Stmt &Part) {
        return isa<ConditionalOperator, CallExpr>(Part) &&
               !isa<CXXOperatorCallExpr, CXXMemberCallExpr>(Part) &&
               cast<Expr>(Part).isGLValue();
      }))
    return refuse(Reason::UnsupportedRecursion, Variable.getLocation(),
                  "hone cannot tell what '" + Variable.getName() +
                      "' refers to");
  perform({Step::Declare,
           S.isSingleDecl() ? static_cast<const Stmt *>(&S) : Initial,
           &Variable},
          W);
}

void Slicer::perform(Step New, Walk &W) {
  std::vector<const CallExpr *> Calls = Code.Calls.callsIn(*New.Code);
  if (Calls.empty()) {
    addWork(std::move(New), W);
    return;
  }
  // A macro may repeat its argument.
  for (const CallExpr *Each : Calls)
    if (!alwaysMakes(*New.Code, *Each) || Code.Calls.callsIn(*Each).size() > 1)
      return refuse(Reason::DataSteers, Each->getBeginLoc(),
                    "data decides whether or how it calls itself here");
  if (Calls.size() > 1 || !W.So.Calls.empty())
    return refuse(Reason::TreeSum, Calls.back()->getBeginLoc(),
                  "it combines the results of several calls as a tree");
  Bindings Before = W.Known;
  call(*Calls.front(), W);
  New.Hole = Calls.front();
  // C does not say whether the other operands come before the call.
  for (auto &[Variable, Old] : Before)
    if (Old != W.Known.lookup(Variable) &&
        timesNamed(*New.Code, Variable) > timesNamed(*New.Hole, Variable))
      refuse(Reason::UnsupportedRecursion, New.Code->getBeginLoc(),
             "'" + Variable->getName() +
                 "' may be read before or after the call");
  Effects Does = addWork(New, W);
  AroundCalls.emplace_back(std::move(New), std::move(Does));
}

void Slicer::call(const CallExpr &E, Walk &W) {
  if (W.MayHaveLeft)
    refuse(Reason::DataSteers, W.MayHaveLeft->getBeginLoc(),
           "data decides whether it returns here");
  Call Made{.Function = *Code.Calls.calleeOf(E), .Source = &E};
  const FunctionDecl &Callee = *Code.Calls.Functions[Made.Function];
  if (Callee.getNumParams() != E.getNumArgs())
    return refuse(Reason::UnsupportedRecursion, E.getBeginLoc(),
                  "the arguments do not match the parameters");
  Substitution Next;
  unsigned Passes = 0;
  bool HasEffects = false;
  for (auto [Parameter, Argument] :
       llvm::zip(Callee.parameters(), E.arguments())) {
    if (Variables.isFixed(*Parameter))
      continue;
    Bindings Before = W.Known;
    if (Code.Carried.contains(Parameter)) {
      Effects Does = addWork({Step::Pass, Argument, Parameter}, W);
      HasEffects |= !Does.isPure() || !Does.Assigned.empty();
      ++Passes;
      continue;
    }
    Evaluator Control = controlAt(W);
    Value Passed = Control.evaluate(*Argument);
    if (!adopt(Control, *Argument, W) ||
        !Variables.pass(*Parameter, Passed, Next))
      Yielded.Data.insert(Parameter);
    for (auto &[Variable, Old] : Before)
      if (Old != W.Known.lookup(Variable) && timesNamed(E, Variable) > 1)
        Passes = 2, HasEffects = true;
  }
  if (HasEffects && Passes > 1)
    refuse(Reason::UnsupportedRecursion, E.getBeginLoc(),
           "the order in which the arguments are evaluated matters");

  for (const State &Each : Code.States) {
    if (!Each.Coordinate)
      continue;
    Value &Now = W.Known[Each.Variable];
    if (!isAffine(Now.Amount) || Now.Amount.coefficientOf({*Each.Coordinate}))
      if (!Names.pin(Now.Amount) && !isAffine(Now.Amount))
        Yielded.Data.insert(Each.Variable);
    Next[*Each.Coordinate] = Now.Amount;
    // Later calls are proved to do nothing.
    if (W.So.Calls.empty())
      Now = numberOf(atom(*Each.Unwound));
  }
  for (AtomId Id : Code.Frame)
    Made.Frame.push_back(Next[Id]);
  W.So.Calls.push_back(std::move(Made));
  W.So.Work.emplace_back();
}

Effects Slicer::addWork(Step New, Walk &W) {
  std::vector<Statement> &Segment = W.So.Work.back();
  auto Innermost = [](ArrayRef<Level> Loops) {
    return Loops.empty() ? 0 : Loops.back().Position + 1;
  };
  if (Segment.empty() || Segment.back().Inside != W.Inside ||
      Innermost(Segment.back().Loops) != Innermost(W.Loops)) {
    Segment.push_back({{}, W.Loops, W.Inside, Position++});
    W.Defined.clear();
  }

  Evaluator Work(Names, W.Known);
  Work.Hole = New.Hole;
  Work.Defined = W.Defined;
  if (New.Kind == Step::Run)
    Work.run(*New.Code);
  else if (const Expr *E = New.Kind == Step::Declare ? New.Variable->getInit()
                                                     : cast<Expr>(New.Code))
    Work.use(*E);
  if (New.Kind == Step::Declare) {
    Work.Does.Assigned.insert(New.Variable);
    Work.Defined.insert(New.Variable);
  }
  W.Defined = Work.Defined;
  Yielded.Data.insert_range(Work.Clobbered);
  if (W.MayHaveLeft || Segment.back().Does.Opaque ||
      Segment.back().Does.Ordered)
    for (Access &Each : Work.Does.Accesses)
      Each.IsCertain = false;

  llvm::DenseSet<const Stmt *> InHole;
  if (New.Hole)
    forEachIn(*New.Hole, [&](const Stmt &Part) { InHole.insert(&Part); });
  forEachIn(*New.Code, [&](const Stmt &Part) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(Part) ? variableNamedBy(&Part) : nullptr;
    if (Variable && W.Known.contains(Variable) && !InHole.contains(&Part)) {
      New.Known[Variable] = W.Known.lookup(Variable);
      if (!isControl(New.Known[Variable]))
        Yielded.Data.insert(Variable);
    }
    if (isa<ReturnStmt>(Part))
      W.MayHaveLeft = &Part;
    const auto *Cast = dyn_cast<ExplicitCastExpr>(&Part);
    if (isa<LabelStmt, GotoStmt, IndirectGotoStmt, LambdaExpr, BlockExpr,
            CompoundLiteralExpr, AsmStmt, VAArgExpr>(Part) ||
        (Cast && Cast->getType()->isVariablyModifiedType()) ||
        (isa<CallExpr>(Part) && cast<CallExpr>(Part).getDirectCallee() &&
         cast<CallExpr>(Part).getDirectCallee()->hasAttr<ReturnsTwiceAttr>()))
      refuse(Reason::UnsupportedRecursion, Part.getBeginLoc(),
             "hone does not move this into a loop");
  });
  Segment.back().Does.add(Work.Does);
  Segment.back().Steps.push_back(std::move(New));
  Code.Everything.add(Work.Does);
  return Work.Does;
}

void Slicer::finish(Walk W) {
  for (const State &Each : Code.States) {
    if (!Each.Coordinate)
      continue;
    Polynomial Last = W.Known.lookup(Each.Variable).Amount;
    if (!isAffine(Last) && !Names.pin(Last))
      Yielded.Data.insert(Each.Variable);
    W.So.Statics.push_back(Last);
  }
  if (Names.Known.mentions(W.So.When, Symbol::Unwound))
    refuse(Reason::UnsupportedRecursion,
           W.So.Calls.front().Source->getBeginLoc(),
           "after this call it tests a counter that the call changes");
  if (W.MayHaveLeft && Code.IsOpen)
    refuse(Reason::CallOrder, W.MayHaveLeft->getBeginLoc(),
           "data decides whether it returns here");
  Code.Paths.push_back(std::move(W.So));
}

std::optional<Decline> Slicer::sliceForTable() {
  return repeat([&] {
    const FunctionDecl &Function = Code.Calls.entry();
    Bindings Start = Variables.bindingsOf(0);
    Path &All = Code.Paths.emplace_back();
    Evaluator Body(Names, Start);
    Body.OnRecursion = [&](const CallExpr &E, ArrayRef<Value> Arguments,
                           ArrayRef<Level> Loops) {
      Substitution Next;
      for (auto [Parameter, Passed] :
           llvm::zip(Function.parameters(), Arguments))
        if (integerTypeOf(Parameter->getType(), Names.AST) &&
            !Variables.isFixed(*Parameter) &&
            !Code.Carried.contains(Parameter) &&
            !Variables.pass(*Parameter, Passed, Next))
          Next[*Start[Parameter].Amount.asAtom()] = Polynomial::inexact();
      Call Made{.Source = &E, .When = Names.Known.possibly(Body.Here)};
      for (AtomId Id : Code.Frame)
        Made.Frame.push_back(Next[Id]);
      llvm::copy_if(Loops, std::back_inserter(Made.Loops),
                    std::mem_fn(&Level::Source));
      All.Calls.push_back(std::move(Made));
    };
    Body.run(*Function.getBody());
    Yielded.Data.insert_range(Body.Clobbered);
    markCertain(Body.Does, Code);
    All.Bounds = Body.Does.Bounds;
    Code.Everything = Body.Does;
  });
}

} // namespace hone::recursion
