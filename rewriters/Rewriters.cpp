#include "hone/rewriters/Rewriters.h"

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
      {"restrict", proposeRestrict, needsHostPass,
       [](Reason) { return false; }},
      {"scalars", proposeScalars, mayHaveRegions,
       [](Reason Why) { return Why == Reason::ParallelRegion; }},
      {"recursion", recursion::propose, recursion::hasCycles,
       [](Reason) { return true; }},
  };
  return Table;
}

} // namespace hone
