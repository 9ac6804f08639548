// Follows the control flow that counters decide.

#include "recursion/slice/Slicer.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

constexpr size_t MaxPaths = 48, MaxUnrolled = 9;

/// Takes the value from the variables that \p S may change.
static void forgetChanged(const Stmt &S, Bindings &Known) {
  for (auto &[Variable, Bound] : Known)
    if (Variable && Variable->getType()->isScalarType() &&
        !onlyReads(S, *Variable))
      Bound = {};
}

void Slicer::refuse(Reason Why, SourceLocation At, const Twine &Text) {
  // That data steers says most: nothing else would help then.
  if (!Refusal || (Why == Reason::DataSteers && Refusal->Why != Why))
    Refusal = Decline{Why, Names.U.placeOf(At), Text.str()};
}

std::optional<Decline> Slicer::repeat(llvm::function_ref<void()> Attempt) {
  auto Progress = [&] { return Yielded.size() + Variables.numCoordinates(); };
  for (size_t Before = -1; std::exchange(Before, Progress()) != Progress();) {
    Code.Paths.clear();
    Code.Stable.clear();
    Code.Loaded.clear();
    Code.UsedConstants.clear();
    Code.Everything = {};
    AroundCalls.clear();
    Refusal = Variables.assign();
    Attempt();
    checkStability();
  }
  return Refusal;
}

std::optional<Decline> Slicer::slice() {
  return repeat([&] {
    for (auto [Index, Function] : llvm::enumerate(Code.Calls.Functions)) {
      Walk Start{{unsigned(Index)}, Variables.bindingsOf(Index)};
      for (Walk &Each : run(*Function->getBody(), std::move(Start)))
        finish(std::move(Each));
    }
    for (const VarDecl *Each : Code.Carried)
      if (!Each->getType()->isScalarType())
        refuse(Reason::UnsupportedRecursion, Each->getLocation(),
               "'" + Each->getName() + "' changes from call to call");
    if (const std::optional<Message> &Escape = Code.Everything.Escape;
        Escape && !Refusal)
      Refusal = {Reason::UnsupportedRecursion, Escape->Where, Escape->Text};
    checkHoles();
    for (Path &Each : Code.Paths)
      Code.IsOpen ? closeLoops(Each) : checkSurvivors(Each);
  });
}

void Slicer::run(const Stmt &S, Walks &All) {
  Walks Next;
  for (Walk &Each : All)
    for (Walk &After : run(S, std::move(Each)))
      Next.push_back(std::move(After));
  All = std::move(Next);
  if (All.size() > MaxPaths) {
    refuse(Reason::TooComplex, S.getBeginLoc(),
           "more than " + Twine(MaxPaths) + " paths lead through it");
    All.resize(1);
  }
}

Slicer::Walks Slicer::branch(const Stmt &S, const Expr &Test, Walk W,
                             llvm::function_ref<Walks(bool, Walk)> Take) {
  Evaluator Control = controlAt(W);
  Formula Holds = Control.condition(Test);
  if (Names.Known.mentions(Holds, Symbol::Data) || !adopt(Control, Test, W))
    return {};
  if (!W.Loops.empty()) {
    for (bool Outcome : {true, false}) {
      Walk Within = W;
      Within.Inside &= Outcome ? Holds : !Holds;
      W.So = Take(Outcome, std::move(Within)).front().So;
    }
    forgetChanged(S, W.Known);
    return {W};
  }
  Walks Result;
  for (bool Outcome : {true, false}) {
    Formula When = Outcome ? Holds : !Holds;
    if (When.isNever() || (W.So.When & !When) == W.So.When)
      continue;
    Walk Taken = W;
    Taken.So.When &= When;
    llvm::append_range(Result, Take(Outcome, std::move(Taken)));
  }
  return Result;
}

Slicer::Walks Slicer::branch(const IfStmt &If, Walk W) {
  bool HasCalls = !Code.Calls.callsIn(If).empty();
  bool Matters = HasCalls || Code.IsOpen ||
                 contains(If, llvm::IsaPred<ReturnStmt>) ||
                 llvm::any_of(W.Known, [&](const auto &Each) {
                   return Each.first && Each.first->getType()->isScalarType() &&
                          !onlyReads(If, *Each.first);
                 });
  if (Matters && !If.getInit() && !If.getConditionVariable() && If.getCond() &&
      Code.Calls.callsIn(*If.getCond()).empty())
    if (Walks Split = branch(If, *If.getCond(), W,
                             [&](bool Outcome, Walk Taken) -> Walks {
                               const Stmt *S =
                                   Outcome ? If.getThen() : If.getElse();
                               return S ? run(*S, std::move(Taken))
                                        : Walks{std::move(Taken)};
                             });
        !Split.empty())
      return Split;
  if (HasCalls)
    refuse(Reason::DataSteers, If.getBeginLoc(),
           "data decides whether it calls itself here");
  else
    addWork({Step::Run, &If}, W);
  return {W};
}

