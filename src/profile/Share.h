// A part of a run's time.

#ifndef HONE_SRC_PROFILE_SHARE_H
#define HONE_SRC_PROFILE_SHARE_H

#include "llvm/Support/FormatVariadic.h"

namespace hone {

struct Share {
  double Part = 0; ///< Of 1.
  /// The profile does not tell this code from that around it.
  bool IsUpperBound = false;

  /// Like "12.5%" or "up to 40.0%".
  std::string str() const {
    return llvm::formatv("{0}{1:P1}", IsUpperBound ? "up to " : "", Part);
  }
};

} // namespace hone

#endif
