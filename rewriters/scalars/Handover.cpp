#include "scalars/Handover.h"

#include "hone/analyses/Anchors.h"
#include "hone/analyses/Constructs.h"
#include "hone/analyses/Launches.h"

#include "clang/AST/Attr.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hone {
namespace {

/// A block of so many threads has room for any number of registers.
constexpr uint64_t SmallBlock = 256;
constexpr unsigned MaxDepth = 8;

const FunctionDecl *calleeOf(const Stmt &S) {
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&S))
    return Made->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call ? Call->getDirectCallee() : nullptr;
}

/// Whether \p S may change more than the variables of \p Own, which is null in
/// the statement itself.
bool mayChangeMemory(const Stmt &S, const FunctionDecl *Own, unsigned Depth) {
  auto MayChange = [&](const Stmt *Part) {
    return mayChangeMemory(*Part, Own, Depth);
  };
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S))
    return MayChange(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S))
    return MayChange(Default->getExpr());
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  if ((Binary && Binary->isAssignmentOp()) ||
      (Unary && Unary->isIncrementDecrementOp())) {
    const VarDecl *Target = variableNamedBy(*S.child_begin());
    if (!Own || !Target || !Target->hasLocalStorage() ||
        Target->getDeclContext() != Own || Target->getType()->isReferenceType())
      return true;
  }
  if (isa<AsmStmt, AtomicExpr, CXXNewExpr, CXXDeleteExpr>(S) ||
      llvm::any_of(childrenOf(S), MayChange))
    return true;
  if (!isa<CallExpr, CXXConstructExpr>(S))
    return false;
  const FunctionDecl *Callee = calleeOf(S);
  if (!Callee || Callee->getOverloadedOperator() == OO_Equal ||
      Callee->isVirtualAsWritten())
    return true;
  if (Callee->isTrivial() || Callee->isNoReturn() ||
      Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>())
    return false;
  const Stmt *Body = Callee->getBody(Callee);
  if (!Body || Depth == MaxDepth)
    return true;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (mayChangeMemory(*Each->getInit(), Callee, Depth + 1))
        return true;
  return mayChangeMemory(*Body, Callee, Depth + 1);
}

/// Follows an object through the templates that its type instantiates.
class Tracer {
public:
  Tracer(const Unit &U, const CXXMethodDecl &Operator)
      : U(U), Operator(Operator), Class(*Operator.getParent()),
        TypeName(QualType(U.ast().getCanonicalTagType(&Class))
                     .getAsString(U.ast().getPrintingPolicy())) {}

  std::optional<Decline> run(const CallExpr &Call) {
    visit(Call, /*IsOnDevice=*/false);
    for (size_t Done = 0; Done < Reached.size(); ++Done) {
      Code Own = Reached[Done];
      forEachIn(*Own.getPointer()->getBody(), [&](const Stmt &S) {
        checkState(S);
        visit(S, Own.getInt());
      });
    }
    if (Launches.empty() && !Refusal)
      refuse(Reason::NoLaunch, Call,
             "hone finds no launch that runs this object");
    for (const CUDAKernelCallExpr *Each : Launches)
      if (!Each->getDirectCallee()->hasAttr<CUDALaunchBoundsAttr>() &&
          mostOf(*Each->getConfig()->getArg(1), 0) > SmallBlock)
        refuse(Reason::KernelAttributes, *Each,
               "a block of over 256 threads may lack the registers for a "
               "version; give this kernel __launch_bounds__");
    return Refusal;
  }

private:
  /// A function, and whether a kernel leads to it.
  using Code = llvm::PointerIntPair<const FunctionDecl *, 1, bool>;

  void refuse(Reason Why, const Stmt &At, const Twine &Text) {
    if (!Refusal)
      Refusal = {Why, U.placeOf(At.getBeginLoc()), Text.str()};
  }

  /// Whether another type would get an instantiation of its own.
  bool isMadeForObject(const NamedDecl &D) const {
    std::string Name;
    llvm::raw_string_ostream Out(Name);
    D.getNameForDiagnostic(Out, U.ast().getPrintingPolicy(),
                           /*Qualified=*/true);
    return StringRef(Name).contains(TypeName);
  }

