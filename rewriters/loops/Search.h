// Finds the outermost loops of a body that have a better order.

#ifndef HONE_REWRITERS_LOOPS_SEARCH_H
#define HONE_REWRITERS_LOOPS_SEARCH_H

#include "loops/NestEditor.h"
#include "region/Surroundings.h"

namespace hone {

inline constexpr char NoGain[] =
    "no other order of its loops is expected to be faster";

struct Reordering {
  const reuse::Node &Root;
  schedule::Description Source;
  schedule::Optimised Order;
};

/// Each holds only if its basesToSeparate() lie apart, to which \p Around has
/// no objection. If there is none, says why.
OrDecline<std::deque<Reordering>> findReorderings(const NestEditor &Edits,
                                                  reuse::Body &Code,
                                                  reuse::Surroundings &Around,
                                                  bool IsEager);

using BasePairs =
    llvm::SetVector<std::pair<const reuse::Base *, const reuse::Base *>>;
/// Each base that \p Loop writes, with each that it accesses.
BasePairs basesToSeparate(const reuse::Body &Code, const reuse::Node &Loop);

} // namespace hone

#endif
