// What the host knows, in front of a region, about the data that it will use.

#ifndef HONE_ANALYSES_REUSE_PLACEMENT_H
#define HONE_ANALYSES_REUSE_PLACEMENT_H

#include "hone/analyses/reuse/Body.h"

namespace hone::reuse {

/// What an address on the host says about the address in the region.
enum class Space {
  Host,     ///< It is the same, or that of a private copy.
  Mapped,   ///< It is translated, and distinct bytes stay distinct.
  Device,   ///< It is a device's already, and stays as it is.
  Unstated, ///< Either of the last two, as the run decides.
};

class Placement {
public:
  Placement(const Usage &Uses, const Construct &Region);

  /// Whether the region sees the value that \p Variable has on the host.
  bool isCurrent(const clang::VarDecl &Variable) const;
  Space spaceOf(const Base &Memory) const;
  /// An empty section maps nothing, so that answer needs these to be nonzero.
  std::vector<const clang::Expr *> lengthsOf(const Base &Memory) const;
  /// Whether a small region in front would see \p Memory where this one does,
  /// if it is on the device already.
  bool canProbe(const Base &Memory) const;

  /// The directives other than the region's that these answers rest on.
  llvm::ArrayRef<Construct> dataConstructs() const { return Around; }

private:
  const Operand *mappingOf(const clang::VarDecl &Pointer) const;
  bool isNamed(const clang::VarDecl &Variable, Operand::OperandRole Role,
               llvm::ArrayRef<Operand> Among) const;

  const Usage &Uses;
  const Construct &Region;
  std::vector<Construct> Around;
  bool IsNested = false;
  /// The operands of Around, of `declare`, and of all else in the function.
  std::vector<Operand> Structured, Declared, Others;
};

/// Formulas for the values that a Body's subscripts take, in terms of what the
/// host can read in front of it.
class Extents {
public:
  Extents(const Unit &U, const Body &Code, const Placement &Data)
      : U(U), Code(Code), Data(Data) {}

  /// The first subscript of \p Use. A variable or referee that is used whole
  /// has only the index 0.
  OrDecline<const Range *> rowsOf(const Reference &Use);
  /// Null unless \p P has one value throughout the region.
  const Range *valueOf(const Polynomial &P);
  RangePool &pool() { return Pool; }

private:
  const Range *rangeOf(const Polynomial &P, const Node *Loop);
  const Range *rangeOf(AtomId Id, const Node *Loop);
  const Range *rangeOfName(AtomId Id, const Node *Loop);
  const Range *rangeOfCounter(const Node &Loop);
  const Range *narrowed(const Range *Values, const Polynomial &P);
  const Range *unbounded(Reason Why, const llvm::Twine &Text);

  const Unit &U;
  const Body &Code;
  const Placement &Data;
  RangePool Pool;
  std::vector<Polynomial> Facts; ///< Of the reference at hand.
  std::optional<std::pair<Reason, std::string>> Cause;
};

/// Whether rowsOf() counts \p Memory as one row.
bool isTakenWhole(const Base &Memory);
/// How code in front of the region spells \p D.
std::string nameInFront(const clang::ValueDecl &D);

} // namespace hone::reuse

#endif
