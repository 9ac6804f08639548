#include "hone/analyses/Launches.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;

namespace hone {
namespace {

/// Whether no macro, typedef or template parameter decides a type in \p S.
bool hasPlainTypes(const Stmt &S) {
  if (S.getBeginLoc().isMacroID() || isa<CallExpr>(S))
    return false;
  const auto *Reference = dyn_cast<DeclRefExpr>(&S);
  const auto *Member = dyn_cast<MemberExpr>(&S);
  const ValueDecl *Named = Reference ? Reference->getDecl()
                           : Member  ? Member->getMemberDecl()
                                     : nullptr;
  const TypeSourceInfo *Written = nullptr;
  if (const auto *Declared = dyn_cast_or_null<DeclaratorDecl>(Named))
    Written = Declared->getTypeSourceInfo();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
    Written = Cast->getTypeInfoAsWritten();
  if (Written && (Written->getTypeLoc().getBeginLoc().isMacroID() ||
                  Written->getType().getAsString() !=
                      Written->getType().getCanonicalType().getAsString() ||
                  Written->getType()->getContainedDeducedType()))
    return false;
  return llvm::all_of(S.children(), [](const Stmt *Child) {
    return !Child || hasPlainTypes(*Child);
  });
}

bool mayChooseOtherwise(const CUDAKernelCallExpr &Call,
                        const FunctionDecl &Caller) {
  const auto *Name =
      dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  if (!Name || !Name->hadMultipleCandidates())
    return false;
  return Caller.isTemplateInstantiation() ||
         !llvm::all_of(Call.arguments(),
                       [](const Expr *Each) { return hasPlainTypes(*Each); });
}

class UseFinder : public ConstDynamicRecursiveASTVisitor {
public:
  UseFinder(KernelUses &Result, const FunctionDecl &Caller)
      : Result(Result), Caller(Caller) {
    ShouldVisitLambdaBody = false; // A lambda is a function of its own.
  }

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *Call) override {
    Launch &Site = Result.Launches[Call->getRParenLoc()];
    const FunctionDecl *Kernel = Call->getDirectCallee();
    Site.Calls.push_back(Call);
    Site.Caller = &Caller;
    Site.Kernels.insert(Kernel ? definitionOf(*Kernel) : nullptr);
    Site.MayChooseOtherwise |= mayChooseOtherwise(*Call, Caller);
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    StringRef Called =
        Callee && Callee->getIdentifier() ? Callee->getName() : "";
    // Asking for its attributes is how a program loads a kernel in advance.
    bool Loads = Called == "cudaFuncGetAttributes",
         Prepares = Loads || Called.starts_with("cudaFuncSet");
    if (Call->getNumArgs() <= unsigned(Loads) ||
        (!Prepares && Called != "cudaLaunchKernel"))
      return true;
    const Expr *Argument = Call->getArg(Loads)->IgnoreParenCasts();
    if (const auto *Address = dyn_cast<UnaryOperator>(Argument))
      Argument = Address->getSubExpr()->IgnoreParenCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(Argument);
    const auto *Kernel =
        Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
    if (Kernel && Prepares)
      Result.Settings.try_emplace(definitionOf(*Kernel), Call);
    else if (Kernel &&
             Callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
      Result.ApiLaunches.push_back({Call, Name, &Caller});
    return true;
  }

private:
  KernelUses &Result;
  const FunctionDecl &Caller;
};

/// Follows copies and unchanged variables to the `dim3(x, y, z)` behind \p E.
const CXXConstructExpr *constructionOf(const Expr *E,
                                       const FunctionDecl &Caller) {
  while (E) {
    E = E->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
      if (Construct->getNumArgs() != 1)
        return Construct;
      E = Construct->getArg(0);
      continue;
    }
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || isa<ParmVarDecl>(Variable) ||
        Variable->getDeclContext() != &Caller ||
        Variable->getType()->isReferenceType() ||
        ExprMutationAnalyzer(*Caller.getBody(), Caller.getASTContext())
            .isMutated(Variable))
      return nullptr;
    E = Variable->getInit();
  }
  return nullptr;
}

void addScalarsIn(const Stmt &S, llvm::SmallPtrSetImpl<const Decl *> &Found) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
      Name && Name->getType()->isScalarType())
    Found.insert(Name->getDecl());
  for (const Stmt *Child : S.children())
    if (Child)
      addScalarsIn(*Child, Found);
}

void addDormant(const Stmt &S, KernelUses &Result) {
  if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(&S);
      Call && !Result.Launches.contains(Call->getRParenLoc()))
    Result.Dormant.push_back(Call);
  for (const Stmt *Child : S.children())
    if (Child)
      addDormant(*Child, Result);
}

} // namespace

std::optional<uint64_t> Launch::extentOf(StringRef Index) const {
  if (Calls.size() != 1)
    return std::nullopt;
  const CXXConstructExpr *Sizes = constructionOf(
      Calls.front()->getConfig()->getArg(Index.starts_with("thread")), *Caller);
  if (!Sizes || Sizes->getNumArgs() != 3)
    return std::nullopt;
  Expr::EvalResult Size;
  if (!Sizes->getArg(Index.back() - 'x')
           ->EvaluateAsInt(Size, Caller->getASTContext()))
    return std::nullopt;
  return Size.Val.getInt().getZExtValue();
}

bool Launch::dependsOnOrder() const {
  const CUDAKernelCallExpr &Call = *Calls.front();
  llvm::SmallPtrSet<const Decl *, 8> InConfiguration, InArguments;
  addScalarsIn(*Call.getConfig(), InConfiguration);
  for (const Expr *Argument : Call.arguments())
    addScalarsIn(*Argument, InArguments);
  ExprMutationAnalyzer Changes(Call, Caller->getASTContext());
  return llvm::any_of(InConfiguration, [&](const Decl *Each) {
    return InArguments.contains(Each) && Changes.isMutated(Each);
  });
}

bool isDeviceFunctor(const FunctionDecl &Function) {
  return Function.getOverloadedOperator() == OO_Call &&
         (isLambdaCallOperator(&Function) ||
          Function.getReturnType()->isVoidType()) &&
         llvm::any_of(Function.specific_attrs<CUDADeviceAttr>(),
                      [](const Attr *Each) { return !Each->isImplicit(); });
}

const FunctionDecl *definitionOf(const FunctionDecl &Function) {
  const FunctionDecl *Text = Function.getTemplateInstantiationPattern();
  Text = Text ? Text : &Function;
  return Text->getDefinition() ? Text->getDefinition() : Text->getFirstDecl();
}

KernelUses kernelUsesOf(const Unit &U) {
  KernelUses Result;
  for (const FunctionDecl *Caller : U.functions())
    if (!Caller->isTemplated())
      UseFinder(Result, *Caller).TraverseStmt(Caller->getBody());
  for (const FunctionDecl *Caller : U.functions())
    if (Caller->isTemplated() && Caller->getBody())
      addDormant(*Caller->getBody(), Result);
  return Result;
}

} // namespace hone
