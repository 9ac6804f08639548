#include "configuration/Dependencies.h"

#include "hone/analyses/Anchors.h"
#include "hone/analyses/Directives.h"
#include "hone/analyses/Names.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone {
namespace {

bool isOverloaded(const FunctionDecl &Function) {
  const DeclContext *Scope = Function.getDeclContext()->getRedeclContext();
  return Function.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
         !Scope->lookup(Function.getDeclName()).isSingleResult();
}

bool takesArrayByReference(const FunctionDecl &Function) {
  return llvm::any_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
    return Parameter->getType().getNonReferenceType()->isArrayType();
  });
}

TypeLoc elementLocOf(TypeLoc Type) {
  while (auto Array = Type.getAsAdjusted<ArrayTypeLoc>())
    Type = Array.getElementLoc();
  return Type;
}

class Collector : public ConstDynamicRecursiveASTVisitor {
public:
  Collector(Unit &U, const NamedConstants &Constants,
            const FunctionDecl &Function)
      : U(U), Sources(U.sources()), Constants(Constants), Function(Function) {
    ShouldVisitImplicitCode = true;
  }

  Dependencies take() { return std::move(Result); }

  void add(const Decl *D) {
    if (!D || !U.isUserCode(D->getLocation()))
      return;
    auto [Entry, IsNew] = Result.Declarations.try_emplace(D);
    Dependencies::Declaration &Known = Entry->second;
    if (!IsNew && Known.Symbolic <= Symbolic && Known.InRecord >= InRecord)
      return;
    Known.Symbolic &= Symbolic;
    Known.InRecord |= InRecord || isa<RecordDecl>(D);
    Known.Text = Sources.getExpansionRange(textOf(*D)).getAsRange();
    enter(*D);
  }

  void add(const Passage &Code) {
    Host = &Code.Function;
    Result.Passages = Code.Texts;
    Result.FoldsMacros = true;
    TraverseStmt(&Code.Whole);
    for (const Construct &Each : Code.Around)
      markOperands(Each);
  }

  bool TraverseAttr(const Attr *) override { return true; }

  bool TraverseStmt(const Stmt *S) override {
    // A function's own constants come from its text, like other values.
    if (!S ||
        (!Host && (Constants.isForwarded(S) || U.anchors().isUnfolded(S))))
      return true;
    if (U.anchors().isUnfolded(S)) {
      add(variableNamedBy(S));
      return true;
    }
    if (std::optional<Construct> Directive =
            Host ? constructOf(*S) : std::nullopt) {
      markOperands(*Directive);
      return TraverseStmt(Directive->Body);
    }
    const NamedConstant *Constant = Constants.hiddenAt(S);
    if (!Constant)
      return ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
    Result.Constants[Constant].push_back(
        Sources.getExpansionLoc(S->getBeginLoc()));
    if (Constant->Macro)
      markMacros(*S, NamedConstants::macroNameOf(*cast<Expr>(S), Sources),
                 Result.SymbolicMacros);
    llvm::SaveAndRestore Inside(Symbolic, true);
    add(definitionOf(Constant->Declaration));
    return true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Variable = dyn_cast_or_null<VarDecl>(D);
    if (!Variable || !Variable->getTypeSourceInfo())
      return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
    traverseDeclarator(*Variable);
    if (!isa<ParmVarDecl>(Variable))
      TraverseStmt(Variable->getInit());
    return true;
  }

  bool VisitAttributedStmt(const AttributedStmt *Hinted) override {
    for (const Attr *Each : Hinted->getAttrs())
      if (const auto *Hint = dyn_cast<LoopHintAttr>(Each);
          Hint && Hint->getValue())
        markMacros(*Hint->getValue(), {}, Result.SymbolicMacros);
    return true;
  }

