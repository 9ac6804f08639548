// Takes a loop apart into loops, tests, definitions and statements.

#include "schedule/describe/Describer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::schedule {

using model::Term;
using reuse::Node;
using reuse::Span;

VariableSet variablesIn(const Stmt &S) {
  VariableSet Found;
  forEachIn(S, [&](const Stmt &Part) {
    if (const VarDecl *Variable =
            isa<DeclRefExpr>(Part) ? variableNamedBy(&Part) : nullptr)
      Found.insert(Variable);
  });
  return Found;
}

Describer::Describer(reuse::Body &Code, const Node &Root, const Editor &Text,
                     VariableSet &Spoiled)
    : Code(Code), Model(Code.Model.Code), U(Model.Code.U), Root(Root),
      Text(Text), Spoiled(Spoiled), Numbers(Code, Root, Text, Result) {}

Decline Describer::unsupported(const Stmt &At, const Twine &Why) const {
  return {Reason::UnsupportedRegion, U.placeOf(At.getBeginLoc()), Why.str()};
}

Polynomial Describer::valueOf(const Expr &E, Constraints &Assumed) {
  if (const model::Anchor *Known = Model.anchorAt(E))
    return Numbers.regular(Known->Value, Current.Loops, Assumed);
  const auto *Literal = dyn_cast<IntegerLiteral>(&E);
  return Literal && Literal->getValue().getActiveBits() < 32 &&
                 Literal->getLocation().isFileID()
             ? int64_t(Literal->getValue().getZExtValue())
             : Polynomial::inexact();
}

void Describer::addSetter(const VarDecl &Variable, Polynomial Value,
                          int Definition) {
  if (isDeclaredInside(Variable))
    return;
  ++Current.Order;
  Nest.Setters.push_back({Current, numberOf(Variable), None, std::move(Value)});
  Result.Setters.push_back({&Variable, Definition});
}

bool Describer::addLoop(const Node &Loop) {
  const std::optional<reuse::Counter> &Counts = Loop.Counts;
  if (!Counts || !Counts->Test || !Counts->Start || !Counts->Stride ||
      Loop.IsBrokenOff || Loop.Binder || Loop.Whole != Loop.Core ||
      Spoiled.contains(Counts->Variable) ||
      !Counts->Variable->getType()->isBuiltinType() ||
      U.ast().getTypeSize(Counts->Variable->getType()) < 32 ||
      Counts->Bound->HasSideEffects(U.ast(), false) ||
      !Code.Model.readsSteadily(*Counts->Bound))
    return false;
  int Parent = Current.Loops.empty() ? None : Current.Loops.back();
  if (Current.Tests.empty())
    Numbers.offerHeader(Loop, Parent);
  Constraints Assumed;
  int64_t Step = Numbers.regular(*Counts->Stride, Current.Loops, Assumed)
                     .asNumber()
                     .value_or(0);
  bool Rises = Counts->Approach == BO_LT || Counts->Approach == BO_LE,
       IsStrict = Counts->Approach == BO_LT || Counts->Approach == BO_GT;
  Polynomial First = Numbers.affine(
                 Numbers.regular(*Counts->Start, Current.Loops, Assumed)),
             Last = Numbers.affine(valueOf(*Counts->Bound, Assumed)) -
                    int64_t(IsStrict) * (Rises ? 1 : -1);
  if (Step == 0 || std::abs(Step) > 1024 || Rises != (Step > 0) ||
      !Numbers.spell(First) || !Numbers.spell(Last))
    return false;
  // A negative counter would compare as a large number.
  if (Counts->Bound->getType()->isUnsignedIntegerType())
    Assumed.push_back(
        Nest.extremeOf(Rises ? First : Last + Step, Current.Loops, -1));
  if (!Numbers.assume(Assumed))
    return false;

  addSetter(*Counts->Variable, First);
  int Number = Nest.Loops.size();
  schedule::Loop &Made = Nest.Loops.emplace_back(
      schedule::Loop{Counts->Id, Rises ? First : Last, Rises ? Last : First, 1,
                     Rises ? 1 : -1, Parent});
  if (std::optional<int64_t> Length = Numbers.valueToday(
          Nest.extremeOf(Made.Most - Made.Least, Current.Loops, 1)))
    Made.Trips = *Length / std::abs(Step) + 1;
  Result.Loops.push_back({Counts->Variable, atom(Counts->Id)});
  ModelLoops.push_back(Code.loopOf(*Loop.Core));
  Steps.push_back(Step);
  if (isDeclaredInside(*Counts->Variable))
    Declared[Counts->Variable] = Number;

  Current.Loops.push_back(Number);
  if (Loop.IsContinued)
    addStatement(Loop.Children, /*Continues=*/true);
  else
    addBlock(*Loop.Children.front());
  addSetter(*Counts->Variable, atom(Counts->Id) + Step);
  Current.Loops.pop_back();
  return true;
}

