// Gathers references into boxes, so that isl gets few and simple sets. Unrolled
// code and plain inner loops vanish here, at the cost of some subtractions.

#ifndef HONE_ANALYSES_LOOPS_BOXES_H
#define HONE_ANALYSES_LOOPS_BOXES_H

#include "loops/Shape.h"

namespace hone {

/// References that write the same as \p References in an iteration or call of
/// \p S, and read the same before writing it.
std::vector<Reference>
boxesOf(Symbols &Known, llvm::ArrayRef<Reference> References, const Scope &S);

/// Takes the leading references that lie in one child of \p S, which it
/// returns.
const Scope &takeChild(llvm::ArrayRef<Reference> &References, const Scope &S,
                       llvm::ArrayRef<Reference> &Taken);

} // namespace hone

#endif
