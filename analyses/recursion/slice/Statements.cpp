// Statements inside work.

#include "recursion/slice/Evaluator.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace hone::recursion {

/// Whether control never passes from the end of \p S to what follows.
static bool alwaysReturns(const Stmt &S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return !Block->body_empty() && alwaysReturns(*Block->body_back()) &&
           !contains(S, llvm::IsaPred<BreakStmt, ContinueStmt>);
  return isa<ReturnStmt>(S);
}

void Evaluator::giveUp(const Stmt &S, const Twine &Why) {
  if (!Does.Opaque)
    Does.Opaque = Names.say(S.getBeginLoc(), Why);
  MayHaveLeft = true;
  forEachIn(S, [&](const Stmt &Part) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(Part) ? variableNamedBy(&Part) : nullptr;
    if (!Variable ||
        (!Variable->hasLocalStorage() && !Names.isState(*Variable)))
      return;
    Value Place{.Kind = Value::Local, .Variable = Variable};
    if (!Variable->getType()->isReferenceType() && !onlyReads(S, *Variable))
      observe(Place);
    else if (Known.contains(Variable))
      observe(Known.lookup(Variable));
    else if (!Inner.contains(Variable))
      Does.LiveIn.insert(Variable);
  });
}

Value Evaluator::initialiser(const VarDecl &Variable, const Expr &E) {
  Value Result = evaluate(E);
  QualType Type = Variable.getType();
  // The length of its rows may be another than that of the array's.
  if (Type->isVariablyModifiedType() || Type.isVolatileQualified() ||
      (Type->isRecordType() && Result.Kind != Value::Unknown)) {
    observe(Result);
    return {};
  }
  return Result;
}

void Evaluator::declare(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  if (Type.isDestructedType() || Variable.hasAttr<CleanupAttr>() ||
      Type->isVariablyModifiedType() || isa<DecompositionDecl>(Variable) ||
      (!Variable.hasLocalStorage() && Variable.hasInit() &&
       !Variable.getInit()->isConstantInitializer(AST, false)))
    Does.Opaque = Names.say(Variable.getLocation(),
                            "hone does not follow this declaration");
  if (!Variable.hasLocalStorage())
    return;
  Inner.insert(&Variable);
  Known.erase(&Variable);
  if (!Variable.hasInit())
    return;
  Value Initial = initialiser(Variable, *Variable.getInit());
  if (Names.isConstant(Variable) && !Names.Yielded.Data.contains(&Variable) &&
      (Initial.Kind != Value::Unknown || Type->isReferenceType()))
    Known[&Variable] = Initial;
  else
    observe(Initial);
}

void Evaluator::branch(const IfStmt &If) {
  if (If.isConsteval())
    return giveUp(If, "hone does not follow this statement");
  for (const Stmt *Each :
       {If.getInit(),
        static_cast<const Stmt *>(If.getConditionVariableDeclStmt())})
    if (Each)
      run(*Each);
  Formula Test = condition(*If.getCond());
  observe(Test);
  Formula Rest;
  for (auto [Taken, When] :
       {std::pair(If.getThen(), Test), {If.getElse(), !Test}}) {
    if (!Taken)
      continue;
    Formula Before = Helpers.empty() ? Formula() : Helpers.back().Rest;
    if (!Helpers.empty())
      Helpers.back().Rest &= When;
    under(When, [&] { run(*Taken); });
    if (!Helpers.empty())
      Helpers.back().Rest = Before;
    if (alwaysReturns(*Taken))
      Rest &= !When;
  }
  Here &= Rest;
}

void Evaluator::leave(const ReturnStmt &Return) {
  Value Result;
  if (const Expr *Returned = Return.getRetValue()) {
    Result = evaluate(*Returned);
    // What a reference to const leads to is taken as read here.
    if (Returned->isGLValue() && Returned->getType().isConstQualified() &&
        Returned->getType()->isScalarType() && Result.Kind != Value::Address &&
        Result.Kind != Value::Unknown) {
      Result = load(Result, *Returned);
      Result.IsHeld = true;
    }
  }
  MayHaveLeft |= Uncertainty > 0 || Helpers.empty();
  if (Helpers.empty())
    return observe(Result);
  Activation &Current = Helpers.back();
  Current.Results.emplace_back(
      Loops.size() > Current.OuterLoops ? dataDecides() : Current.Rest, Result);
}

