#include "version/Cloneable.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenACC.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone {
namespace {

/// Whether the token at \p Loc comes from an `assert` or its argument.
bool isInAssert(SourceLocation Loc, const Unit &U) {
  for (; Loc.isMacroID();
       Loc = U.sources().getImmediateExpansionRange(Loc).getBegin())
    if (Lexer::getImmediateMacroName(Loc, U.sources(), U.ast().getLangOpts()) ==
        "assert")
      return true;
  return false;
}

/// A plain `simd` is none, but clauses that privatise would make the sequential
/// IR a wrong model.
bool involvesThreads(const Stmt &S) {
  if (const auto *Simd = dyn_cast<OMPSimdDirective>(&S))
    return !llvm::all_of(
        Simd->clauses(),
        llvm::IsaPred<OMPSafelenClause, OMPSimdlenClause, OMPAlignedClause>);
  return isa<OMPExecutableDirective, OpenACCConstructStmt>(S);
}

class BodyChecker : public ConstDynamicRecursiveASTVisitor {
public:
  BodyChecker(const Unit &U, const FunctionDecl &Function, bool StaysInside)
      : U(U), Function(Function), StaysInside(StaysInside) {
    ShouldVisitImplicitCode = true;
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    bool IsFixed =
        Variable->getType().isConstant(U.ast()) && Variable->hasInit() &&
        !Variable->getInit()->isValueDependent() &&
        !Variable->getType()->getBaseElementTypeUnsafe()->isRecordType() &&
        Variable->getInit()->isConstantInitializer(U.ast(), false);
    if (!Variable->isStaticLocal() || Variable->hasAttr<CUDASharedAttr>() ||
        IsFixed || Kept != Statics::Copied)
      return true;
    return refuse(Reason::StaticLocal, Variable->getLocation(),
                  "a clone would have its own '" + Variable->getName() + "'");
  }

  bool VisitPredefinedExpr(const PredefinedExpr *E) override {
    return StaysInside || isInAssert(E->getLocation(), U) ||
           refuse(Reason::NamesItself, E->getLocation(),
                  "'" + E->getIdentKindName() + "' would name the clone");
  }

  bool VisitSourceLocExpr(const SourceLocExpr *E) override {
    return isInAssert(E->getLocation(), U) ||
           refuse(Reason::NamesItself, E->getLocation(),
                  "'" + E->getBuiltinStr() + "' would describe the clone");
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    Callee = Call->getCallee()->IgnoreParenImpCasts();
    return true;
  }

  // The clone comes first. A call is recursion, which has its own reason.
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return StaysInside || Kept == Statics::Shared ||
           E->getDecl() != &Function || !Function.isFirstDecl() ||
           (E == Callee && !E->isNonOdrUse()) ||
           refuse(Reason::NamesItself, E->getLocation(),
                  "a clone would use '" + Function.getName() +
                      "' before its declaration");
  }

  bool VisitStmt(const Stmt *S) override {
    if (StaysInside)
      return !isa<LabelStmt, GotoStmt, IndirectGotoStmt>(S) ||
             refuse(Reason::UnsupportedRegion, S->getBeginLoc(),
                    "a clone would repeat a label");
    if (involvesThreads(*S))
      return refuse(Reason::ParallelRegion, S->getBeginLoc(),
                    "other threads or a device run this region");
    return true;
  }

  Statics Kept = Statics::Copied;
  std::optional<Decline> Refusal;

private:
  bool refuse(Reason Why, SourceLocation At, const Twine &Text) {
    Refusal = Decline{Why, U.placeOf(At), Text.str()};
    return false;
  }

  const Unit &U;
  const FunctionDecl &Function;
  bool StaysInside;             ///< The clone is of a statement, and joins it.
  const Expr *Callee = nullptr; ///< Of the call that was visited last.
};

