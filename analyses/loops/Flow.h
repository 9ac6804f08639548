// Which elements a scope reads before it writes them, and which it must write.

#ifndef HONE_ANALYSES_LOOPS_FLOW_H
#define HONE_ANALYSES_LOOPS_FLOW_H

#include "loops/Shape.h"

namespace hone {

struct Flow {
  isl::set Exposed; ///< Rounded up.
  isl::set Written; ///< Rounded down.
};

/// Of \p References, which lie in \p S, within one iteration or call.
Flow flowOf(Sets &Isl, Shape &Array, llvm::ArrayRef<Reference> References,
            const Scope &S);

/// The exposed part alone, which is cheaper.
isl::set exposedIn(Sets &Isl, Shape &Array,
                   llvm::ArrayRef<Reference> References, const Scope &S);

/// A still cheaper part of that: what the \p First reference reads before any
/// inner loop has come round.
isl::set readFirst(Sets &Isl, Shape &Array, const Reference &First,
                   const Scope &Around);

/// What \p References may write, in any iteration of \p S or the loops in it.
isl::set mayWrite(Sets &Isl, Shape &Array, llvm::ArrayRef<Reference> References,
                  const Scope &S);

} // namespace hone

#endif
