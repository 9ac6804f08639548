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

/// Each order holds only if its basesToSeparate() lie apart, to which Around
/// has no objection.
struct Search {
  static bool isReplaceable(const reuse::Node &N) {
    return N.Kind == reuse::Node::Loop && !N.Binder &&
           N.Parent->TakesStatements;
  }

  OrDecline<Reordering>
  reorder(const reuse::Node &Loop,
          schedule::Sharing Threads = schedule::Sharing::Never) const;
  /// Adds to Found the outermost loops in \p N that have a better order.
  void visit(const reuse::Node &N);
  void note(const reuse::Node &Loop, const Decline &Refused);
  /// Why nothing was found.
  Decline verdict() const;

  const NestEditor &Edits;
  reuse::Body &Code;
  reuse::Surroundings &Around;
  bool IsEager = false;
  std::deque<Reordering> Found;
  std::optional<Decline> Obstacle;
};

using BasePairs =
    llvm::SetVector<std::pair<const reuse::Base *, const reuse::Base *>>;
/// Each base that \p Loop writes, with each that it accesses.
BasePairs basesToSeparate(const reuse::Body &Code, const reuse::Node &Loop);

} // namespace hone

#endif
