#include "memory/Trips.h"

using namespace llvm;

namespace hone {
namespace {

using model::Condition;
using model::Term;

class TripCounter {
public:
  TripCounter(const Settled &Code, EntryValues &Entry, RangePool &Pool,
              function_ref<bool(const Range &)> IsAtHand)
      : Code(Code), Known(Code.Terms), Entry(Entry), Pool(Pool),
        IsAtHand(IsAtHand) {}

  Work of(ArrayRef<model::Step> Steps) {
    Work Result;
    for (const model::Step &Each : Steps)
      if (Each.Kind == model::Step::Loop && !Each.IsFinal)
        Result.add(ofLoop(Each.Number));
    return Result;
  }

private:
  Work ofLoop(int Loop) {
    double Share = 1;
    const Range *Count = tripsOf(Loop, Share);
    Work Result = of(Code.Model.Loops[Loop].Steps);
    Result.Cost += Code.Model.Loops[Loop].Cost;
    Result.Cost *= Count ? Share : 1;
    Result.repeat(Count);
    return Result;
  }

  /// The test that keeps \p Loop going, if only an error can end it otherwise.
  const Condition *testOf(int Loop) const {
    const std::vector<Condition> &All = Code.Model.Conditions;
    const Condition *Test = &All[Code.Model.Loops[Loop].Continues];
    while (Test->Kind == Condition::And && All[Test->Right].Right == 0)
      Test = &All[Test->Left];
    return Test;
  }

  Polynomial unwrapped(const Polynomial &P) const {
    return P.substitute([&](AtomId Id) {
      return Known[Id].Kind == Term::Wrap ? unwrapped(Known[Id].Operands[0])
                                          : Polynomial::term({Id});
    });
  }

  /// \p Share becomes the part of the result that really runs.
  const Range *tripsOf(int Loop, double &Share) {
    const Condition *Test = testOf(Loop);
    bool NotEqual = Test->Kind == Condition::Not &&
                    Code.Model.Conditions[Test->Left].Kind == Condition::Zero;
    if (!NotEqual && Test->Kind != Condition::NotNegative)
      return nullptr;
    const Polynomial Margin =
        unwrapped((NotEqual ? Code.Model.Conditions[Test->Left] : *Test).Value);
    for (AtomId Id : Margin.atoms()) {
      Polynomial Room = Margin;
      std::optional<int64_t> Slope = Room.factorOf(Id).value_or(0).asNumber();
      if (Known[Id].Kind != Term::Counter || Known[Id].Loop != Loop ||
          Slope.value_or(0) == 0)
        continue;
      Polynomial Own = Polynomial::term({Id}),
                 First = unwrapped(Known[Id].Operands[0]),
                 Step = unwrapped(Known[Id].Goes.Next) - Own;
      if (Step == 0 || is_contained(Step.atoms(), Id))
        continue;
      Room = Room + (First - Own) * *Slope;
      if (NotEqual && (*Slope > 0) == (Step.asNumber().value_or(1) > 0))
        Room = -Room, Slope = -*Slope;
      const Range *Stride = formulaOf(*Slope < 0 ? Step : -Step);
      bool IsGiven = Stride->Op == Range::Given;
      Share /=
          std::abs(double(*Slope) *
                   double(Step.asNumber().value_or(IsGiven ? 1 : FewTrips)));
      Room = widest(Room + !NotEqual, Share);
      First = widest(First, Share);
      Courses[Id] = *Slope < 0 ? std::pair(First, First + Room)
                               : std::pair(First - Room, First);
      // A border costs the test an instruction, and hardly changes the count.
      if (!Room.asNumber())
        Room = Room - Room.coefficientOf({});
      return IsGiven ? Pool.make(Range::Div, {formulaOf(Room), Stride})
                     : formulaOf(Room);
    }
    return nullptr;
  }

  /// \p P with outer counters where they make it greatest, as in a triangle.
  Polynomial widest(const Polynomial &P, double &Share) const {
    Share /= any_of(P.atoms(), [&](AtomId Id) { return Courses.contains(Id); })
                 ? 1.5
                 : 1;
    return P.substitute([&](AtomId Id) {
      auto Course = Courses.find(Id);
      return Course == Courses.end()     ? Polynomial::term({Id})
             : P.coefficientOf({Id}) < 0 ? Course->second.first
                                         : Course->second.second;
    });
  }

  const Range *formulaOf(const Polynomial &P) {
    return hone::formulaOf(P, Pool, [&](AtomId Id) { return formulaFor(Id); });
  }

  const Range *formulaFor(AtomId Id) {
    if (const Range *Given = Entry.givenFor(Id))
      return IsAtHand(*Given) ? Given : Pool.any();
    const Term &Value = Known[Id];
    if (!Value.bound() || Value.Operands.size() != 2)
      return Pool.any();
    const Range *Left = formulaOf(unwrapped(Value.Operands[0])),
                *Right = formulaOf(unwrapped(Value.Operands[1]));
    if (Value.Kind == Term::ShiftRight)
      return Pool.make(Range::Div, {Left, Pool.make(Range::Power, {Right})});
    return Pool.make(*Value.bound(), {Left, Right});
  }

  const Settled &Code;
  const model::Terms &Known;
  EntryValues &Entry;
  RangePool &Pool;
  function_ref<bool(const Range &)> IsAtHand;
  /// The least and the greatest value of each counter that was met.
  std::map<AtomId, std::pair<Polynomial, Polynomial>> Courses;
};

} // namespace

Work workOf(const Settled &Code, EntryValues &Entry, RangePool &Pool,
            function_ref<bool(const Range &)> IsAtHand) {
  return TripCounter(Code, Entry, Pool, IsAtHand).of(Code.Model.Steps);
}

} // namespace hone
