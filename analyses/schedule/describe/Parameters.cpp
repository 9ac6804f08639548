#include "schedule/describe/Describer.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone::schedule {

using model::Term;
using Parameter = Description::Parameter;

/// A named constant up to this is a shape, like the width of a stencil.
constexpr int64_t MaxPinned = 16;

Parameters::Parameters(reuse::Body &Code, const reuse::Node &Root,
                       const Editor &Edits, Description &Result)
    : Code(Code), Model(Code.Model.Code), Root(Root), Edits(Edits),
      Result(Result) {}

bool Parameters::isInvariant(AtomId Id) const {
  return !Code.variesIn(atom(Id), *Root.Whole);
}

/// Only one that the nest names is sure to have that name in front of it.
std::optional<int64_t> Parameters::constantOf(AtomId Id) const {
  const Term &Own = Code.Values[Id];
  const Range *Given = Own.Type.Bits && (Own.Kind == Term::Constant ||
                                         Own.Kind == Term::Argument)
                           ? Code.Model.onEntry(atom(Id))
                           : nullptr;
  if (!Given || Given->Op != Range::Given)
    return std::nullopt;
  const Input &Source = Given->Source;
  const Unit &U = Model.Code.U;
  if (Source.Named)
    return contains(*Root.Whole,
                    [&](const Stmt &S) {
                      return U.constants().hiddenAt(&S) == Source.Named &&
                             !Edits.mayNameMore(S, *Root.Whole);
                    })
               ? Source.Named->Value.getInt().tryExtValue()
               : std::nullopt;
  const VarDecl *Variable = Source.Source.Root;
  Expr::EvalResult Value;
  return Variable && Source.Source.Path.empty() &&
                 !isa<ParmVarDecl>(Variable) &&
                 Variable->getType().isConstQualified() &&
                 Variable->hasInit() && !Code.Uses.hasNamesake(*Variable) &&
                 Variable->getInit()->EvaluateAsInt(Value, U.ast())
             ? Value.Val.getInt().tryExtValue()
             : std::nullopt;
}

Polynomial Parameters::pinned(AtomId Id) {
  std::optional<int64_t> Value = constantOf(Id);
  if (!Value || std::abs(*Value) > MaxPinned)
    return atom(Id);
  std::string Test = "(" + Code.Model.onEntry(atom(Id))->Source.Spelling +
                     ") == " + std::to_string(*Value);
  if (!llvm::is_contained(Result.Tests, Test))
    Result.Tests.push_back(Test);
  return *Value;
}

std::optional<int64_t> Parameters::valueToday(const Polynomial &P) const {
  return P
      .substitute([&](AtomId Id) {
        std::optional<int64_t> Value = constantOf(Id);
        return Value ? Polynomial(*Value) : atom(Id);
      })
      .asNumber();
}

Polynomial Parameters::regular(const Polynomial &P, ArrayRef<int> Loops,
                               Constraints &Assumed) {
  const AffineNest &Nest = Result.Nest;
  return P.substitute([&](AtomId Id) {
    const Term &Own = Code.Values[Id];
    if (Own.Kind == Term::Sum)
      return regular(Own.Operands[0], Loops, Assumed);
    if (Own.Kind == Term::Wrap && Own.Type.Bits >= 32) {
      Constraints Needed;
      Polynomial Bare = regular(Own.Operands[0], Loops, Needed),
                 Least = Nest.extremeOf(Bare, Loops, -1, &Needed),
                 Most = Nest.extremeOf(Bare, Loops, 1, &Needed);
      // A premise that cannot be written, or cannot hold, is no use.
      if (Least.isExact() && Most.isExact() &&
          Least.asNumber().value_or(0) >= 0 && spell(Least) && spell(Most)) {
        Needed.push_back(Own.Type.Signed ? Least + INT32_MAX : Least);
        Needed.push_back((Own.Type.Bits > 32 ? int64_t(1) << 59 : INT32_MAX) -
                         Most);
        llvm::append_range(Assumed, Needed);
        return Bare;
      }
    }
    if (llvm::is_contained(Loops, Nest.loopOf(Id)))
      return atom(Id);
    return isInvariant(Id) ? pinned(Id) : Polynomial::inexact();
  });
}

