#include "hone/rewriters/Rewriters.h"

#include "restrict/Restrict.h"
#include "scalars/Scalars.h"

namespace hone {

llvm::ArrayRef<Rewriter> allRewriters() {
  static const Rewriter Table[] = {
      {"restrict", proposeRestrict, needsHostPass},
      {"scalars", proposeScalars, mayHaveRegions},
  };
  return Table;
}

} // namespace hone
