#include "memory/Facts.h"

#include <numeric>

using namespace llvm;

namespace hone {

using model::Condition;
using model::None;
using model::Term;

/// Counters outrank all that their loop does not change, and outer counters.
constexpr unsigned RankPerLoop = 1000;

Facts operator+(Facts A, const Facts &B) {
  A.insert(B.begin(), B.end());
  return A;
}

FactFinder::FactFinder(Settled &Code, EntryValues &Entry)
    : Code(Code), Entry(Entry),
      Names(Code.Model.Names.begin(), Code.Model.Names.end()) {
  for (AtomId Id = 0; Id < Code.Terms.size(); ++Id)
    if (Code.Terms[Id].Kind == Term::Counter)
      Counters[Code.Terms[Id].Loop].push_back(Id);
}

unsigned FactFinder::rankOf(AtomId Id) {
  if (auto Known = Ranks.find(Id); Known != Ranks.end())
    return Known->second;
  const Term &Value = Code.Terms[Id];
  if (Entry.givenFor(Id))
    return Ranks[Id] = !Code.isInvariant(Polynomial::term({Id}));
  unsigned Rank = !Value.bound() && Value.Kind != Term::Sum;
  if (Value.Kind == Term::Counter)
    for (int Loop = Value.Loop; Loop != None;
         Loop = Code.Model.Loops[Loop].Parent)
      Rank += RankPerLoop;
  for (const Polynomial &Operand : Value.Operands)
    for (AtomId Each : Operand.atoms())
      if (unsigned Inner = rankOf(Each))
        Rank = std::max(Rank, Inner + 1);
  return Ranks[Id] = Rank;
}

Polynomial FactFinder::varying(const Polynomial &P) {
  return P.where([&](const Monomial &Factors) {
    return any_of(Factors, [&](AtomId Id) { return rankOf(Id) > 0; });
  });
}

const Facts &FactFinder::at(model::Position Where) {
  if (auto Cached = AtPosition.find(Where); Cached != AtPosition.end())
    return Cached->second;
  Facts Result;
  if (Where.Guard != 0) {
    Result = at({Where.Loop, 0}) + of(Where.Guard, true);
  } else if (Where.Loop != None) {
    Result = at(Code.LoopStarts[Where.Loop]);
    for (AtomId Id : Counters[Where.Loop]) {
      const Term &Counter = Code.Terms[Id];
      Polynomial Now = Polynomial::term({Id});
      if (Counter.Goes.Direction)
        add({(Now - Counter.Operands[0]) * Counter.Goes.Direction, false, Now},
            std::nullopt, Result);
    }
  }
  return AtPosition[Where] = std::move(Result);
}

const Facts &FactFinder::of(int Number, bool Outcome) {
  auto [Cached, IsNew] = OfCondition.try_emplace({Number, Outcome});
  Facts &Result = Cached->second;
  const Condition &Test = Code.Model.Conditions[Number];
  // An assertion is gone when the program is rebuilt with NDEBUG.
  if (!IsNew || Test.Kind == Condition::Always || Test.Right == 0)
    return Result;
  auto Add = [&](const Polynomial &Difference, bool NotEqual = false) {
    add({Difference, NotEqual, Test.Compared}, std::nullopt, Result);
  };
  if (Test.Kind == Condition::NotNegative) {
    Add(Outcome ? Test.Value : -Test.Value - 1);
  } else if (Test.Kind == Condition::Zero) {
    Add(Test.Value, !Outcome);
    if (Outcome)
      Add(-Test.Value);
  } else if (Test.Kind == Condition::Not) {
    Result = of(Test.Left, !Outcome);
  } else if ((Test.Kind == Condition::And) == Outcome) {
    Result = of(Test.Left, Outcome) + of(Test.Right, Outcome);
  } else {
    const Facts &Right = of(Test.Right, Outcome);
    for (const Fact *Each : of(Test.Left, Outcome))
      if (Right.contains(Each))
        Result.insert(Each);
  }
  return Result;
}

void FactFinder::add(const Comparison &Holds, std::optional<AtomId> Through,
                     Facts &Into) {
  Polynomial Whole = varying(Holds.Difference);
  if (Whole == 0 || !Whole.isExact())
    return;
  addAbout(Whole, Holds, Through, Into);

  // With variables on both sides, bound the innermost counter by the rest, or
  // else the left side by the right.
  AtomId Top = *max_element(
      Whole.atoms(), [&](AtomId A, AtomId B) { return rankOf(A) < rankOf(B); });
  Polynomial Part = varying(Holds.Left);
  if (Code.Terms[Top].Kind == Term::Counter)
    Part = Whole.where([&](const Monomial &M) { return is_contained(M, Top); });
  if (Part != 0 && Part != Whole && Part != -Whole)
    addAbout(Part, Holds, Through, Into);
}

void FactFinder::addAbout(const Polynomial &Part, const Comparison &Holds,
                          std::optional<AtomId> Through, Facts &Into) {
  std::vector<AtomId> Varying = Part.atoms();
  erase_if(Varying, [&](AtomId Id) { return rankOf(Id) == 0; });
  Fact Made{.NotEqual = Holds.NotEqual, .Through = Through};
  Polynomial Subject = Polynomial::term({Varying.front()});
  if (std::optional<Polynomial> Factor =
          Holds.Difference.factorOf(Varying.front());
      Factor && Varying.size() == 1) {
    Made.Subject = Varying.front();
    Made.Factor = *Factor;
  } else {
    int64_t Common = 0;
    for (const auto &[Atoms, Coefficient] : Part.terms())
      Common = std::gcd(Common, Coefficient);
    const auto &[Lead, Coefficient] = *Part.terms().rbegin();
    Common = Coefficient < 0 ? -Common : Common;
    Subject = 0;
    for (const auto &[Atoms, Each] : Part.terms())
      Subject = Subject + Polynomial::term(Atoms, Each / Common);
    Made.Subject = *Code.Terms
                        .intern({.Kind = Term::Sum,
                                 .Operands = {Subject},
                                 .Name = Names[Subject]})
                        .asAtom();
    Made.Factor = Holds.Difference.coefficientOf(Lead) / (Coefficient / Common);
  }
  Made.Rest = Holds.Difference - Made.Factor * Subject;
  if (Made.Factor == 0 || varying(Made.Factor) != 0 ||
      Code.Terms.mentions(Made.Rest,
                          [&](AtomId Id) { return is_contained(Varying, Id); }))
    return;
  Into.insert(&*All.insert(Made).first);

  // `i + 1 < n` in unsigned arithmetic also bounds i, unless it wraps. A named
  // result of arithmetic is used as it is, so there this would only add noise.
  const Term &Bounded = Code.Terms[Made.Subject];
  if (!Through && Bounded.Kind == Term::Wrap &&
      (Bounded.Name.empty() || Bounded.Operands[0].asAtom())) {
    const Polynomial &Inner = Bounded.Operands[0];
    add({Made.Factor * Inner + Made.Rest, Made.NotEqual, Inner}, Made.Subject,
        Into);
  }
}

} // namespace hone
