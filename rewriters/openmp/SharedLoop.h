// Shares a loop as it is written, on the word of its verdict. That sees through
// calls into other units, and knows private arrays and reductions.

#ifndef HONE_REWRITERS_OPENMP_SHAREDLOOP_H
#define HONE_REWRITERS_OPENMP_SHAREDLOOP_H

#include "loops/Search.h"
#include "openmp/Clauses.h"
#include "openmp/Effort.h"
#include "region/Planner.h"

namespace hone {

class SharedLoop {
public:
  /// Asks nothing of the guard yet.
  static OrDecline<SharedLoop> of(reuse::RegionPlanner &Planner,
                                  const NestEditor &Edits,
                                  const reuse::Node &Loop, bool IsEager);

  /// All must hold where it starts. The first is for its size.
  std::vector<std::string> tests() const;
  /// Takes in those of \p Inner that lie in the loop. With \p IsTested, the
  /// region's guard has the tests.
  Edit write(std::vector<Edit> &Inner, bool IsTested) const;

  const reuse::Node *Loop;
  const LoopTraits *Verdict;
  Clauses Data;
  BasePairs Apart;
  int Collapsed = 1; ///< How many loops it shares as one.

private:
  std::optional<Decline> addProvisos(reuse::RegionPlanner &Planner);
  void collapse(const Settings &Given);
  std::string addInOrder(std::vector<Edit> &Changes,
                         std::set<std::string> &InScope,
                         std::vector<std::string> &Before,
                         std::vector<std::string> &Tests,
                         std::vector<std::string> &After) const;

  const NestEditor *Edits;
  std::string Trips;
  Effort Work; ///< Of one iteration.
  std::vector<std::string> Conditions;
};

} // namespace hone

#endif
