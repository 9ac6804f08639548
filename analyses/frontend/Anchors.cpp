#include "hone/analyses/Anchors.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Launches.h"
#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/Unit.h"
#include "hone/analyses/Usage.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"

using namespace clang;

namespace hone {
namespace {

constexpr llvm::StringLiteral Marker = "hone.anchor";

bool isNumber(QualType Type, const ASTContext &AST) {
  return Type->isBuiltinType() && Type->isArithmeticType() &&
         !Type->isBooleanType() && AST.getTypeSize(Type) <= 64 &&
         (Type->isIntegerType() || AST.getTypeSize(Type) >= 32);
}

bool isDataPointer(QualType Type) {
  return Type->isPointerType() && !Type->isFunctionPointerType() &&
         !Type->getPointeeType().hasAddressSpace();
}

const Expr *loadedBy(const Expr &E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
  return Cast && Cast->getCastKind() == CK_LValueToRValue
             ? Cast->getSubExpr()->IgnoreParens()
             : nullptr;
}

/// Whether a marker around \p S would hide a constant from Clang.
bool isFixed(const Stmt &S) {
  return !contains(S, [](const Stmt &Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Part);
    return isa<CallExpr, CXXThisExpr, PseudoObjectExpr>(Part) ||
           (Name && isa<VarDecl, BindingDecl>(Name->getDecl()) &&
            Name->isNonOdrUse() == NOUR_None);
  });
}

} // namespace

const Stmt *bodyOf(const Stmt &Loop) {
  if (const auto *Do = dyn_cast<DoStmt>(&Loop))
    return Do->getBody();
  return childrenOf(Loop).back();
}

class Anchors::Planter {
public:
  Planter(Anchors &Result, ASTContext &AST) : Result(Result), AST(AST) {}

  void plantIn(FunctionDecl &Function) {
    Current = &Function;
    serialise(*Function.getBody());
    markChildren(*Function.getBody());
  }

private:
  void swap(Stmt *&Slot, Stmt *New) {
    Result.Originals.emplace_back(&Slot, Slot);
    Slot = New;
  }

  bool isOwn(const VarDecl &Variable) const {
    const DeclContext *Scope = Variable.getDeclContext();
    while (isa<CapturedDecl>(Scope))
      Scope = Scope->getParent();
    return Scope == Current;
  }

  DeclRefExpr *nameAnew(DeclRefExpr &Name) const {
    return DeclRefExpr::Create(AST, {}, {}, Name.getDecl(),
                               /*RefersToEnclosingVariableOrCapture=*/false,
                               Name.getLocation(), Name.getType(), VK_LValue);
  }

  /// Replaces directives by their statements, which then capture nothing.
  void serialise(Stmt &Parent) {
    for (Stmt *&Slot : Parent.children()) {
      if (!Slot || (isa<LambdaExpr>(Parent) && !isa<Expr>(Slot)))
        continue;
      if (std::optional<Construct> Directive = constructOf(*Slot))
        swap(Slot, framed(*Slot, const_cast<Stmt *>(Directive->Body)));
      auto *Name = dyn_cast<DeclRefExpr>(Slot);
      auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (isa_and_present<OMPCapturedExprDecl>(Variable))
        swap(Slot, Variable->getInit());
      else if (Variable && Name->refersToEnclosingVariableOrCapture() &&
               (isOwn(*Variable) || !Variable->hasLocalStorage()))
        swap(Slot, nameAnew(*Name));
      serialise(*Slot);
    }
  }

  void markChildren(Stmt &Parent) {
    if (Markers.contains(&Parent) || NamedConstants::isOffLimits(Parent, AST) ||
        isa<BinaryConditionalOperator, ArrayInitLoopExpr>(Parent))
      return;
    if (auto *Declarations = dyn_cast<DeclStmt>(&Parent)) {
      for (Decl *Each : Declarations->decls())
        if (auto *Variable = dyn_cast<VarDecl>(Each);
            Variable && Variable->hasLocalStorage() && Variable->hasInit() &&
            !Variable->isConstexpr() &&
            (!Variable->getType().isConstant(AST) ||
             Variable->getType()->isScalarType()))
          mark(*Variable->getInitAddress(), Parent);
      return;
    }
    const auto *If = dyn_cast<IfStmt>(&Parent);
    for (Stmt *&Child : Parent.children())
      if (Child && !(If && If->isConstexpr() && Child == If->getCond()))
        mark(Child, Parent);
  }

  void mark(Stmt *&Slot, Stmt &Parent) {
    if (!Seen.insert(&Slot).second)
      return;
    Stmt *Original = Slot;
    auto *E = dyn_cast<Expr>(Original);
    bool IsBody = isLoop(Parent) && Original == bodyOf(Parent);
    bool IsWanted = E && needsValue(*E, Parent);
    const auto *Loop = dyn_cast<ForStmt>(Original);
    if (Loop)
      Starts.insert(startOf(*Loop).second);
    Stmt *Core = Original;
    while (isa<AttributedStmt>(Core))
      Core = cast<AttributedStmt>(Core)->getSubStmt();

    if (!E || !unfold(Slot, *E))
      markChildren(*Original);
    if (IsWanted)
      swap(Slot, handedThrough(*E, cast<Expr>(Slot)));
    if (isLoop(*Core) && !isa<AttributedStmt>(Parent))
      swap(Slot, framed(*Core, Slot));
    if (IsBody)
      swap(Slot, block({flag(Parent, Body), Slot}, *Original));
  }