  bool isFunctor(const Expr *E) const {
    QualType Type = E->IgnoreParenImpCasts()->getType();
    return !Class.isLambda() && (Type->getAsCXXRecordDecl() == &Class ||
                                 Type->getPointeeCXXRecordDecl() == &Class);
  }

  /// The layer must keep nothing for the type, and leave the object alone.
  void checkState(const Stmt &S) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
    if (Variable && Variable->hasGlobalStorage() && !Variable->isConstexpr() &&
        !Variable->hasAttr<CUDASharedAttr>() &&
        (Variable->isStaticLocal() || isMadeForObject(*Variable)))
      refuse(Reason::StaticLocal, S,
             "a version would get its own '" + Variable->getName() + "'");
    const auto *Member = dyn_cast<MemberExpr>(&S);
    const auto *Cast = dyn_cast<CastExpr>(&S);
    if ((Member && isFunctor(Member->getBase()) &&
         !Member->getType()->isArithmeticType() &&
         Member->getMemberDecl() != &Operator) ||
        (Cast && Cast->getCastKind() == CK_BitCast &&
         isFunctor(Cast->getSubExpr())))
      refuse(Reason::IndirectPointer, S,
             "this may change the functor's pointers behind the guard");
  }

  void visit(const Stmt &S, bool IsOnDevice) {
    const FunctionDecl *Callee = calleeOf(S);
    const auto *Call = dyn_cast<CallExpr>(&S);
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&S);
    if (Launch && !Callee)
      refuse(Reason::NoLaunch, S, "this launch does not name its kernel");
    if (!Callee || (isa<CXXConstructorDecl>(Callee) && Callee->isTrivial()))
      return;
    if (declaresSameEntity(Callee, &Operator)) {
      if (!IsOnDevice)
        refuse(Reason::UnsupportedRegion, S, "the host may run it too");
      return;
    }
    if (Callee->getParent() == &Class || !isMadeForObject(*Callee)) {
      if (Call && llvm::any_of(Call->arguments(), [&](const Expr *Each) {
            return isFunctor(Each->IgnoreUnlessSpelledInSource());
          }))
        refuse(Reason::UnsupportedRegion, S,
               "this callee is written for the functor's own type");
      return;
    }
    if (!Callee->hasBody(Callee)) {
      if (!Callee->isTrivial())
        refuse(Reason::OpaqueCall, S,
               "hone cannot see what this call does with the object");
      return;
    }
    if (Launch && !Class.isLambda() &&
        llvm::none_of(Callee->parameters(), [&](const ParmVarDecl *Each) {
          return Each->getType()->getAsCXXRecordDecl() == &Class;
        }))
      refuse(Reason::IndirectPointer, S,
             "this kernel does not take the functor by value");
    if (Launch)
      Launches.push_back(Launch);
    Reached.insert({Callee, IsOnDevice || Launch});
    if (Call && !isa<CXXOperatorCallExpr>(Call))
      for (auto [Parameter, Argument] :
           llvm::zip(Callee->parameters(), Call->arguments()))
        Passed[Parameter].push_back(Argument);
  }

  /// A bound on a number, or on the product of a `dim3`.
  uint64_t mostOf(const Expr &Value, unsigned Depth) const {
    constexpr uint64_t Any = UINT32_MAX;
    const Expr *E =
        Value.IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      return mostOf(*Default->getExpr(), Depth);
    if (Expr::EvalResult Number; E->EvaluateAsInt(Number, U.ast()))
      return Number.Val.getInt().getLimitedValue(Any);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return std::max(mostOf(*Choice->getTrueExpr(), Depth),
                      mostOf(*Choice->getFalseExpr(), Depth));
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
        Made && !U.isUserCode(Made->getConstructor()->getLocation())) {
      uint64_t Product = 1;
      for (const Expr *Each : Made->arguments())
        Product = std::min(Product * mostOf(*Each, Depth), Any);
      return Product;
    }
    const VarDecl *Variable = variableNamedBy(E);
    const auto *Owner = Variable && Variable->hasLocalStorage()
                            ? dyn_cast<FunctionDecl>(Variable->getDeclContext())
                            : nullptr;
    if (!Owner || Depth == MaxDepth || Variable->getType()->isReferenceType() ||
        ExprMutationAnalyzer(*Owner->getBody(), U.ast()).isMutated(Variable))
      return Any;
    SmallVector<const Expr *> Sources = Passed.lookup(Variable);
    if (!isa<ParmVarDecl>(Variable) && Variable->hasInit())
      Sources.push_back(Variable->getInit());
    uint64_t Most = Sources.empty() ? Any : 0;
    for (const Expr *Each : Sources)
      Most = std::max(Most, mostOf(*Each, Depth + 1));
    return Most;
  }

  const Unit &U;
  const CXXMethodDecl &Operator;
  const CXXRecordDecl &Class;
  std::string TypeName;
  llvm::SetVector<Code> Reached;
  std::vector<const CUDAKernelCallExpr *> Launches;
  llvm::DenseMap<const VarDecl *, SmallVector<const Expr *>> Passed;
  std::optional<Decline> Refusal;
};

