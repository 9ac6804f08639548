#include "hone/rewriters/Rewriters.h"

#include "loops/Loops.h"
#include "openmp/OpenMP.h"
#include "recursion/Recursion.h"
#include "region/NestPlanner.h"
#include "region/Regions.h"
#include "restrict/Restrict.h"
#include "scalars/Nests.h"
#include "scalars/Scalars.h"

namespace hone {

void recordBudget(Plan &Planned, unsigned Budget) {
  if (Budget != DefaultRegisters)
    Planned.Options.push_back((RegistersOption + llvm::Twine(Budget)).str());
}

bool isTaken(const Unit &U, const Proposals &Found, clang::SourceRange Code) {
  clang::CharSourceRange Text = U.sources().getExpansionRange(Code);
  Place Begin = U.placeOf(Text.getBegin()), End = U.placeOf(Text.getEnd());
  return llvm::any_of(Found.Candidates, [&](const Candidate &Each) {
    return Each.Planned && Begin <= Each.Where && Each.Where <= End;
  });
}

llvm::ArrayRef<Rewriter> allRewriters() {
  static const Rewriter Table[] = {
      {ThreadsRewrite, proposeThreads, hasNests, [](Reason) { return false; }},
      {"loops", proposeLoops, hasNests, [](Reason) { return false; }},
      {"restrict",
       [](Unit &U, Callers &Known, const Settings &Given, Proposals &Found) {
         proposeRestrict(U, Known, Given, Found);
         proposeNests(U, Known, Given, "restrict", Found);
       },
       [](Unit &U) { return needsHostPass(U) || hasNests(U); },
       [](Reason) { return false; }},
      {"scalars", proposeScalars, mayHaveRegions,
       [](Reason Why) { return Why == Reason::ParallelRegion; }},
      {"recursion",
       [](Unit &U, Callers &, const Settings &Given, Proposals &Found) {
         auto Reorder = [&](Unit &Edited, const clang::FunctionDecl &Loops,
                            const Candidate &About, Plan &Into) {
           return reorderSeparated(Edited, Loops,
                                   Given.Has(About, ParallelOption), Into);
         };
         recursion::propose(U, Given, Reorder, Found);
       },
       recursion::hasCycles, [](Reason) { return true; }},
  };
  return Table;
}

} // namespace hone
