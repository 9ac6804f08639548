// Recognises reductions. This reads the AST because OpenMP defines them on the
// text; the loop analysis then checks that nothing else reaches the variable.

#include "model/SourceLoops.h"

#include "hone/analyses/Constructs.h"
#include "model/LibraryCalls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace hone {
namespace {

/// `Target = Target Operator e`, which names Target's variable Uses times.
struct Match {
  const Expr *Target = nullptr;
  StringRef Operator;
  unsigned Uses = 0;
  const Expr *Value = nullptr; ///< The right side of a sum or a product.
  bool TakesNaN = false;       ///< As a minimum or maximum, if `e` is one.
};

const Expr *bare(const Expr *E) {
  return E->IgnoreImplicit()->IgnoreParenImpCasts();
}

/// The variable of which \p E is the whole or an element.
const VarDecl *rootOf(const Expr *E) {
  while (const auto *Element = dyn_cast<ArraySubscriptExpr>(bare(E))) {
    E = bare(Element->getBase());
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableNamedBy(E));
    if (!(Parameter ? Parameter->getOriginalType() : E->getType())
             ->isConstantArrayType())
      return nullptr;
  }
  return variableNamedBy(E);
}

StringRef operatorOf(BinaryOperatorKind Kind) {
  if (Kind == BO_Sub)
    return "+";
  bool Reduces = llvm::is_contained(
      {BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor, BO_LAnd, BO_LOr}, Kind);
  return Reduces ? BinaryOperator::getOpcodeStr(Kind) : "";
}

class Matcher {
public:
  Matcher(const ASTContext &AST, EffectTest OnlyReads)
      : AST(AST), OnlyReads(OnlyReads) {}

  Match match(const Stmt &S) const {
    if (const auto *If = dyn_cast<IfStmt>(&S))
      return matchIf(*If);
    const Expr *E =
        isa<Expr>(S) ? cast<Expr>(S).IgnoreImplicit()->IgnoreParens() : nullptr;
    if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(E);
        Unary && Unary->isIncrementDecrementOp())
      return {Unary->getSubExpr(), "+", 1};
    if (const auto *Compound = dyn_cast_or_null<CompoundAssignOperator>(E)) {
      if (truncates(*Compound->getLHS(), Compound->getComputationResultType()))
        return {};
      return {Compound->getLHS(),
              operatorOf(BinaryOperator::getOpForCompoundAssignment(
                  Compound->getOpcode())),
              1, Compound->getRHS()};
    }
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(E);
    if (!Assignment || Assignment->getOpcode() != BO_Assign)
      return {};
    const Expr &Target = *Assignment->getLHS(),
               *Value = bare(Assignment->getRHS());
    if (const auto *Chain = dyn_cast<BinaryOperator>(Value))
      return hasOperand(*Chain, Target, operatorOf(Chain->getOpcode()))
                 ? Match{&Target, operatorOf(Chain->getOpcode()), 2, Chain}
                 : Match();
    if (const auto *Call = dyn_cast<CallExpr>(Value))
      return matchCall(*Call, Target);
    const auto *Choice = dyn_cast<ConditionalOperator>(Value);
    if (!Choice)
      return {};
    // Every comparison with a NaN is false.
    return {.Target = &Target,
            .Operator = extremumOf(Choice->getCond(), Choice->getTrueExpr(),
                                   Choice->getFalseExpr(), Target),
            .Uses = 3,
            .TakesNaN = !isSame(Choice->getFalseExpr(), &Target)};
  }

