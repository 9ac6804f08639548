// The numbers and conditions of a nest in isl. Every symbol is a parameter.
//
// Once the budget is spent, isl returns null and its questions fail. So
// whatever counts as proof must be a question that came out true.

#ifndef HONE_ANALYSES_LOOPS_SETS_H
#define HONE_ANALYSES_LOOPS_SETS_H

#include "loops/Symbols.h"

#include <isl/isl-noexceptions.h>

namespace hone {

inline bool isEmpty(const isl::set &Set) { return Set.is_empty().is_true(); }

class Sets {
public:
  explicit Sets(Symbols &Known);

  /// Limits isl's work for as long as the outermost of these lives. The limit
  /// is in isl's own count of operations, so that verdicts repeat.
  class Budget {
  public:
    static constexpr unsigned long Full = 200'000;
    /// For what only adds detail about a loop that is serial anyway.
    static constexpr unsigned long Small = 10'000;

    explicit Budget(Sets &Of, unsigned long Operations = Full);
    ~Budget() { --Of.Budgets; }
    bool isSpent() const;

  private:
    Sets &Of;
  };

  isl::ctx context() const { return Context.get(); }
  isl::set everything() const {
    return isl::set::universe(isl::space::unit(context()));
  }
  isl::id idOf(AtomId Id);
  isl::pw_aff valueOf(const Polynomial &P);
  isl::set notNegative(const Polynomial &P);
  /// Where the condition \p Number of \p In's function comes out as \p Outcome.
  isl::set conditionOf(int Number, const Scope &In, bool Outcome = true);

  /// The iterations that may start, or with \p Certainly those that do.
  isl::set iterationsOf(const Scope &Loop, bool Certainly);
  /// No less than where something under \p Guard in \p In runs.
  isl::set reachOf(const Scope &In, int Guard);
  /// Where \p Loop's body runs, by no more than its own test.
  isl::set bodyOf(const Scope &Loop, bool Certainly);

  /// \p Set for some value, or with \p ForAll every value, of what varies in
  /// \p S. With \p KeepIteration, the number of its iteration stays.
  isl::set forget(const isl::set &Set, const Scope &S, bool KeepIteration,
                  bool ForAll = false);
  /// \p Set as a map from the number of \p Loop's iteration.
  isl::map byIteration(const isl::set &Set, const Scope &Loop);
  /// The other way.
  isl::set inIteration(const isl::map &Map, const Scope &Loop);
  isl::map earlierToLater() const;
  /// \p Set with its opaque symbols held to their types.
  isl::set typed(isl::set Set);
  llvm::SmallVector<AtomId> symbolsIn(const isl::set &Set) const;

  Symbols &Known;

private:
  isl::pw_aff symbolOf(AtomId Id);
  isl::set deriveCondition(int Number, const Scope &In, bool Outcome);
  isl::set deriveIterations(const Scope &Loop, bool Certainly);
  bool staysFalse(const Scope &Loop);
  isl::set assumptionsOf(const Scope &Loop);

  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> Context;
  unsigned Budgets = 0;
  llvm::DenseMap<AtomId, isl::id> Ids;
  std::map<Polynomial, isl::pw_aff> Numbers;
  std::map<std::tuple<const Scope *, int, bool>, isl::set> Conditions;
  std::map<std::pair<const Scope *, int>, isl::set> Iterations, Reaches;
  std::map<std::pair<const Scope *, int>, AtomId> Abbreviations;
};

/// The value of \p Key in \p Cache, where a failure does not stay.
template <typename Map, typename Function>
typename Map::mapped_type cached(Map &Cache, const typename Map::key_type &Key,
                                 Function Derive) {
  if (auto Known = Cache.find(Key); Known != Cache.end())
    return Known->second;
  typename Map::mapped_type Derived = Derive();
  if (!Derived.is_null())
    Cache.try_emplace(Key, Derived);
  return Derived;
}

} // namespace hone

#endif