std::optional<Test> Describer::testOf(const Expr &Condition, bool Outcome,
                                      Constraints &Assumed) {
  constexpr size_t MaxCases = 4;
  const Expr &E = *Condition.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(&E);
      Not && Not->getOpcode() == UO_LNot)
    return testOf(*Not->getSubExpr(), !Outcome, Assumed);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (Binary && Binary->isLogicalOp()) {
    std::optional<Test> Left = testOf(*Binary->getLHS(), Outcome, Assumed),
                        Right = testOf(*Binary->getRHS(), Outcome, Assumed);
    if (!Left || !Right)
      return std::nullopt;
    Test All;
    if ((Binary->getOpcode() == BO_LOr) == Outcome)
      llvm::append_range(All = *Left, *Right);
    else
      for (const Constraints &A : *Left)
        for (const Constraints &B : *Right)
          llvm::append_range(All.emplace_back(A), B);
    return All.size() <= MaxCases ? std::optional(All) : std::nullopt;
  }
  if (!Binary || !(Binary->isRelationalOp() || Binary->isEqualityOp()) ||
      !Binary->getLHS()->getType()->isIntegerType())
    return std::nullopt;
  Polynomial Left = valueOf(*Binary->getLHS(), Assumed),
             Right = valueOf(*Binary->getRHS(), Assumed),
             Lead = Numbers.affine(Left - Right);
  if (!Numbers.spell(Lead))
    return std::nullopt;
  if (Binary->getLHS()->getType()->isUnsignedIntegerType())
    for (const Polynomial &Each : {Left, Right})
      Assumed.push_back(Nest.extremeOf(Each, Current.Loops, -1, &Assumed));
  switch (Outcome ? Binary->getOpcode()
                  : BinaryOperator::negateComparisonOp(Binary->getOpcode())) {
  case BO_LT:
    return Test{{-Lead - 1}};
  case BO_LE:
    return Test{{-Lead}};
  case BO_GT:
    return Test{{Lead - 1}};
  case BO_GE:
    return Test{{Lead}};
  case BO_EQ:
    return Test{{Lead, -Lead}};
  default:
    return Test{{Lead - 1}, {-Lead - 1}};
  }
}

bool Describer::addBranch(const Node &Branch) {
  const auto &If = cast<IfStmt>(*Branch.Core);
  Constraints Assumed;
  if (If.getInit() || If.getConditionVariable() ||
      Branch.Whole != Branch.Core ||
      If.getCond()->HasSideEffects(U.ast(), false) ||
      !Code.Model.readsSteadily(*If.getCond()))
    return false;
  std::optional<Test> Arms[] = {
      testOf(*If.getCond(), true, Assumed),
      If.getElse() ? testOf(*If.getCond(), false, Assumed) : Test()};
  if (!Arms[0] || !Arms[1] ||
      llvm::none_of(*Arms[0],
                    [&](const auto &All) {
                      return llvm::any_of(All, [&](const Polynomial &Each) {
                        return Code.variesIn(Each, *Root.Whole);
                      });
                    }) ||
      !Numbers.assume(Assumed))
    return false;
  for (auto [Arm, When] : llvm::zip(Branch.Children, Arms)) {
    Current.Tests.push_back(*When);
    addBlock(*Arm);
    Current.Tests.pop_back();
  }
  return true;
}

std::set<int> Describer::needsOf(const Stmt &S) const {
  std::set<int> Needs;
  for (const VarDecl *Each : variablesIn(S))
    if (auto Known = Defined.find(Each); Known != Defined.end()) {
      const std::set<int> &Earlier = Result.Definitions[Known->second].Needs;
      Needs.insert(Earlier.begin(), Earlier.end());
      Needs.insert(Known->second);
    }
  return Needs;
}