private:
  bool isSame(const Expr *A, const Expr *B) const {
    llvm::FoldingSetNodeID First, Second;
    bare(A)->Profile(First, AST, /*Canonical=*/true);
    bare(B)->Profile(Second, AST, /*Canonical=*/true);
    return First == Second && !hasEffects(*A);
  }

  bool hasEffects(const Expr &E) const {
    if (!E.HasSideEffects(AST))
      return false;
    const auto *Call = dyn_cast<CallExpr>(&E);
    if (E.HasSideEffects(AST, /*IncludePossibleEffects=*/false) ||
        (Call ? !Call->getDirectCallee() || !OnlyReads(*Call->getDirectCallee())
              : !isa<BinaryOperator, UnaryOperator, CastExpr, ParenExpr,
                     MemberExpr, ArraySubscriptExpr>(E)) ||
        E.getType().isVolatileQualified())
      return true;
    // A virtual call may reach another body.
    const auto *Method =
        Call ? dyn_cast<CXXMethodDecl>(Call->getDirectCallee()) : nullptr;
    return (Method && Method->isVirtual()) ||
           llvm::any_of(E.children(), [&](const Stmt *Child) {
             return hasEffects(*cast<Expr>(Child));
           });
  }

  static bool truncates(const Expr &Target, QualType Computed) {
    return !Computed->isRealType() ||
           (Target.getType()->isIntegerType() && !Computed->isIntegerType());
  }

  /// Whether each value of \p E is one of \p Target's type too.
  bool fitsInto(const Expr *E, const Expr &Target) const {
    QualType From = bare(E)->getType(), To = Target.getType();
    if (!From->isRealType() || !To->isRealType() ||
        From->isIntegerType() != To->isIntegerType())
      return false;
    return AST.hasSameUnqualifiedType(From, To) ||
           (AST.getTypeSize(From) < AST.getTypeSize(To) &&
            (From->isUnsignedIntegerType() || !To->isUnsignedIntegerType()));
  }

  /// Each thread evaluates what `&&` and `||` skip in the original.
  bool isHarmless(const Stmt &S) const {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    if (Binary && llvm::is_contained({BO_Div, BO_Rem}, Binary->getOpcode()) &&
        Binary->getType()->isIntegerType())
      if (std::optional<llvm::APSInt> By =
              Binary->getRHS()->getIntegerConstantExpr(AST);
          !By || *By <= 0)
        return false;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
      if (!bare(Element->getBase())->getType()->isArrayType() ||
          !isa<DeclRefExpr, IntegerLiteral>(bare(Element->getIdx())))
        return false;
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    const auto *Member = dyn_cast<MemberExpr>(&S);
    return !(Unary && Unary->getOpcode() == UO_Deref) &&
           !(Member && Member->isArrow()) && !isa<CallExpr>(S) &&
           llvm::all_of(S.children(),
                        [&](const Stmt *Child) { return isHarmless(*Child); });
  }

  /// Whether \p E is `Target Operator e`, in any order and grouping.
  bool hasOperand(const Expr &E, const Expr &Target, StringRef Operator) const {
    if (isSame(&E, &Target))
      return true;
    const auto *Link = dyn_cast<BinaryOperator>(bare(&E));
    if (!Link || Operator.empty() ||
        operatorOf(Link->getOpcode()) != Operator ||
        truncates(Target, Link->getType()))
      return false;
    if (hasOperand(*Link->getLHS(), Target, Operator))
      return !Link->isLogicalOp() || (!Link->getRHS()->HasSideEffects(AST) &&
                                      isHarmless(*Link->getRHS()));
    return Link->getOpcode() != BO_Sub &&
           hasOperand(*Link->getRHS(), Target, Operator);
  }

  /// "min" or "max" if `Test ? Then : Else` is that of \p Target and another.
  StringRef extremumOf(const Expr *Test, const Expr *Then, const Expr *Else,
                       const Expr &Target) const {
    const auto *Compare = dyn_cast<BinaryOperator>(bare(Test));
    if (!Compare || !Compare->isRelationalOp() || !fitsInto(Then, Target) ||
        !fitsInto(Else, Target) ||
        (!isSame(Then, &Target) && !isSame(Else, &Target)))
      return "";
    bool LeftIsLess = llvm::is_contained({BO_LT, BO_LE}, Compare->getOpcode());
    if (isSame(Compare->getLHS(), Then) && isSame(Compare->getRHS(), Else))
      return LeftIsLess ? "min" : "max";
    if (isSame(Compare->getLHS(), Else) && isSame(Compare->getRHS(), Then))
      return LeftIsLess ? "max" : "min";
    return "";
  }

  Match matchIf(const IfStmt &If) const {
    const Stmt *Then = If.getThen();
    while (isa<CompoundStmt>(Then) && cast<CompoundStmt>(Then)->size() == 1)
      Then = cast<CompoundStmt>(Then)->body_front();
    const auto *Assignment = dyn_cast<BinaryOperator>(Then);
    if (If.getElse() || If.getInit() || !If.getCond() || !Assignment ||
        Assignment->getOpcode() != BO_Assign)
      return {};
    const Expr &Target = *Assignment->getLHS();
    return {&Target,
            extremumOf(If.getCond(), Assignment->getRHS(), &Target, Target), 2};
  }

  Match matchCall(const CallExpr &Call, const Expr &Target) const {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Callee->getIdentifier() || Call.getNumArgs() != 2 ||
        !isLibrarys(*Callee))
      return {};
    StringRef Name = Callee->getName();
    bool SkipsNaN = Name.consume_front("f");
    if (SkipsNaN)
      Name = Name.rtrim("fl");
    bool IsUpdate =
        llvm::any_of(Call.arguments(),
                     [&](const Expr *Each) { return isSame(Each, &Target); }) &&
        AST.hasSameUnqualifiedType(Call.getType(), Target.getType());
    if (!IsUpdate || (Name != "min" && Name != "max"))
      return {};
    // std::max returns its first argument if either is a NaN. CUDA's is fmax.
    SkipsNaN |= Callee->isInStdNamespace() ? isSame(Call.getArg(0), &Target)
                                           : AST.getLangOpts().CUDAIsDevice;
    return {
        .Target = &Target, .Operator = Name, .Uses = 2, .TakesNaN = !SkipsNaN};
  }

  const ASTContext &AST;
  EffectTest OnlyReads;
};

