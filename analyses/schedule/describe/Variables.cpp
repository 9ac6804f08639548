// Finds the variables of which each iteration could have its own: those that no
// iteration reads before it has set them.

#include "schedule/describe/Describer.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone::schedule {

using reuse::Node;

/// Whether \p S always sets \p Variable, and only then may use it.
static bool setsFirst(const Stmt &S, const VarDecl &Variable) {
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return For->getInit() && setsFirst(*For->getInit(), Variable);
  const auto *Set = dyn_cast<BinaryOperator>(&S);
  if (!Set || Set->getOpcode() != BO_Assign)
    return false;
  return variableNamedBy(Set->getLHS()) == &Variable
             ? !variablesIn(*Set->getRHS()).contains(&Variable)
             : !variablesIn(*Set->getLHS()).contains(&Variable) &&
                   setsFirst(*Set->getRHS()->IgnoreParenImpCasts(), Variable);
}

static bool runsWhenever(const Statement &First, const Statement &Later) {
  return ArrayRef(Later.Tests).take_front(First.Tests.size()) ==
         ArrayRef(First.Tests);
}

int64_t cellsOf(const VarDecl &Variable) {
  const ASTContext &AST = Variable.getASTContext();
  if (const VariableArrayType *Array =
          AST.getAsVariableArrayType(Variable.getType()))
    return Array->getSizeExpr()->EvaluateKnownConstInt(AST).getExtValue();
  const ConstantArrayType *Array =
      AST.getAsConstantArrayType(Variable.getType());
  return Array ? Array->getSExtSize() : 1;
}

int Describer::numberOf(const VarDecl &Variable) {
  Outliving.insert(&Variable);
  return llvm::find(Outliving, &Variable) - Outliving.begin();
}

/// The first word of each type that \p S spells.
static llvm::StringSet<> typeNamesIn(const Unit &U, const Stmt &S) {
  struct Collector : ConstDynamicRecursiveASTVisitor {
    explicit Collector(const Unit &U) : U(U) {}
    bool VisitTypeLoc(TypeLoc Type) override {
      SmallString<32> Buffer;
      if (Type.getBeginLoc().isValid())
        Found.insert(
            Lexer::getSpelling(U.sources().getSpellingLoc(Type.getBeginLoc()),
                               Buffer, U.sources(), U.ast().getLangOpts()));
      return true;
    }
    const Unit &U;
    llvm::StringSet<> Found;
  } Types(U);
  Types.TraverseStmt(&S);
  return std::move(Types.Found);
}

/// Statements leave their scopes, and come to share others. Each is given the
/// variables that its text names.
std::optional<Decline> Describer::checkNames() const {
  const VarDecl *Pasted = nullptr;
  if (contains(*Root.Whole, [&](const Stmt &S) {
        Pasted = isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
        return Pasted && Code.Uses.changesIn(*Pasted, *Root.Whole) &&
               U.sources().isWrittenInScratchSpace(
                   U.sources().getSpellingLoc(S.getBeginLoc()));
      }))
    return Decline{
        Reason::MacroDefinition, U.placeOf(Root.Whole->getBeginLoc()),
        "a macro pastes the name '" + Pasted->getNameAsString() + "' together"};
  const NamedDecl *Hidden = nullptr;
  llvm::StringSet<> Types = typeNamesIn(U, *Root.Whole);
  for (auto [Own, OwnLoop] : Declared) {
    if (Types.contains(Own->getNameAsString()))
      Hidden = Own;
    for (auto [Other, Loop] : Declared)
      if (Own != Other && Own->getDeclName() == Other->getDeclName() &&
          llvm::is_contained(Nest.loopsTo(OwnLoop), Loop))
        Hidden = Own;
    if (contains(*Root.Whole, [&](const Stmt &S) {
          const ValueDecl *Named =
              isa<DeclRefExpr>(S) ? cast<DeclRefExpr>(S).getDecl()
              : isa<MemberExpr>(S) && cast<MemberExpr>(S).isImplicitAccess()
                  ? cast<MemberExpr>(S).getMemberDecl()
                  : nullptr;
          return Named && Named->getDeclName() == Own->getDeclName() &&
                 !(isa<VarDecl>(Named) &&
                   isDeclaredInside(*cast<VarDecl>(Named)));
        }))
      Hidden = Own;
  }
  if (!Hidden)
    return std::nullopt;
  return Decline{Reason::NameCollision, U.placeOf(Hidden->getLocation()),
                 "'" + Hidden->getNameAsString() +
                     "' names two things in these loops"};
}

void Describer::giveHome(int Array, const VarDecl &Variable, int Home,
                         ArrayRef<int> Users) {
  std::vector<int> Homes = Nest.loopsTo(Home);
  Nest.Arrays[Array] = {
      Home,
      unsigned(cellsOf(Variable) *
               U.ast()
                   .getTypeSizeInChars(
                       U.ast().getBaseElementType(Variable.getType()))
                   .getQuantity()),
      Variable.getType()->isArrayType(),
      declares(Users[0], Variable) && Variable.hasInit()};
  Result.Arrays[Array].Variable = &Variable;
  for (int User : Users)
    for (Use &Each : Nest.Statements[User].Uses)
      if (Each.Array == Array) {
        Each.Text = None;
        for (int Loop : llvm::reverse(Homes)) {
          Each.Subscripts.insert(Each.Subscripts.begin(),
                                 atom(Nest.Loops[Loop].Counter));
          Each.Moves[Loop] = Move::Steps;
        }
      }
  if (isDeclaredInside(Variable))
    return;
  const Statement &First = Nest.Statements[Users[0]];
  Nest.Setters.push_back(
      {{Homes, First.Tests, First.Order}, numberOf(Variable), Array});
  Result.Setters.push_back({&Variable});
}