std::optional<Level> Evaluator::open(const ForStmt &Loop) {
  const VarDecl *Variable = nullptr;
  const Expr *Start = nullptr;
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Loop.getInit());
      Declarations && Declarations->isSingleDecl()) {
    Variable = dyn_cast<VarDecl>(Declarations->getSingleDecl());
    Start = Variable ? Variable->getInit() : nullptr;
  } else if (const auto *Set = dyn_cast_or_null<BinaryOperator>(Loop.getInit());
             Set && Set->getOpcode() == BO_Assign) {
    Variable = variableNamedBy(Set->getLHS());
    Start = Set->getRHS();
  }
  if (!Variable || !Start || !Variable->hasLocalStorage() || !Loop.getCond() ||
      !Loop.getInc() || Loop.getConditionVariable() ||
      !integerTypeOf(Variable->getType(), AST) ||
      !onlyReads(*Loop.getBody(), *Variable))
    return std::nullopt;

  Evaluator Header(Names, Known);
  Header.IsControl = IsControl;
  Header.Helpers = Helpers;
  Value First = Header.evaluate(*Start);
  size_t OnEntry = Header.Does.Bounds.size();
  AtomId Id = Names.counterOf(Loop, *Variable);
  Polynomial Counter = atom(Id);
  Header.Known[Variable] = numberOf(Counter);
  Bindings Before = Header.Known;
  Formula Test = Header.condition(*Loop.getCond());
  size_t InTest = Header.Does.Bounds.size();
  Header.IsControl = true;
  Header.Helpers.clear();
  Header.evaluate(*Loop.getInc());
  Polynomial Advance = Header.Known[Variable].Amount - Counter;
  if (IsControl)
    Names.pin(Advance);
  int64_t Step = Advance.asNumber().value_or(0), Sign = Step < 0 ? -1 : 1;
  Header.Known[Variable] = numberOf(Counter);
  if (!Header.foundOnlyControl() || First.Kind != Value::Number || !Step ||
      !isAffine(First.Amount) || !llvm::equal(Before, Header.Known) ||
      !onlyReads(*Loop.getCond(), *Variable))
    return std::nullopt;

  // `i != n` is `i < n` if the counter starts at or before n.
  for (const Polynomial &Each : Test.tests())
    if (Test == !equal(Each + 1, 0) && Each.coefficientOf({Id}) == -Step &&
        Step == Sign) {
      Header.Does.Bounds.insert(
          Header.Does.Bounds.begin(),
          {Names.Known.substitute(Each + 1, {{Id, First.Amount}}),
           {64, false}});
      ++OnEntry, ++InTest;
      Test = atLeast(Each, 0);
    }
  // Once false, the test must stay so. It must also become false.
  bool Ends = false;
  for (const Formula &Each : Test.conjuncts()) {
    int64_t Slope = Each.Value.coefficientOf({Id});
    if (Each.Kind != Formula::NotNegative || Slope * Sign > 0 ||
        Names.Known.leavesOf(Each.Value - Counter * Slope).contains(Id))
      return std::nullopt;
    Ends |= Slope != 0;
  }
  if (!Ends)
    return std::nullopt;

  Polynomial Gone = (Counter - First.Amount) * Sign;
  Formula Started =
      atLeast(Gone, 0) &
      equal(Names.Known.divide(Symbol::Floor, Gone, Step * Sign) * Step * Sign,
            Gone);
  Formula Tested =
      Started &
      (equal(Gone, 0) | Names.Known.substitute(Test, {{Id, Counter - Step}}));
  for (auto [Index, Each] : llvm::enumerate(Header.Does.Bounds))
    Each.When &=
        Names.Known.possibly(Here) & (Index < OnEntry  ? Formula()
                                      : Index < InTest ? Tested
                                                       : Started & Test);
  for (Access &Each : Header.Does.Accesses) {
    Each.When = Names.Known.possibly(Here);
    Each.IsCertain &= !Uncertainty && !MayHaveLeft;
  }
  Does.add(Header.Does);
  if (Known.contains(Variable))
    Clobbered.insert(Variable);
  Known[Variable] = numberOf(Counter);
  return Level{Id, First.Amount, Step, Started & Test, &Loop, Variable};
}

void Evaluator::loop(const ForStmt &For) {
  std::optional<Level> Counted = open(For);
  if (!Counted) {
    if (For.getInit())
      run(*For.getInit());
    Loops.emplace_back();
    under({}, [&] {
      for (const Stmt *Each : childrenOf(For))
        if (Each != For.getInit())
          under({}, [&] { run(*Each); });
    });
    Loops.pop_back();
    return;
  }
  const VarDecl *Variable = Counted->Variable;
  observe(Counted->Range);
  Loops.push_back(*Counted);
  under(Counted->Range, [&] { run(*For.getBody()); });
  Loops.pop_back();
  Known.erase(Variable);
  if (isa<DeclStmt>(For.getInit())) {
    Inner.insert(Variable);
  } else if (!Inner.contains(Variable)) {
    Does.Assigned.insert(Variable);
    Defined.insert(Variable);
  }
}

void Evaluator::run(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S)) {
    // The test of a loop or a switch comes here too.
    Value Result = evaluate(*E);
    if (E->isGLValue() && E->getType().isVolatileQualified())
      giveUp(S, "this access is volatile or atomic");
    if (!E->isGLValue() && !IsControl)
      observe(Result);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(&S)) {
    branch(*If);
  } else if (const auto *For = dyn_cast<ForStmt>(&S)) {
    loop(*For);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    leave(*Return);
  } else if (isa<WhileStmt, DoStmt, SwitchStmt, SwitchCase>(S)) {
    // A jump may enter the body of a switch anywhere.
    Loops.emplace_back();
    for (const Stmt *Each : childrenOf(S)) {
      bool IsJumpedInto = isa<SwitchStmt>(S) && isa<CompoundStmt>(Each);
      for (const Stmt *Part : IsJumpedInto ? childrenOf(*Each)
                                           : SmallVector<const Stmt *, 4>{Each})
        under({}, [&] { run(*Part); });
    }
    Loops.pop_back();
  } else if (isa<CompoundStmt, AttributedStmt>(S)) {
    for (const Stmt *Each : childrenOf(S))
      if (isa<SwitchCase>(Each))
        giveUp(S, "hone does not follow this statement");
      else
        run(*Each);
  } else if (!isa<NullStmt, BreakStmt, ContinueStmt>(S)) {
    giveUp(S, "hone does not follow this statement");
  }
}

} // namespace hone::recursion
