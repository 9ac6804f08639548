#include "recursion/slice/Roles.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Names.h"
#include "recursion/slice/Evaluator.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

/// The variable whose value or address \p Argument hands on unchanged.
static const VarDecl *passedBy(const Expr &Argument) {
  const Expr *E = Argument.IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E))
    return llvm::is_contained({CK_LValueToRValue, CK_NoOp}, Cast->getCastKind())
               ? passedBy(*Cast->getSubExpr())
               : nullptr;
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(E))
    return Copy->getConstructor()->isCopyConstructor()
               ? passedBy(*Copy->getArg(0))
               : nullptr;
  return isa<DeclRefExpr>(E) ? variableNamedBy(E) : nullptr;
}

static void forEachArgument(
    const Cycle &Calls,
    llvm::function_ref<void(const ParmVarDecl &, const Expr &)> Visit) {
  for (const FunctionDecl *Caller : Calls.Functions)
    for (const CallExpr *Call : Calls.callsIn(*Caller->getBody()))
      for (auto [Parameter, Argument] :
           llvm::zip(Calls.Functions[*Calls.calleeOf(*Call)]->parameters(),
                     Call->arguments()))
        Visit(*Parameter, *Argument);
}

void Roles::findOrigins() {
  auto Changes = [&](const VarDecl &Parameter) {
    return Names.Yielded.Data.contains(&Parameter) ||
           (Parameter.getType()->isScalarType() &&
            !Names.isConstant(Parameter));
  };
  Origins.clear();
  for (const ParmVarDecl *Each : Code.Calls.entry().parameters())
    Origins[Each] = Changes(*Each) ? nullptr : Each;
  for (bool IsSettled = false; !std::exchange(IsSettled, true);)
    forEachArgument(Code.Calls, [&](const VarDecl &Parameter, const Expr &E) {
      const auto *Passed = dyn_cast_or_null<ParmVarDecl>(passedBy(E));
      if (Passed && !Origins.contains(Passed))
        return;
      // A reference to a number that is passed by value ends with its frame.
      bool IsAlike = Passed && Passed->getType()->isReferenceType() ==
                                   Parameter.getType()->isReferenceType();
      const VarDecl *From =
          IsAlike && !Changes(Parameter) ? Origins.lookup(Passed) : nullptr;
      auto [Entry, IsNew] = Origins.try_emplace(&Parameter, From);
      bool Differs = Entry->second && Entry->second != From;
      if (Differs)
        Entry->second = nullptr;
      IsSettled &= !IsNew && !Differs;
    });
}

void Roles::joinSlots() {
  Slots = {};
  for (const FunctionDecl *Function : Code.Calls.Functions)
    for (const ParmVarDecl *Each : Function->parameters())
      Slots.insert(Each);
  forEachArgument(Code.Calls, [&](const VarDecl &Parameter, const Expr &E) {
    const Expr *Left = E.IgnoreParenImpCasts();
    while (const auto *Sum = dyn_cast<BinaryOperator>(Left))
      Left = Sum->getLHS()->IgnoreParenImpCasts();
    if (const auto *Step = dyn_cast<UnaryOperator>(Left))
      Left = Step->getSubExpr();
    const VarDecl *From = variableNamedBy(Left);
    if (!From || !Slots.contains(From) || isFixed(*From) ||
        isFixed(Parameter) ||
        From->getType()->isPointerType() !=
            Parameter.getType()->isPointerType())
      return;
    for (const VarDecl *A : Slots.members(From))
      for (const VarDecl *B : Slots.members(&Parameter))
        if (A->getDeclContext() == B->getDeclContext())
          return;
    Slots.unionSets(From, &Parameter);
  });
}

const VarDecl *Roles::slotOf(const VarDecl &Parameter) const {
  return Slots.getLeaderValue(&Parameter);
}

const VarDecl *Roles::entryParameterIn(const VarDecl *Slot) const {
  for (const ParmVarDecl *Each : Code.Calls.entry().parameters())
    if (slotOf(*Each) == Slot)
      return Each;
  return nullptr;
}

AtomId Roles::coordinateOf(const VarDecl *Slot, const Monomial &Stride) {
  auto [Entry, IsNew] = Coordinates.try_emplace({Slot, Stride});
  if (IsNew)
    Entry->second = Names.Known.add(
        {.Kind = Symbol::Coordinate,
         .Name = Slot->getNameAsString() +
                 (Slot->getType()->isPointerType() ? "_offset" : "")});
  return Entry->second;
}

std::optional<Decline> Roles::findStates() {
  llvm::SetVector<const VarDecl *> Named;
  for (const FunctionDecl *Function : Code.Calls.Functions)
    forEachIn(*Function->getBody(), [&](const Stmt &S) {
      const VarDecl *Variable =
          isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
      if (Variable && !Variable->hasLocalStorage() &&
          (Variable->isStaticLocal() ||
           !onlyReads(*Function->getBody(), *Variable)))
        Named.insert(Variable);
    });
  const FunctionDecl &Entry = Code.Calls.entry();
  for (const VarDecl *Variable : Named) {
    QualType Type = Variable->getType();
    bool IsCounter = integerTypeOf(Type, Names.AST) &&
                     !Names.Yielded.Data.contains(Variable);
    if (!Variable->isStaticLocal() &&
        (!IsCounter || !isNameableAt(*Variable, Entry.getBeginLoc(), Entry)))
      continue;
    if (Variable->isStaticLocal() &&
        (!Type->isArithmeticType() || Type.isVolatileQualified() ||
         Variable->getParentFunctionOrMethod() != &Entry))
      return Decline{
          Reason::StaticLocal, Names.U.placeOf(Variable->getLocation()),
          "the loops cannot reach '" + Variable->getNameAsString() + "'"};
    State &Added = Code.States.emplace_back(Variable);
    if (!IsCounter)
      continue;
    Added.Coordinate = coordinateOf(Variable, {});
    auto [After, IsNew] = Unwound.try_emplace(Variable);
    if (IsNew)
      After->second =
          Names.Known.add({Symbol::Unwound, Variable->getNameAsString()});
    Added.Unwound = After->second;
    Code.Frame.push_back(*Added.Coordinate);
    Code.Entry.push_back(Names.entryValueOf(*Variable));
  }
  return std::nullopt;
}

