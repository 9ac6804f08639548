// Where a function's loops lie and what they call, which is enough to find
// them in a profile.

#ifndef HONE_ANALYSES_SKELETON_H
#define HONE_ANALYSES_SKELETON_H

#include "hone/analyses/Decline.h"

#include <vector>

namespace hone {

class Unit;

/// A lambda is part of the function that holds it.
struct Skeleton {
  /// A loop, or the region of a directive. Offsets are in the function's file.
  struct Part {
    unsigned Begin = 0, End = 0;
    unsigned Depth = 0; ///< The loops around it, and itself.
    bool IsOnDevice = false;
  };
  struct Call {
    std::string Callee;
    unsigned Depth = 0;
    bool MayBeInlined = false;
  };

  std::string Name;
  Place Where;
  Part Whole;
  unsigned Body = 0;
  std::vector<Part> Parts; ///< Each before those in it.
  std::vector<Call> Calls;
};

/// One for each function's text.
std::vector<Skeleton> skeletonsOf(const Unit &U);

} // namespace hone

#endif
