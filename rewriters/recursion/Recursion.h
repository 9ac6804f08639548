// Gives a recursive function loops that do the same, behind a guard.
//
//   void scale(double *v, int i, int n) {
//     if (i >= n) return;
//     scale(v, i + 1, n);
//     v[i] *= 2;
//   }
//
// gets
//
//   static void scale_loops(double *v, int i_first, int n) {
//     for (long i = n - 1; i >= i_first; i--) v[i] *= 2;
//   }

#ifndef HONE_REWRITERS_RECURSION_RECURSION_H
#define HONE_REWRITERS_RECURSION_RECURSION_H

#include "hone/rewriters/Rewriters.h"

namespace hone::recursion {

/// Gives the edits of a function whose loops have a better order, or can have
/// threads, and notes them in the plan.
using Optimiser = llvm::function_ref<std::vector<Edit>(
    Unit &, const clang::FunctionDecl &, const Candidate &, Plan &)>;

void propose(Unit &U, const Settings &Given, Optimiser Reorder,
             Proposals &Found);
bool hasCycles(Unit &U);

} // namespace hone::recursion

#endif
