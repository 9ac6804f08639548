// The model's bases, as what an access may reach at any time during one call.

#ifndef HONE_ANALYSES_PROGRAM_ALIASES_OBJECTS_H
#define HONE_ANALYSES_PROGRAM_ALIASES_OBJECTS_H

#include "model/Modeller.h"

namespace hone {

/// The offsets `First + k * Period`, which is First alone if Period is 0. With
/// a Spread they lie in [First, First + Spread]; without, k may be negative.
struct Offsets {
  int64_t First = 0, Period = 0;
  std::optional<int64_t> Spread = 0;
};

/// Part of one object: Size bytes at each of some offsets, or any of its bytes.
struct Reach {
  /// Stands for every global, and all that a caller or a callee can point to.
  static constexpr int Escaped = model::None;

  int Object = Escaped; ///< A base.
  std::string Type;
  std::optional<Offsets> At;
  int64_t Size = 0;
};

/// Nothing is inlined, so the function's own accesses are all there is.
class Objects {
public:
  Objects(const Unit &U, const clang::FunctionDecl &Source,
          llvm::Function &Original);

  /// Whether \p Address is a variable that no pointer can reach.
  bool isPromoted(const llvm::Value &Address) const;
  /// What \p Size bytes at \p Address, an operand in the original, may be.
  llvm::SmallVector<Reach, 1> of(const llvm::Use &Address,
                                 std::optional<uint64_t> Size);
  /// What \p Object is in the original, if anything.
  const llvm::Value *originalOf(int Object) const;

  /// Such objects never overlap each other.
  bool isIdentified(int Object) const;
  bool mayOverlap(int Object, int Other) const;

private:
  llvm::SmallVector<int, 2> objectsOf(int Base) const;

  llvm::DenseMap<const llvm::Value *, llvm::WeakTrackingVH> Copies;
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> Originals;
  std::optional<Promoted> Code;
  SourceLoops NoTraits;
  model::Function Model;
  std::optional<Modeller> Reader; ///< Unless the function jumps into a loop.
  llvm::DenseSet<int> Captured;
};

} // namespace hone

#endif