  /// The value may be changed outside the text that a version watches.
  bool unfold(Stmt *&Slot, Expr &E) {
    auto *Name =
        const_cast<DeclRefExpr *>(dyn_cast_or_null<DeclRefExpr>(loadedBy(E)));
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !Variable->hasLocalStorage() || !isOwn(*Variable) ||
        isa<ParmVarDecl>(Variable) || Variable->isConstexpr() ||
        !Variable->getType().isConstQualified() ||
        !Variable->getType()->isIntegerType())
      return false;
    Result.Unfolded.insert(&E);
    swap(Slot, converted(dereferenced(addressOf(nameAnew(*Name)), *Name),
                         E.getType(), CK_LValueToRValue));
    return true;
  }

  bool needsValue(const Expr &E, const Stmt &Parent) const {
    QualType Type = E.getType();
    if (isa<CallExpr>(E) && E.isLValue())
      return Type->isObjectType() && !Type.hasAddressSpace();
    // A macro's number may be another in the next build.
    if (!E.isPRValue() ||
        (isa<IntegerLiteral>(E) && E.getBeginLoc().isFileID()))
      return false;
    const Expr *Loaded = loadedBy(E);
    if (isDataPointer(Type))
      return Loaded || isa<CallExpr, CXXThisExpr>(E);
    if (!isNumber(Type, AST))
      return false;
    const auto *Binary = dyn_cast<BinaryOperator>(&Parent);
    if (Type->isIntegerType() &&
        (isa<ArraySubscriptExpr>(Parent) || Starts.contains(&E) ||
         (isa<CallExpr>(Parent) && cast<Expr>(Parent).isLValue()) ||
         (Binary && Binary->getType()->isPointerType()) ||
         (Binary && Binary->isComparisonOp() && !isFixed(Parent))))
      return true;
    const VarDecl *Variable = variableNamedBy(Loaded);
    return (isa<CallExpr>(E) || Loaded) && !isFixed(E) &&
           !(Variable && Variable->hasLocalStorage() && isOwn(*Variable) &&
             !Variable->getType()->isReferenceType() &&
             Variable->getType().isConstQualified());
  }

  Expr *converted(Expr *E, QualType To, CastKind Kind) const {
    return ImplicitCastExpr::Create(AST, To, Kind, E, nullptr, VK_PRValue, {});
  }

  Expr *addressOf(Expr *E) const {
    return UnaryOperator::Create(AST, E, UO_AddrOf,
                                 AST.getPointerType(E->getType()), VK_PRValue,
                                 OK_Ordinary, E->getBeginLoc(), false, {});
  }

  Expr *dereferenced(Expr *Pointer, const Expr &Like) const {
    return UnaryOperator::Create(AST, Pointer, UO_Deref, Like.getType(),
                                 VK_LValue, OK_Ordinary, Like.getBeginLoc(),
                                 false, {});
  }

  /// In a macro it would pass for a named constant.
  Expr *number(int Value, SourceLocation At) const {
    return IntegerLiteral::Create(AST, llvm::APInt(32, Value), AST.IntTy,
                                  AST.getSourceManager().getExpansionLoc(At));
  }

  FunctionDecl *markerFor(QualType Type) {
    FunctionDecl *&Made = Functions[Type.getTypePtr()];
    if (Made)
      return Made;
    Made = FunctionDecl::Create(
        AST, AST.getTranslationUnitDecl(), {}, {},
        &AST.Idents.get((Marker + "." + Twine(Functions.size())).str()),
        AST.getFunctionType(Type, {AST.IntTy, Type}, {}), nullptr, SC_Extern);
    SmallVector<ParmVarDecl *, 2> Parameters;
    for (QualType Each : {QualType(AST.IntTy), Type})
      Parameters.push_back(ParmVarDecl::Create(AST, Made, {}, {}, nullptr, Each,
                                               nullptr, SC_None, nullptr));
    Made->setParams(Parameters);
    Made->addAttr(NoThrowAttr::CreateImplicit(AST));
    Made->addAttr(NoDebugAttr::CreateImplicit(AST));
    if (AST.getLangOpts().CUDAIsDevice)
      Made->addAttr(CUDADeviceAttr::CreateImplicit(AST));
    return Made;
  }

  Expr *call(const Stmt &Anchored, Part Which, Expr *Value, SourceLocation At) {
    auto [Number, IsNew] =
        Result.Numbers.try_emplace({&Anchored, Which}, Result.All.size());
    if (IsNew)
      Result.All.push_back(&Anchored);
    FunctionDecl *Callee =
        markerFor(Value->getType().getCanonicalType().getUnqualifiedType());
    Expr *Name = DeclRefExpr::Create(AST, {}, {}, Callee, false, At,
                                     Callee->getType(), VK_LValue);
    Expr *Made =
        CallExpr::Create(AST,
                         converted(Name, AST.getPointerType(Callee->getType()),
                                   CK_FunctionToPointerDecay),
                         {number(Number->second, At), Value}, Value->getType(),
                         VK_PRValue, At, {});
    Markers.insert(Made);
    return Made;
  }

  Expr *handedThrough(const Expr &Anchored, Expr *Value) {
    if (Value->isLValue())
      return dereferenced(handedThrough(Anchored, addressOf(Value)), *Value);
    SourceLocation At = Anchored.getExprLoc();
    if (!Value->getType()->isPointerType())
      return call(Anchored, Start, Value, At);
    return converted(
        call(Anchored, Start, converted(Value, AST.VoidPtrTy, CK_BitCast), At),
        Value->getType(), CK_BitCast);
  }

  Stmt *flag(const Stmt &S, Part Which) {
    SourceLocation At = Which == End ? S.getEndLoc() : S.getBeginLoc();
    return call(S, Which, number(0, At), At);
  }

  Stmt *block(ArrayRef<Stmt *> Statements, const Stmt &Like) const {
    return CompoundStmt::Create(AST, Statements, {}, Like.getBeginLoc(),
                                Like.getEndLoc());
  }

  Stmt *framed(const Stmt &S, Stmt *Inside) {
    return block({flag(S, Start),
                  Inside ? Inside : new (AST) NullStmt(S.getBeginLoc()),
                  flag(S, End)},
                 S);
  }

  Anchors &Result;
  ASTContext &AST;
  const FunctionDecl *Current = nullptr;
  llvm::DenseMap<const Type *, FunctionDecl *> Functions;
  llvm::DenseSet<Stmt **> Seen; ///< Instantiations share some nodes.
  llvm::DenseSet<const Stmt *> Markers, Starts;
};