bool Describer::findHomes(const VarDecl &Variable, int Loop,
                          ArrayRef<int> Users,
                          llvm::MapVector<int, std::vector<int>> &Homes) const {
  const Statement &First = Nest.Statements[Users[0]];
  if (First.Loops.back() == Loop) {
    reuse::Span Written = Result.Statements[Users[0]].Written;
    Homes[Loop] = Users;
    return Written.size() == 1 && setsFirst(*Written[0]->Whole, Variable) &&
           llvm::all_of(Users, [&](int Each) {
             return runsWhenever(First, Nest.Statements[Each]);
           });
  }
  llvm::MapVector<int, std::vector<int>> ByLoop;
  for (int Each : Users) {
    ArrayRef<int> Loops = Nest.Statements[Each].Loops;
    if (Loops.back() == Loop)
      return false;
    ByLoop[llvm::find(Loops, Loop)[1]].push_back(Each);
  }
  return llvm::all_of(ByLoop, [&](const auto &Each) {
    return findHomes(Variable, Each.first, Each.second, Homes);
  });
}

void Describer::addScalar(const VarDecl &Variable, ArrayRef<int> Users) {
  llvm::MapVector<int, std::vector<int>> Homes;
  if (Declared.contains(&Variable))
    Homes[Declared[&Variable]] = Users;
  else if (!Variable.getType()->isArithmeticType() ||
           !Text.canRename(Variable, *Root.Whole) ||
           !findHomes(Variable, 0, Users, Homes)) {
    Homes.clear();
    Homes[None] = Users;
  }
  for (const auto &[Home, Own] : Homes) {
    int Array = newArray(Variable.getNameAsString());
    for (int User : Own) {
      reuse::Span Written = Result.Statements[User].Written;
      Nest.Statements[User].Uses.push_back(
          {.Array = Array,
           .Reads = !declares(User, Variable) &&
                    !setsFirst(*Written[0]->Whole, Variable),
           .Writes = llvm::any_of(Written,
                                  [&](const Node *Each) {
                                    return Code.Uses.changesIn(Variable,
                                                               *Each->Whole);
                                  }),
           .IsFloat = Variable.getType()->isFloatingType()});
      Result.Statements[User].Uses.push_back(nullptr);
    }
    if (Home != None)
      giveHome(Array, Variable, Home, Own);
  }
}

/// Whether each iteration of \p Home first runs a loop that sets all cells.
bool Describer::isFilledFirst(int Array, int Home, int64_t Cells,
                              ArrayRef<int> Users) const {
  const Statement &First = Nest.Statements[Users[0]];
  const Loop &Filling = Nest.Loops[First.Loops.back()];
  bool Sets = false;
  for (const Use &Each : First.Uses)
    if (Each.Array == Array) {
      if (Each.Reads || Each.Subscripts != std::vector{atom(Filling.Counter)})
        return false;
      Sets |= Each.IsCertain;
    }
  return Sets && First.Tests.empty() && Filling.Parent == Home &&
         std::abs(Steps[First.Loops.back()]) == 1 && Filling.Least == 0 &&
         Filling.Most == Cells - 1 &&
         llvm::none_of(Users.drop_front(), [&](int Each) {
           return llvm::is_contained(Nest.Statements[Each].Loops,
                                     First.Loops.back());
         });
}

void Describer::privatiseArrays() {
  // In the order of the text, which that of addresses is not.
  std::map<int, const VarDecl *> Locals;
  for (auto [From, Array] : Arrays)
    if (From->Kind == reuse::Base::Object && From->Variable &&
        From->Variable->hasLocalStorage())
      Locals[Array] = From->Variable;
  for (auto [Array, Variable] : Locals) {
    std::vector<int> Users;
    for (auto [Number, Own] : llvm::enumerate(Nest.Statements))
      if (llvm::any_of(Own.Uses,
                       [&](const Use &Each) { return Each.Array == Array; }))
        Users.push_back(Number);
    if (Declared.contains(Variable)) {
      giveHome(Array, *Variable, Declared[Variable], Users);
      continue;
    }
    const ConstantArrayType *Type =
        U.ast().getAsConstantArrayType(Variable->getType());
    int Home = Nest.Loops[Nest.Statements[Users[0]].Loops.back()].Parent;
    if (!Type || !Type->getElementType()->isBuiltinType() || Home == None ||
        Type->getSExtSize() > MaxCells ||
        !isFilledFirst(Array, Home, Type->getSExtSize(), Users) ||
        !llvm::all_of(Users,
                      [&](int Each) {
                        return llvm::is_contained(Nest.Statements[Each].Loops,
                                                  Home);
                      }) ||
        !Text.canRename(*Variable, *Root.Whole) ||
        llvm::any_of(
            Code.referencesIn(Root), [&](const reuse::Reference &Each) {
              return Each.At.From && Each.At.From->Variable == Variable &&
                     !variablesIn(*Each.Written).contains(Variable);
            }))
      continue;
    Result.Tests.push_back("HONE_CELLS(" + Variable->getNameAsString() +
                           ") == " + std::to_string(Type->getSExtSize()));
    giveHome(Array, *Variable, Home, Users);
  }
}

} // namespace hone::schedule
