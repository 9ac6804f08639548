#include "recursion/slice/Context.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Names.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

std::optional<IntegerType> integerTypeOf(QualType Type, const ASTContext &AST) {
  if (!Type->isIntegralOrEnumerationType() || Type.isVolatileQualified() ||
      Type->isBitIntType() || AST.getIntWidth(Type) > 64)
    return std::nullopt;
  return IntegerType{AST.getIntWidth(Type),
                     Type->isSignedIntegerOrEnumerationType()};
}

unsigned rankOf(QualType Type) {
  const ArrayType *Outer = Type->getAsArrayTypeUnsafe();
  return Outer ? 1 + rankOf(Outer->getElementType()) : 0;
}

bool onlyReads(const Stmt &S, const VarDecl &Variable) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
      Cast && isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()) &&
      (Cast->getCastKind() == CK_LValueToRValue ||
       (Cast->getCastKind() == CK_NoOp && Cast->getType().isConstQualified())))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return Name->getDecl()->getCanonicalDecl() != Variable.getCanonicalDecl() ||
           Name->isNonOdrUse() || Name->getType().isConstQualified();
  // In C++ `a < b ? a : b` is an lvalue.
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
      Cast && Cast->getCastKind() == CK_LValueToRValue)
    if (const auto *Choice =
            dyn_cast<ConditionalOperator>(Cast->getSubExpr()->IgnoreParens()))
      return llvm::all_of(childrenOf(*Choice), [&](const Stmt *Each) {
        return isa<DeclRefExpr>(cast<Expr>(Each)->IgnoreParens()) ||
               onlyReads(*Each, Variable);
      });
  return llvm::all_of(childrenOf(S), [&](const Stmt *Each) {
    return onlyReads(*Each, Variable);
  });
}

const Array &Context::intern(Array New) {
  for (const Array &Each : Code.Arrays)
    if (Each.Root == New.Root && Each.Parent == New.Parent &&
        Each.Spelling == New.Spelling)
      return Each;
  return Code.Arrays.emplace_back(std::move(New));
}

const Array &Context::arrayOf(const VarDecl &Variable) {
  const FunctionDecl &Entry = Code.Calls.entry();
  QualType Type = Variable.getType();
  bool IsParameter = isa<ParmVarDecl>(Variable);
  bool IsPointer = IsParameter && Type->isPointerType();
  bool IsPointee = IsPointer || Type->isReferenceType();
  Type = IsPointee ? Type->getPointeeType() : Type;
  const Array &Result = intern(
      {.Spelling = IsParameter || !isGloballyNamed(Variable)
                       ? Variable.getNameAsString()
                       : globalName(Variable),
       .Rank = IsPointer + rankOf(Type),
       .Element = AST.getBaseElementType(Type),
       .Root = &Variable,
       .IsPointee = IsPointee,
       .IsPrivate = IsParameter && !IsPointee,
       .IsNameable =
           IsParameter || isNameableAt(Variable, Entry.getBeginLoc(), Entry)});
  if (IsPointee && !IsPointer)
    Code.Certain.insert(&Result);
  return Result;
}

// Every call is on the same object, so that is like a parameter which never
// changes and is never null.
Value Context::object() {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Code.Calls.entry());
  if (!Method || !Method->isImplicitObjectMemberFunction() ||
      Code.Calls.Functions.size() > 1)
    return {};
  if (!Object) {
    QualType Type = Method->getThisType();
    Object = &intern(
        {.Spelling = ObjectName.str(),
         .Rank = 1,
         .Element = Type->getPointeeType(),
         .Root = ParmVarDecl::Create(
             AST, AST.getTranslationUnitDecl(), Method->getLocation(),
             Method->getLocation(), nullptr, Type, nullptr, SC_None, nullptr),
         .IsPointee = true,
         .IsNameable = true});
    Code.Certain.insert(Object);
  }
  return {Value::Address, 0, Object};
}

