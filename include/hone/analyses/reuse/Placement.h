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
  /// The same for a variable, or for what is loaded through one.
  bool isCurrent(const Location &Source) const;
  /// Whether that holds for all memory.
  bool isOnHostAlone() const { return !Region.isOffload() && !IsNested; }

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

/// How code in front of the region spells \p D.
std::string nameInFront(const clang::ValueDecl &D);

} // namespace hone::reuse

#endif