Polynomial Parameters::usual(const Polynomial &P) const {
  return P.substitute([&](AtomId Id) {
    const Term &Own = Code.Values[Id];
    if (std::optional<int64_t> Value = constantOf(Id))
      return Polynomial(*Value);
    if (llvm::is_contained({Term::Wrap, Term::Min, Term::Max, Term::Choice},
                           Own.Kind))
      for (const Polynomial &Each : Own.Operands)
        if (Own.Kind == Term::Wrap || Code.variesIn(Each, *Root.Whole))
          return usual(Each);
    return atom(Id);
  });
}

Polynomial Parameters::affine(const Polynomial &P) {
  if (!P.isExact())
    return P;
  Polynomial Sum;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    if (Factors.size() < 2) {
      Sum = Sum + Polynomial::term(Factors, Coefficient);
      continue;
    }
    if (llvm::any_of(Factors,
                     [&](AtomId Id) { return Result.Nest.loopOf(Id) != None; }))
      return Polynomial::inexact();
    Sum = Sum + Code.Values.make(Term::Sum, {Polynomial::term(Factors)}) *
                    Coefficient;
  }
  return Sum;
}

void Parameters::offerHeader(const reuse::Node &Loop, int Parent) {
  Headers.emplace_back(Loop.Counts->First, Parent);
  Headers.emplace_back(Loop.Counts->Bound, Parent);
}

std::string Parameters::textOf(const Expr &E) const {
  const Unit &U = Model.Code.U;
  StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E.getSourceRange()),
                           U.sources(), U.ast().getLangOpts());
  return Text.find_first_of("#\n\\") != StringRef::npos ||
                 Text.contains("//") || Edits.mayNameMore(E, *Root.Whole)
             ? ""
             : Text.str();
}

/// An expression for \p Id that means the same in front of the nest. With \p
/// IsEvaluated, one that is evaluated whenever \p S is; else a variable.
const Expr *Parameters::findIn(const Stmt &S, AtomId Id,
                               bool IsEvaluated) const {
  const model::Anchor *Own = isa<Expr>(S) ? Model.anchorAt(S) : nullptr;
  if (Own && Own->Value == atom(Id) &&
      cast<Expr>(S).getType()->isIntegerType() &&
      (IsEvaluated ? !textOf(cast<Expr>(S)).empty()
                   : variableNamedBy(&S) != nullptr) &&
      llvm::none_of(variablesIn(S), [&](const VarDecl *Each) {
        return Code.Uses.changesIn(*Each, *Root.Whole);
      }))
    return cast<Expr>(&S);
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  if (isa<LambdaExpr>(S) ||
      (IsEvaluated && (isa<AbstractConditionalOperator>(S) ||
                       (Binary && Binary->isLogicalOp()))))
    return nullptr;
  for (const Stmt *Child : childrenOf(S))
    if (const Expr *Found = findIn(*Child, Id, IsEvaluated))
      return Found;
  return nullptr;
}

std::optional<Parameter> Parameters::variable(AtomId Id,
                                              const VarDecl &Named) const {
  if (!Named.hasLocalStorage() || Code.Uses.isExposed(Named) ||
      Code.Uses.mayBeUnset(Named, *Root.Whole))
    return std::nullopt;
  bool IsHidden = contains(*Root.Whole, [&](const Stmt &S) {
    return isa<DeclStmt>(S) &&
           llvm::any_of(cast<DeclStmt>(S).decls(), [&](const Decl *D) {
             return isa<NamedDecl>(D) &&
                    cast<NamedDecl>(D)->getDeclName() == Named.getDeclName();
           });
  });
  const ASTContext &AST = Model.Code.U.ast();
  return Parameter{Id, Named.getNameAsString(),
                   !IsHidden &&
                       AST.hasSameUnqualifiedType(Named.getType(), AST.IntTy)};
}

