#include "hone/analyses/Usage.h"

#include "clang/AST/ASTLambda.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone {

std::optional<Range::Operation> extremeTakenBy(const Stmt &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->isInStdNamespace() || !Callee->getIdentifier() ||
      Call->getNumArgs() != 2 ||
      !Call->getArg(0)->getType()->isArithmeticType() ||
      !llvm::is_contained({"min", "max"}, Callee->getName()))
    return std::nullopt;
  return Callee->getName() == "min" ? Range::Min : Range::Max;
}

std::pair<const VarDecl *, const Expr *> startOf(const ForStmt &Loop) {
  const VarDecl *Variable = nullptr;
  const Expr *First = nullptr;
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(Loop.getInit());
      Set && Set->getOpcode() == BO_Assign) {
    Variable = variableNamedBy(Set->getLHS());
    First = Set->getRHS();
  } else if (const auto *Declared = dyn_cast_or_null<DeclStmt>(Loop.getInit());
             Declared && Declared->isSingleDecl()) {
    Variable = dyn_cast<VarDecl>(Declared->getSingleDecl());
    First = Variable ? Variable->getInit() : nullptr;
  }
  if (!Variable || !First || contains(*First, [&](const Stmt &Part) {
        return variableNamedBy(&Part) == Variable;
      }))
    return {};
  return {Variable, First};
}

Usage::Usage(const FunctionDecl &Function) : Function(Function) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      scan(*Each->getInit(), Context::Other);
  scan(*Function.getBody(), Context::Read);
}

void Usage::scan(const Stmt &S, Context Within) {
  unsigned Number = Next++;
  const auto *Loop = dyn_cast<ForStmt>(&S);
  const VarDecl *Counter = Loop ? startOf(*Loop).first : nullptr;
  if (Counter)
    ++Variables[Counter].OpenLoops;
  OpenLambdas += isa<LambdaExpr, BlockExpr>(S);
  note(S, Within, Number);
  for (const Stmt *Child : childrenOf(S))
    scan(*Child, contextOf(*Child, S, Within));
  OpenLambdas -= isa<LambdaExpr, BlockExpr>(S);
  if (Counter)
    --Variables[Counter].OpenLoops;
  Extents[&S] = {Number, Next};
}

void Usage::note(const Stmt &S, Context Within, unsigned Number) {
  if (const VarDecl *Variable =
          isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr) {
    Uses &Known = Variables[Variable];
    Known.Escapes |=
        Within == Context::Other || (OpenLambdas && Within == Context::Change);
    Known.IsUsedOtherwise |= Known.OpenLoops != 1;
    if (Within == Context::Change)
      Known.Changes.push_back(Number);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each)) {
        Uses &Known = Variables[Variable->getCanonicalDecl()];
        Known.Declared = Number;
        Known.Changes.push_back(Number);
      }
  } else if (std::optional<Construct> Directive = constructOf(S)) {
    for (const Operand &Each : Directive->Operands)
      if (Each.Role == Operand::Private && Each.Variable && Each.IsWhole)
        Variables[Each.Variable].Changes.push_back(Number);
    for (const Operand &Each : Directive->Operands)
      if (!Each.IsWhole)
        scan(*Each.Written, Context::Read);
      else if (Each.Role != Operand::Private)
        Variables[Each.Variable].IsUsedOtherwise = true;
  }
}

/// What \p Parent does with \p Child, if that is a variable. In C++ the result
/// of an assignment is the variable again, so its own context counts.
Usage::Context Usage::contextOf(const Stmt &Child, const Stmt &Parent,
                                Context Within) const {
  if (isa<DeclStmt, ReturnStmt, AsmStmt>(Parent))
    return Context::Other;
  if (!isa<Expr>(Parent) ||
      isa<UnaryExprOrTypeTraitExpr, ArraySectionExpr>(Parent))
    return Context::Read;
  if (const auto *Cast = dyn_cast<CastExpr>(&Parent))
    return llvm::is_contained({CK_LValueToRValue, CK_ToVoid},
                              Cast->getCastKind())
               ? Context::Read
           : Cast->getCastKind() == CK_NoOp ? Within
                                            : Context::Other;
  const auto *Binary = dyn_cast<BinaryOperator>(&Parent);
  const auto *Unary = dyn_cast<UnaryOperator>(&Parent);
  if ((Binary && Binary->isAssignmentOp() && &Child == Binary->getLHS()) ||
      (Unary && Unary->isIncrementDecrementOp()))
    return cast<Expr>(Parent).isGLValue() && Within == Context::Other
               ? Context::Other
               : Context::Change;
  if (Binary && Binary->isCommaOp())
    return &Child == Binary->getLHS() ? Context::Read : Within;
  if (isa<ParenExpr, ConditionalOperator, ExprWithCleanups>(Parent))
    return Within;
  // `std::min(a, b)` only reads, and so does whatever uses its result at once.
  return extremeTakenBy(Parent) && Within == Context::Read ? Context::Read
                                                           : Context::Other;
}

