// Nested Loop Recognition (Ketterlin and Clauss, CGO 2008): folds a sequence of
// tuples into loops whose numbers advance by equal steps.

#ifndef HONE_ANALYSES_RECURSION_GUESS_LOOPRECOGNITION_H
#define HONE_ANALYSES_RECURSION_GUESS_LOOPRECOGNITION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace hone::recursion {

using Tuple = llvm::SmallVector<int64_t, 8>;

/// The tuples Start + c[0] * Loops[0].Steps + c[1] * Loops[1].Steps + ...
struct RecognisedNest {
  struct Loop {
    int64_t Count = 0; ///< The first time that it runs.
    Tuple Steps;
  };
  Tuple Start;
  std::vector<Loop> Loops; ///< Outermost first.
  /// It is rectangular and yields the whole sequence.
  bool IsWhole = false;
};

/// The deepest nest in \p Sequence. A loop needs three iterations to show.
RecognisedNest recogniseLoops(llvm::ArrayRef<Tuple> Sequence);

} // namespace hone::recursion

#endif