/// Whether passing a variable of \p Type on by value only copies its bytes.
bool isPassedPlainly(QualType Type, const ASTContext &AST) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return true;
  auto IsUsableCopy = [](const CXXConstructorDecl *Each) {
    return Each->isCopyConstructor() && !Each->isDeleted() &&
           !Each->isExplicit() && Each->getAccess() == AS_public;
  };
  // `template <class T> S(T &&)` suits a variable better than `S(const S &)`.
  auto WinsOverCopy = [](const Decl *Member) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
    const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(
        Template ? Template->getTemplatedDecl() : nullptr);
    if (!Constructor || Constructor->param_empty() ||
        Constructor->isExplicit() || Constructor->getMinRequiredArguments() > 1)
      return false;
    QualType First =
        Constructor->getParamDecl(0)->getType().getNonPackExpansionType();
    return First->isReferenceType() &&
           First->getPointeeType()->isTemplateTypeParmType() &&
           !First->getPointeeType().isConstQualified();
  };
  return Type.isTriviallyCopyConstructibleType(AST) &&
         (Record->hasSimpleCopyConstructor() ||
          llvm::any_of(Record->ctors(), IsUsableCopy)) &&
         llvm::none_of(Record->decls(), WinsOverCopy);
}

std::string flawOfParameter(const ParmVarDecl &Parameter,
                            const ASTContext &AST) {
  QualType Type = Parameter.getType();
  if (!Parameter.getIdentifier())
    return "a parameter has no name";
  std::string Name = "'" + Parameter.getNameAsString() + "'";
  if (Parameter.isParameterPack())
    return Name + " is a pack";
  if (Type->isRValueReferenceType() ||
      (!Type->isDependentType() && !isPassedPlainly(Type, AST)))
    return "passing " + Name + " on would run a constructor";
  if (const TagDecl *Tag = Type->getPointeeOrArrayElementType()->getAsTagDecl();
      Tag && Tag->getDeclContext() == Parameter.getDeclContext())
    return "the type of " + Name + " is declared in the parameter list";
  for (Type = Parameter.getOriginalType(); Type->isVariablyModifiedType();) {
    const auto *Array = AST.getAsVariableArrayType(Type);
    if (Array && Array->getSizeExpr() &&
        Array->getSizeExpr()->HasSideEffects(AST))
      return "the size of " + Name + " has side effects";
    Type = QualType(Type->getPointeeOrArrayElementType(), 0);
    if (!Type->isArrayType() && !Type->isPointerType())
      break;
  }
  return "";
}

std::string flawOfSignature(const FunctionDecl &Function) {
  if (Function.getDeclaredReturnType()->getContainedDeducedType() &&
      Function.getReturnType()->hasUnnamedOrLocalType())
    return "a clone would return its own local type";
  for (const ParmVarDecl *Parameter : Function.parameters())
    if (std::string Flaw =
            flawOfParameter(*Parameter, Function.getASTContext());
        !Flaw.empty())
      return Flaw;
  return "";
}