  bool VisitExpr(const Expr *E) override {
    addType(E->getType());
    if (isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(E) &&
        !Symbolic)
      markMacros(*E, {}, Result.FoldedMacros);
    entangleIf(isa<TypeTraitExpr, OffsetOfExpr, SubstNonTypeTemplateParmExpr,
                   SizeOfPackExpr, GenericSelectionExpr, CXXNewExpr>(E));
    return true;
  }
  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    return entangleIf(
        !E->isArgumentType() || E->getRParenLoc().isMacroID() ||
        !isa<BuiltinType>(E->getArgumentType().getTypePtr()) ||
        E->getArgumentTypeInfo()->getTypeLoc().getBeginLoc().isMacroID());
  }
  bool VisitCastExpr(const CastExpr *E) override {
    return entangleIf(llvm::is_contained(
        {CK_BitCast, CK_LValueBitCast, CK_LValueToRValueBitCast,
         CK_BaseToDerived, CK_PointerToIntegral},
        E->getCastKind()));
  }
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    return entangleIf(E->getOpcode() == BO_Sub &&
                      E->getRHS()->getType()->isPointerType());
  }
  bool VisitCXXForRangeStmt(const CXXForRangeStmt *) override {
    return entangleIf(true);
  }
  bool VisitIfStmt(const IfStmt *If) override {
    return entangleIf(If->isConstexpr());
  }
  bool VisitTypeLoc(TypeLoc Loc) override {
    addType(Loc.getType());
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return refer(*E->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return refer(*E->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return E->getConstructor()->isTrivial() || refer(*E->getConstructor());
  }

private:
  bool entangleIf(bool Condition) {
    Result.Entangled |= Condition && !Symbolic;
    return true;
  }

  /// Of the numbers in clauses, a proof uses only the count of bound loops and
  /// whether a section starts or ends at 0.
  void markOperands(const Construct &Directive) {
    for (const Operand &Each : Directive.Operands)
      forEachIn(*Each.Written, [&](const Stmt &Part) {
        const auto *E = dyn_cast<Expr>(&Part);
        SourceLocation Name =
            E ? NamedConstants::macroNameOf(*E, Sources) : SourceLocation();
        Expr::EvalResult Number;
        if (Name.isValid() && Each.Role != Operand::LoopCount &&
            !E->isValueDependent() && E->EvaluateAsInt(Number, U.ast()) &&
            !Number.Val.getInt().isZero())
          markMacros(*E, Name, Result.SymbolicMacros);
      });
  }

  /// A passage takes such a variable's value as it finds it.
  bool isHostsVariable(const Decl &D) const {
    const auto *Variable = dyn_cast<VarDecl>(&D);
    return Host && Variable && Variable->getTypeSourceInfo() &&
           Variable->isLocalVarDeclOrParm() &&
           Variable->getParentFunctionOrMethod() == Host &&
           !Variable->getType()->getContainedDeducedType();
  }

  static const Decl *definitionOf(const ValueDecl *D) {
    if (const auto *Enumerator = dyn_cast_or_null<EnumConstantDecl>(D))
      return cast<Decl>(Enumerator->getDeclContext());
    const auto *Variable = dyn_cast_or_null<VarDecl>(D);
    const VarDecl *Initialised = nullptr;
    return Variable && Variable->getAnyInitializer(Initialised) ? Initialised
                                                                : D;
  }

  bool refer(const ValueDecl &D) {
    if (const auto *Callee = dyn_cast<FunctionDecl>(&D)) {
      entangleIf(takesArrayByReference(*Callee) ||
                 (U.isUserCode(D.getLocation()) && isOverloaded(*Callee)));
      for (const FunctionDecl *Each : Callee->redecls())
        if (Each->doesThisDeclarationHaveABody() ||
            Each->getMinRequiredArguments() < Each->getNumParams())
          add(Each);
      return true;
    }
    const auto *Variable = dyn_cast<VarDecl>(&D);
    if (Host && Variable && Variable->isLocalVarDeclOrParm() &&
        Variable->getParentFunctionOrMethod() == Host) {
      add(Variable);
      return true;
    }
    const Expr *Initial = Variable ? Variable->getAnyInitializer() : nullptr;
    bool IsFolded =
        isa<EnumConstantDecl, TemplateParamObjectDecl>(D) ||
        (Initial && !isa<ParmVarDecl>(D) &&
         D.getType().getNonReferenceType().isConstant(U.ast()) &&
         !Initial->isValueDependent() && Initial->isEvaluatable(U.ast()));
    bool IsLibrarys = !U.isUserCode(D.getLocation()) &&
                      !isa<VarTemplateSpecializationDecl>(D) &&
                      !D.getDeclContext()->isRecord();
    entangleIf(IsFolded && !IsLibrarys);
    if (isa<EnumConstantDecl>(D) ||
        (Variable && !Variable->isLocalVarDeclOrParm()))
      add(definitionOf(&D));
    return true;
  }

  bool isChosenInteger(const TypedefNameDecl &Name) const {
    QualType Type = Name.getUnderlyingType();
    return !Symbolic && Type->isBuiltinType() && Type->isIntegerType() &&
           !Type->isBooleanType() && !Type.getCanonicalType().hasQualifiers() &&
           U.ast().getTypeSize(Type) <= 64 && U.side() == Side::Host &&
           U.isUserCode(Name.getLocation()) &&
           Name.getDeclContext()->getRedeclContext()->isFileContext() &&
           isNameableAt(Name, Guard, Function) &&
           !U.directives()
                .around(Sources.getExpansionLoc(Name.getLocation()))
                .empty();
  }

  void addType(QualType Type) {
    if (Type.isNull() || isa<BuiltinType>(Type.getTypePtr()) ||
        !SeenTypes.insert({Type.getTypePtr(), Symbolic + 2 * InRecord}).second)
      return;
    if (const auto *Alias = dyn_cast<TypedefType>(Type.getTypePtr())) {
      if (const TypedefNameDecl *Name = Alias->getDecl();
          isChosenInteger(*Name)) {
        Result.IntegerTypes.insert(Name);
        return;
      }
      bool IsFloat = Type->isRealFloatingType() && !InRecord &&
                     Alias->getDecl()
                         ->getDeclContext()
                         ->getRedeclContext()
                         ->isFileContext() &&
                     U.isUserCode(Alias->getDecl()->getLocation());
      if (IsFloat && !Symbolic)
        Result.FloatTypes.insert(Alias->getDecl());
      llvm::SaveAndRestore Inside(Symbolic, Symbolic || IsFloat);
      add(Alias->getDecl());
      return addType(Alias->desugar());
    }
    if (QualType Plainer = Type.getSingleStepDesugaredType(U.ast());
        Plainer.getTypePtr() != Type.getTypePtr())
      return addType(Plainer);
    if (const TagDecl *Tag = Type->getAsTagDecl()) {
      add(Tag->getDefinition());
      if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Tag)) {
        entangleIf(true);
        for (const TemplateArgument &Argument :
             Made->getTemplateArgs().asArray())
          if (Argument.getKind() == TemplateArgument::Type)
            addType(Argument.getAsType());
      }
    } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      addType(Array->getElementType());
    } else {
      addType(Type->getPointeeType());
    }
  }

  /// Of a variable that can change, only the type of its elements matters.
  bool isMutableGlobal(const Decl &D) const {
    const auto *Variable = dyn_cast<VarDecl>(&D);
    return Variable && Variable->getTypeSourceInfo() &&
           !Variable->getType().getNonReferenceType().isConstant(U.ast());
  }

  SourceRange textOf(const Decl &D) const {
    if (isHostsVariable(D))
      return {D.getBeginLoc(),
              cast<VarDecl>(D).DeclaratorDecl::getSourceRange().getEnd()};
    if (isMutableGlobal(D))
      return elementLocOf(cast<VarDecl>(D).getTypeSourceInfo()->getTypeLoc())
          .getSourceRange();
    if (const auto *Function = dyn_cast<FunctionDecl>(&D))
      if (const FunctionDecl *Pattern =
              Function->getTemplateInstantiationPattern())
        return Pattern->getSourceRange();
    if (const auto *Record = dyn_cast<CXXRecordDecl>(&D))
      if (const CXXRecordDecl *Pattern =
              Record->getTemplateInstantiationPattern())
        return Pattern->getSourceRange();
    return D.getSourceRange();
  }

  void enter(const Decl &D) {
    if (const auto *Record = dyn_cast<RecordDecl>(&D)) {
      llvm::SaveAndRestore Inside(InRecord, true);
      for (const FieldDecl *Field : Record->fields())
        TraverseDecl(Field);
      if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
        for (const CXXBaseSpecifier &Base : Class->bases())
          addType(Base.getType());
    } else if (isHostsVariable(D)) {
      traverseDeclarator(cast<VarDecl>(D));
    } else if (isMutableGlobal(D)) {
      TraverseTypeLoc(
          elementLocOf(cast<VarDecl>(D).getTypeSourceInfo()->getTypeLoc()));
    } else if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
      enterFunction(*Function);
    } else {
      TraverseDecl(&D);
    }
  }

  void enterFunction(const FunctionDecl &Function) {
    SourceLocation Head = Function.getReturnTypeSourceRange().getBegin();
    if (Head.isValid())
      Result.Decorations.emplace_back(
          Sources.getExpansionLoc(textOf(Function).getBegin()),
          Sources.getExpansionLoc(Head).getLocWithOffset(-1));
    for (const Attr *Each : Function.attrs())
      if (!Each->isImplicit() && Each->getLocation().isValid())
        Result.Decorations.push_back(
            Sources.getExpansionRange(Each->getRange()).getAsRange());

    llvm::SaveAndRestore Outside(InRecord, false);
    addType(Function.getReturnType());
    for (const ParmVarDecl *Parameter : Function.parameters())
      TraverseDecl(Parameter);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        TraverseStmt(Each->getInit());
    if (Function.doesThisDeclarationHaveABody())
      TraverseStmt(Function.getBody());
  }

  /// The size of a local array is in no offset from an argument, and the size
  /// of a parameter's rows is spelled with sizeof.
  void traverseDeclarator(const VarDecl &Variable) {
    TypeLoc Type = Variable.getTypeSourceInfo()->getTypeLoc();
    if (Variable.getType()->isVariablyModifiedType() ||
        !Variable.isLocalVarDeclOrParm()) {
      TraverseTypeLoc(Type);
      return;
    }
    if (auto Pointer = Type.getAsAdjusted<PointerTypeLoc>();
        Pointer && isa<ParmVarDecl>(Variable))
      Type = Pointer.getPointeeLoc();
    while (auto Array = Type.getAsAdjusted<ArrayTypeLoc>()) {
      if (const Expr *Size = Array.getSizeExpr()) {
        llvm::DenseSet<SourceLocation> Inside, Around;
        markMacros(*Size, {}, Inside);
        markMacrosAt(Array.getLBracketLoc(), {}, Around);
        llvm::set_subtract(Inside, Around);
        Result.SymbolicMacros.insert_range(Inside);
        llvm::SaveAndRestore Within(Symbolic, true);
        TraverseStmt(Size);
      }
      Type = Array.getElementLoc();
    }
    TraverseTypeLoc(Type);
    addType(Variable.getType());
  }

  /// Adds the macro uses that spell the tokens of \p S, up to \p Last.
  void markMacros(const Stmt &S, SourceLocation Last,
                  llvm::DenseSet<SourceLocation> &Into) const {
    markMacrosAt(S.getBeginLoc(), Last, Into);
    for (const Stmt *Child : S.children())
      if (Child)
        markMacros(*Child, Last, Into);
  }

  void markMacrosAt(SourceLocation Loc, SourceLocation Last,
                    llvm::DenseSet<SourceLocation> &Into) const {
    while (Loc.isMacroID() && Loc != Last) {
      if (Sources.isMacroArgExpansion(Loc)) {
        Loc = Sources.getImmediateSpellingLoc(Loc);
      } else {
        Loc = Sources.getImmediateExpansionRange(Loc).getBegin();
        Into.insert(Loc);
      }
    }
  }

  Unit &U;
  const SourceManager &Sources;
  const NamedConstants &Constants;
  const FunctionDecl &Function;
  SourceLocation Guard = Sources.getExpansionLoc(Function.getBeginLoc());
  const FunctionDecl *Host = nullptr; ///< Of a passage.
  Dependencies Result;
  llvm::DenseSet<std::pair<const Type *, int>> SeenTypes;
  bool Symbolic = false, InRecord = false;
};

} // namespace

Dependencies dependenciesOf(Unit &U, const Flattened &Function) {
  Collector Search(U, U.constants(), *Function.Source);
  Search.add(Function.Source);
  // Library code can call the user's without the user naming it.
  for (const FunctionDecl *Callee : Function.Callees)
    Search.add(Callee);
  return Search.take();
}

Dependencies dependenciesOf(Unit &U, const Passage &Code) {
  Collector Search(U, Code.Constants, Code.Function);
  Search.add(Code);
  for (const FunctionDecl *Callee : Code.Callees)
    Search.add(Callee);
  return Search.take();
}

} // namespace hone
