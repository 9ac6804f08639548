// What the conditions under which code runs say about its terms.
//
// A fact is about the latest value of the terms that it mentions. It comes from
// the guard of a step, or of a loop around that, so none of them can change in
// between.

#ifndef HONE_ANALYSES_MEMORY_FACTS_H
#define HONE_ANALYSES_MEMORY_FACTS_H

#include "memory/EntryValues.h"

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

Facts operator+(Facts A, const Facts &B);

class FactFinder {
public:
  FactFinder(Settled &Code, EntryValues &Entry);

  const Facts &at(model::Position Where);
  llvm::ArrayRef<AtomId> countersOf(int Loop) { return Counters[Loop]; }
  /// 0 if inputs settle it; otherwise above that of its operands.
  unsigned rankOf(AtomId Id);
  /// The terms of \p P that differ between threads or iterations.
  Polynomial varying(const Polynomial &P);

private:
  /// Difference >= 0, or with NotEqual Difference != 0.
  struct Comparison {
    Polynomial Difference;
    bool NotEqual = false;
    Polynomial Left; ///< As the source has it.
  };

  const Facts &of(int Condition, bool Outcome);
  void add(const Comparison &Holds, std::optional<AtomId> Through, Facts &Into);
  void addAbout(const Polynomial &Part, const Comparison &Holds,
                std::optional<AtomId> Through, Facts &Into);

  Settled &Code;
  EntryValues &Entry;
  std::set<Fact> All;
  std::map<model::Position, Facts> AtPosition;
  std::map<std::pair<int, bool>, Facts> OfCondition;
  std::map<AtomId, unsigned> Ranks;
  std::map<int, std::vector<AtomId>> Counters; ///< By loop.
  std::map<Polynomial, std::string> Names;
};

} // namespace hone

#endif
