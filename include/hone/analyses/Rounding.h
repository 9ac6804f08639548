// Where a compiler could round differently in a version of some code, although
// every expression keeps its shape.

#ifndef HONE_ANALYSES_ROUNDING_H
#define HONE_ANALYSES_ROUNDING_H

#include "hone/analyses/Flattened.h"

namespace hone {

struct Rounding {
  bool UsesFloats = false, HasProducts = false, HasSums = false;

  /// For a compiler that fuses products into sums across statements.
  enum FusionKind {
    None,
    Direct,      ///< A version leaves it the same products to fuse.
    Accumulated, ///< Likewise, but a CPU's compiler may unfuse a running sum.
    Woken,       ///< A version lets it fuse others, or keeps it from some.
  } Fusion = None;
  Message Fuses;                  ///< Why it is one of the last two.
  std::vector<Place> RunningSums; ///< The products that make it Accumulated.
  /// So what is fused in the original may depend on its callers.
  bool MayBeInlined = false;

  /// GCC's vectoriser fuses these on a target with FMA, whatever its flags.
  std::optional<Place> ComplexProduct;
  /// The call of a maths function whose result is not always the nearest.
  std::optional<Place> InexactCall;
  /// One such call whose argument is computed without reading memory.
  std::optional<Place> CallWithoutData;
  /// A multiply-add within one expression, which Clang fuses as it folds it.
  bool HasMultiplyAdd = false;
  /// A pragma or an attribute allows fast maths.
  std::optional<Place> FastMaths;
  /// A library call would be folded or merged in one version alone.
  std::optional<Message> UnstableCall;
  /// The same for a multiply-add.
  std::optional<Message> UnstableMultiplyAdd;

  void add(const Rounding &More);
};

/// For the instructions of \p Function that \p IsWithin accepts by their
/// outermost place; without it, for a version that its callers cannot inline.
/// Calls that are left may go anywhere.
Rounding roundingOf(Unit &U, const Flattened &Function,
                    llvm::function_ref<bool(const Place &)> IsWithin = nullptr);

/// For a loop nest, to which its function may have left constants in memory.
Rounding roundingOfNest(Unit &U, const Flattened &Nest);

/// \p Original with its callees inlined as far as they go, and promoted.
Flattened withCallees(Unit &U, const clang::FunctionDecl &Source,
                      llvm::Function &Original);

/// The same as roundingOf() for a function that need not flatten, such as a
/// recursive one.
Rounding roundingOf(Unit &U, const clang::FunctionDecl &Function,
                    llvm::function_ref<bool(const Place &)> IsWithin = nullptr);

/// Whether \p I calls a maths function whose result is not always the nearest.
bool callsInexactMaths(const llvm::Instruction &I);

/// Whether \p Function is compiled for a processor with FMA.
bool hasFMA(Unit &U, const clang::FunctionDecl &Function);

} // namespace hone

#endif
