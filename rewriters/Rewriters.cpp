#include "hone/rewriters/Rewriters.h"

#include "recursion/Recursion.h"
#include "restrict/Restrict.h"
#include "scalars/Nests.h"
#include "scalars/Scalars.h"

namespace hone {

void recordBudget(Plan &Planned, unsigned Budget) {
  if (Budget != DefaultRegisters)
    Planned.Options.push_back((RegistersOption + llvm::Twine(Budget)).str());
}

llvm::ArrayRef<Rewriter> allRewriters() {
  static const Rewriter Table[] = {
      {"restrict",
       [](Unit &U, Callers &Known, const Settings &Given, Proposals &Found) {
         proposeRestrict(U, Known, Given, Found);
         proposeNests(U, Known, Given, "restrict", Found);
       },
       [](Unit &U) { return needsHostPass(U) || hasNests(U); },
       [](Reason) { return false; }},
      {"scalars", proposeScalars, mayHaveRegions,
       [](Reason Why) { return Why == Reason::ParallelRegion; }},
      {"recursion", recursion::propose, recursion::hasCycles,
       [](Reason) { return true; }},
  };
  return Table;
}

} // namespace hone