Slicer::Walks Slicer::unroll(const ForStmt &For, const Walk &W) {
  Walks All{W};
  if (For.getInit())
    run(*For.getInit(), All);
  bool Jumps =
      contains(For, llvm::IsaPred<BreakStmt, ContinueStmt, ReturnStmt>);
  for (size_t Done = 0; For.getCond() && !Jumps && Done <= MaxUnrolled;
       ++Done) {
    std::set<int> Outcomes;
    for (Walk &Each : All) {
      Evaluator Control = controlAt(Each);
      Formula Holds = Control.condition(*For.getCond());
      bool IsControl = adopt(Control, *For.getCond(), Each);
      Outcomes.insert(!IsControl         ? 2
                      : Holds.isAlways() ? 1
                      : Holds.isNever()  ? 0
                                         : 2);
    }
    if (Outcomes == std::set{0})
      return All;
    if (Outcomes != std::set{1})
      break;
    run(*For.getBody(), All);
    if (For.getInc())
      run(*For.getInc(), All);
  }
  refuse(Reason::DataSteers, For.getBeginLoc(),
         "it calls itself in a loop whose length is not a small number");
  return {W};
}

Slicer::Walks Slicer::openLoop(const ForStmt &For, Walk W) {
  Walk Within = W;
  Bindings Outside = W.Known;
  forgetChanged(For, Outside);
  // The start of the loop may still use what the loop changes.
  Evaluator Control = controlAt(W);
  forgetChanged(*For.getBody(), Control.Known);
  std::optional<Level> Counted =
      Yielded.Closed.contains(&For) ||
              contains(For, llvm::IsaPred<BreakStmt, ContinueStmt, ReturnStmt>)
          ? std::nullopt
          : Control.open(For);
  if (Counted)
    Control.Clobbered.remove(Counted->Variable);
  if (!Counted || !adopt(Control, For, Within)) {
    addWork({Step::Run, &For}, W);
    return {W};
  }
  Counted->Position = Position++;
  Within.Loops.push_back(*Counted);
  Within.Inside &= Counted->Range;
  W.So = run(*For.getBody(), std::move(Within)).front().So;
  W.Known = std::move(Outside);
  return {W};
}

std::optional<Slicer::Walks> Slicer::openHelper(const Stmt &S, const Walk &W) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const FunctionDecl *Helper = Callee ? Callee->getDefinition() : nullptr;
  const FunctionDecl &Entry = Code.Calls.entry();
  if (!Code.IsOpen || !Helper || Yielded.Closed.contains(&S) ||
      !llvm::is_contained(Code.Calls.Helpers, Helper) ||
      llvm::is_contained(OpenHelpers, Helper) ||
      !Helper->getReturnType()->isVoidType() || Helper->isWeak() ||
      Helper->isTemplateInstantiation() || isa<CXXMethodDecl>(Helper) ||
      Helper->getNumParams() != Call->getNumArgs() ||
      Names.U.placeOf(Helper->getLocation()).File !=
          Names.U.placeOf(Entry.getLocation()).File ||
      !contains(*Helper->getBody(), llvm::IsaPred<ForStmt>) ||
      (!W.Loops.empty() &&
       contains(*Helper->getBody(), llvm::IsaPred<ReturnStmt>)))
    return std::nullopt;

  Walk Within = W;
  Evaluator Control = controlAt(W);
  Bindings Passed;
  for (auto [Parameter, Argument] :
       llvm::zip(Helper->parameters(), Call->arguments()))
    Passed[Parameter] = Control.initialiser(*Parameter, *Argument);
  if (!llvm::equal(Control.Known, W.Known) ||
      llvm::any_of(Passed,
                   [&](const auto &Each) {
                     return !isControl(Each.second) ||
                            Yielded.Data.contains(Each.first);
                   }) ||
      !adopt(Control, S, Within))
    return std::nullopt;
  for (auto &[Parameter, Given] : Passed)
    Within.Known[Parameter] = Given;

  Names.enter(*Helper);
  OpenHelpers.push_back(Helper);
  std::optional<Decline> Earlier = std::exchange(Refusal, std::nullopt);
  Walks After = run(*Helper->getBody(), std::move(Within));
  OpenHelpers.pop_back();
  if (std::exchange(Refusal, Earlier))
    Yielded.Closed.insert(&S);
  for (Walk &Each : After) {
    if (Each.MayHaveLeft)
      Yielded.Closed.insert(&S);
    Each.HasReturned = false;
    Each.Known.remove_if([&](const auto &Bound) {
      return Bound.first->getParentFunctionOrMethod() == Helper;
    });
  }
  return After;
}

