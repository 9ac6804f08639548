// What the branches that lead to a block say about its values.
//
// A fact is about the latest result of the instructions that it mentions. It
// is taken only from an edge that dominates the block, and those instructions
// dominate the edge, so none of them can run again in between.

#ifndef HONE_ANALYSES_MEMORY_CONDITIONS_H
#define HONE_ANALYSES_MEMORY_CONDITIONS_H

#include "memory/Values.h"

#include <set>

namespace hone {

/// Factor * Subject + Rest >= 0, or with NotEqual != 0.
struct Fact {
  AtomId Subject;
  Polynomial Factor; ///< Fixed for the whole call.
  Polynomial Rest;
  bool NotEqual = false;
  /// The source tests this conversion of an expression in Subject, so the fact
  /// holds only if the conversion changes nothing.
  std::optional<AtomId> Through;

  auto operator<=>(const Fact &) const = default;
};

using Facts = std::set<const Fact *, llvm::deref<std::less<>>>;

class Conditions {
public:
  Conditions(Values &Known, const llvm::DominatorTree &Dominators)
      : Known(Known), Dominators(Dominators) {}

  const Facts &at(const llvm::BasicBlock &Block);
  Facts onEdge(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  /// What holds when \p Merge, a phi or select, takes its choice \p Number.
  Facts forChoice(const llvm::Instruction &Merge, unsigned Number);

private:
  void assume(const llvm::Value &Condition, bool Outcome, Facts &Into);
  void assumePhi(const llvm::PHINode &Phi, bool Outcome, Facts &Into);
  void add(const Comparison &Known, std::optional<AtomId> Through, Facts &Into);
  void addAbout(const Polynomial &Part, const Comparison &Holds,
                std::optional<AtomId> Through, Facts &Into);

  Values &Known;
  const llvm::DominatorTree &Dominators;
  std::set<Fact> All;
  std::map<const llvm::BasicBlock *, Facts> AtBlock;
};

} // namespace hone

#endif