/// Whether an overload, a trait or a template could tell \p Class from one that
/// is derived from it.
bool isSingledOut(const Unit &U, const CXXRecordDecl &Class,
                  const FunctionDecl &Host) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  std::vector<SourceRange> Harmless{
      (Pattern ? Pattern : &Class)->getSourceRange()};
  for (const FunctionDecl *Each : U.functions())
    if (Each->getBody() &&
        (Each == &Host ||
         (!Each->isTemplated() && !Each->isTemplateInstantiation())))
      Harmless.push_back(Each->getBody()->getSourceRange());
  for (FileID File : U.userFiles())
    for (const RawToken &Word : U.tokensOf(File))
      if (Word.is(Class.getName()) &&
          llvm::none_of(Harmless, [&](SourceRange Each) {
            return U.sources()
                .getExpansionRange(Each)
                .getAsRange()
                .fullyContains(U.sources().getComposedLoc(File, Word.Offset));
          }))
        return true;
  return false;
}

/// The call operator of \p Argument, if that is a lambda or a functor for the
/// device.
const CXXMethodDecl *operatorOf(const Expr &Argument) {
  const CXXRecordDecl *Class = Argument.getType()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return nullptr;
  const CXXMethodDecl *Found =
      Class->isLambda()
          ? Class->getLambdaCallOperator()
          : Class
                ->lookup(
                    Class->getASTContext().DeclarationNames.getCXXOperatorName(
                        OO_Call))
                .find_first<CXXMethodDecl>();
  return Found && isDeviceFunctor(*Found) ? Found : nullptr;
}

void findHandovers(const Stmt &S, bool IsStatement, const FunctionDecl &Host,
                   std::vector<Handover> &Found) {
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
    if (operatorOf(*Lambda) && llvm::none_of(Found, [&](const Handover &Each) {
          return Each.Object == Lambda;
        }))
      Found.push_back({&Host, Lambda, Lambda->getCallOperator(), nullptr});
    return;
  }
  const auto *Whole = IsStatement ? dyn_cast<Expr>(&S) : nullptr;
  if (const auto *Call =
          Whole ? dyn_cast<CallExpr>(Whole->IgnoreImplicit()) : nullptr;
      Call && !isa<CXXOperatorCallExpr>(Call))
    for (const Expr *Each : Call->arguments()) {
      const Expr *Object = Each->IgnoreUnlessSpelledInSource();
      // A template may be given another type, as a layer is.
      bool IsSettled = !Host.isTemplateInstantiation() ||
                       isa<RecordType, TemplateSpecializationType>(
                           Object->getType().getTypePtr());
      if (const CXXMethodDecl *Operator = operatorOf(*Object);
          Operator && (isa<LambdaExpr>(Object) ||
                       (!Operator->getParent()->isLambda() && IsSettled)))
        Found.push_back({&Host, Object, Operator, Whole});
    }
  const auto *If = dyn_cast<IfStmt>(&S);
  // The last statement of a `({ })` has a value.
  if (!isa<StmtExpr>(S))
    for (const Stmt *Child : childrenOf(S))
      findHandovers(
          *Child,
          isa<CompoundStmt>(S) || (isLoop(S) && bodyOf(S) == Child) ||
              (If && (If->getThen() == Child || If->getElse() == Child)),
          Host, Found);
}