const Array &Context::memberOf(const Array &Record, StringRef Name,
                               QualType Type) {
  return intern(
      {.Spelling = Record.Spelling + (Record.Rank ? "->" : ".") + Name.str(),
       .Rank = rankOf(Type),
       .Element = AST.getBaseElementType(Type),
       .Root = Record.Root,
       .Parent = &Record,
       .IsPrivate = Record.IsPrivate,
       .IsNameable = Record.IsNameable});
}

const Array &Context::pointeeOf(const Array &Pointer) {
  QualType Type = Pointer.Element->getPointeeType();
  return intern({.Spelling = Pointer.Spelling,
                 .Rank = 1 + rankOf(Type),
                 .Element = AST.getBaseElementType(Type),
                 .Root = Pointer.Root,
                 .Parent = &Pointer,
                 .IsPointee = true,
                 .IsNameable = Pointer.IsNameable});
}

// Only work that may be reordered needs to know, and its guard tests the rows.
std::optional<Value> Context::rowAt(const Value &Place, QualType Element,
                                    StringRef Suffix) {
  const Array *Heads = Place.Memory;
  if (!Code.IsOpen || !Heads || Place.IsHeld || Heads->Rank != 1 ||
      !Heads->IsNameable || Heads->IsPrivate || !Place.Amount.isExact() ||
      !isAffine(Place.Amount) || !Element->isArithmeticType())
    return std::nullopt;
  std::string First = Heads->subscripted(1) + Suffix.str();
  if (Yielded.Unstable.contains(First))
    return std::nullopt;
  AtomId Pitch =
      Known.given({.Name = "pitch of " + First, .IsRowLength = true});
  return Value{Value::Address, Place.Amount * atom(Pitch),
               &intern({.Spelling = First,
                        .Rank = 1,
                        .Element = Element,
                        .Root = Heads->Root,
                        .Parent = Heads,
                        .IsPointee = true,
                        .IsNameable = true,
                        .RowPitch = Pitch})};
}

bool Context::relyOn(const Array &Memory) {
  if (!Memory.IsNameable || Yielded.Unstable.contains(Memory.Spelling))
    return false;
  Code.Stable.insert(&Memory);
  return true;
}

bool Context::holds(const Array &Memory, QualType Type) const {
  return AST.hasSameUnqualifiedType(AST.getBaseElementType(Type),
                                    Memory.Element) &&
         !Memory.Element->isIncompleteType() && rankOf(Type) <= Memory.Rank;
}

// Row lengths are symbols, since they may come from macros or parameters.
Polynomial Context::sizeIn(const Array &Memory, QualType Type) {
  unsigned Rank = rankOf(Type);
  if (!holds(Memory, Type) ||
      (Rank > 0 && (Rank == Memory.Rank || !Memory.IsNameable)))
    return Polynomial::inexact();
  Polynomial Size = 1;
  for (unsigned Depth = Memory.Rank - Rank; Depth < Memory.Rank; ++Depth)
    Size = Size * atom(Known.given(
                      {.Name = "HONE_LENGTH(" + Memory.subscripted(Depth) + ")",
                       .IsRowLength = true}));
  return Size;
}

Polynomial Context::entryValueOf(const VarDecl &Variable) {
  return atom(Known.given({.Name = Variable.isLocalVarDeclOrParm()
                                       ? Variable.getNameAsString()
                                       : globalName(Variable),
                           .Type = *integerTypeOf(Variable.getType(), AST),
                           .Variable = &Variable}));
}

Polynomial Context::contentOf(const Array &Memory, const Array &Holder) {
  AtomId Id = Known.given(
      {.Name = Memory.Spelling, .Type = *integerTypeOf(Memory.Element, AST)});
  Code.Loaded[Id] = &Holder;
  return atom(Id);
}

