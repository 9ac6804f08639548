// Finds what holds in every frame of a call, given that it holds in the first.

#ifndef HONE_ANALYSES_RECURSION_PROOF_INVARIANT_H
#define HONE_ANALYSES_RECURSION_PROOF_INVARIANT_H

#include "recursion/proof/Proof.h"

namespace hone::recursion {

/// From the current frame to Next, where When holds.
struct Transition {
  Formula When;
  Substitution Next;
};

/// The most of \p Candidates that together pass from each caller to its
/// callees, if \p Assumed holds in the caller.
inline Formula inductivePartOf(Proof &P, std::vector<Formula> Candidates,
                               const Formula &Assumed,
                               llvm::ArrayRef<Transition> Calls) {
  while (true) {
    Formula All{Formula::All};
    for (const Formula &Each : Candidates)
      All &= Each;
    isl::set Frames = P.Sets(All & Assumed);
    size_t Before = Candidates.size();
    for (const Transition &Each : Calls) {
      isl::set Callers = Frames.intersect(P.Sets(Each.When));
      llvm::erase_if(Candidates, [&](const Formula &Hoped) {
        Formula After = P.Known.substitute(Hoped, Each.Next);
        return After != Hoped && !isEmpty(Callers.intersect(P.Sets(!After)));
      });
    }
    if (Candidates.size() == Before)
      return All;
  }
}

} // namespace hone::recursion

#endif
