#include "recursion/table/Cell.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {
namespace {

bool endsInReturn(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return endsInReturn(Block->body_back());
  if (const auto *If = dyn_cast_or_null<IfStmt>(S))
    return endsInReturn(If->getThen()) && endsInReturn(If->getElse());
  return isa_and_present<ReturnStmt>(S);
}

bool isSubscript(const Expr &E) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
  return isa<ArraySubscriptExpr>(E) ||
         (Operator && Operator->getOperator() == OO_Subscript);
}

/// Whether \p E may lead to memory that is not there.
bool followsPointer(const Expr &E) {
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  const auto *Member = dyn_cast<MemberExpr>(&E);
  return isSubscript(E) || isa<CXXMemberCallExpr>(E) ||
         (Unary && Unary->getOpcode() == UO_Deref) ||
         (Member && Member->isArrow());
}

class CellWalker {
public:
  explicit CellWalker(Slicer &Sliced)
      : Code(Sliced.Names.Code), Known(Code.Known), AST(Sliced.Names.AST),
        Body(Sliced.Names, Sliced.Variables.bindingsOf(0)) {}

  Cell run() {
    const Stmt &Whole = *Code.Calls.entry().getBody();
    forEachIn(Whole, [&](const Stmt &S) { Own.insert(&S); });
    Body.OnRecursion = [&](const CallExpr &E, ArrayRef<Value>,
                           ArrayRef<Level> Loops) {
      if (IsExact && llvm::all_of(Loops, std::mem_fn(&Level::Source)))
        Result.Calls[&E] = Body.Here;
    };
    Body.OnValue = [&](const Expr &E, Value &V) { see(E, V); };
    walk(Whole);
    if (Body.Does.Opaque)
      Result.Calls.clear();
    Result.IsPlain = Result.IsPlain && !Body.Does.Opaque && isPlain(Whole);
    Result.FallsOff = Body.Here;
    llvm::copy_if(Body.Does.Bounds, std::back_inserter(Result.Bounds),
                  [&](const Bound &Each) {
                    return Each.IsUndefined &&
                           !Known.mentions(Each.Amount, Symbol::Data);
                  });
    return std::move(Result);
  }

private:
  /// The evaluator loses a `return` that lies deeper than one `if`.
  void walk(const Stmt &S) {
    if (Body.Here.isNever()) {
      Result.IsPlain &= isa<NullStmt>(S);
    } else if (const auto *Block = dyn_cast<CompoundStmt>(&S)) {
      for (const Stmt *Each : Block->body())
        walk(*Each);
    } else if (const auto *If = dyn_cast<IfStmt>(&S)) {
      IsExact = true;
      Formula Test = Body.condition(*If->getCond()), Before = Body.Here;
      Result.Branches.push_back({If, Before, Test});
      Formula After = Formula::never();
      for (const auto &[Taken, When] :
           {std::pair(If->getThen(), Test), {If->getElse(), !Test}}) {
        Body.Here = Before & When;
        if (Taken)
          walk(*Taken);
        After |= Body.Here;
      }
      Body.Here = contains(S, llvm::IsaPred<ReturnStmt>) ? After : Before;
    } else {
      bool Returns = contains(S, llvm::IsaPred<ReturnStmt>);
      IsExact =
          isa<ReturnStmt>(S) ||
          (!Returns && !contains(S, llvm::IsaPred<BreakStmt, ContinueStmt>));
      Body.run(S);
      // Nothing is certain after a loop that may return.
      if (Returns)
        Body.Here = Formula::never();
    }
  }

  std::set<AtomId> atomsIn(const Expr &E) const {
    std::set<AtomId> All;
    forEachIn(E, [&](const Stmt &Part) {
      if (Polynomial Amount = Result.Values.lookup(&Part).Amount;
          Amount.isExact())
        All.merge(Known.leavesOf(Amount));
    });
    return All;
  }

  /// A macro such as MAX repeats its arguments. This is the read that \p Place
  /// repeats where it has been made already, or else \p Place.
  const Expr *originalOf(const Expr &Place) const {
    auto ValuesOf = [&](const Expr &E) {
      std::vector<Value> All;
      forEachIn(
          E, [&](const Stmt &S) { All.push_back(Result.Values.lookup(&S)); });
      return All;
    };
    auto SpellingOf = [&](const Expr &E) {
      const SourceManager &Sources = AST.getSourceManager();
      return std::pair(Sources.getSpellingLoc(E.getBeginLoc()),
                       Sources.getSpellingLoc(E.getEndLoc()));
    };
    for (const Cell::Read &Each : Result.Reads)
      if (Result.IsPlain && SpellingOf(*Each.Source) == SpellingOf(Place) &&
          (Body.Here & Each.When) == Body.Here &&
          ValuesOf(*Each.Source) == ValuesOf(Place))
        return Each.Source;
    return &Place;
  }

  void see(const Expr &E, Value &V) {
    // What is computed from data may wrap, so only the datum itself is exact.
    if (V.Kind == Value::Number && Known.mentions(V.Amount, Symbol::Data)) {
      std::optional<AtomId> Id = V.Amount.asAtom();
      ArrayRef<Bound> Bounds = Body.Does.Bounds;
      if (!Id || !Result.Loaded.contains(*Id) ||
          (!Bounds.empty() && Bounds.back().Amount == V.Amount))
        V = {};
    }
    if (const auto *Load = dyn_cast<ImplicitCastExpr>(&E);
        Load && Load->getCastKind() == CK_LValueToRValue &&
        V.Kind == Value::Unknown && Own.contains(&E) &&
        integerTypeOf(E.getType(), AST))
      if (const Expr &Place = *Load->getSubExpr()->IgnoreParens();
          isSubscript(Place) || isa<MemberExpr>(Place)) {
        auto [Datum, IsNew] = Data.try_emplace(originalOf(Place));
        if (IsNew) {
          Datum->second = Known.add({Symbol::Data});
          Result.Loaded[Datum->second] = atomsIn(Place);
        }
        V = numberOf(atom(Datum->second));
      }
    Result.Values[&E] = V;
    if (followsPointer(E) && !Code.Calls.calleeOf(E))
      noteRead(E, V);
    Result.IsPlain = Result.IsPlain && noteArithmetic(E, V);
  }