std::optional<Polynomial> Context::constantAt(const Expr &E) {
  const NamedConstant *Constant = Code.Constants.hiddenAt(&E);
  if (!Constant || !Constant->Value.isInt() ||
      Constant->Value.getInt().getSignificantBits() > WideBits)
    return std::nullopt;
  int64_t Today = Constant->Value.getInt().getExtValue();
  bool IsPinned = Yielded.PinsAll || Yielded.Pinned.contains(Constant->Name);
  Code.UsedConstants[Constant] = IsPinned;
  if (IsPinned)
    return Today;
  return atom(Known.given({.Name = Constant->Name,
                           .Type = *integerTypeOf(Constant->Type, AST),
                           .Constant = Constant,
                           .Today = Today}));
}

Polynomial Context::literal(int64_t Number) {
  constexpr int64_t SmallestSymbol = 4;
  if (Yielded.PinsAll || Number < SmallestSymbol || Number > INT32_MAX)
    return Number;
  return atom(Known.given(
      {.Name = std::to_string(Number), .Type = {32}, .Today = Number}));
}

bool Context::pin(const Polynomial &P) {
  size_t Before = Yielded.size();
  for (AtomId Id : Known.leavesOf(P))
    if (Known[Id].Constant)
      Yielded.Pinned.insert(Known[Id].Name);
  return Yielded.size() > Before;
}

bool Context::pinSize(const UnaryExprOrTypeTraitExpr &Size) {
  const VarDecl *Variable =
      Size.isArgumentType() ? nullptr : variableNamedBy(Size.getArgumentExpr());
  const FunctionDecl &Entry = Code.Calls.entry();
  if (!Variable || !Variable->isFileVarDecl() ||
      !isNameableAt(*Variable, Entry.getBeginLoc(), Entry))
    return false;
  Code.Sizes.insert(
      "sizeof " + globalName(*Variable) + " == " +
      std::to_string(
          AST.getTypeSizeInChars(Size.getTypeOfArgument()).getQuantity()));
  return true;
}

std::optional<Polynomial> Context::linearised(const Polynomial &P) {
  if (!P.isExact())
    return std::nullopt;
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    Polynomial Term = Polynomial::term(Factors);
    if (Factors.size() > 1) {
      // A given is evaluated before any test, so it must not overflow.
      bool IsSafe = Known.isFixed(Term) && Factors.size() == 2 &&
                    llvm::all_of(Factors, [&](AtomId Id) {
                      return Known[Id].Variable || Known[Id].Constant;
                    });
      if (!IsSafe)
        return std::nullopt;
      Term =
          atom(Known.given({.Name = "HONE_PRODUCT(" + Known[Factors[0]].Name +
                                    ", " + Known[Factors[1]].Name + ")"}));
    }
    Result = Result + Term * Coefficient;
  }
  return Result;
}

AtomId Context::counterOf(const ForStmt &Loop, const VarDecl &Variable) {
  auto [Entry, IsNew] = Counters.try_emplace(&Loop);
  if (IsNew)
    Entry->second = Known.add({Symbol::Counter, Variable.getNameAsString()});
  return Entry->second;
}

void Context::enter(const FunctionDecl &Function) {
  if (Entered.insert(&Function).second && U.isUserCode(Function.getLocation()))
    Code.Constants.find(U, Function, *Function.getBody());
}

bool Context::isConstant(const VarDecl &Local) {
  auto [Entry, IsNew] = Constant.try_emplace(&Local);
  if (IsNew) {
    const auto *Owner =
        dyn_cast_or_null<FunctionDecl>(Local.getParentFunctionOrMethod());
    Entry->second =
        Local.getType()->isReferenceType() ||
        (Owner && Owner->getBody() && onlyReads(*Owner->getBody(), Local));
  }
  return Entry->second;
}

bool Context::isState(const VarDecl &Variable) const {
  return llvm::any_of(Code.States, [&](const State &Each) {
    return Each.Variable == &Variable;
  });
}

} // namespace hone::recursion
