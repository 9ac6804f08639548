// What a statement does to memory, and roughly what that costs.

#include "schedule/describe/Describer.h"

#include "clang/Basic/Builtins.h"

using namespace clang;

namespace hone::schedule {

using model::Term;
using reuse::Node;
using reuse::Reference;

static bool isRoot(const CallExpr &Call) {
  return llvm::is_contained({Builtin::BIsqrt, Builtin::BIsqrtf,
                             Builtin::BIsqrtl, Builtin::BI__builtin_sqrt,
                             Builtin::BI__builtin_sqrtf,
                             Builtin::BI__builtin_sqrtl},
                            Builtin::ID(Call.getBuiltinCallee()));
}

/// Subscripts go into addresses, and count for nothing.
static void countOperations(const Stmt &S, Statement &Into) {
  if (isa<ArraySubscriptExpr>(S) ||
      (isa<CallExpr>(S) && cast<CallExpr>(S).isLValue() && !extremeTakenBy(S)))
    return;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
      Binary && Binary->getOpcode() != BO_Assign && !Binary->isCommaOp())
    ++(Binary->getType()->isFloatingType() &&
               llvm::is_contained({BO_Div, BO_DivAssign}, Binary->getOpcode())
           ? Into.Divisions
           : Into.Operations);
  Into.Calls |= isLoop(S) || isa<SwitchStmt>(S);
  Into.Branches |= isa<IfStmt>(S);
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    for (const Decl *Each : Declarations->decls())
      Into.HasOwnMemory |= !cast<VarDecl>(Each)->getType()->isScalarType();
  for (const Stmt *Child : childrenOf(S))
    countOperations(*Child, Into);
}

int Describer::newArray(std::string Name) {
  Nest.Arrays.emplace_back();
  Result.Arrays.push_back({std::move(Name)});
  return Nest.Arrays.size() - 1;
}

bool Describer::declares(int Statement, const VarDecl &Variable) const {
  return llvm::any_of(Result.Statements[Statement].Written, [&](const Node *N) {
    return Code.Uses.isDeclaredIn(Variable, *N->Whole);
  });
}

bool Describer::dependsOn(const Polynomial &P, int Loop) const {
  return llvm::any_of(P.atoms(), [&](AtomId Id) {
    const Term &Own = Code.Values[Id];
    if (Nest.loopOf(Id) != None)
      return Nest.loopOf(Id) == Loop;
    return (Own.Loop != model::None &&
            Model.isWithin(Own.Loop, ModelLoops[Loop])) ||
           llvm::any_of(Own.Operands, [&](const Polynomial &Each) {
             return dependsOn(Each, Loop);
           });
  });
}

Move Describer::moveOf(const reuse::Address &At, int Loop) const {
  constexpr int64_t MaxSkip = 8;
  if (!At.IsExact)
    return Move::Skips;
  Move Result = Move::Stays;
  AtomId Counter = Nest.Loops[Loop].Counter;
  for (auto [Number, Each] : llvm::enumerate(At.Path)) {
    Polynomial Index = Numbers.usual(Each.Index);
    if (!dependsOn(Index, Loop))
      continue;
    int64_t Slope = Index.coefficientOf({Counter}),
            Length = std::abs(Slope * Steps[Loop]);
    ArrayRef<reuse::Step> Below = ArrayRef(At.Path).drop_front(Number + 1);
    bool IsNear = Length <= MaxSkip &&
                  !dependsOn(Index - atom(Counter) * Slope, Loop) &&
                  llvm::all_of(Below, std::mem_fn(&reuse::Step::Member));
    Result = std::max(Result, !IsNear                        ? Move::Jumps
                              : Length == 1 && Below.empty() ? Move::Steps
                                                             : Move::Skips);
  }
  return Result;
}

/// Fails if \p S names another variable that the nest changes.
std::optional<std::set<int>> Describer::countersIn(const Stmt &S,
                                                   int Statement) const {
  std::set<int> Named;
  VariableSet Pending = variablesIn(S);
  for (size_t I = 0; I < Pending.size(); ++I) {
    const VarDecl *Variable = Pending[I];
    bool IsKnown = !Code.Uses.changesIn(*Variable, *Root.Whole);
    for (int Each : Nest.Statements[Statement].Loops)
      if (Result.Loops[Each].Variable == Variable) {
        IsKnown = true;
        // With a longer step, it is computed from its loop's start.
        for (int Outer : Nest.loopsTo(Each))
          if (Outer == Each ||
              (std::abs(Steps[Each]) > 1 &&
               dependsOn(Steps[Each] > 0 ? Nest.Loops[Each].Least
                                         : Nest.Loops[Each].Most,
                         Outer)))
            Named.insert(Outer);
      }
    for (int Each : Result.Statements[Statement].Needs)
      if (const Description::Definition &Own = Result.Definitions[Each];
          llvm::is_contained(Own.Variables, Variable)) {
        IsKnown = true;
        Pending.insert_range(variablesIn(*Own.Written->Whole));
      }
    if (!IsKnown)
      return std::nullopt;
  }
  return Named;
}