std::string flawOfTemplate(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Template =
      Function.getDescribedFunctionTemplate();
  if (!Template)
    return Function.getPrimaryTemplate() ? "it is an explicit specialisation"
                                         : "";
  const TemplateParameterList &List = *Template->getTemplateParameters();
  if (List.hasAssociatedConstraints() || Function.getTrailingRequiresClause())
    return "it has constraints";
  for (const NamedDecl *Parameter : List)
    if (!Parameter->getIdentifier() || Parameter->isParameterPack() ||
        Parameter->isImplicit() || Parameter->getLocation().isMacroID() ||
        isa<TemplateTemplateParmDecl>(Parameter))
      return "a template parameter is unnamed, a pack or a template";
  for (const FunctionDecl *Made : Template->specializations()) {
    if (Made->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      return "it has explicit specialisations";
    if (Made->hasBody())
      if (std::string Flaw = flawOfSignature(*Made); !Flaw.empty())
        return Flaw;
  }
  return "";
}

std::string flawForHelpers(const FunctionDecl &Function, const Unit &U) {
  const LangOptions &Language = U.ast().getLangOpts();
  if (Language.CPlusPlus ? !Language.CPlusPlus11 : !Language.C99)
    return "the guard needs C99 or C++11";
  if (U.ast().getTypeSize(U.ast().LongTy) != 64)
    return "the guard needs a 64-bit target";
  // The helpers go to the top of the file, which must be at global scope.
  for (const DeclContext *Scope = Function.getLexicalDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getLexicalParent())
    if (Scope->isNamespace() &&
        U.placeOf(cast<Decl>(Scope)->getEndLoc()).File !=
            U.placeOf(Function.getLocation()).File &&
        !cast<Decl>(Scope)->getEndLoc().isMacroID())
      return "its file is included inside a namespace";
  return "";
}

std::string flawOfMember(const CXXMethodDecl &Method) {
  if (Method.isVirtual())
    return "it is virtual, so its calls may reach another function";
  if (Method.isExplicitObjectMemberFunction() || Method.isVolatile() ||
      Method.getDeclaredReturnType()->getContainedDeducedType())
    return "it is a member that is volatile, or has an explicit object or a "
           "deduced result";
  return "";
}

std::string flawOfDeclaration(const FunctionDecl &Function, const Unit &U,
                              bool TakesMembers) {
  const LangOptions &Language = U.ast().getLangOpts();
  auto IsFriend = [](const FunctionDecl *Each) {
    return Each->getLexicalDeclContext()->isRecord();
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if ((Method ? !TakesMembers : llvm::any_of(Function.redecls(), IsFriend)) ||
      !Function.getIdentifier())
    return TakesMembers ? "it is a friend or operator"
                        : "it is a member, friend or operator";
  if (std::string Flaw = Method ? flawOfMember(*Method) : ""; !Flaw.empty())
    return Flaw;
  if (Function.getQualifier() && !Method)
    return "it is defined outside its namespace";
  if (Function.isVariadic() || Function.isConstexpr() || Function.isNoReturn())
    return "it is variadic, constexpr or noreturn";
  if (!isa<CompoundStmt>(Function.getBody()) ||
      (!Language.CPlusPlus && !Function.hasWrittenPrototype()))
    return "it has an old-style definition or a function try block";
  if (llvm::any_of(
          Function.attrs(),
          llvm::IsaPred<CUDADeviceAttr, OMPDeclareTargetDeclAttr,
                        OpenACCRoutineAnnotAttr, OpenACCRoutineDeclAttr>))
    return "it is compiled for the device too";
  if (!Language.CPlusPlus && Function.isInlined() &&
      Function.isExternallyVisible())
    return "an inline function that is not static cannot call a static clone";
  for (const AnnotateAttr *Each :
       Function.getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (Each->getAnnotation() == "block_size")
      return "under __block_size__ a launch does not say how many threads run";
  for (const Attr *Each : Function.attrs())
    if (isa<OMPDeclareSimdDeclAttr, TargetClonesAttr>(Each) ||
        (Each->isInherited() && isa<CUDAGlobalAttr, CUDALaunchBoundsAttr,
                                    CUDAClusterDimsAttr, TargetAttr>(Each)))
      return "a clone would lack an attribute that is given elsewhere";
  if (std::string Flaw = flawOfSignature(Function); !Flaw.empty())
    return Flaw;
  return flawOfTemplate(Function);
}

std::optional<Decline> findObstacleIn(Unit &U, const FunctionDecl &Function) {
  if (std::optional<Decline> Rejected = findRejectedDirective(U, Function))
    return Rejected;
  if (std::string Flaw = flawForHelpers(Function, U); !Flaw.empty())
    return Decline{Reason::UnsupportedDeclaration,
                   U.placeOf(Function.getLocation()), Flaw};
  return std::nullopt;
}

/// Whether \p S ends the program or throws, once it has said why.
bool isFailure(const Stmt &S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return !Block->body_empty() && isFailure(*Block->body_back()) &&
           llvm::all_of(Block->body(), [](const Stmt *Each) {
             return isa<Expr>(Each) &&
                    isa<CallExpr, CXXThrowExpr>(
                        cast<Expr>(Each)->IgnoreImplicit()->IgnoreParenCasts());
           });
  const auto *E = dyn_cast<Expr>(&S);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  return (E && isa<CXXThrowExpr>(E->IgnoreImplicit())) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->isNoReturn());
}

/// Any generated block moves the lines below it, so the line that a failure
/// names is no result.
bool namesLineOfFailure(const MacroUse &Use, const Stmt &Code, const Unit &U) {
  return isInAssert(Use.NameLoc, U) ||
         (Use.Name->isStr("__LINE__") && contains(Code, [&](const Stmt &S) {
            return isFailure(S) &&
                   U.sources().isBeforeInTranslationUnit(S.getBeginLoc(),
                                                         Use.NameLoc) &&
                   U.sources().isBeforeInTranslationUnit(Use.NameLoc,
                                                         S.getEndLoc());
          }));
}

std::optional<Decline> findMovingMacro(Unit &U, const Stmt &Code,
                                       SourceRange Text) {
  for (const MacroUse &Use : U.macroUses())
    if ((Use.Name->isStr("__LINE__") || Use.Name->isStr("__COUNTER__")) &&
        Text.fullyContains(U.sources().getExpansionLoc(Use.NameLoc)) &&
        !namesLineOfFailure(Use, Code, U))
      return Decline{
          Reason::NamesItself, U.placeOf(Use.NameLoc),
          ("'" + Use.Name->getName() + "' would differ in the clone").str()};
  return std::nullopt;
}

} // namespace

std::optional<Decline> findRejectedDirective(const Unit &U,
                                             const FunctionDecl &Function) {
  if (std::optional<Message> Rejected = U.rejectedDirectiveIn(Function))
    return Decline{Reason::RejectedDirective, Rejected->Where,
                   "Clang says: " + Rejected->Text};
  return std::nullopt;
}

std::optional<Decline> findDirectiveIn(const Unit &U,
                                       const FunctionDecl &Callee) {
  std::optional<Decline> Found = findRejectedDirective(U, Callee);
  forEachIn(*Callee.getBody(), [&](const Stmt &S) {
    if (!Found && involvesThreads(S))
      Found = {Reason::ParallelRegion, U.placeOf(S.getBeginLoc()),
               "it calls '" + Callee.getNameAsString() +
                   "', whose directive involves other threads or a device"};
  });
  return Found;
}

std::optional<Decline>
findObstacleToCloning(Unit &U, const FunctionDecl &Function, Statics Kept) {
  if (std::optional<Decline> Refused = findObstacleIn(U, Function))
    return Refused;
  if (std::string Flaw =
          flawOfDeclaration(Function, U, Kept == Statics::Passed);
      !Flaw.empty())
    return Decline{Reason::UnsupportedDeclaration,
                   U.placeOf(Function.getLocation()), Flaw};

  BodyChecker Checker(U, Function, /*StaysInside=*/false);
  Checker.Kept = Kept;
  Checker.TraverseStmt(Function.getBody());
  if (const FunctionTemplateDecl *Template =
          Function.getDescribedFunctionTemplate())
    for (const FunctionDecl *Made : Template->specializations())
      if (!Checker.Refusal)
        Checker.TraverseStmt(Made->getBody());
  if (Checker.Refusal || Kept == Statics::Shared)
    return Checker.Refusal;
  return findMovingMacro(
      U, *Function.getBody(),
      U.sources().getExpansionRange(Function.getSourceRange()).getAsRange());
}

std::optional<Decline> findObstacleToCloning(Unit &U,
                                             const FunctionDecl &Function,
                                             const Stmt &Statement,
                                             SourceRange Text) {
  if (std::optional<Decline> Refused = findObstacleIn(U, Function))
    return Refused;
  BodyChecker Checker(U, Function, /*StaysInside=*/true);
  Checker.TraverseStmt(&Statement);
  return Checker.Refusal ? Checker.Refusal
                         : findMovingMacro(U, Statement, Text);
}

} // namespace hone