void Roles::assignParameters() {
  Code.Owned.assign(Code.Calls.Functions.size(), Code.Frame);
  for (auto [Function, Owned] : llvm::zip(Code.Calls.Functions, Code.Owned))
    for (const ParmVarDecl *Each : Function->parameters()) {
      if (isFixed(*Each))
        continue;
      const VarDecl *Slot = slotOf(*Each), *First = entryParameterIn(Slot);
      bool IsControl = llvm::all_of(Slots.members(Slot), [&](auto *Member) {
        QualType Type = Member->getType();
        return !Names.Yielded.Data.contains(Member) &&
               (integerTypeOf(Type, Names.AST) ||
                (First && Type->isObjectPointerType() &&
                 !Type.isVolatileQualified()));
      });
      if (!IsControl) {
        Code.Carried.insert(Each);
        continue;
      }
      bool IsPointer = Each->getType()->isPointerType();
      if (!IsPointer)
        coordinateOf(Slot, {});
      for (auto &[Key, Id] : Coordinates) {
        if (Key.first != Slot)
          continue;
        Owned.push_back(Id);
        if (llvm::is_contained(Code.Frame, Id))
          continue;
        Code.Frame.push_back(Id);
        Code.Entry.push_back(First && !IsPointer ? Names.entryValueOf(*First)
                                                 : 0);
      }
    }
}

std::optional<Decline> Roles::assign() {
  Code.Frame.clear();
  Code.Entry.clear();
  Code.States.clear();
  Code.Carried.clear();
  for (const FunctionDecl *Function : Code.Calls.Functions)
    Names.enter(*Function);
  findOrigins();
  joinSlots();
  std::optional<Decline> Refused = findStates();
  assignParameters();
  return Refused;
}

Bindings Roles::bindingsOf(unsigned Function) {
  Bindings Result;
  for (const State &Each : Code.States)
    if (Each.Coordinate)
      Result[Each.Variable] = numberOf(atom(*Each.Coordinate));
  for (const ParmVarDecl *Each : Code.Calls.Functions[Function]->parameters()) {
    if (Code.Carried.contains(Each))
      continue;
    const VarDecl *Origin = Origins.lookup(Each), *Slot = slotOf(*Each);
    QualType Type = Each->getType();
    if (integerTypeOf(Type, Names.AST)) {
      Result[Each] = numberOf(Origin ? Names.entryValueOf(*Origin)
                                     : atom(coordinateOf(Slot, {})));
    } else if (Type->isObjectPointerType() || Type->isReferenceType() ||
               Type->isRecordType()) {
      Polynomial Offset;
      for (auto &[Key, Id] : Coordinates)
        if (!Origin && Key.first == Slot)
          Offset = Offset + Polynomial::term(Key.second) * atom(Id);
      Result[Each] = {
          Value::Address, Offset,
          &Names.arrayOf(Origin ? *Origin : *entryParameterIn(Slot))};
    } else {
      Result[Each] = {.Kind = Value::Copy, .Variable = Origin};
    }
  }
  return Result;
}

bool Roles::pass(const VarDecl &Parameter, const Value &Argument,
                 Substitution &Frame) {
  const VarDecl *Slot = slotOf(Parameter);
  Symbols &Known = Names.Known;
  if (!Parameter.getType()->isPointerType()) {
    std::optional<Polynomial> Amount = Argument.Kind == Value::Number
                                           ? Names.linearised(Argument.Amount)
                                           : std::nullopt;
    AtomId Id = coordinateOf(Slot, {});
    // A step must be a number.
    if ((!Amount || Amount->coefficientOf({Id})) && Names.pin(Argument.Amount))
      return true;
    Frame[Id] = Amount.value_or(0);
    return Amount.has_value();
  }
  if (!isControl(Argument) ||
      Argument.Memory != &Names.arrayOf(*entryParameterIn(Slot)))
    return false;
  std::set<Monomial> Strides = Known.stridesOf(Argument.Amount);
  for (const Monomial &Factors :
       llvm::make_first_range(Argument.Amount.terms()))
    if (Known.isFixed(Polynomial::term(Factors)))
      Strides.insert(Factors);
  for (auto &[Stride, Times] : Known.byStride(Argument.Amount, Strides))
    Frame[coordinateOf(Slot, Stride)] = Times;
  return true;
}

void Roles::demote(AtomId Coordinate) {
  for (auto &[Key, Id] : Coordinates)
    if (Id == Coordinate)
      Names.Yielded.Data.insert(Key.first);
}

} // namespace hone::recursion