bool Describer::isRepeatable(const Node &N, const Expr &Value,
                             const VariableSet &Own) const {
  auto IsCounter = [&](const VarDecl *Variable) {
    return llvm::any_of(Current.Loops, [&](int Each) {
      return Result.Loops[Each].Variable == Variable;
    });
  };
  auto IsWritten = [&](const reuse::Reference &Read) {
    return llvm::any_of(Code.referencesIn(Root), [&](auto &Write) {
      return Write.Writes && Write.At.From == Read.At.From;
    });
  };
  return !Value.HasSideEffects(U.ast(), false) &&
         !Text.mayNameMore(*N.Whole, *Root.Whole) &&
         (Code.Model.readsSteadily(Value) ||
          llvm::none_of(Code.referencesIn(N), IsWritten)) &&
         !contains(Value,
                   [&](const Stmt &S) {
                     return isa<CompoundLiteralExpr, LambdaExpr,
                                MaterializeTemporaryExpr>(S) ||
                            (isa<CallExpr>(S) &&
                             !Code.Model.isSteady(cast<CallExpr>(S)));
                   }) &&
         llvm::all_of(variablesIn(Value), [&](const VarDecl *Each) {
           return !Code.Uses.changesIn(*Each, *Root.Whole) || IsCounter(Each) ||
                  Defined.contains(Each) || Own.contains(Each);
         });
}

bool Describer::addDefinition(const Node &N, Span Later) {
  SmallVector<std::pair<const VarDecl *, const Expr *>, 2> Values;
  const auto *Set = dyn_cast<BinaryOperator>(N.Whole);
  if (const auto *Declarations = dyn_cast<DeclStmt>(N.Whole))
    for (const Decl *Each : Declarations->decls())
      Values.emplace_back(cast<VarDecl>(Each), cast<VarDecl>(Each)->getInit());
  else if (Set && Set->getOpcode() == BO_Assign &&
           isa<DeclRefExpr>(Set->getLHS()) && Set->getBeginLoc().isFileID())
    Values.emplace_back(variableNamedBy(Set->getLHS()), Set->getRHS());

  VariableSet Own;
  for (auto [Variable, Value] : Values) {
    if (!Variable || !Value || !Variable->hasLocalStorage() ||
        Spoiled.contains(Variable) || !isRepeatable(N, *Value, Own))
      return false;
    QualType Type = Variable->getType();
    if (Set ? isDeclaredInside(*Variable) || Defined.contains(Variable)
            : Code.Uses.changesIn(*Variable, *Root.Whole) != 1)
      return false;
    if ((Set || !Type->isReferenceType()) &&
        (!Type->isScalarType() || Code.Uses.isExposed(*Variable)))
      return false;
    // A number is worth repeating only if it is cheap, and a loop needs it.
    if (Type->isFloatingType() &&
        (contains(*Value,
                  [](const Stmt &S) {
                    return isa<BinaryOperator>(S) &&
                           cast<BinaryOperator>(S).getOpcode() == BO_Div;
                  }) ||
         llvm::none_of(Later, [&](const Node *Each) {
           return Each->Kind == Node::Loop &&
                  variablesIn(*Each->Whole).contains(Variable);
         })))
      return false;
    Own.insert(Variable);
  }
  if (Own.empty())
    return false;
  int Number = Result.Definitions.size();
  std::set<int> Needs = needsOf(Set ? *Set->getRHS() : *N.Whole);
  addSetter(*Own.front(), 0, Number);
  ++Current.Order;
  Result.Definitions.push_back(
      {&N, {Own.begin(), Own.end()}, Current, std::move(Needs)});
  for (const VarDecl *Each : Own) {
    Defined[Each] = Number;
    if (!Set)
      Declared[Each] = Current.Loops.back();
  }
  return true;
}

/// Whether statements in other loops can be given these variables.
bool Describer::staysVisible(const DeclStmt &Declarations) const {
  return llvm::all_of(Declarations.decls(), [&](const Decl *Each) {
    const auto &Variable = cast<VarDecl>(*Each);
    QualType Type = Variable.getType();
    const ArrayType *Array = U.ast().getAsArrayType(Type);
    QualType Element = Array ? Array->getElementType() : Type;
    return Variable.hasLocalStorage() && Element->isBuiltinType() &&
           Element->isArithmeticType() && !Element.isVolatileQualified() &&
           (Array ? !Variable.hasInit() && cellsOf(Variable) <= MaxCells
                  : !Code.Uses.isExposed(Variable)) &&
           Text.canRename(Variable, *Root.Whole);
  });
}

