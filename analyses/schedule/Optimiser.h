// The search for a nest's order, and the remedies that it tries.

#ifndef HONE_ANALYSES_SCHEDULE_OPTIMISER_H
#define HONE_ANALYSES_SCHEDULE_OPTIMISER_H

#include "schedule/Bands.h"
#include "schedule/Shapes.h"

namespace hone::schedule {

/// A schedule, with what it does and when that pays.
struct Remedy {
  Schedule Order;
  std::vector<Change> Changes;
  Constraints Pays;
  std::pair<int, int> Element{None, None};
};
using Attempt = std::optional<Remedy>;

class Optimiser {
public:
  explicit Optimiser(const AffineNest &Nest)
      : Nest(Nest), Sets(Nest), Make(Sets) {}

  std::variant<Optimised, Refusal> run();

private:
  Polynomial sizeOf(Size Kind);
  /// That \p Loop can run \p Trips times.
  Polynomial reaches(int Loop, const Polynomial &Trips) const;
  bool findEntries();
  /// Whether a loop that is meant to be vectorised around \p Statement can be.
  static bool vectorises(const Schedule &N, int Statement,
                         const Verdict &Checked);
  /// \p Vectorised is a statement that gains nothing unless it is vectorised.
  Attempt checked(Remedy Tried, size_t Depth, int Vectorised = None);

  // In Remedies.cpp.
  std::optional<Axis> axisFor(const Group &All, int Statement, int Loop,
                              size_t Depth, bool AsksIsl);
  llvm::ArrayRef<Axis> bandOf(const Group &All, size_t Depth);
  std::vector<Holding> panelsOf(const Group &Inner, const Lanes &Own,
                                const Costs &Weights,
                                const std::map<int, Constraints> &Shared);
  Attempt registerTile(const Group &All, const Costs &Weights, size_t Depth);
  Attempt tileOf(const Product &Sum, const Group &All, const Costs &Weights,
                 size_t Depth, bool AsksIsl);
  Schedule sideBySide(const Group &All, const Costs &Weights, Size Kind,
                      int Lag = 0);
  std::pair<int, int> elementOf(int Statement) const;
  Polynomial stripFor(const Group &All);
  Schedule sunk(const Group &Piece, bool Jams);
  std::optional<Schedule> fused(llvm::ArrayRef<Group> Pieces);
  Attempt vectors(const Group &All, const Costs &Weights, size_t Depth);
  Attempt sums(const Group &All, const Costs &Weights, size_t Depth);
  Attempt timeTile(const Group &All, const Costs &Weights, size_t Depth);
  Attempt cacheTile(const Group &All, const Costs &Weights, size_t Depth);
  Attempt strips(const Group &All, const Costs &Weights, size_t Depth);
  Test rangesOf(int Statement, int Loop) const;
  Attempt edges(const Group &All, const Costs &Weights, size_t Depth);
  bool carries(int Loop);
  Attempt fronts(const Group &All, const Attempt &Serial);

  /// Takes in what \p Part does, and gives its schedule.
  static Schedule absorb(Remedy &Whole, Remedy Part);
  /// Keeps the first loop if it must, and goes on inside.
  Remedy improveAnywhere(const Group &All, size_t Depth);
  /// Fails unless the iterations of the first loop are independent.
  Attempt keptOutermost(const Group &All);
  /// Gives the parts for which \p Wants holds loops of their own.
  Attempt distributed(const Group &All, size_t Depth,
                      llvm::function_ref<bool(const Costs &)> Wants);
  /// A remedy that moves, splits or tiles the first loop of \p All.
  Attempt improve(const Group &All, size_t Depth);

  const AffineNest &Nest;
  Instances Sets;
  Shapes Make;
  std::map<Group, std::vector<Axis>> Bands;
  Optimised Result;
  Refusal Obstacle;
};

} // namespace hone::schedule

#endif
