// The schedules that the remedies are made of. None is known to be legal.

#ifndef HONE_ANALYSES_SCHEDULE_SHAPES_H
#define HONE_ANALYSES_SCHEDULE_SHAPES_H

#include "schedule/Costs.h"
#include "schedule/Schedule.h"

namespace hone::schedule {

/// Iterations that run side by side: those of one or two tiles.
struct Lanes {
  std::vector<Strip> Tiles;
  bool AreVectors = false; ///< Those of the last tile.
  /// Each lane lags so many iterations of the inner loop behind the one before.
  int Lag = 0;
  bool IsRagged = false; ///< A tile counts as whole however short its vectors.
};

class Shapes {
public:
  explicit Shapes(Instances &Sets) : Sets(Sets), Nest(Sets.Nest) {}

  using Filler = llvm::function_ref<Schedule(const Group &)>;

  /// The direction of \p Loop, for the statements of \p All that are in it.
  Axis axisOf(const Group &All, int Loop) const;
  /// \p All without the loops that \p Along takes the place of.
  Group without(Group All, const Axis &Along) const;
  Strip stripOf(Axis Along, const Polynomial &Extent, int Source);

  static Schedule sequence(std::vector<Schedule> Parts);
  static Schedule tile(const Strip &Own, Schedule Inside);
  Schedule loop(const Axis &Along, int Source, Schedule Inside);
  /// The neighbours in \p All that share their next loop, or have none left.
  std::vector<Group> piecesOf(const Group &All) const;
  /// The first loop of \p All, around what \p Inside makes of each piece.
  Schedule firstLoop(const Group &All, Filler Inside);
  Schedule asWritten(const Group &All);

  /// What runs in a tile of \p All, which is \p Inner once the lanes have taken
  /// their loops. Adds to \p Shared the bounds of the iterations that all lanes
  /// run together, by statement.
  Schedule withinTile(const Group &All, const Group &Inner, const Lanes &Own,
                      const Costs &Weights, std::map<int, Constraints> &Shared);

  /// Two loops of \p All in tiles that run by antidiagonals. \p Inner is skewed
  /// by \p Skew times the first. Fails for a statement in another inner loop.
  std::optional<Schedule> fronts(const Group &All, int Inner, int Skew,
                                 const Polynomial &Height,
                                 const Polynomial &Width, Filler Inside);

private:
  Schedule points(const Group &Run, const Lanes &Own, bool IsWhole,
                  bool IsKernel);
  /// \p Inner with a loop over the lanes around each run of statements.
  Schedule jammed(const Group &Inner, const Lanes &Own, bool IsWhole);
  Schedule jammedLoop(const Group &Piece, const Lanes &Own, bool IsWhole);
  void addHoldings(Schedule &Made, const Group &Piece, const Lanes &Own) const;
  Constraints whenWhole(const Group &Inner, const Lanes &Own, bool IsCut) const;
  Schedule wholeOrPart(const Group &All, const Group &Inner, const Lanes &Own,
                       bool IsCut);
  Polynomial timeOf(int Statement, int Loop, const Lanes &Own) const;
  Constraints constraintsOn(int Statement) const;
  Polynomial inWorstLane(Polynomial Margin, int Statement,
                         const Lanes &Own) const;
  Constraints cutsOf(int Statement, int Loop, const Lanes &Own);

  Instances &Sets;
  const AffineNest &Nest;
  std::vector<Strip> Around; ///< The tiles for which a shape is being made.
};

} // namespace hone::schedule

#endif
