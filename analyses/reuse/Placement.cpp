#include "hone/analyses/reuse/Placement.h"

#include "hone/analyses/Names.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace hone::reuse {

Placement::Placement(const Usage &Uses, const Construct &Region)
    : Uses(Uses), Region(Region) {
  const FunctionDecl &Function = Uses.function();
  forEachIn(*Function.getBody(), [&](const Stmt &S) {
    std::optional<Construct> Directive = constructOf(S);
    if (!Directive || &S == Region.Directive)
      return;
    bool Holds = contains(
        S, [&](const Stmt &Inner) { return &Inner == Region.Directive; });
    bool Encloses = Holds && Directive->Kind == Construct::Data;
    IsNested |= Holds && !Encloses && !Directive->IsOpenACC;
    if (Encloses)
      Around.push_back(*Directive);
    // What another construct maps is gone again when it ends.
    if (Encloses || !Directive->Body || Directive->IsDeferred)
      llvm::append_range(Encloses ? Structured : Others, Directive->Operands);
  });
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
    llvm::append_range(Declared, operandsDeclaredIn(*Scope));
}

bool Placement::isNamed(const VarDecl &Variable, Operand::OperandRole Role,
                        ArrayRef<Operand> Among) const {
  return llvm::any_of(Among, [&](const Operand &Each) {
    return Each.Variable == &Variable && Each.Role == Role &&
           (Each.IsWhole || Role == Operand::DeviceAddress);
  });
}

// A scalar is firstprivate unless something maps it. A mapped one is fresh only
// if it cannot have been on the device before, or cannot have changed since.
bool Placement::isCurrent(const VarDecl &Variable) const {
  if (Variable.getType().isConstQualified())
    return true;
  // The threads around a nested region may change what they share meanwhile.
  if (!Region.isOffload())
    return !IsNested || Uses.isFixed(Variable);
  if (isNamed(Variable, Operand::Data, Others) ||
      Variable.getMostRecentDecl()->hasAttr<OMPDeclareTargetDeclAttr>() ||
      (!Region.IsOpenACC &&
       isNamed(Variable, Operand::DeviceAddress, Region.Operands) &&
       !Variable.getType()->isPointerType()))
    return false;
  if (isNamed(Variable, Operand::Data, Structured) ||
      isNamed(Variable, Operand::Data, Declared))
    return Uses.isFixed(Variable);
  if (Region.MapsByDefault || isNamed(Variable, Operand::Data, Region.Operands))
    return Region.IsDeferred ? Uses.isFixed(Variable)
                             : !Uses.isExposed(Variable);
  return true;
}

// The device's copy of a struct may be older, and point elsewhere.
bool Placement::isCurrent(const Location &Source) const {
  ArrayRef<Location::Step> Path = Source.Path;
  if (Path.empty() ||
      (Path.size() == 1 && Source.Root->getType()->isReferenceType()))
    return isCurrent(*Source.Root);
  return isOnHostAlone();
}

std::string nameInFront(const ValueDecl &D) {
  return isGloballyNamed(D) ? globalName(D) : D.getNameAsString();
}

Space Placement::spaceOf(const Base &Memory) const {
  if (!Region.isOffload())
    return Space::Host;
  const VarDecl &Variable = *Memory.Variable;
  if ((Memory.Kind != Base::Pointee &&
       Variable.getType().getNonReferenceType()->isScalarType() &&
       isCurrent(Variable)))
    return Space::Host;
  for (ArrayRef<Operand> Among :
       {ArrayRef(Region.Operands), ArrayRef(Structured), ArrayRef(Declared)})
    if (isNamed(Variable, Operand::DeviceAddress, Among))
      return Space::Device;
  if (Region.IsOpenACC || Memory.Kind != Base::Pointee)
    return Space::Mapped;

  return mappingOf(Variable) ? Space::Mapped : Space::Unstated;
}

const Operand *Placement::mappingOf(const VarDecl &Pointer) const {
  // These pass the pointer on as it is, or make it a device address.
  if (Region.MapsByDefault ||
      isNamed(Pointer, Operand::FirstPrivate, Region.Operands) ||
      isNamed(Pointer, Operand::Data, Region.Operands))
    return nullptr;
  auto MapsPointee = [&](const Operand &Each) {
    return Each.Variable == &Pointer && Each.Role == Operand::Data &&
           !Each.IsWhole;
  };
  for (const Operand &Each : Region.Operands)
    if (MapsPointee(Each))
      return &Each;
  if (IsNested || !Uses.isFixed(Pointer) ||
      isNamed(Pointer, Operand::Other, Structured))
    return nullptr;
  // The length must still be what it was then.
  auto HasChanged = [&](const Stmt &Part) {
    const VarDecl *Variable = variableNamedBy(&Part);
    return isa<CallExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator>(Part) ||
           (Variable && !Uses.isFixed(*Variable)) ||
           (isa<DeclRefExpr>(Part) &&
            Uses.hasNamesake(*cast<DeclRefExpr>(Part).getDecl()));
  };
  for (const Operand &Each : Structured)
    if (MapsPointee(Each) && !contains(*Each.Written, HasChanged))
      return &Each;
  return nullptr;
}

std::vector<const Expr *> Placement::lengthsOf(const Base &Memory) const {
  std::vector<const Expr *> Lengths;
  if (Region.Kind != Construct::Target || Memory.Kind != Base::Pointee ||
      spaceOf(Memory) != Space::Mapped)
    return Lengths;
  const Expr *Part = mappingOf(*Memory.Variable)->Written;
  while (const auto *Section =
             dyn_cast<ArraySectionExpr>(Part->IgnoreParenImpCasts())) {
    if (Section->getLength())
      Lengths.push_back(Section->getLength());
    Part = Section->getBase();
  }
  return Lengths;
}

// The probe looks up the base's own address, which a section may leave out.
bool Placement::canProbe(const Base &Memory) const {
  // A task that it waits for may map the memory first.
  if (Region.Kind != Construct::Target ||
      cast<OMPExecutableDirective>(Region.Directive)
          ->hasClausesOfKind<OMPDependClause>())
    return false;
  if (spaceOf(Memory) == Space::Device)
    return true;
  const VarDecl &Variable = *Memory.Variable;
  if (Memory.Kind == Base::Pointee &&
      (isNamed(Variable, Operand::FirstPrivate, Region.Operands) ||
       isNamed(Variable, Operand::Data, Region.Operands)))
    return false;
  return llvm::none_of(Region.Operands, [&](const Operand &Each) {
    return Each.Variable == &Variable && Each.Role == Operand::Data &&
           contains(*Each.Written, [&](const Stmt &Part) {
             const auto *Section = dyn_cast<ArraySectionExpr>(&Part);
             const Expr *First = Section ? Section->getLowerBound() : nullptr;
             return isa<ArraySubscriptExpr, MemberExpr>(Part)
                        ? &Part == Each.Written
                        : First && !First->isNullPointerConstant(
                                       Variable.getASTContext(),
                                       Expr::NPC_ValueDependentIsNotNull);
           });
  });
}

} // namespace hone::reuse