class Collector {
public:
  Collector(const ASTContext &AST, EffectTest OnlyReads)
      : AST(AST), Rules(AST, OnlyReads) {}

  /// With \p IsDiscarded, nothing uses the value of \p S.
  void search(const Stmt *S, bool IsDiscarded) {
    if (!S)
      return;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      ++Mentions[variableNamedBy(Name)];
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return search(Captured->getCapturedStmt(), true);
    noteChanges(*S);
    Match Found = IsDiscarded ? Rules.match(*S) : Match();
    if (const VarDecl *Root =
            Found.Operator.empty() ? nullptr : rootOf(Found.Target))
      Matches[Root].push_back(Found);
    for (const Stmt *Child : S->children())
      search(Child, !(isa<IfStmt>(S) && !Found.Operator.empty()) &&
                        discards(*S, Child, IsDiscarded));
  }

  llvm::MapVector<const VarDecl *, SourceUpdate> updates() const {
    llvm::MapVector<const VarDecl *, SourceUpdate> Result;
    for (const auto &[Variable, All] : Matches) {
      QualType Type = All.front().Target->getType();
      StringRef Operator = All.front().Operator;
      unsigned Uses = 0;
      for (const Match &Each : All)
        Uses += Each.Operator == Operator ? Each.Uses : 0;
      bool IsLogical = llvm::is_contained({"&&", "||", "&", "|"}, Operator);
      if (Uses != Mentions.lookup(Variable) || !Type->isRealType() ||
          Type->isEnumeralType() || Type.isVolatileQualified() ||
          (Type->isBooleanType() && !IsLogical))
        continue;
      SourceUpdate &Found = Result[Variable];
      model::Update &Made = Found.Model;
      Made.As = {Variable->getNameAsString(), Operator.str(),
                 Type->isFloatingType() && !IsLogical};
      Made.IsReference = Variable->getType()->isReferenceType();
      if (Made.As.ReordersFloats)
        judgeFloats(*Variable, All, Found);
      else if ((Operator == "&&" || Operator == "||") && !Type->isBooleanType())
        Found.Needs = FirstValue::Boolean;
      const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
      if (const ConstantArrayType *Array =
              Parameter
                  ? AST.getAsConstantArrayType(Parameter->getOriginalType())
                  : nullptr) {
        Made.SectionSize = AST.getTypeSizeInChars(Array).getQuantity();
        for (; Array;
             Array = AST.getAsConstantArrayType(Array->getElementType()))
          Made.As.Section += "[0:" + std::to_string(Array->getZExtSize()) + "]";
      }
    }
    return Result;
  }

private:
  void noteChanges(const Stmt &S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      Changed.insert_range(Declarations->decls());
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
        Binary && Binary->isAssignmentOp())
      Changed.insert(variableNamedBy(Binary->getLHS()));
    if (const auto *Unary = dyn_cast<UnaryOperator>(&S);
        Unary && Unary->isIncrementDecrementOp())
      Changed.insert(variableNamedBy(Unary->getSubExpr()));
  }

  /// Whether \p E, apart from \p Sum, is one of a few values that the loop does
  /// not change. Adding those errs in the same direction each time.
  bool isStep(const Expr &E, const VarDecl &Sum) const {
    const Expr &Bare = *E.IgnoreParenCasts();
    if (rootOf(&Bare) == &Sum || Bare.isKnownToHaveBooleanValue() ||
        Bare.isEvaluatable(AST))
      return true;
    if (const VarDecl *Variable = variableNamedBy(&Bare))
      return !Changed.contains(Variable);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&Bare))
      return isStep(*Choice->getTrueExpr(), Sum) &&
             isStep(*Choice->getFalseExpr(), Sum);
    return isa<UnaryOperator, BinaryOperator, MemberExpr, ArraySubscriptExpr,
               CXXThisExpr>(Bare) &&
           llvm::all_of(Bare.children(), [&](const Stmt *Child) {
             return isStep(*cast<Expr>(Child), Sum);
           });
  }

  /// Whether \p E is a product of \p Product and constants that are \p Range.
  bool hasFactors(const Expr &E, const VarDecl &Product,
                  FirstValue Range) const {
    if (const auto *Link = dyn_cast<BinaryOperator>(bare(&E));
        Link && Link->getOpcode() == BO_Mul)
      return hasFactors(*Link->getLHS(), Product, Range) &&
             hasFactors(*Link->getRHS(), Product, Range);
    llvm::APFloat Factor(0.0);
    return rootOf(&E) == &Product ||
           (E.EvaluateAsFloat(Factor, AST) && isAmong(Range, Factor));
  }

  /// Says what regrouping \p All, the updates of a floating-point \p Variable,
  /// needs or changes beyond rounding.
  void judgeFloats(const VarDecl &Variable, ArrayRef<Match> All,
                   SourceUpdate &Made) const {
    const LangOptions &Language = AST.getLangOpts();
    const std::string Name = "'" + Variable.getNameAsString() + "'";
    StringRef Operator = All.front().Operator;
    std::string &Hazard = Made.Model.Hazard;
    if (Operator == "min" || Operator == "max") {
      if (!Language.NoHonorNaNs &&
          llvm::any_of(All, std::mem_fn(&Match::TakesNaN)))
        Hazard = "a NaN replaces " + Name +
                 " and the next value replaces the NaN, so their order matters";
      if (!Language.NoHonorNaNs || !Language.NoHonorInfs)
        Made.Needs = Operator == "min" ? FirstValue::BelowInfinity
                                       : FirstValue::AboveNegativeInfinity;
      return;
    }
    if (Language.AllowFPReassoc)
      return;
    if (Operator == "*") {
      // If all factors pull one way, no part goes further than the whole.
      for (FirstValue Range : {FirstValue::AtMostOne, FirstValue::AtLeastOne})
        if (llvm::all_of(All, [&](const Match &Each) {
              return hasFactors(*Each.Value, Variable, Range);
            }))
          Made.Needs = Range;
      if (Made.Needs == FirstValue::Any)
        Hazard = hazardWithout(FirstValue::AtMostOne, Variable);
    } else if (AST.getTypeSize(All.front().Target->getType()) <
                   AST.getTypeSize(AST.DoubleTy) &&
               llvm::any_of(All, [&](const Match &Each) {
                 return !Each.Value || isStep(*Each.Value, Variable);
               })) {
      Hazard = Name + " counts in less than double precision, so it may stop "
                      "growing where a thread's part does not";
    }
  }

  static bool discards(const Stmt &Parent, const Stmt *Child,
                       bool IsDiscarded) {
    if (const auto *If = dyn_cast<IfStmt>(&Parent))
      return Child != If->getCond();
    if (const auto *For = dyn_cast<ForStmt>(&Parent))
      return Child != For->getCond();
    if (const auto *While = dyn_cast<WhileStmt>(&Parent))
      return Child == While->getBody();
    if (const auto *Do = dyn_cast<DoStmt>(&Parent))
      return Child == Do->getBody();
    if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Parent))
      return Child == Range->getBody();
    if (const auto *Switch = dyn_cast<SwitchStmt>(&Parent))
      return Child == Switch->getBody();
    if (const auto *Comma = dyn_cast<BinaryOperator>(&Parent))
      return Comma->isCommaOp() && IsDiscarded;
    // The block of a statement expression has a value.
    if (isa<CompoundStmt, LabelStmt, AttributedStmt>(Parent))
      return IsDiscarded;
    return !isa<Expr, DeclStmt, ReturnStmt, AsmStmt, IndirectGotoStmt>(Parent);
  }

  const ASTContext &AST;
  Matcher Rules;
  llvm::DenseMap<const VarDecl *, unsigned> Mentions;
  llvm::DenseSet<const Decl *> Changed;
  llvm::MapVector<const VarDecl *, llvm::SmallVector<Match, 1>> Matches;
};

} // namespace

llvm::MapVector<const VarDecl *, SourceUpdate>
updatesIn(const Stmt &Loop, const ASTContext &AST, EffectTest OnlyReads) {
  Collector Search(AST, OnlyReads);
  Search.search(&Loop, /*IsDiscarded=*/true);
  return Search.updates();
}

} // namespace hone
