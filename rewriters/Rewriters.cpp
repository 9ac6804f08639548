#include "hone/rewriters/Rewriters.h"

#include "hone/rewriters/Marks.h"
#include "recursion/Recursion.h"
#include "restrict/Restrict.h"
#include "scalars/Scalars.h"

namespace hone {

void recordBudget(Plan &Planned, unsigned Budget) {
  if (Budget != DefaultRegisters)
    Planned.Options.push_back((RegistersOption + llvm::Twine(Budget)).str());
}

llvm::ArrayRef<Rewriter> allRewriters() {
  static const Rewriter Table[] = {
      {"restrict", proposeRestrict, needsHostPass},
      {"scalars", proposeScalars, mayHaveRegions},
      {RecursionRewrite, recursion::propose, recursion::hasCycles},
  };
  return Table;
}

} // namespace hone
