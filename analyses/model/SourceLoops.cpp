#include "model/SourceLoops.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Names.h"
#include "hone/analyses/Unit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace hone {
namespace {

class LoopFinder {
public:
  explicit LoopFinder(const FunctionDecl &Function)
      : AST(Function.getASTContext()) {}

  /// \p Around repeats \p S.
  void search(const Stmt *S, int Around) {
    if (!S || isa<LambdaExpr>(S))
      return;
    Result.Catches |= isa<CXXTryStmt>(S);
    for (int At = Around; At != model::None; At = Result.Loops[At].Parent) {
      Result.Loops[At].AccessesArrays |= isa<ArraySubscriptExpr>(S);
      Result.Loops[At].Calls |= isa<CallExpr>(S);
    }
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declarations->decls()) {
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          Result.DeclaredIn[Variable] = Around;
        Result.ImportsNames |=
            Around != model::None && isa<UsingDecl, UsingDirectiveDecl>(Each);
      }
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return search(Captured->getCapturedStmt(), Around);
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && !If->getCond()->isValueDependent())
      if (std::optional<const Stmt *> Kept = If->getNondiscardedCase(AST))
        return search(*Kept, Around);

    int Inside = add(*S, Around);
    const auto *Counted = dyn_cast<ForStmt>(S);
    const auto *Range = dyn_cast<CXXForRangeStmt>(S);
    for (const Stmt *Child : S->children()) {
      bool RunsOnce = (Counted && Child == Counted->getInit()) ||
                      (Range && Child != Range->getLoopVarStmt() &&
                       Child != Range->getBody());
      search(Child, RunsOnce ? Around : Inside);
    }
  }

  SourceLoops Result;

private:
  /// Returns the innermost loop in the children of \p S.
  int add(const Stmt &S, int Around) {
    const Expr *Test = nullptr;
    SourceLoop Made{&S, Around,
                    Around == model::None ? 0 : Result.Loops[Around].Depth + 1};
    if (const auto *Counted = dyn_cast<ForStmt>(&S)) {
      Test = Counted->getCond();
    } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S)) {
      Test = Range->getCond();
    } else if (const auto *While = dyn_cast<WhileStmt>(&S)) {
      Test = While->getCond();
    } else if (const auto *Do = dyn_cast<DoStmt>(&S)) {
      Test = Do->getCond();
    } else {
      return Around;
    }
    bool Outcome = true;
    Made.HasTest = Test && (Test->isValueDependent() ||
                            !Test->EvaluateAsBooleanCondition(Outcome, AST));
    if (!Outcome && isa<DoStmt>(S))
      return Around;
    Result.Loops.push_back(Made);
    return Result.Loops.size() - 1;
  }

  const ASTContext &AST;
};

/// Notes how a function refers to variables.
class NameFinder {
public:
  explicit NameFinder(SourceLoops &Result) : Result(Result) {}

  /// With \p IsHidden, \p S is not part of the function's text.
  void search(const Stmt *S, bool IsHidden) {
    if (!S)
      return;
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      return search(Argument->getExpr(), true);
    if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
      return search(Member->getExpr(), true);
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return search(Captured->getCapturedStmt(), IsHidden);
    if (const auto *List = dyn_cast<InitListExpr>(S))
      search(List->getArrayFiller(), IsHidden);
    if (const auto *Constant = dyn_cast<ConstantExpr>(S);
        Constant && Constant->hasAPValueResult())
      addTargets(Constant->getAPValueResult());
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      addName(*Name->getDecl(), Name->hasQualifier(), IsHidden);
    if (const auto *Member = dyn_cast<MemberExpr>(S))
      addName(*Member->getMemberDecl(), true, IsHidden);
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->isAssignmentOp())
      Result.Assigned.insert(variableNamedBy(Binary->getLHS()));
    if (const auto *Unary = dyn_cast<UnaryOperator>(S);
        Unary && Unary->isIncrementDecrementOp())
      Result.Assigned.insert(variableNamedBy(Unary->getSubExpr()));
    for (const Stmt *Child : S->children())
      search(Child, IsHidden || isa<SubstNonTypeTemplateParmExpr>(S));
  }

