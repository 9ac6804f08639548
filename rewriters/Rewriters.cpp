#include "hone/rewriters/Rewriters.h"

#include "restrict/Restrict.h"

namespace hone {

llvm::ArrayRef<Rewriter> allRewriters() {
  static const Rewriter Table[] = {
      {"restrict", proposeRestrict, needsHostPass},
  };
  return Table;
}

} // namespace hone