std::string flawOfFunctor(const Unit &U, const Handover &Own,
                          const CallExpr &Call) {
  const CXXRecordDecl &Class = *Own.Operator->getParent();
  const FunctionDecl *Text = Own.Operator->getDefinition();
  if (!Text || Text->isOutOfLine() || !Text->getLocation().isFileID() ||
      !Text->getBody()->getBeginLoc().isFileID() ||
      !U.sources().isWrittenInSameFile(Text->getLocation(),
                                       Own.Statement->getEndLoc()))
    return "its functor's operator() is not defined in its class, in this file";
  if (Class.isEffectivelyFinal() || Class.isUnion() ||
      Class.hasMutableFields() || !Class.isTriviallyCopyable() ||
      !Class.getIdentifier() || Text->isConstexpr() ||
      Text->getAccess() != AS_public ||
      !Class.lookup(Text->getDeclName()).isSingleResult())
    return "its functor is no plain class with one operator()";
  for (const Expr *Each : Call.arguments())
    if (Each->IgnoreUnlessSpelledInSource() == Own.Object && Each->isLValue() &&
        !Each->getType().isConstQualified())
      return "its functor is passed by a reference through which it may change";
  return isSingledOut(U, Class, *Own.Host)
             ? "a template or a declaration names its functor, and may treat a "
               "derived one otherwise"
             : "";
}

} // namespace

std::map<Place, std::vector<Handover>> handoversIn(const Unit &U) {
  std::vector<Handover> All;
  for (const FunctionDecl *Host : U.functions())
    if (const auto *Device = Host->getAttr<CUDADeviceAttr>();
        Host->getBody() && !Host->isTemplated() &&
        !Host->hasAttr<CUDAGlobalAttr>() && (!Device || Device->isImplicit()))
      findHandovers(*Host->getBody(), false, *Host, All);
  std::map<Place, std::vector<Handover>> ByPlace;
  for (const Handover &Each : All)
    ByPlace[U.placeOf(U.sources().getExpansionLoc(
                (Each.Statement ? Each.Statement : Each.Object)
                    ->getBeginLoc()))]
        .push_back(Each);
  return ByPlace;
}

std::optional<Decline> checkHandover(const Unit &U, const Handover &Own) {
  Place Where = U.placeOf(Own.Object->getBeginLoc());
  if (!Own.Statement)
    return Decline{Reason::UnsupportedRegion, Where,
                   "its lambda is no argument of a call that is a statement"};
  if (Own.Operator->isTemplated() || !Own.Operator->isConst())
    return Decline{Reason::UnsupportedRegion, Where,
                   "its operator() is generic, or not const"};
  const auto &Call = *cast<CallExpr>(Own.Statement->IgnoreImplicit());
  const auto *Lambda = dyn_cast<LambdaExpr>(Own.Object);
  if (std::string Flaw = Lambda ? "" : flawOfFunctor(U, Own, Call);
      !Flaw.empty())
    return Decline{Reason::UnsupportedRegion, Where, Flaw};

  // The guard reads the pointers before the call copies them.
  SmallVector<const Expr *> Operands(Call.arguments());
  Operands.push_back(Call.getCallee());
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
    llvm::append_range(Operands, Launch->getConfig()->arguments());
  llvm::erase_if(Operands, [&](const Expr *Each) {
    return Each->IgnoreUnlessSpelledInSource() == Lambda;
  });
  if (Lambda)
    llvm::append_range(Operands, Lambda->capture_inits());
  for (const Expr *Each : Operands)
    if (Each && mayChangeMemory(*Each, nullptr, 0))
      return Decline{
          Reason::OpaqueCall, U.placeOf(Each->getExprLoc()),
          "this operand may change the pointers that the kernel gets"};
  return Tracer(U, *Own.Operator).run(Call);
}

} // namespace hone
