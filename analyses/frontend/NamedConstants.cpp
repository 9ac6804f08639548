#include "hone/analyses/NamedConstants.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Names.h"
#include "hone/analyses/Unit.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/InstIterator.h"

using namespace clang;

namespace hone {
namespace {

constexpr llvm::StringLiteral SymbolPrefix = "hone.constant.";

const VarDecl *variableReadBy(const Expr &E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
  if (!Cast || Cast->getCastKind() != CK_LValueToRValue)
    return nullptr;
  const auto *Reference =
      dyn_cast<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens());
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

} // namespace

bool NamedConstants::isOffLimits(const Stmt &S, const ASTContext &AST) {
  if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    unsigned Builtin = Call->getBuiltinCallee();
    return Builtin && !AST.BuiltinInfo.isPredefinedLibFunction(Builtin) &&
           Builtin != Builtin::BI__builtin_expect;
  }
  return isa<ConstantExpr, AsmStmt, UnaryExprOrTypeTraitExpr, OffsetOfExpr,
             ShuffleVectorExpr, ChooseExpr, AtomicExpr, LambdaExpr,
             PseudoObjectExpr, GenericSelectionExpr>(S);
}

class NamedConstants::Finder {
public:
  Finder(NamedConstants &Result, Unit &U) : Result(Result), U(U), AST(U.ast()) {
    for (const MacroUse &Use : U.macroUses())
      MacroAt[Use.NameLoc] = &Use;
  }

  void search(Stmt *&Slot) {
    if (!Slot || !Searched.insert(&Slot).second)
      return;
    if (auto *E = dyn_cast<Expr>(Slot); E && note(Slot, *E))
      return;
    if (isOffLimits(*Slot, AST))
      return;
    if (auto *Declarations = dyn_cast<DeclStmt>(Slot))
      return searchInitialisers(*Declarations);

    if (auto *If = dyn_cast<IfStmt>(Slot); If && If->isConstexpr()) {
      for (Stmt *&Child : If->children())
        if (Child != If->getCond())
          search(Child);
      return;
    }
    searchChildren(*Slot);
  }

  void findIn(const Stmt &S) {
    const auto *E = dyn_cast<Expr>(&S);
    if (const NamedConstant *Constant =
            E && mayBeConstant(*E) ? constantAt(*E) : nullptr)
      Result.Uses[E] = Constant;
    else if (!isOffLimits(S, AST))
      for (const Stmt *Child : childrenOf(S))
        findIn(*Child);
  }

  void searchChildren(Stmt &Parent) {
    for (Stmt *&Child : Parent.children())
      search(Child);
  }

  /// Comes last, since a constant cannot be evaluated once its parts are loads.
  void swapAll() {
    for (auto [Slot, Original] : Result.Originals) {
      auto *E = cast<Expr>(Original);
      if (const NamedConstant *Constant = Result.hiddenAt(E))
        *Slot = loadOf(*Constant, *E);
      else
        *Slot = const_cast<Expr *>(variableReadBy(*E)->getInit());
    }
  }

private:
  void searchInitialisers(DeclStmt &Declarations) {
    for (Decl *D : Declarations.decls()) {
      auto *Variable = dyn_cast<VarDecl>(D);
      // Clang keeps the evaluated form of other const variables.
      if (Variable && Variable->hasLocalStorage() && Variable->hasInit() &&
          (!Variable->getType().isConstant(AST) ||
           Variable->getType()->isScalarType()))
        search(*Variable->getInitAddress());
    }
  }

  bool mayBeConstant(const Expr &E) const {
    return E.isPRValue() && !E.isValueDependent() && !builtinTypeOf(E).isNull();
  }

  bool note(Stmt *&Slot, Expr &E) {
    if (!mayBeConstant(E))
      return false;
    if (const NamedConstant *Constant = constantAt(E))
      Result.Uses[&E] = Constant;
    else if (readsSimpleLocal(E))
      Result.Forwarded.insert(&E);
    else
      return false;
    Result.Originals.emplace_back(&Slot, Slot);
    return true;
  }

  QualType builtinTypeOf(const Expr &E) const {
    QualType Type = E.getType().getCanonicalType().getUnqualifiedType();
    if (const auto *Enum = Type->getAsEnumDecl(); Enum && !Enum->isScoped())
      Type = Enum->getPromotionType().getCanonicalType();
    bool Fits = Type->isBuiltinType() && Type->isArithmeticType() &&
                AST.getTypeSize(Type) <= 64;
    return Fits ? Type : QualType();
  }