std::optional<Parameter> Parameters::sourceOf(AtomId Id) {
  const Term Own = Code.Values[Id];
  if (const Expr *Name = findIn(*Root.Whole, Id, /*IsEvaluated=*/false))
    if (std::optional<Parameter> Found = variable(Id, *variableNamedBy(Name)))
      return Found;
  if (constantOf(Id))
    return Parameter{Id, Code.Model.onEntry(atom(Id))->Source.Spelling};
  for (auto [Header, Parent] : Headers)
    if (const Expr *Read = findIn(*Header, Id, /*IsEvaluated=*/true))
      return Parameter{Id, textOf(*Read), false, Parent};
  for (const reuse::Node *Around = Root.Enclosing; Around;
       Around = Around->Enclosing)
    if (Around->Counts && Around->Counts->Id == Id &&
        llvm::none_of(Code.Assignments, [&](const reuse::Assignment &Each) {
          return Each.Variable != Around->Counts->Variable &&
                 Each.In->isWithin(*Around) &&
                 Each.Variable->getDeclName() ==
                     Around->Counts->Variable->getDeclName();
        }))
      return variable(Id, *Around->Counts->Variable);

  bool Divides = Own.Kind == Term::Quotient || Own.Kind == Term::Remainder;
  if (Divides || Own.Kind == Term::Sum || Own.Kind == Term::Min ||
      Own.Kind == Term::Max) {
    Parameter Made{.Id = Id, .Operation = Own.Kind};
    for (const Polynomial &Each : Own.Operands)
      Made.Operands.push_back(
          Each.substitute([&](AtomId Part) { return pinned(Part); }));
    if ((!Divides || Made.Operands[1].asNumber() > 0) &&
        llvm::all_of(Made.Operands, [&](const Polynomial &Each) {
          return spell(Each, /*IsNeeded=*/false);
        })) {
      for (const Polynomial &Each : Made.Operands)
        for (const Parameter &Part : Result.Parameters)
          if (llvm::is_contained(Each.atoms(), Part.Id))
            Made.After = std::max(Made.After, Part.After);
      return Made;
    }
  }

  // What the guard can read holds still for as long as the region runs.
  const Range *Given = Code.Model.onEntry(atom(Id));
  if (!Given || Given->Op != Range::Given || Given->Source.Kind != Input::Value)
    return std::nullopt;
  const VarDecl *From = Given->Source.Source.Root;
  if (!From || Code.Uses.changesIn(*From, Code.Whole) ||
      Code.Uses.hasNamesake(*From) || constructOf(Code.Whole))
    return std::nullopt;
  if (Given->Source.Source.Path.empty())
    if (std::optional<Parameter> Found = variable(Id, *From))
      return Found;
  return Parameter{.Id = Id,
                   .Spelling = Given->Source.Spelling,
                   .Needs = Given->Source.Needs};
}

bool Parameters::spell(AtomId Id, bool IsNeeded) {
  auto Known = llvm::find_if(
      Result.Parameters, [&](const Parameter &Each) { return Each.Id == Id; });
  if (Known != Result.Parameters.end()) {
    Known->IsNeeded |= IsNeeded;
    return true;
  }
  std::optional<Parameter> Found = sourceOf(Id);
  if (Found)
    Result.Parameters.emplace_back(std::move(*Found)).IsNeeded = IsNeeded;
  return Found.has_value();
}

bool Parameters::spell(const Polynomial &P, bool IsNeeded) {
  return P.isExact() && magnitudeOf(P) < 0x1p62 &&
         llvm::all_of(
             P.atoms(),
             [&](AtomId Id) {
               return Result.Nest.loopOf(Id) != None || spell(Id, IsNeeded);
             });
}

bool Parameters::assume(const Constraints &Assumed) {
  Constraints All = Result.Premises;
  for (const Polynomial &Each : Assumed) {
    if (Each.isExact() && Code.Values.alwaysOf(Each).lo_ >= 0)
      continue;
    if (Each.asNumber() || !spell(Each))
      return false;
    if (int64_t Slack = Each.coefficientOf({});
        magnitudeOf(Each - Slack) <= double(Slack))
      continue;
    auto Alike = llvm::find_if(
        All, [&](const Polynomial &Old) { return Old.leadOver(Each); });
    if (Alike == All.end())
      All.push_back(Each);
    else if (Alike->leadOver(Each) > 0)
      *Alike = Each;
  }
  Result.Premises = std::move(All);
  return true;
}

} // namespace hone::schedule