  /// Subscripts are the only arithmetic on addresses that isPlain() allows.
  void noteRead(const Expr &E, const Value &V) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(&E);
    const Expr *Index = Element          ? Element->getIdx()
                        : isSubscript(E) ? cast<CallExpr>(E).getArg(1)
                                         : nullptr;
    std::set<AtomId> Address = atomsIn(E);
    Result.IsPlain &=
        Own.contains(&E) && (V.Memory || V.Kind == Value::Number) &&
        (!Index || Result.Values.lookup(Index).Kind == Value::Number) &&
        llvm::none_of(
            Address, [&](AtomId Id) { return Known[Id].Kind == Symbol::Data; });
    if (originalOf(E) == &E)
      Result.Reads.push_back({&E, std::move(Address), Body.Here});
  }

  /// Returns false if \p E may trap, or overflow where it cannot be wrapped.
  bool noteArithmetic(const Expr &E, const Value &V) {
    bool IsBounded =
        V.Kind == Value::Number || !E.getType()->isSignedIntegerType();
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
      return Unary->getOpcode() != UO_Minus || IsBounded;
    const auto *Binary = dyn_cast<BinaryOperator>(&E);
    if (!Binary)
      return true;
    int64_t Right =
        Result.Values.lookup(Binary->getRHS()).Amount.asNumber().value_or(0);
    switch (Binary->getOpcode()) {
    case BO_Add:
    case BO_Sub:
    case BO_Mul:
      if (!IsBounded)
        Result.Unbounded.insert(Binary);
      return IsBounded || Own.contains(&E);
    case BO_Div:
    case BO_Rem:
      return Right > 0;
    case BO_Shr:
      return Right > 0 && Right < 32;
    case BO_Shl:
      return V.Kind == Value::Number && V.Amount.asNumber() > 0;
    default:
      return true;
    }
  }

  bool isInteger(QualType Type) const {
    return integerTypeOf(Type, AST) && !Type->isEnumeralType();
  }

  bool isPlainCall(const CallExpr &Call) const {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee)
      return false;
    // noteRead() has made sure that it knows the container.
    if (Code.Calls.calleeOf(Call) ||
        (isa<CXXMethodDecl>(Callee) &&
         Callee->getDeclContext()->getParent()->isStdNamespace()))
      return Code.Calls.calleeOf(Call) || followsPointer(Call);
    if (Callee->isInStdNamespace())
      return Callee->getIdentifier() && Call.getNumArgs() == 2 &&
             llvm::is_contained({"min", "max"}, Callee->getName()) &&
             isInteger(Call.getType());
    const FunctionDecl *Helper = Callee->getDefinition();
    return Helper && isInteger(Helper->getReturnType()) &&
           llvm::all_of(Helper->parameters(),
                        [&](const ParmVarDecl *Each) {
                          return isInteger(Each->getType());
                        }) &&
           endsInReturn(Helper->getBody()) && isPlain(*Helper->getBody());
  }

  bool isPlainPart(const Stmt &S) const {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      return llvm::all_of(Declarations->decls(), [&](const Decl *Each) {
        const auto *Variable = dyn_cast<VarDecl>(Each);
        return Variable && Variable->hasInit() &&
               isInteger(Variable->getType());
      });
    const auto *E = dyn_cast<Expr>(&S);
    if (!E)
      return isa<CompoundStmt, IfStmt, ReturnStmt, NullStmt>(S);
    // Floating point raises flags, and may be made to trap.
    if (E->getType()->isArithmeticType() && !integerTypeOf(E->getType(), AST))
      return false;
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return Cast->getCastKind() == CK_IntegralCast
                 ? isInteger(E->getType())
                 : llvm::is_contained(
                       {CK_LValueToRValue, CK_NoOp, CK_IntegralToBoolean,
                        CK_ArrayToPointerDecay, CK_FunctionToPointerDecay},
                       Cast->getCastKind());
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return llvm::is_contained({UO_Plus, UO_Minus, UO_Not, UO_LNot, UO_Deref},
                                Unary->getOpcode());
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return !Binary->isCompoundAssignmentOp() &&
             integerTypeOf(Binary->getLHS()->getType(), AST) &&
             integerTypeOf(Binary->getRHS()->getType(), AST);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return isPlainCall(*Call);
    return isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
               DeclRefExpr, ParenExpr, MemberExpr, CXXThisExpr,
               ArraySubscriptExpr, ConditionalOperator, FullExpr,
               MaterializeTemporaryExpr, SubstNonTypeTemplateParmExpr>(E);
  }

  bool isPlain(const Stmt &Whole) const {
    return !contains(Whole, [&](const Stmt &S) { return !isPlainPart(S); });
  }

  Slice &Code;
  Symbols &Known;
  const ASTContext &AST;
  Evaluator Body;
  llvm::DenseSet<const Stmt *> Own; ///< Not a helper's.
  llvm::DenseMap<const Expr *, AtomId> Data;
  bool IsExact = true; ///< Whether Body.Here is, in the current statement.
  Cell Result;
};

} // namespace

Cell cellOf(Slicer &Sliced) { return CellWalker(Sliced).run(); }

} // namespace hone::recursion
