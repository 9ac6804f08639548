#include "recursion/proof/Proof.h"

using namespace llvm;

namespace hone::recursion {

Statement substitute(Symbols &Known, Statement Work, const Substitution &With) {
  for (Step &Each : Work.Steps)
    for (Value &Bound : make_second_range(Each.Known))
      Bound.Amount = Known.substitute(Bound.Amount, With);
  for (Access &Each : Work.Does.Accesses) {
    if (Each.Offset)
      Each.Offset = Known.substitute(*Each.Offset, With);
    Each.When = Known.substitute(Each.When, With);
  }
  for (Bound &Each : Work.Does.Bounds) {
    Each.Amount = Known.substitute(Each.Amount, With);
    Each.When = Known.substitute(Each.When, With);
  }
  for (Polynomial &New : make_second_range(Work.Updates))
    New = Known.substitute(New, With);
  return Work;
}

Substitution primed(Symbols &Known, ArrayRef<AtomId> Ids) {
  return substitutionOf(Ids, atoms(Known.scratch(Ids.size())));
}

Decline Proof::fail(const Twine &Obligation) const {
  return declineAtEntry(U, Code, Reason::NotProved,
                        Sets.isSpent()
                            ? "the proof ran out of its budget"
                            : "hone cannot prove that " + Obligation.str());
}

void Proof::refute(const isl::set &Counterexamples, const Twine &Obligation) {
  if (!isEmpty(Counterexamples))
    Refutations.emplace_back(Sets.project(Counterexamples).coalesce(),
                             Obligation.str());
}

void Proof::demand(const Bound &Limit, const isl::set &Where) {
  isl::set When = Where.intersect(Sets(Limit.When));
  if (!isAffine(Limit.Amount)) {
    Products.emplace_back(Limit, When);
    return;
  }
  IntegerType Type = Limit.Type;
  Type.Bits = std::min(Type.Bits, 58U);
  hone_range Values = hone_type(Type.code());
  for (const Formula &Beyond :
       {!atLeast(Limit.Amount, Values.lo_), !atLeast(Values.hi_, Limit.Amount)})
    // Without divisions there are more counterexamples, but a plainer guard.
    refute(Sets.project(When.intersect(Sets(Beyond))).remove_divs(),
           "its counters stay within their types");
}

/// The negation of one of \p Tests: that which keeps most samples, and then
/// the one that they are furthest from. Drops the other samples.
std::optional<Formula> Proof::exclude(ArrayRef<Polynomial> Tests,
                                      std::vector<Sample> &Samples) const {
  std::pair<size_t, int64_t> BestScore;
  std::optional<Formula> Best;
  for (const Polynomial &Test : Tests) {
    std::pair<size_t, int64_t> Score{0, INT64_MAX};
    for (const Sample &Each : Samples)
      if (int64_t Distance = -Known.evaluate(Test, Each); Distance > 0)
        Score = {Score.first + 1, std::min(Score.second, Distance)};
    if (Score.first > 0 && Score > BestScore)
      std::tie(BestScore, Best) = std::pair(Score, !atLeast(Test, 0));
  }
  if (Best)
    erase_if(Samples,
             [&](const Sample &Each) { return !Known.evaluate(*Best, Each); });
  return Best;
}

std::optional<Decline> Proof::conclude(std::vector<Sample> Samples) {
  // A guard that admits only degenerate sizes marks a wrong guess.
  size_t Enough = Samples.size() / 4 + 1;
  for (Sample &Each : Samples)
    Each.resize(Known.size(), 1);
  isl::set Typed = Sets.typed();
  Admitted = Typed;
  for (auto &[Entries, Obligation] : Refutations) {
    auto Alternatives = Sets.alternativesOf(Entries);
    if (!Alternatives)
      return fail(Obligation);
    // The simplest come first, since they may exclude the others too.
    std::ranges::stable_sort(*Alternatives, {}, &std::vector<Polynomial>::size);
    for (const std::vector<Polynomial> &Tests : *Alternatives) {
      Formula Wrong;
      for (const Polynomial &Each : Tests)
        Wrong &= atLeast(Each, 0);
      if (isEmpty(Admitted.intersect(Sets(Wrong))))
        continue;
      std::optional<Formula> Right = exclude(Tests, Samples);
      if (!Right || Samples.size() < Enough)
        return fail(Obligation);
      Guard.Sizes.push_back(*Right);
      Admitted = Admitted.intersect(Sets(*Right));
    }
  }

  Substitution Literals;
  Formula IsToday, AreLiterals;
  for (AtomId Id : Sets.Givens) {
    if (Known[Id].Today)
      (Known[Id].isLiteral() ? AreLiterals : IsToday) &=
          equal(atom(Id), *Known[Id].Today);
    if (Known[Id].isLiteral())
      Literals[Id] = *Known[Id].Today;
  }
  Typed = Typed.intersect(Sets(AreLiterals));
  Admitted = Admitted.intersect(Typed);
  if (!Admitted.intersect(Sets(IsToday)).is_empty().is_false())
    return fail("the loops are right with this build's constants");
  for (Formula &Each : Guard.Sizes)
    Each = Known.substitute(Each, Literals);
  // With `j == 0` among the tests, the others need not mention j.
  for (const Formula &Test : std::vector(Guard.Sizes))
    if (std::optional<AtomId> Id = Test.Value.asAtom();
        Id && is_contained(Guard.Sizes, atLeast(0, Test.Value)))
      for (Formula &Each : Guard.Sizes)
        if (Known.leavesOf(Each).size() > 1)
          Each = Known.substitute(Each, {{*Id, 0}});
  for (size_t I = Guard.Sizes.size(); I-- > 0;) {
    Formula Others = !Guard.Sizes[I];
    for (auto [Index, Each] : enumerate(Guard.Sizes))
      Others &= Index == I ? Formula() : Each;
    if (isEmpty(Typed.intersect(Sets(Others))))
      Guard.Sizes.erase(Guard.Sizes.begin() + I);
  }
  return checkProducts();
}

bool Proof::isBounded(const isl::set &Set, ArrayRef<AtomId> Ids) {
  return Sets.tupleOf(Set.intersect(Admitted), Ids).is_bounded().is_true();
}

std::optional<Extent> Proof::extentOf(const Polynomial &P,
                                      const isl::set &Where) {
  Extent Result;
  for (auto &[Stride, Times] : Known.byStride(P)) {
    std::optional<Interval> Range = Sets.rangeOf({{Times, Where}}, Admitted);
    if (!Range)
      return std::nullopt;
    Result.push_back({*Range});
    for (AtomId Id : Stride)
      Result.back().push_back({atom(Id), atom(Id)});
  }
  return Result;
}

std::optional<Decline> Proof::checkProducts() {
  for (auto &[Limit, Where] : Products) {
    std::optional<Extent> Values = extentOf(Limit.Amount, Where);
    if (!Values)
      return fail("its subscripts stay within their types");
    if (std::pair Test(*Values, Limit.Type); !is_contained(Guard.Fits, Test))
      Guard.Fits.push_back(Test);
  }
  // Adding a range that starts at 0 only widens a sum.
  auto Covers = [](const Extent &Whole, const Extent &Part) {
    return Whole.size() > Part.size() &&
           all_of(Part,
                  [&](auto &Term) { return is_contained(Whole, Term); }) &&
           all_of(Whole, [&](auto &Term) {
             return is_contained(Part, Term) || Term.front().Low == 0;
           });
  };
  auto All = Guard.Fits;
  erase_if(Guard.Fits, [&](const auto &Test) {
    return any_of(All, [&](const auto &Other) {
      return Other.second == Test.second && Covers(Other.first, Test.first);
    });
  });
  return std::nullopt;
}

} // namespace hone::recursion
