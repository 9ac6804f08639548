// Which memory an access may reach at any time during one call.

#ifndef HONE_ANALYSES_PROGRAM_ALIASES_REACHES_H
#define HONE_ANALYSES_PROGRAM_ALIASES_REACHES_H

#include "hone/analyses/Flattened.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/Function.h"

namespace hone {

/// The offsets `First + k * Period`, which is First alone if Period is 0. With
/// a Spread they lie in [First, First + Spread]; without, k may be negative.
struct Offsets {
  int64_t First = 0, Period = 0;
  std::optional<int64_t> Spread = 0;
};

/// Part of one object: Size bytes at each of some offsets, or any of its bytes.
struct Reach {
  const llvm::Value *Object;
  const llvm::MDNode *TypeTag = nullptr;
  std::optional<Offsets> At;
  int64_t Size = 0;
};

/// Follows a function's pointers on a scratch copy with its scalars promoted.
///
/// LLVM's answers describe one moment: a[i] and a[i - 1] never alias. So it is
/// asked only about whole objects and about types, and offsets are kept here.
class Reaches {
public:
  explicit Reaches(llvm::Function &Original);

  /// Whether \p Address is a variable that no pointer can reach.
  bool isPromoted(const llvm::Value &Address) const {
    return Promoted.contains(&Address);
  }

  /// What \p Size bytes at \p Address, an operand in the original, may be.
  llvm::SmallVector<Reach, 1> of(const llvm::Use &Address,
                                 llvm::LocationSize Size);
  /// Every global, and all that the function's caller or callees can point to.
  Reach escaped() const { return {Escaped}; }

  /// What \p Object is in the original, if anything.
  const llvm::Value *originalOf(const llvm::Value &Object) const;

  bool mayOverlap(const llvm::Value &Object, const llvm::Value &Other);
  bool mayOverlap(const llvm::MDNode *TypeTag, const llvm::MDNode *Other);

private:
  struct Pointer {
    const llvm::Value *Base;
    std::optional<Offsets> At;
  };
  using Objects = llvm::SmallVector<const llvm::Value *, 2>;

  llvm::Function *copyOf(llvm::Function &Original);
  void promote(const llvm::Function &Original);
  Pointer follow(const llvm::Value &Address);
  const Objects &objectsOf(const llvm::Value &Base);

  llvm::DenseMap<const llvm::Value *, llvm::Value *> Copies;
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> Originals;
  llvm::DenseSet<const llvm::Value *> Promoted;
  llvm::DenseMap<const llvm::Value *, Pointer> Followed;
  llvm::DenseMap<const llvm::Value *, Objects> Found;

  ScratchFunction Copy;
  /// Stands for all pointers that were loaded or returned. LLVM cannot tell
  /// them apart, and they may be as many as the accesses.
  const llvm::Value *Escaped;

  llvm::TargetLibraryInfoImpl Target;
  llvm::TargetLibraryInfo Library;
  llvm::AssumptionCache Assumptions;
  llvm::BasicAAResult Basic;
  llvm::TypeBasedAAResult TypeBased{/*UsingTypeSanitizer=*/false};
  llvm::AAResults Results;
  llvm::SimpleAAQueryInfo Queries;
};

} // namespace hone

#endif