void Describer::addStatement(Span Written, bool Continues) {
  int Number = Nest.Statements.size();
  ++Current.Order;
  Nest.Statements.push_back({Current});
  Description::StatementSource &Made =
      Result.Statements.emplace_back(Written, Continues);
  for (int Each : llvm::make_second_range(Defined))
    Made.Visible.insert(Each);
  VariableSet Named;
  for (const Node *Each : Written) {
    Made.Needs.merge(needsOf(*Each->Whole));
    Named.insert_range(variablesIn(*Each->Whole));
    if (const auto *Declarations = dyn_cast<DeclStmt>(Each->Whole))
      for (const Decl *D : Declarations->decls())
        if (cast<VarDecl>(D)->hasInit())
          Named.insert(cast<VarDecl>(D));
  }
  for (const VarDecl *Each : Named) {
    bool Changes = llvm::any_of(Written, [&](const Node *N) {
      return Code.Uses.changesIn(*Each, *N->Whole);
    });
    if ((Defined.contains(Each) && !Changes) ||
        llvm::any_of(Current.Loops, [&](int Loop) {
          return Result.Loops[Loop].Variable == Each;
        }))
      continue;
    if (Code.Uses.changesIn(*Each, *Root.Whole) &&
        Each->getType()->isScalarType() && !Code.Uses.isExposed(*Each) &&
        (Declared.contains(Each) || !declares(Number, *Each)))
      Scalars[Each].push_back(Number);
  }
}

void Describer::addBlock(const Node &Block) {
  llvm::SaveAndRestore Outside(Defined);
  for (Span Rest = Block.Children; !Rest.empty(); Rest = Rest.drop_front()) {
    const Node &N = *Rest.front();
    if (isa<NullStmt>(N.Whole) ||
        (N.Kind == Node::Simple && addDefinition(N, Rest.drop_front())))
      continue;
    // A later iteration, or what follows, would see the new value.
    for (const VarDecl *Each : llvm::make_first_range(Defined))
      if (Code.Uses.changesIn(*Each, *N.Whole))
        Spoiled.insert(Each);
    if (const auto *Declarations = dyn_cast<DeclStmt>(N.Whole)) {
      if (!staysVisible(*Declarations)) {
        addStatement(Rest);
        Result.Statements.back().IsMerged = true;
        return;
      }
      bool Sets = false;
      for (const Decl *Each : Declarations->decls()) {
        Declared[cast<VarDecl>(Each)] = Current.Loops.back();
        Sets |= cast<VarDecl>(Each)->hasInit();
      }
      if (!Sets)
        continue;
    }
    if (N.Kind == Node::Block && N.Whole == N.Core)
      addBlock(N);
    else if (!(N.Kind == Node::Loop && addLoop(N)) &&
             !(N.Kind == Node::If && addBranch(N)))
      addStatement(Rest.take_front());
  }
}

/// The model's tests, with those of callees, show where a loop's ends differ.
void Describer::findEdges(int Number) {
  constexpr int64_t MaxEdge = 8;
  Loop &Own = Nest.Loops[Number];
  auto Add = [&](const Polynomial &Margin, bool IsInside) {
    Polynomial Test = Numbers.usual(Margin);
    int64_t Slope = Test.coefficientOf({Own.Counter});
    if (std::abs(Slope) != 1)
      return;
    Polynomial Zero = atom(Own.Counter) - Test * Slope;
    std::optional<int64_t> Low = Numbers.usual(Zero - Own.Least).asNumber(),
                           High = Numbers.usual(Own.Most - Zero).asNumber();
    // Where a margin is 0, it is like its positive side.
    if (Low && *Low < MaxEdge)
      Own.LowEdge = std::max(Own.LowEdge, *Low + (IsInside && Slope < 0));
    else if (High && *High < MaxEdge)
      Own.HighEdge = std::max(Own.HighEdge, *High + (IsInside && Slope > 0));
  };
  for (const model::Condition &Each : Model.Model.Conditions) {
    if (Each.Kind == model::Condition::NotNegative ||
        Each.Kind == model::Condition::Zero)
      Add(Each.Value, true);
    if (Each.Kind == model::Condition::Zero)
      Add(-Each.Value, true);
  }
  for (AtomId Id = 0; Id < Code.Values.size(); ++Id)
    if (const Term &Each = Code.Values[Id];
        Each.Kind == Term::Min || Each.Kind == Term::Max)
      Add(Each.Operands[0] - Each.Operands[1], false);
}