  bool readsSimpleLocal(const Expr &E) const {
    const VarDecl *Local = variableReadBy(E);
    return Local && Local->hasLocalStorage() && !isa<ParmVarDecl>(Local) &&
           Local->getType().isConstQualified() &&
           !Local->getType().isVolatileQualified() && Local->hasInit() &&
           isSimple(*Local->getInit());
  }

  /// Whether \p S is arithmetic on constants, which may be evaluated anywhere.
  bool isSimple(const Stmt &S) const {
    if (Result.hiddenAt(&S) || Result.isForwarded(&S) ||
        isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(S))
      return true;
    return isa<ParenExpr, UnaryOperator, BinaryOperator, ConditionalOperator,
               CastExpr>(S) &&
           cast<Expr>(S).isPRValue() &&
           cast<Expr>(S).getType()->isArithmeticType() &&
           llvm::all_of(S.children(),
                        [&](const Stmt *Child) { return isSimple(*Child); });
  }

  const NamedConstant *constantAt(const Expr &E) {
    NamedConstant Constant;
    const void *Key = nullptr;
    if (const MacroUse *Use = macroAt(E)) {
      Constant.Name = Use->Name->getName();
      Key = Constant.Macro = Use->Definition;
    } else if (const ValueDecl *D = declarationAt(E)) {
      Constant.Name = globalName(*D);
      Key = Constant.Declaration = D;
    } else if (const auto *Value = dyn_cast<SubstNonTypeTemplateParmExpr>(&E)) {
      if (Value->getPackIndex() || !Current->getPrimaryTemplate() ||
          !isOwnParameter(*Value))
        return nullptr;
      Constant.TemplateOwner = Current;
      Constant.Name = Current->getTemplateInstantiationPattern()
                          ->getDescribedTemplateParams()
                          ->getParam(Value->getIndex())
                          ->getName();
      Key = Current;
    }
    Expr::EvalResult Value;
    if (!Key || !E.EvaluateAsRValue(Value, AST) || Value.HasSideEffects ||
        Value.HasUndefinedBehavior ||
        !(Value.Val.isInt() || Value.Val.isFloat()))
      return nullptr;

    Constant.Type = builtinTypeOf(E);
    Constant.Value = Value.Val;
    Constant.FirstUse = &E;
    // One macro can have several values, if a macro in its body is redefined.
    std::string Identity = Constant.Name + " " + Constant.Type.getAsString() +
                           " " + Value.Val.getAsString(AST, Constant.Type);
    auto [Known, IsNew] = Index.try_emplace({Key, Identity}, Result.All.size());
    Constant.Number = Known->second;
    if (IsNew)
      Result.All.push_back(std::move(Constant));
    return &Result.All[Known->second];
  }

  bool isOwnParameter(const SubstNonTypeTemplateParmExpr &Value) const {
    const Decl *Owner = Value.getAssociatedDecl()->getCanonicalDecl();
    return Current->getTemplateInstantiationPattern()
               ->getDescribedTemplateParams() &&
           (Owner == Current->getCanonicalDecl() ||
            Owner == Current->getPrimaryTemplate()->getCanonicalDecl());
  }

  /// The object-like macro that is \p E, if it means the same in any scope and
  /// next to any operator.
  const MacroUse *macroAt(const Expr &E) const {
    if (isa<ImplicitCastExpr>(E) ||
        !isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, ParenExpr,
             UnaryOperator, CStyleCastExpr>(E))
      return nullptr;
    const MacroUse *Use = MacroAt.lookup(macroNameOf(E, U.sources()));
    if (!Use || !Use->Definition->isObjectLike() ||
        Use->Definition->isBuiltinMacro())
      return nullptr;
    SourceLocation Defined = Use->Definition->getDefinitionLoc();
    if (!U.isUserCode(Defined) &&
        !U.sources().isWrittenInCommandLineFile(Defined))
      return nullptr;
    return isFreeOfNames(E) ? Use : nullptr;
  }

  static bool isFreeOfNames(const Stmt &S) {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
      if (!isa<BuiltinType>(Cast->getTypeAsWritten().getTypePtr()))
        return false;
    return !isa<DeclRefExpr, UnaryExprOrTypeTraitExpr, CallExpr,
                SubstNonTypeTemplateParmExpr, SourceLocExpr>(S) &&
           llvm::all_of(S.children(), [](const Stmt *Child) {
             return Child && isFreeOfNames(*Child);
           });
  }

  const ValueDecl *declarationAt(const Expr &E) const {
    const ValueDecl *D = variableReadBy(E);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
      D = dyn_cast<EnumConstantDecl>(Reference->getDecl());
    if (!D || !U.isUserCode(D->getLocation()) || !isGloballyNamed(*D))
      return nullptr;
    return cast<ValueDecl>(D->getCanonicalDecl());
  }

