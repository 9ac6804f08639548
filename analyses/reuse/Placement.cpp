#include "hone/analyses/reuse/Placement.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace hone::reuse {

Placement::Placement(const Usage &Uses, const Construct &Region)
    : Uses(Uses), Region(Region) {
  const FunctionDecl &Function = Uses.function();
  forEachIn(*Function.getBody(), [&](const Stmt &S) {
    std::optional<Construct> Directive = constructOf(S);
    if (!Directive || &S == Region.Directive)
      return;
    bool Encloses = Directive->Kind == Construct::Data &&
                    contains(S, [&](const Stmt &Inner) {
                      return &Inner == Region.Directive;
                    });
    if (Encloses)
      Around.push_back(*Directive);
    // What another construct maps is gone again when it ends.
    if (Encloses || !Directive->Body)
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
  if (!Region.isOffload() || Variable.getType().isConstQualified())
    return true;
  if (isNamed(Variable, Operand::Data, Others) ||
      Variable.getMostRecentDecl()->hasAttr<OMPDeclareTargetDeclAttr>() ||
      (!Region.IsOpenACC &&
       isNamed(Variable, Operand::DeviceAddress, Region.Operands) &&
       !Variable.getType()->isPointerType()))
    return false;
  if (isNamed(Variable, Operand::Data, Structured) ||
      isNamed(Variable, Operand::Data, Declared))
    return Uses.isFixed(Variable);
  // A global pointer may be attached, so that only the device's copy is right.
  if (Region.MapsByDefault || isNamed(Variable, Operand::Data, Region.Operands))
    return !Uses.isExposed(Variable);
  return true;
}

Space Placement::spaceOf(const Base &Memory) const {
  const VarDecl &Variable = *Memory.Variable;
  if (!Region.isOffload() ||
      (Memory.Kind != Base::Pointee &&
       Variable.getType().getNonReferenceType()->isScalarType() &&
       isCurrent(Variable)))
    return Space::Host;
  for (ArrayRef<Operand> Among :
       {ArrayRef(Region.Operands), ArrayRef(Structured), ArrayRef(Declared)})
    if (isNamed(Variable, Operand::DeviceAddress, Among))
      return Space::Device;
  if (Region.IsOpenACC || Memory.Kind != Base::Pointee)
    return Space::Mapped;

  // Clang and GCC copy such a pointer as it is.
  if (isNamed(Variable, Operand::FirstPrivate, Region.Operands) ||
      isNamed(Variable, Operand::Data, Region.Operands) || Region.MapsByDefault)
    return Space::Unstated;
  auto MapsPointee = [&](const Operand &Each) {
    if (Each.Variable != &Variable || Each.Role != Operand::Data ||
        Each.IsWhole)
      return false;
    // An empty section maps nothing.
    const auto *Section = dyn_cast<ArraySectionExpr>(Each.Written);
    return !Section || !Section->getLength() ||
           !Section->getLength()->isNullPointerConstant(
               Variable.getASTContext(), Expr::NPC_ValueDependentIsNull);
  };
  auto IsTranslated = [&](const Operand &Each) {
    return Each.Variable == &Variable && Each.Role == Operand::Other &&
           Each.IsWhole;
  };
  return llvm::any_of(Region.Operands, MapsPointee) ||
                 (Uses.isFixed(Variable) &&
                  llvm::any_of(Structured, MapsPointee) &&
                  llvm::none_of(Structured, IsTranslated))
             ? Space::Mapped
             : Space::Unstated;
}

// The probe looks up the base's own address, which a section may leave out.
bool Placement::canProbe(const Base &Memory) const {
  if (Region.Kind != Construct::Target || Region.IsDeferred)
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