void Anchors::plant(Unit &U) {
  Planter Marks(*this, U.ast());
  for (FunctionDecl *Function : U.functions()) {
    const Stmt *Text = Function->getBody();
    // Clang may evaluate a constexpr function while it generates code.
    if (Text && !Function->isTemplated() &&
        (!Function->isConstexprSpecified() || isLambdaCallOperator(Function)) &&
        !Function->isConsteval() && !isa<CoroutineBodyStmt>(Text) &&
        (Function->hasAttr<CUDAGlobalAttr>() || isDeviceFunctor(*Function) ||
         contains(*Text,
                  [](const Stmt &S) { return isLoop(S) || constructOf(S); })))
      Marks.plantIn(*Function);
  }
}

void Anchors::restore() {
  for (auto [Slot, Original] : llvm::reverse(Originals))
    *Slot = Original;
  Originals.clear();
}

void Anchors::record(llvm::Module &IR) {
  using namespace llvm;
  for (Function &Each : make_early_inc_range(IR)) {
    if (!Each.isDeclaration() || !Each.getName().contains(Marker))
      continue;
    for (User *Use : make_early_inc_range(Each.users())) {
      auto &Call = cast<CallBase>(*Use);
      Value *Handed = Call.getArgOperand(1);
      if (auto *Load = dyn_cast<LoadInst>(Handed);
          Load && !Load->hasMetadata(Marker))
        Load->setMetadata(
            Marker,
            MDNode::get(IR.getContext(), ConstantAsMetadata::get(cast<Constant>(
                                             Call.getArgOperand(0)))));
      if (const DILocation *At = Call.getDebugLoc()) {
        // The line of the variable is the anchor's number.
        auto *Variable = DILocalVariable::get(
            IR.getContext(), At->getScope(), Marker, At->getFile(),
            cast<ConstantInt>(Call.getArgOperand(0))->getZExtValue(),
            DIBasicType::get(IR.getContext(), dwarf::DW_TAG_unspecified_type,
                             Marker),
            0, DINode::FlagArtificial, 0, nullptr);
        Call.getParent()->insertDbgRecordBefore(
            DbgVariableRecord::createDbgVariableRecord(
                Handed, Variable, DIExpression::get(IR.getContext(), {}), At),
            Call.getIterator());
      }
      Call.replaceAllUsesWith(Handed);
      Call.eraseFromParent();
    }
    Each.eraseFromParent();
  }
}

int Anchors::numberOf(const llvm::LoadInst &Load) {
  const llvm::MDNode *Node = Load.getMetadata(Marker);
  return Node ? int(llvm::mdconst::extract<llvm::ConstantInt>(
                        Node->getOperand(0))
                        ->getZExtValue())
              : -1;
}

int Anchors::numberOf(const llvm::DbgVariableRecord &Record) {
  return Record.getVariable()->getName() == Marker &&
                 !Record.getDebugLoc().getInlinedAt()
             ? int(Record.getVariable()->getLine())
             : -1;
}

} // namespace hone
