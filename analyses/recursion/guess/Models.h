// What traces suggest. Nothing here is trusted: the proofs take any model.

#ifndef HONE_ANALYSES_RECURSION_GUESS_MODELS_H
#define HONE_ANALYSES_RECURSION_GUESS_MODELS_H

#include "recursion/guess/Tracer.h"

namespace hone::recursion {

/// Each frame makes one call that does anything, so frames form a sequence.
struct ChainModel {
  struct Counter {
    AtomId Id = 0;
    int64_t Step = 1;
    Polynomial First;
  };
  struct Function {
    std::vector<Counter> Counters; ///< Outermost first.
    std::vector<Polynomial> Time;  ///< Frames run in its lexicographic order.
  };
  struct Path {
    Formula Domain;
    /// The coordinates that are not counters.
    Substitution Dependent;
  };
  std::vector<Function> Functions;
  std::vector<Path> Paths;
  /// Entries that the guard should admit.
  std::vector<Sample> Samples;
  /// If any, the model is incomplete: these steer nothing and are not affine.
  std::set<AtomId> Passengers;
};

OrDecline<ChainModel> guessChain(const Unit &U, Slice &Code);

/// A call runs each statement once for each point of a box.
struct CoverModel {
  struct Box {
    /// Alike but for their paths.
    std::vector<const Statement *> Statements;
    /// The control values on which the statement's effects depend.
    std::vector<Polynomial> Observed;
    /// A frame's instances have the values Start + c[0] * Steps[0] + ... with
    /// 0 <= c[l] < Counts[l].
    std::vector<Polynomial> Start, Counts;
    std::vector<Tuple> Steps;
  };
  std::vector<Box> Boxes;
  /// If set, the counts are powers of it.
  int64_t Radix = 0;
  std::vector<Sample> Samples;
};

OrDecline<CoverModel> guessCover(const Unit &U, Slice &Code, int64_t Radix);

inline Decline declineAtEntry(const Unit &U, const Slice &Code, Reason Why,
                              const llvm::Twine &Text) {
  return {Why, U.placeOf(Code.Calls.entry().getLocation()), Text.str()};
}

} // namespace hone::recursion

#endif