void Describer::addUse(int Number, const Reference &Made) {
  Statement &Own = Nest.Statements[Number];
  Description::StatementSource &Source = Result.Statements[Number];
  const reuse::Base &From = *Made.At.From;
  if (From.Kind == reuse::Base::Object && From.Variable &&
      declares(Number, *From.Variable)) {
    Own.HasOwnMemory = true;
    return;
  }
  auto [Array, IsNew] = Arrays.try_emplace(&From);
  if (IsNew)
    Array->second = newArray(From.Name);
  QualType Type = Made.Written->getType();
  Use &New = Own.Uses.emplace_back(Use{
      .Array = Array->second,
      .Reads = Made.Reads,
      .Writes = Made.Writes,
      .IsCertain =
          !Made.IsConditional && Made.In->Kind == Node::Simple &&
          ((Source.Written.size() == 1 && Made.In == Source.Written[0]) ||
           llvm::any_of(Source.Needs,
                        [&](int Each) {
                          return Result.Definitions[Each].Written == Made.In;
                        })),
      .IsFloat = Type->isFloatingType(),
      .IsData = Made.Writes || !Type->isPointerType()});
  Source.Uses.push_back(&Made);
  for (int Each : Own.Loops)
    New.Moves[Each] = moveOf(Made.At, Each);
  std::string Spelled = Text.textOf(Made);
  if (std::optional<std::set<int>> Named =
          Spelled.empty() || Text.mayNameMore(*Made.Written, *Root.Whole)
              ? std::nullopt
              : countersIn(*Made.Written, Number)) {
    New.Names = std::move(*Named);
    New.Text =
        Texts.try_emplace({Spelled, Made.At}, Texts.size()).first->second;
  }
}

std::optional<Decline> Describer::addCall(int Number, const CallExpr &Call) {
  constexpr double InlinedOperations = 3;
  Statement &Own = Nest.Statements[Number];
  const FunctionDecl *Callee = Call.getDirectCallee();
  unsigned Builtin = Call.getBuiltinCallee();
  for (const Settled::Action *Each : Code.Model.stepsOf(Call)) {
    Own.Calls |= Each->Kind == model::Step::Loop;
    if (Each->Kind == model::Step::Access &&
        Model.Model.Accesses[Each->Number].Writes) {
      Own.HasOwnMemory = true;
      // What no pointer can lead to is no reference, like the state of `rand`.
      const model::Address &At = Model.Model.Accesses[Each->Number].At;
      if (Model.isPrivate(At) &&
          llvm::any_of(Model.buffersOf(At), [&](int Base) {
            const model::Base &Its = Model.Model.Bases[Base];
            return Its.Kind != model::Base::Local && Its.Name != model::Errno;
          }))
        return Decline{
            Reason::OpaqueCall, U.placeOf(Call.getBeginLoc()),
            reuse::quoted(U, Call) +
                " keeps state, which would show the order of iterations"};
    }
    if (Each->Kind != model::Step::Event)
      continue;
    const model::Event &Event = Model.Model.Events[Each->Number];
    if (Event.Kind == model::Event::SetsErrno) {
      SetErrno[Number] |= !StringRef(Event.Name).starts_with("sqrt");
      Own.Calls = true;
    } else if (Event.Kind != model::Event::Library) {
      return Decline{Reason::OpaqueCall, Event.Where,
                     "'" + Event.Name + "' would show the order of iterations"};
    }
  }
  if (isRoot(Call))
    ++Own.Divisions;
  else if (!Callee || !Callee->hasBody())
    Own.Calls |= !Builtin || !U.ast().BuiltinInfo.isConst(Builtin);
  else if (!Call.isLValue() && Call.getNumArgs() > 0)
    Own.Operations += InlinedOperations;

  // The region's own variables are registers, so a callee changes them without
  // a step.
  auto IsReachable = [&](const VarDecl *Variable) {
    QualType Type = Variable->getType();
    return !Type->isReferenceType() &&
           (Code.Uses.isDeclaredIn(*Variable, Code.Whole) ||
            (!Model.Code.Part && isa<ParmVarDecl>(Variable))) &&
           !declares(Number, *Variable) &&
           (!Type->isScalarType() || Code.Uses.isExposed(*Variable));
  };
  bool IsIndirect = contains(Call, llvm::IsaPred<LambdaExpr>), IsDirect = false;
  for (const VarDecl *Each : variablesIn(Call)) {
    IsDirect |= IsReachable(Each);
    IsIndirect |= Code.Uses.isDeclaredIn(*Each, Code.Whole) &&
                  !Each->getType()->isArithmeticType();
  }
  bool TakesAddress =
      Callee && Callee->hasBody() && !extremeTakenBy(Call) &&
      (isa<CXXMemberCallExpr>(Call) ||
       llvm::any_of(Call.arguments(), [](const Expr *Each) {
         return Each->isGLValue() || !Each->getType()->isArithmeticType();
       }));
  if (TakesAddress &&
      (IsDirect || (IsIndirect && contains(Code.Whole, [&](const Stmt &S) {
                      const VarDecl *Named =
                          isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
                      return Named && IsReachable(Named);
                    }))))
    return Decline{Reason::OpaqueCall, U.placeOf(Call.getBeginLoc()),
                   reuse::quoted(U, Call) + " may use a local of the loops"};
  return std::nullopt;
}