/// Narrows the path by an `assert` on control. The proofs demand a path for
/// every frame, so the guard sends a call that would fail to the original.
bool Slicer::assume(const Stmt &S, Walk &W) {
  const Unit &U = Names.U;
  SourceLocation Use = U.sources().getExpansionLoc(S.getBeginLoc());
  if (!W.Loops.empty() || !isa<Expr>(S) ||
      llvm::none_of(U.macroUses(), [&](const MacroUse &Each) {
        return Each.NameLoc == Use && Each.Name->isStr("assert") &&
               !U.isUserCode(Each.Definition->getDefinitionLoc()) &&
               Each.Range.getEnd() ==
                   U.sources().getExpansionRange(S.getEndLoc()).getEnd();
      }))
    return false;
  const Expr *Test = nullptr;
  contains(S, [&](const Stmt &Part) {
    if (const auto *If = dyn_cast<IfStmt>(&Part))
      Test = If->getCond();
    const auto *Choice = dyn_cast<ConditionalOperator>(&Part);
    if (Choice && Choice->getType()->isVoidType())
      Test = Choice->getCond();
    return Test;
  });
  if (!Test)
    return false;
  Evaluator Control = controlAt(W);
  Formula Holds = Control.condition(*Test);
  if (Names.Known.mentions(Holds, Symbol::Data) ||
      !llvm::equal(Control.Known, W.Known) || !adopt(Control, *Test, W))
    return false;
  W.So.When &= Holds;
  return true;
}

Slicer::Walks Slicer::expression(const Expr &E, Step::StepKind Kind, Walk W) {
  const Expr *Core = E.IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Core);
      Full && !Full->cleanupsHaveSideEffects())
    Core = Full->getSubExpr()->IgnoreParens();
  bool HasCalls = !Code.Calls.callsIn(E).empty();
  const auto *Choice = dyn_cast<ConditionalOperator>(Core);
  if (HasCalls && Choice && Code.Calls.callsIn(*Choice->getCond()).empty())
    if (Walks Split = branch(E, *Choice->getCond(), W,
                             [&](bool Outcome, Walk Taken) {
                               return expression(Outcome
                                                     ? *Choice->getTrueExpr()
                                                     : *Choice->getFalseExpr(),
                                                 Kind, std::move(Taken));
                             });
        !Split.empty())
      return Split;

  if (Code.Calls.calleeOf(*Core) && Code.Calls.callsIn(E).size() == 1) {
    call(*cast<CallExpr>(Core), W);
    return {W};
  }
  if (!HasCalls && Kind == Step::Run) {
    if (std::optional<Walks> After = openHelper(*Core, W))
      return *After;
    if (Evaluator Control = controlAt(W);
        assume(E, W) || (Control.evaluate(E), adopt(Control, E, W)))
      return {W};
  }
  perform({Kind, &E}, W);
  return {W};
}

Slicer::Walks Slicer::run(const Stmt &S, Walk W) {
  if (W.HasReturned || isa<NullStmt>(S))
    return {W};
  if (const auto *Block = dyn_cast<CompoundStmt>(&S)) {
    Walks All{std::move(W)};
    for (const Stmt *Each : Block->body())
      run(*Each, All);
    return All;
  }
  if (const auto *E = dyn_cast<Expr>(&S))
    return expression(*E, Step::Run, std::move(W));
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return branch(*If, std::move(W));
  if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    const Expr *Result = Return->getRetValue();
    Walks All = !Result
                    ? Walks{W}
                    : expression(*Result,
                                 Result->getType()->isVoidType() ? Step::Run
                                                                 : Step::Return,
                                 W);
    for (Walk &Each : All)
      Each.HasReturned = true;
    return All;
  }
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(*Declarations, *Variable, W);
      else if (!isa<StaticAssertDecl>(Each))
        refuse(Reason::UnsupportedRecursion, Each->getLocation(),
               "the loops would lack this declaration");
    return {W};
  }
  const auto *For = dyn_cast<ForStmt>(&S);
  bool HasCalls = !Code.Calls.callsIn(S).empty();
  if (For && (HasCalls || Code.IsOpen))
    return HasCalls ? unroll(*For, W) : openLoop(*For, std::move(W));
  if (HasCalls)
    refuse(Reason::DataSteers, S.getBeginLoc(),
           "hone cannot tell which calls this statement makes");
  else
    addWork({Step::Run, &S}, W);
  return {W};
}

} // namespace hone::recursion
