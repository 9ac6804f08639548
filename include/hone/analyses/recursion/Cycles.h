// The cycles of a unit's call graph.

#ifndef HONE_ANALYSES_RECURSION_CYCLES_H
#define HONE_ANALYSES_RECURSION_CYCLES_H

#include "hone/analyses/Unit.h"

namespace hone::recursion {

struct Cycle {
  /// Definitions. Calls enter at the first.
  std::vector<const clang::FunctionDecl *> Functions;
  /// The program's other functions that they reach.
  std::vector<const clang::FunctionDecl *> Helpers;

  const clang::FunctionDecl &entry() const { return *Functions.front(); }
  /// The index of the function that \p S calls, if it is a call into the cycle.
  std::optional<unsigned> calleeOf(const clang::Stmt &S) const;
  std::vector<const clang::CallExpr *> callsIn(const clang::Stmt &S) const;
};

/// Each cycle, once for every function at which other code may enter it.
std::vector<Cycle> cyclesOf(const Unit &U);

} // namespace hone::recursion

#endif