std::optional<Decline> Describer::addUses(int Number) {
  const Description::StatementSource &Source = Result.Statements[Number];
  SmallVector<const Node *> Parts;
  for (int Each : Source.Needs)
    Parts.push_back(Result.Definitions[Each].Written);
  llvm::append_range(Parts, Source.Written);
  std::optional<Decline> Refused;
  for (const Node *Part : Parts) {
    for (const Reference &Each : Code.referencesIn(*Part)) {
      if (!Each.At.From || (Each.At.From->IsLocal && !Each.At.From->Variable))
        return Decline{Reason::IndirectPointer,
                       U.placeOf(Each.Written->getBeginLoc()),
                       "hone cannot tell which array " +
                           reuse::quoted(U, *Each.Written) + " is in"};
      addUse(Number, Each);
    }
    forEachIn(*Part->Whole, [&](const Stmt &S) {
      if (const auto *Call = dyn_cast<CallExpr>(&S); Call && !Refused)
        Refused = addCall(Number, *Call);
    });
  }
  Statement &Own = Nest.Statements[Number];
  for (const Node *Part : Source.Written)
    countOperations(*Part->Whole, Own);
  for (const Reference *Maybe : Source.Uses)
    Own.Branches |= Maybe->IsConditional && !isa<CallExpr>(Maybe->Written) &&
                    llvm::none_of(Source.Uses, [&](const Reference *Sure) {
                      return !Sure->IsConditional && Sure->At == Maybe->At;
                    });
  return Refused;
}

/// The guard cannot name errno, to which a pointer to an int or a char could
/// lead. One that goes through more elements than errno has bytes does not.
bool Describer::mayBeErrno(const Reference &Made, const Use &Own,
                           const Position &At) {
  QualType Type = Made.Written->getType();
  const ASTContext &AST = U.ast();
  if (!Type->isIntegralOrEnumerationType() ||
      (AST.getTypeSize(Type) != AST.getTypeSize(AST.IntTy) &&
       AST.getTypeSize(Type) != AST.getCharWidth()) ||
      (Made.At.From->Kind == reuse::Base::Object && Made.At.From->Variable) ||
      (!Made.At.Path.empty() && Made.At.Path.back().Member))
    return false;
  if (!Made.At.IsExact || Made.At.Path.empty() || !Own.IsCertain ||
      !At.Tests.empty())
    return true;
  const Polynomial &Index = Made.At.Path.back().Index;
  return llvm::none_of(At.Loops, [&](int Each) {
    const Loop &Over = Nest.Loops[Each];
    int64_t Slope = Index.coefficientOf({Over.Counter}),
            Bytes = AST.getTypeSizeInChars(AST.IntTy).getQuantity();
    Constraints Assumed;
    for (int Inner : At.Loops)
      Assumed.push_back(Nest.extremeOf(
          Nest.Loops[Inner].Most - Nest.Loops[Inner].Least -
              (Inner == Each ? Bytes * std::abs(Steps[Each]) : 0),
          At.Loops, -1));
    return Slope != 0 && !dependsOn(Index - atom(Over.Counter) * Slope, Each) &&
           Numbers.assume(Assumed);
  });
}

// A root sets errno to one value only, so roots alone can change places.
void Describer::addErrno() {
  if (SetErrno.empty())
    return;
  int Errno = newArray(model::Errno.str());
  Nest.Arrays[Errno].IsErrno = true;
  bool ShowsOrder =
      llvm::any_of(llvm::make_second_range(SetErrno), std::identity());
  std::set<int> Users(llvm::make_first_range(SetErrno).begin(),
                      llvm::make_first_range(SetErrno).end());
  for (auto [Number, Source] : llvm::enumerate(Result.Statements))
    for (auto [Made, Own] :
         llvm::zip(Source.Uses, Nest.Statements[Number].Uses))
      if (Made && mayBeErrno(*Made, Own, Nest.Statements[Number])) {
        Users.insert(Number);
        ShowsOrder = true;
        Nest.Arrays[Errno].IsErrno = false;
      }
  for (int Each : ShowsOrder ? Users : std::set<int>()) {
    Nest.Statements[Each].Uses.push_back(
        {.Array = Errno, .Writes = true, .IsData = false});
    Result.Statements[Each].Uses.push_back(nullptr);
  }
}

} // namespace hone::schedule
