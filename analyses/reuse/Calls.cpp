// Tells the code that cannot notice where an element is kept.

#include "model/CallEffects.h"
#include "reuse/Builder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/OpenACCClause.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace hone::reuse {
namespace {

constexpr unsigned MaxCallDepth = 8;

bool isNumber(const Expr *E) { return E->getType()->isArithmeticType(); }

/// `errno` is the thread's own, so no array of a parallel region holds it.
bool isPureLibraryCall(const Unit &U, const CallExpr &Call,
                       const FunctionDecl &Callee) {
  const Builtin::Context &Builtins = U.ast().BuiltinInfo;
  if (!llvm::all_of(Call.arguments(), isNumber) || !Callee.getIdentifier() ||
      !isLibrarys(Callee))
    return false;
  if (unsigned ID = Callee.getBuiltinID())
    return Builtins.isConst(ID) || Builtins.isConstWithoutExceptions(ID) ||
           Builtins.isConstWithoutErrnoAndExceptions(ID);
  StringRef Name = Callee.getName();
  return Callee.hasAttr<ConstAttr>() || Name.starts_with("omp_get_") ||
         Name.starts_with("__nv_") ||
         llvm::is_contained({"omp_is_initial_device", "acc_on_device"}, Name);
}

class Checker {
public:
  explicit Checker(const Unit &U) : U(U) {}

  bool isSelfContained(const CallExpr &Call, unsigned Depth) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (!Callee || (Method && !Method->isStatic()) || Callee->isWeak() ||
        Callee->hasAttr<OMPDeclareVariantAttr>() || bindsElsewhere(*Callee) ||
        !isa<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts()))
      return false;
    if (isPureLibraryCall(U, Call, *Callee))
      return true;
    const FunctionDecl *Defined = Callee->getDefinition();
    if (!Defined || !Defined->getBody() || Depth == MaxCallDepth ||
        Defined->isVariadic() || U.rejectedDirectiveIn(*Defined) ||
        !llvm::all_of(Defined->parameters(), [](const ParmVarDecl *Each) {
          QualType Type = Each->getType().getNonReferenceType();
          return Type->isArithmeticType() && !Type.isVolatileQualified() &&
                 (!Each->getType()->isReferenceType() ||
                  Type.isConstQualified());
        }))
      return false;
    // While the body is being checked, recursion finds the answer no.
    if (auto [Known, IsNew] = Answers.try_emplace(Defined, false); !IsNew)
      return Known->second;
    bool Answer = isHarmless(*Defined->getBody(), Depth + 1);
    return Answers[Defined] = Answer;
  }

private:
  static bool bindsElsewhere(const FunctionDecl &Function) {
    return llvm::any_of(Function.specific_attrs<OpenACCRoutineDeclAttr>(),
                        [](const OpenACCRoutineDeclAttr *Routine) {
                          return llvm::any_of(Routine->Clauses,
                                              llvm::IsaPred<OpenACCBindClause>);
                        });
  }

  /// With no pointer in sight, all memory is named.
  bool isHarmless(const Stmt &S, unsigned Depth) {
    if (isGeometry(U, S))
      return true;
    auto AreHarmless = [&](auto &&Parts) {
      return llvm::all_of(
          Parts, [&](const Stmt *Each) { return isHarmless(*Each, Depth); });
    };
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      return isSelfContained(*Call, Depth) && AreHarmless(Call->arguments());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
      return Element->getBase()->IgnoreImpCasts()->getType()->isArrayType() &&
             AreHarmless(std::array{Element->getBase()->IgnoreImpCasts(),
                                    Element->getIdx()});
    return isHarmlessItself(S) && AreHarmless(childrenOf(S));
  }

  bool isHarmlessItself(const Stmt &S) const {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      return llvm::all_of(Declarations->decls(), [](const Decl *Each) {
        return !isa<VarDecl>(Each) || isInert(*cast<VarDecl>(Each));
      });
    const auto *E = dyn_cast<Expr>(&S);
    if (!E)
      return isa<CompoundStmt, NullStmt, IfStmt, ForStmt, WhileStmt, DoStmt,
                 SwitchStmt, SwitchCase, BreakStmt, ContinueStmt, ReturnStmt,
                 AttributedStmt>(S);
    if (const VarDecl *Variable =
            isa<DeclRefExpr>(E) ? variableNamedBy(E) : nullptr;
        Variable && !Variable->hasLocalStorage() &&
        !Variable->getType().isConstant(U.ast()))
      return false;
    return !E->getType()->isPointerType() &&
           !E->getType().isVolatileQualified() && onlyComputes(*E);
  }

  const Unit &U;
  llvm::DenseMap<const FunctionDecl *, bool> Answers;
};

} // namespace

bool isSelfContained(const Unit &U, const CallExpr &Call) {
  // A format that is a literal, with numbers to print, reads nothing else.
  if (Call.getBuiltinCallee() == Builtin::BIprintf &&
      isLibrarys(*Call.getDirectCallee()))
    return llvm::all_of(Call.arguments(), [](const Expr *Each) {
      return isNumber(Each) || isa<StringLiteral>(Each->IgnoreParenImpCasts());
    });
  return Checker(U).isSelfContained(Call, 0);
}

bool onlyComputes(const Expr &E) {
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&E))
    return !isa<CXXDynamicCastExpr>(Cast) &&
           !Cast->getTypeAsWritten()->isVariablyModifiedType();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return !isa<BindingDecl>(Name->getDecl());
  if (const auto *Cleanups = dyn_cast<ExprWithCleanups>(&E))
    return !Cleanups->cleanupsHaveSideEffects();
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
             ImaginaryLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
             GNUNullExpr, CXXThisExpr, ParenExpr, ImplicitCastExpr,
             UnaryOperator, BinaryOperator, ConditionalOperator,
             ArraySubscriptExpr, MemberExpr, ConstantExpr,
             SubstNonTypeTemplateParmExpr, MaterializeTemporaryExpr,
             CompoundLiteralExpr, ImplicitValueInitExpr,
             CXXScalarValueInitExpr>(E) ||
         (isa<InitListExpr>(E) &&
          (!cast<InitListExpr>(E).hasArrayFiller() ||
           isa<ImplicitValueInitExpr>(cast<InitListExpr>(E).getArrayFiller())));
}

bool isInert(const VarDecl &Variable) {
  return !Variable.getType()->isVariablyModifiedType() &&
         !Variable.getType().isDestructedType() &&
         !Variable.hasAttr<CleanupAttr>() && !isa<DecompositionDecl>(Variable);
}

bool isGeometry(const Unit &U, const Stmt &E) {
  const auto *Property = dyn_cast<PseudoObjectExpr>(&E);
  const auto *Member =
      Property ? dyn_cast<MSPropertyRefExpr>(Property->getSyntacticForm())
               : nullptr;
  return Member && U.ast().getLangOpts().CUDA &&
         !U.isUserCode(Member->getPropertyDecl()->getLocation());
}

} // namespace hone::reuse
