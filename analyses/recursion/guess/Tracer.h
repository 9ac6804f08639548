// Runs the control of a slice at small sizes, in a bounded interpreter. The
// program's own code never runs, and no data is computed.

#ifndef HONE_ANALYSES_RECURSION_GUESS_TRACER_H
#define HONE_ANALYSES_RECURSION_GUESS_TRACER_H

#include "hone/analyses/recursion/Solution.h"
#include "recursion/guess/Interpolation.h"
#include "recursion/guess/LoopRecognition.h"

#include <random>

namespace hone::recursion {

struct Trace {
  struct Visit {
    unsigned Path = 0;
    Tuple Frame;
  };
  Sample Start; ///< The givens and the first frame.
  std::vector<Visit> Visits;
  /// For a cover: the observed values of each statement's instances.
  std::map<const Statement *, std::vector<Tuple>> Instances;
  /// For a table, which visits each frame once: how many calls repeat one.
  size_t Repeats = 0;
};

class Tracer {
public:
  Tracer(const Slice &Code, Solution::SolutionKind Kind);

  /// Traces from entries that hone chooses so that every counter moves. With a
  /// \p Radix, sizes are its powers.
  std::vector<Trace> explore(int64_t Radix = 0);
  /// Nothing if it does not end in time. Sets the givens of the first frame.
  std::optional<Trace> run(Sample Start);
  /// The values of all atoms at \p Then.
  Sample sampleAt(const Trace &Whole, const Trace::Visit &Then) const;

  /// The frames of \p Function, with 0 for the coordinates that steer nothing.
  std::vector<Tuple> steeringIn(const Trace &Whole, unsigned Function) const;

  /// The givens that control reads, other than those of the first frame.
  std::vector<AtomId> Invariants;
  /// What decides which paths are taken and how long loops run.
  std::set<AtomId> Steering;
  /// For a cover, what to record of each statement.
  std::map<const Statement *, std::vector<Polynomial>> Observed;

private:
  using Pattern = std::vector<unsigned>;

  Sample draw(const Pattern &Sizes, int64_t Radix);
  int64_t scoreOf(const Pattern &Sizes, int64_t Radix);
  bool iterate(llvm::ArrayRef<Level> Loops, Sample &Values,
               llvm::function_ref<void()> Body);
  bool callsOf(const Path &Taken, Sample &Values,
               std::vector<std::pair<unsigned, Tuple>> &Pending);

  const Slice &Code;
  const Symbols &Known;
  Solution::SolutionKind Kind;
  int64_t LongestStep = 1;
  size_t Fuel = 0;
  std::minstd_rand Random; ///< Its default seed makes verdicts repeat.
};

} // namespace hone::recursion

#endif
