// The numbers and conditions of a nest in isl.

#ifndef HONE_ANALYSES_LOOPS_SETS_H
#define HONE_ANALYSES_LOOPS_SETS_H

#include "loops/Symbols.h"

#include "symbolic/Solver.h"

namespace hone {

class Sets final : public Solver {
public:
  explicit Sets(Symbols &Known) : Known(Known) {}

  /// Limits isl's work for as long as the outermost of these  lives.
  class Budget {
  public:
    static constexpr unsigned long Full = 200'000;
    /// For what only adds detail about a loop that is serial anyway.
    static constexpr unsigned long Small = 10'000;

    explicit Budget(Sets &Of, unsigned long Operations = Full);
    ~Budget() { --Of.Budgets; }
    bool isSpent() const { return Of.isSpent(); }
    /// Then it has only what another has left.
    bool isNested() const { return Of.Budgets > 1; }

  private:
    Sets &Of;
  };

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

  Symbols &Known;

private:
  isl::pw_aff termOf(const Monomial &Factors) override;
  isl::set deriveCondition(int Number, const Scope &In, bool Outcome);
  isl::set deriveIterations(const Scope &Loop, bool Certainly);
  bool staysFalse(const Scope &Loop);
  isl::set assumptionsOf(const Scope &Loop);

  unsigned Budgets = 0;

  std::map<std::tuple<const Scope *, int, bool>, isl::set> Conditions;
  std::map<std::pair<const Scope *, int>, isl::set> Iterations, Reaches;
  std::map<std::pair<const Scope *, int>, AtomId> Abbreviations;
};

} // namespace hone

#endif
