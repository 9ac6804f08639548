// What each parameter and static variable of a cycle is to its frames.

#ifndef HONE_ANALYSES_RECURSION_SLICE_ROLES_H
#define HONE_ANALYSES_RECURSION_SLICE_ROLES_H

#include "recursion/slice/Context.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace hone::recursion {

class Roles {
public:
  explicit Roles(Context &Names) : Names(Names), Code(Names.Code) {}

  /// Fills in the slice's frame, states and carried parameters.
  std::optional<Decline> assign();
  /// The control variables as \p Function is entered.
  Bindings bindingsOf(unsigned Function);

  /// Whether it always equals one parameter of the first frame.
  bool isFixed(const clang::VarDecl &Parameter) const {
    return Origins.lookup(&Parameter);
  }
  /// Puts \p Argument into \p Frame. Returns false if it does not fit.
  bool pass(const clang::VarDecl &Parameter, const Value &Argument,
            Substitution &Frame);
  /// Makes data of all that \p Coordinate stands for.
  void demote(AtomId Coordinate);
  /// Grows when pass() finds a new way in which a pointer moves.
  size_t numCoordinates() const { return Coordinates.size(); }

private:
  void findOrigins();
  void joinSlots();
  std::optional<Decline> findStates();
  void assignParameters();
  const clang::VarDecl *slotOf(const clang::VarDecl &Parameter) const;
  const clang::VarDecl *entryParameterIn(const clang::VarDecl *Slot) const;
  AtomId coordinateOf(const clang::VarDecl *Slot, const Monomial &Stride);

  Context &Names;
  Slice &Code;
  /// Null for a parameter that changes.
  llvm::DenseMap<const clang::VarDecl *, const clang::VarDecl *> Origins;
  /// Parameters of different functions that hand one counter around.
  llvm::EquivalenceClasses<const clang::VarDecl *> Slots;
  /// A pointer has one for each stride by which it moves: a = a0 + i * lda + k.
  llvm::MapVector<
      std::pair<const clang::VarDecl *, Monomial>, AtomId,
      std::map<std::pair<const clang::VarDecl *, Monomial>, unsigned>>
      Coordinates;
  llvm::DenseMap<const clang::VarDecl *, AtomId> Unwound;
};

} // namespace hone::recursion

#endif
