// Which object a pointer is derived from, and what is known on entry.

#ifndef HONE_ANALYSES_MEMORY_PROVENANCE_H
#define HONE_ANALYSES_MEMORY_PROVENANCE_H

#include "hone/analyses/Flattened.h"
#include "hone/analyses/Location.h"

#include "llvm/IR/Operator.h"

#include <deque>

namespace hone {

/// Memory that pointers are derived from.
struct Origin {
  enum OriginKind {
    Pointer,  ///< Where a pointer that is known on entry points.
    Variable, ///< A variable that the caller could point to as well.
    Private,  ///< Stack, shared or constant memory: no argument's to write.
    Unknown,
  } Kind;
  const llvm::Value *IR;
  Location Source; ///< The pointer, or the variable.
  /// Offsets count scalar elements rather than bytes, which keeps them right
  /// when the program is rebuilt with other types and array sizes.
  bool CountsElements = false;

  /// An expression for the address.
  std::string address() const;
  /// An expression for the size of what \p Depth subscripts leave.
  std::string sizeAt(unsigned Depth) const;
  /// The types that one, two, ... subscripts leave.
  llvm::SmallVector<clang::QualType> levels() const;
};

struct MemoryOperand {
  const llvm::Instruction *Access;
  const llvm::Value *Address;
  llvm::Type *Type;          ///< Null for a copy or fill,
  const llvm::Value *Length; ///< which has this instead.
  bool Reads, Writes;
};

llvm::SmallVector<MemoryOperand, 2>
memoryOperandsOf(const llvm::Instruction &I);

/// The values from which \p Pointer is derived by arithmetic and merges.
llvm::SmallVector<const llvm::Value *, 2> objectsOf(const llvm::Value &Pointer);

class Provenance {
public:
  /// With \p IsGuarded, a guard shows that different origins lie apart.
  Provenance(const Unit &U, const Flattened &Function, bool IsGuarded);

  llvm::ArrayRef<MemoryOperand> operands() const { return Operands; }
  llvm::SmallVector<Origin *, 2> originsOf(const llvm::Value &Pointer);
  const std::deque<Origin> &origins() const { return Origins; }

  /// What \p Load reads, if the guard can read the same value on entry.
  std::optional<Location> entryValueOf(const llvm::LoadInst &Load) const;

private:
  Origin &originAt(const llvm::Value &Object);
  Origin describe(const llvm::Value &Object) const;
  void chooseUnits();
  bool fitsElements(const llvm::Type *Type, const Origin &Base) const;
  bool alwaysRuns(const llvm::Instruction &I) const;

  const Unit &U;
  const Flattened &Function;
  bool IsGuarded;
  std::vector<MemoryOperand> Operands;
  llvm::SmallPtrSet<const llvm::Value *, 8> WrittenObjects;
  std::deque<Origin> Origins;
  llvm::DenseMap<const llvm::Value *, Origin *> OriginOf;
};

} // namespace hone

#endif