/// A loop with a longer step gets a counter that counts its iterations.
void Describer::countStrides() {
  for (auto [Own, Step, Source] : llvm::zip(Nest.Loops, Steps, Result.Loops)) {
    if (std::abs(Step) == 1)
      continue;
    AtomId Old = Own.Counter;
    Polynomial Count = Code.Values.add({});
    Source.Value = (Step > 0 ? Own.Least : Own.Most) + Count * Step;
    Own = {*Count.asAtom(), 0,        Own.Most - Own.Least, std::abs(Step), 1,
           Own.Parent,      Own.Trips};
    auto Replace = [&](Polynomial &P) {
      P = P.substitute(
          [&](AtomId Id) { return Id == Old ? Source.Value : atom(Id); });
    };
    auto ReplaceIn = [&](Position &At) {
      for (Test &Any : At.Tests)
        for (Constraints &All : Any)
          llvm::for_each(All, Replace);
    };
    for (Loop &Each : Nest.Loops) {
      Replace(Each.Least);
      Replace(Each.Most);
    }
    for (Statement &Each : Nest.Statements) {
      ReplaceIn(Each);
      for (Use &Access : Each.Uses)
        llvm::for_each(Access.Subscripts, Replace);
    }
    for (Setter &Each : Nest.Setters) {
      ReplaceIn(Each);
      Replace(Each.Value);
    }
  }
}

OrDecline<Description> Describer::run() {
  constexpr size_t MaxStatements = 40, MaxReferences = 256, MaxLoops = 16;
  if (Root.Fence)
    return *Root.Fence;
  if (Root.JumpsOut || Root.IsBrokenOff)
    return unsupported(*Root.Whole, "an iteration may leave this loop");
  if (Root.HoldsParallelLoop || !addLoop(Root))
    return unsupported(*Root.Whole,
                       "this loop does not count between bounds that are known "
                       "when it starts");
  for (const Description::LoopSource &Each : Result.Loops)
    if (Scalars.contains(Each.Variable))
      Spoiled.insert(Each.Variable);
  for (const Description::Definition &Each : Result.Definitions)
    for (const VarDecl *Variable : Each.Variables)
      if (Scalars.contains(Variable))
        Spoiled.insert(Variable);
  if (Nest.Statements.empty())
    return Decline{Reason::NoBenefit, U.placeOf(Root.Whole->getBeginLoc()),
                   "its loops do nothing"};
  if (Nest.Statements.size() > MaxStatements || Nest.Loops.size() > MaxLoops ||
      Root.EndReference - Root.FirstReference > MaxReferences)
    return Decline{Reason::TooComplex, U.placeOf(Root.Whole->getBeginLoc()),
                   "it has too many statements to be reordered"};
  if (std::optional<Decline> Refused = checkNames())
    return *Refused;
  for (int Each : llvm::seq<int>(Nest.Statements.size()))
    if (std::optional<Decline> Refused = addUses(Each))
      return *Refused;
  for (int Each : llvm::seq<int>(Nest.Arrays.size()))
    addSubscripts(Each);
  privatiseArrays();
  for (const auto &[Variable, Users] : Scalars)
    addScalar(*Variable, Users);
  addErrno();
  for (int Each : llvm::seq<int>(Nest.Loops.size()))
    findEdges(Each);
  countStrides();
  Nest.Atoms = Code.Values.size();
  Nest.SumsReorder = U.command().Host.Level == FloatFreedom::Reorders;
  return std::move(Result);
}

OrDecline<Description> describe(reuse::Body &Code, const Node &Root,
                                const Editor &Text) {
  for (VariableSet Spoiled;;) {
    size_t Before = Spoiled.size();
    OrDecline<Description> Made = Describer(Code, Root, Text, Spoiled).run();
    if (Spoiled.size() == Before)
      return Made;
  }
}

} // namespace hone::schedule
