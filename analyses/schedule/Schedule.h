// An order of a nest's instances, as a tree.
//
// isl's own schedule trees need a number for the size of a tile. Here the size
// and the origin are parameters, so one proof holds for every size that a user
// may choose.

#ifndef HONE_ANALYSES_SCHEDULE_SCHEDULE_H
#define HONE_ANALYSES_SCHEDULE_SCHEDULE_H

#include "schedule/Instances.h"

namespace hone::schedule {

/// For each statement, a function of its counters.
using Axis = std::map<int, Polynomial>;

/// A tile: the values of Along from Origin on, so many as Extent says.
struct Strip {
  Axis Along;
  Polynomial Origin, Extent;
  int Source = None; ///< The loop that it stands for.
};

/// Asks that some elements stay in a buffer for as long as a node runs.
struct Holding {
  int Statement, Text;
  std::vector<Strip> Dimensions;
  Constraints Only; ///< The instances that use the buffer.
  bool IsOnHeap = false, IsNeeded = false;
};

struct Schedule {
  enum ScheduleKind {
    Loop,     ///< In the order of Along.
    Tile,     ///< In the order of strips of Along, each of Extent values.
    Bind,     ///< Iterator is the greatest that meets When, or the least.
    Sequence, ///< One child after the other.
    Branch,   ///< The first child if When holds, and else the second.
    Run,      ///< One instance of each statement.
  } Kind = Run;
  std::vector<int> Statements; ///< All that are below, in their order.
  std::vector<Schedule> Children;
  /// In a sequence: the instances that this child takes, if not all.
  std::map<int, Constraints> Only;

  Axis Along;
  AtomId Iterator = 0;
  /// A loop that has an extent goes through all of that tile.
  Polynomial Origin, Extent;
  int Source = None;
  bool IsVector = false; ///< It is meant to be vectorised.
  /// A tile whose child is a tile too. They run by antidiagonals, on threads
  /// if When holds.
  bool IsFront = false;
  Constraints When;
  std::vector<Holding> Holds;

  bool has(int Statement) const {
    return llvm::is_contained(Statements, Statement);
  }
};

struct Verdict {
  bool Holds = true;
  const Dependence *Broken =
      nullptr;               ///< Unless an instance is lost or doubled.
  std::set<AtomId> Carriers; ///< The iterators of loops that carry one.
  std::set<AtomId> Serial;   ///< Those of loops and tiles, but for errno.
};

/// Whether \p Order runs every instance of its statements once, and every
/// dependence between them in its direction. It stands in \p Depth loops of the
/// original.
Verdict preserves(Instances &Sets, const Schedule &Order, size_t Depth = 0);

/// Fills in the loops and the buffers of \p Result, given its sizes and what is
/// entered. With a \p Depth, the code is good only as a trial.
bool generate(Instances &Sets, const Schedule &Order, const Verdict &Checked,
              size_t Depth, Optimised &Result);

/// Gives threads the outermost parallel loops of \p Result that could repay
/// them.
void share(const AffineNest &Nest, Optimised &Result);

} // namespace hone::schedule

#endif