  Expr *loadOf(const NamedConstant &Constant, const Expr &Original) {
    VarDecl *&Symbol = Symbols[&Constant];
    if (!Symbol) {
      Symbol = VarDecl::Create(
          AST, AST.getTranslationUnitDecl(), {}, {},
          &AST.Idents.get((SymbolPrefix + Twine(Constant.Number)).str()),
          Constant.Type.withConst(), nullptr, SC_Extern);
      if (AST.getLangOpts().CUDAIsDevice)
        Symbol->addAttr(CUDADeviceAttr::CreateImplicit(AST));
    }
    Expr *Load = ImplicitCastExpr::Create(
        AST, Constant.Type, CK_LValueToRValue,
        DeclRefExpr::Create(AST, {}, {}, Symbol, false, Original.getExprLoc(),
                            Symbol->getType(), VK_LValue),
        nullptr, VK_PRValue, {});
    if (!Original.getType()->isEnumeralType())
      return Load;
    return ImplicitCastExpr::Create(AST, Original.getType(), CK_IntegralCast,
                                    Load, nullptr, VK_PRValue, {});
  }

  NamedConstants &Result;
  Unit &U;
  ASTContext &AST;
  llvm::DenseMap<SourceLocation, const MacroUse *> MacroAt;
  llvm::DenseSet<Stmt **> Searched;
  std::map<std::pair<const void *, std::string>, size_t> Index;
  llvm::DenseMap<const NamedConstant *, VarDecl *> Symbols;

public:
  const FunctionDecl *Current = nullptr;
};

void NamedConstants::hide(Unit &U) {
  Finder Search(*this, U);
  for (FunctionDecl *Function : U.functions()) {
    Search.Current = Function;
    // Clang may evaluate a constexpr function while it generates code.
    if (!Function->isTemplated() && !Function->isConstexprSpecified() &&
        !Function->isConsteval() && Function->getBody())
      Search.searchChildren(*Function->getBody());
  }
  Search.swapAll();
}

void NamedConstants::find(Unit &U, const FunctionDecl &Function,
                          const Stmt &Passage) {
  Finder Search(*this, U);
  Search.Current = &Function;
  Search.findIn(Passage);
}

void NamedConstants::restore() {
  for (auto [Slot, Original] : Originals)
    *Slot = Original;
  Originals.clear();
}

SourceLocation NamedConstants::macroNameOf(const Expr &E,
                                           const SourceManager &Sources) {
  SourceLocation First = E.getBeginLoc(), Last = E.getEndLoc();
  SourceLocation FirstArgument, LastArgument;
  while (First.isMacroID() && Last.isMacroID() &&
         Sources.isMacroArgExpansion(First, &FirstArgument) &&
         Sources.isMacroArgExpansion(Last, &LastArgument) &&
         FirstArgument == LastArgument) {
    First = Sources.getImmediateSpellingLoc(First);
    Last = Sources.getImmediateSpellingLoc(Last);
  }
  if (!First.isMacroID() || !Last.isMacroID() ||
      Sources.isMacroArgExpansion(First) ||
      Sources.getFileID(First) != Sources.getFileID(Last))
    return {};
  unsigned Length = Lexer::MeasureTokenLength(Sources.getSpellingLoc(Last),
                                              Sources, LangOptions());
  SourceLocation Name;
  if (Sources.isAtStartOfImmediateMacroExpansion(First, &Name) &&
      Sources.isAtEndOfImmediateMacroExpansion(Last.getLocWithOffset(Length)))
    return Name;
  return {};
}

const NamedConstant *
NamedConstants::loadedBy(const llvm::LoadInst &Load) const {
  StringRef Name = Load.getPointerOperand()->stripPointerCasts()->getName();
  size_t Number = 0;
  if (!Name.consume_front(SymbolPrefix) || Name.getAsInteger(10, Number))
    return nullptr;
  return &All[Number];
}

void NamedConstants::fold(llvm::Function &Function) const {
  for (llvm::Instruction &I :
       llvm::make_early_inc_range(llvm::instructions(Function))) {
    auto *Load = dyn_cast<llvm::LoadInst>(&I);
    const NamedConstant *Constant = Load ? loadedBy(*Load) : nullptr;
    if (!Constant)
      continue;
    llvm::Type *Type = Load->getType();
    if (Constant->Value.isInt())
      Load->replaceAllUsesWith(llvm::ConstantInt::get(
          Type,
          Constant->Value.getInt().extOrTrunc(Type->getIntegerBitWidth())));
    else
      Load->replaceAllUsesWith(
          llvm::ConstantFP::get(Type, Constant->Value.getFloat()));
    Load->eraseFromParent();
  }
}

} // namespace hone
