// Finds loops that keep a recursion's dependences, and generates them.

#ifndef HONE_ANALYSES_RECURSION_NEST_ORDER_H
#define HONE_ANALYSES_RECURSION_NEST_ORDER_H

#include "recursion/nest/Memory.h"

namespace hone::recursion {

/// How poorly \p Work uses the cache and vectors with \p Id innermost.
int costOf(Symbols &Known, const Statement &Work, AtomId Id);

struct Order {
  int Cost = 0, CostAsGiven = 0;
  bool WantsTiles = false; ///< Cost expects the loop optimiser to make them.
};

/// Gives the statements that work the cheapest times that keep every dependent
/// pair in the recursion's order. Fails if there are none.
std::optional<Order> reorder(Proof &P, Footprints &Memory, Execution &All);

/// Loops that run \p Statements in the order of their times.
std::optional<std::vector<Node>> generate(Proof &P,
                                          llvm::ArrayRef<Instances> Statements);

} // namespace hone::recursion

#endif