const Usage::Uses &Usage::usesOf(const VarDecl &Variable) const {
  static const Uses None;
  auto Known = Variables.find(&Variable);
  return Known == Variables.end() ? None : Known->second;
}

bool Usage::isExposed(const VarDecl &Variable) const {
  QualType Type = Variable.getType();
  if (Type->isReferenceType() || Type.isVolatileQualified())
    return true;
  if (Type.isConstQualified())
    return false;
  // What a lambda has captured is in memory.
  return !Variable.hasLocalStorage() || usesOf(Variable).Escapes ||
         (isLambdaCallOperator(&Function) && !usesOf(Variable).Declared &&
          Variable.getDeclContext() != &Function);
}

unsigned Usage::changesIn(const VarDecl &Variable, const Stmt &S) const {
  auto [Begin, End] = Extents.lookup(&S);
  const std::vector<unsigned> &Changes = usesOf(Variable).Changes;
  return llvm::lower_bound(Changes, End) - llvm::lower_bound(Changes, Begin);
}

bool Usage::isDeclaredIn(const VarDecl &Variable, const Stmt &S) const {
  auto [Begin, End] = Extents.lookup(&S);
  std::optional<unsigned> At = usesOf(Variable).Declared;
  return At && Begin <= *At && *At < End;
}

bool Usage::isFixed(const VarDecl &Variable) const {
  const Uses &Known = usesOf(Variable);
  return !isExposed(Variable) &&
         Known.Changes.size() == size_t(Known.Declared.has_value());
}

/// Whether \p S calls `exit` or the like, or a function that ends with that.
static bool endsProgram(const Stmt &S, bool LooksInside) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const auto *Block =
      dyn_cast_or_null<CompoundStmt>(Callee ? Callee->getBody() : nullptr);
  return (Callee && Callee->isNoReturn()) ||
         (LooksInside && Block && !Block->body_empty() &&
          endsProgram(*Block->body_back(), false));
}

/// Whether control that goes on past \p S, or reaches \p At inside it, has set
/// \p Variable. Like compilers' warnings, this trusts loops and switches.
bool Usage::sets(const Stmt &S, const VarDecl &Variable, const Stmt &At) const {
  auto [Begin, End] = Extents.lookup(&S);
  unsigned Goal = Extents.lookup(&At).first;
  if (Begin >= Goal || isa<DeclStmt>(S))
    return false;
  if (isa<ReturnStmt, CXXThrowExpr>(S) || endsProgram(S, /*LooksInside=*/true))
    return true;
  auto Sets = [&](const Stmt *Part) {
    return Part && sets(*Part, Variable, At);
  };
  if (const auto *If = dyn_cast<IfStmt>(&S)) {
    if (Goal >= End)
      return Sets(If->getCond()) ||
             (Sets(If->getThen()) && Sets(If->getElse()));
    bool IsInThen = Goal < Extents.lookup(If->getThen()).second;
    return Sets(If->getCond()) ||
           Sets(IsInThen ? If->getThen() : If->getElse());
  }
  return isa<Expr>(S) ? changesIn(Variable, S) > 0
                      : llvm::any_of(childrenOf(S), Sets);
}

bool Usage::mayBeUnset(const VarDecl &Variable, const Stmt &At) const {
  return !isa<ParmVarDecl>(Variable) && !Variable.hasInit() &&
         !isExposed(Variable) && Variable.hasLocalStorage() &&
         !sets(*Function.getBody(), Variable, At);
}

bool Usage::hasNamesake(const ValueDecl &Named) const {
  return llvm::any_of(llvm::make_first_range(Variables),
                      [&](const VarDecl *Other) {
                        return Other != Named.getCanonicalDecl() &&
                               Other->getDeclName() == Named.getDeclName();
                      });
}

bool Usage::isOnlyCounter(const VarDecl &Variable) const {
  return !isExposed(Variable) && !usesOf(Variable).IsUsedOtherwise;
}

} // namespace hone