private:
  void addName(const ValueDecl &Named, bool IsQualified, bool IsHidden) {
    if (const auto *Object = dyn_cast<TemplateParamObjectDecl>(&Named))
      addTargets(Object->getValue());
    if (const auto *Binding = dyn_cast<BindingDecl>(&Named))
      search(Binding->getBinding(), true);
    const auto *Variable = dyn_cast<VarDecl>(Named.getCanonicalDecl());
    if (!Variable)
      return;
    if (IsQualified)
      Result.Qualified.insert(Variable);
    if (IsHidden && Variable->hasGlobalStorage())
      Result.Indirect.insert(Variable);
    // Clang may put the value of a constant in place of its name.
    const ASTContext &AST = Variable->getASTContext();
    QualType Type = Variable->getType();
    if ((!Type->isReferenceType() && !Type.isConstant(AST)) ||
        AST.getBaseElementType(Type)->isArithmeticType() ||
        !Evaluated.insert(Variable).second)
      return;
    const VarDecl *Definition = nullptr;
    if (const Expr *Initial = Variable->getAnyInitializer(Definition);
        Initial && !isa<ParmVarDecl>(Variable) && !Definition->isTemplated() &&
        !Initial->isValueDependent())
      if (const APValue *Value = Definition->evaluateValue())
        addTargets(*Value);
  }

  void addTargets(const APValue &Value) {
    if (Value.isLValue()) {
      if (const auto *Target =
              Value.getLValueBase().dyn_cast<const ValueDecl *>())
        addName(*Target, false, true);
    } else if (Value.isArray()) {
      for (unsigned I = 0; I < Value.getArrayInitializedElts(); ++I)
        addTargets(Value.getArrayInitializedElt(I));
      if (Value.hasArrayFiller())
        addTargets(Value.getArrayFiller());
    } else if (Value.isStruct()) {
      for (unsigned I = 0; I < Value.getStructNumBases(); ++I)
        addTargets(Value.getStructBase(I));
      for (unsigned I = 0; I < Value.getStructNumFields(); ++I)
        addTargets(Value.getStructField(I));
    } else if (Value.isUnion() && Value.getUnionField()) {
      addTargets(Value.getUnionValue());
    }
  }

  SourceLoops &Result;
  llvm::DenseSet<const VarDecl *> Evaluated;
};

} // namespace

bool isCopyable(QualType Type, const ASTContext &AST) {
  Type = AST.getBaseElementType(Type);
  if (Type.isVolatileQualified() || Type.isConstQualified() ||
      !Type.isTriviallyCopyableType(AST))
    return false;
  if (const auto *Record = Type->getAsCanonical<RecordType>();
      Record && Record->hasConstFields())
    return false;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return !Class ||
         (Class->hasSimpleCopyConstructor() &&
          Class->hasSimpleCopyAssignment() && Class->hasDefaultConstructor() &&
          (Class->hasTrivialDefaultConstructor() ||
           Class->hasConstexprDefaultConstructor()) &&
          llvm::none_of(Class->ctors(), [](const CXXConstructorDecl *Each) {
            return Each->isDefaultConstructor() &&
                   (Each->isDeleted() || Each->getAccess() != AS_public);
          }));
}

SmallVector<const VarDecl *> variablesIn(const Stmt *Text) {
  SmallVector<const VarDecl *> Found;
  SmallVector<const Stmt *> Pending{Text};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Next);
        Name && variableNamedBy(Name))
      Found.push_back(variableNamedBy(Name));
    else if (Next)
      llvm::append_range(Pending, Next->children());
  }
  return Found;
}

std::string SourceLoops::nameOf(const VarDecl &Variable) const {
  // OpenMP holds static members to be shared.
  if (Variable.isStaticDataMember() ||
      isa<VarTemplateSpecializationDecl>(Variable) ||
      Indirect.contains(Variable.getCanonicalDecl()))
    return "";
  if (!Qualified.contains(Variable.getCanonicalDecl()) &&
      !(ImportsNames && Variable.isFileVarDecl()))
    return Variable.getNameAsString();
  return isGloballyNamed(Variable) ? globalName(Variable) : "";
}

bool SourceLoops::isInside(const VarDecl *Variable, int Loop) const {
  for (int At = DeclaredIn.lookup_or(Variable, model::None); At != model::None;
       At = Loops[At].Parent)
    if (At == Loop)
      return true;
  return false;
}

LoopTraits traitsOf(const Unit &U, const FunctionDecl &Function,
                    const SourceLoops &All, int Number) {
  const SourceLoop &Loop = All.Loops[Number];
  auto StartOf = [&](const SourceLoop &Each) {
    return U.sources().getFileLoc(Each.Statement->getBeginLoc());
  };
  return {.Where = U.placeOf(StartOf(Loop)),
          .Ordinal =
              unsigned(llvm::count_if(ArrayRef(All.Loops).take_front(Number),
                                      [&](const SourceLoop &Each) {
                                        return StartOf(Each) == StartOf(Loop);
                                      })),
          .Function = Function.getNameAsString(),
          .Depth = Loop.Depth,
          .AccessesArrays = Loop.AccessesArrays,
          .Calls = Loop.Calls};
}

SourceLoops sourceLoopsOf(const FunctionDecl &Function) {
  LoopFinder Finder(Function);
  Finder.search(Function.getBody(), model::None);
  if (!Function.isTemplated())
    NameFinder(Finder.Result).search(Function.getBody(), /*IsHidden=*/false);
  return std::move(Finder.Result);
}

} // namespace hone
