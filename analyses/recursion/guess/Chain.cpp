#include "recursion/guess/Models.h"

using namespace llvm;

namespace hone::recursion {
namespace {

class ChainGuesser {
public:
  ChainGuesser(const Unit &U, Slice &Code)
      : U(U), Code(Code), Known(Code.Known), Runner(Code, Solution::Chain),
        Traces(Runner.explore()) {
    Model.Functions.resize(Code.Calls.Functions.size());
    Model.Paths.resize(Code.Paths.size());
    Givens = Runner.Invariants;
    for (const Polynomial &Each : Code.Entry)
      append_range(Givens, Each.atoms());
  }

  OrDecline<ChainModel> guess() {
    if (Traces.empty())
      return fail("it does not come to an end at small sizes");
    for (unsigned Function : seq(Model.Functions.size()))
      findCounters(Function);
    if (Model.Functions.front().Counters.empty() || !restartAtRows())
      return fail("its frames do not fold into loops");
    for (unsigned Function : seq(Model.Functions.size())) {
      if (std::optional<AtomId> Odd = findStarts(Function))
        return fail("'" + Known[*Odd].Name +
                    "' does not start at an affine value");
      if (std::optional<AtomId> Odd = findDependents(Function))
        return fail("'" + Known[*Odd].Name + "' does not move in equal steps");
      findTime(Function);
    }
    for (unsigned Index : seq(Model.Paths.size()))
      findDomain(Index);
    for (const Trace &Each : Traces)
      Model.Samples.push_back(Each.Start);
    return std::move(Model);
  }

private:
  Decline fail(const Twine &Text) const {
    return declineAtEntry(U, Code, Reason::NoLoopNest, Text);
  }
  unsigned functionOf(const Trace::Visit &Then) const {
    return Code.Paths[Then.Path].Function;
  }
  int64_t valueOf(AtomId Id, const Trace::Visit &Then) const {
    return Then.Frame[find(Code.Frame, Id) - Code.Frame.begin()];
  }
  bool agreeOn(ArrayRef<ChainModel::Counter> Counters, const Trace::Visit &A,
               const Trace::Visit &B) const {
    return all_of(Counters, [&](const ChainModel::Counter &Each) {
      return valueOf(Each.Id, A) == valueOf(Each.Id, B);
    });
  }

  /// A loop's counter is what steers, moves with it, and rests in inner loops.
  void findCounters(unsigned Function) {
    RecognisedNest Best;
    for (const Trace &Each : ArrayRef(Traces).take_front(12))
      if (RecognisedNest Found =
              recogniseLoops(Runner.steeringIn(Each, Function));
          Found.Loops.size() > Best.Loops.size())
        Best = std::move(Found);
    for (auto [Depth, Loop] : enumerate(Best.Loops))
      for (auto [At, Id] : enumerate(Code.Frame))
        if (Loop.Steps[At] != 0 &&
            all_of(drop_begin(Best.Loops, Depth + 1),
                   [&](const auto &Inner) { return Inner.Steps[At] == 0; })) {
          Model.Functions[Function].Counters.push_back({Id, Loop.Steps[At]});
          break;
        }
  }

  /// Inner counters should enter at their first values, whatever those are. So
  /// each trace starts again after a whole iteration of its outermost loop.
  bool restartAtRows() {
    auto Outermost = ArrayRef(Model.Functions.front().Counters).take_front();
    std::vector<Trace> Restarted;
    for (const Trace &Each : Traces) {
      auto Row = Each.Visits.begin();
      for (int Moves = 0; Moves < 2 && Row != Each.Visits.end(); ++Moves)
        Row =
            std::find_if(Row, Each.Visits.end(), [&](const Trace::Visit &Then) {
              return functionOf(Then) == 0 && !agreeOn(Outermost, Then, *Row);
            });
      if (Row != Each.Visits.end())
        if (std::optional<Trace> Again =
                Runner.run(Runner.sampleAt(Each, *Row));
            Again && Again->Visits.size() > 1)
          Restarted.push_back(std::move(*Again));
    }
    Traces = std::move(Restarted);
    return Traces.size() > Givens.size();
  }

  /// \p Id as a function of \p Counters and the givens, from a few frames of
  /// each trace. \p Selects also gets the previous frame of the same function.
  std::optional<Fraction>
  fit(AtomId Id, ArrayRef<ChainModel::Counter> Counters,
      function_ref<bool(const Trace::Visit &, const Trace::Visit *)> Selects) {
    std::vector<Sample> Points;
    std::vector<int64_t> Wanted;
    for (const Trace &Each : Traces) {
      std::vector<const Trace::Visit *> Found, Previous(Model.Functions.size());
      for (const Trace::Visit &Then : Each.Visits)
        if (Selects(Then, std::exchange(Previous[functionOf(Then)], &Then)))
          Found.push_back(&Then);
      size_t Stride = Found.size() / 16 * 2 + 1;
      for (auto [I, Then] : enumerate(Found))
        if (I % Stride == 0 || I + 1 == Found.size()) {
          Points.push_back(Runner.sampleAt(Each, *Then));
          Wanted.push_back(Points.back()[Id]);
        }
    }
    std::vector<AtomId> Columns;
    for (const ChainModel::Counter &Each : Counters)
      Columns.push_back(Each.Id);
    append_range(Columns, Givens);
    return interpolate(Columns, Points, Wanted);
  }

  std::optional<AtomId> findStarts(unsigned Function) {
    MutableArrayRef<ChainModel::Counter> Counters =
        Model.Functions[Function].Counters;
    for (auto [Depth, Each] : enumerate(Counters)) {
      auto Outer = Counters.take_front(Depth);
      std::optional<Fraction> First =
          fit(Each.Id, Outer, [&](auto &Then, const Trace::Visit *Previous) {
            return functionOf(Then) == Function &&
                   (!Previous || !agreeOn(Outer, Then, *Previous));
          });
      if (!First || First->Denominator != 1)
        return Each.Id;
      Each.First = First->Numerator;
    }
    return std::nullopt;
  }

  std::optional<AtomId> findDependents(unsigned Function) {
    ArrayRef<ChainModel::Counter> Counters = Model.Functions[Function].Counters;
    for (AtomId Id : Code.Frame) {
      if (any_of(Counters, [&](auto &Each) { return Each.Id == Id; }))
        continue;
      std::optional<Fraction> Everywhere =
          fit(Id, Counters,
              [&](auto &Then, auto *) { return functionOf(Then) == Function; });
      for (auto [Index, Each] : enumerate(Code.Paths)) {
        if (Each.Function != Function)
          continue;
        bool IsTaken = false;
        std::optional<Fraction> Here =
            Everywhere ? Everywhere
                       : fit(Id, Counters, [&](auto &Then, auto *) {
                           IsTaken |= Then.Path == Index;
                           return Then.Path == Index;
                         });
        if (!Here && IsTaken && Runner.Steering.contains(Id))
          return Id;
        if (!Here && IsTaken)
          Model.Passengers.insert(Id);
        auto [Numerator, Denominator] = Here.value_or(Fraction());
        Model.Paths[Index].Domain &=
            Here ? equal(atom(Id) * Denominator, Numerator) : Formula::never();
        Model.Paths[Index].Dependent[Id] =
            Known.divide(Symbol::Floor, Numerator, Denominator);
      }
    }
    return std::nullopt;
  }

  /// What a frame of \p Function is part of, inside \p Depth loops: the next
  /// loop, or just that function.
  int64_t itemOf(unsigned Function, size_t Depth) const {
    ArrayRef<ChainModel::Counter> Counters = Model.Functions[Function].Counters;
    return Depth < Counters.size() ? int64_t(Counters[Depth].Id)
                                   : -1 - int64_t(Function);
  }

  void findTime(unsigned Function) {
    ChainModel::Function &Own = Model.Functions[Function];
    for (size_t Depth = 0; Depth <= Own.Counters.size(); ++Depth) {
      // The fullest iteration shows the order of the items.
      SetVector<int64_t> Order, Current;
      for (const Trace &Each : ArrayRef(Traces).take_front(4)) {
        const Trace::Visit *Previous = nullptr;
        for (const Trace::Visit &Then : Each.Visits) {
          if (any_of(seq(Depth), [&](size_t Outer) {
                return itemOf(functionOf(Then), Outer) !=
                       itemOf(Function, Outer);
              }))
            continue;
          if (!Previous || !agreeOn(ArrayRef(Own.Counters).take_front(Depth),
                                    Then, *Previous))
            Current.clear();
          Previous = &Then;
          if (Current.insert(itemOf(functionOf(Then), Depth)) &&
              Current.size() > Order.size())
            Order = Current;
        }
      }
      Own.Time.emplace_back(find(Order, itemOf(Function, Depth)) -
                            Order.begin());
      if (Depth < Own.Counters.size())
        Own.Time.push_back(atom(Own.Counters[Depth].Id) *
                           (Own.Counters[Depth].Step < 0 ? -1 : 1));
    }
  }

  /// The code's own tests that \p Counters.back() runs into, each as a
  /// polynomial that falls as the counter advances.
  std::set<Polynomial> limitsOf(ArrayRef<ChainModel::Counter> Counters,
                                const Substitution &Dependent) {
    std::set<Polynomial> Limits;
    auto [Id, Step, First] = Counters.back();
    for (const Path &Each : Code.Paths)
      for (const Polynomial &Written : Each.When.tests()) {
        Polynomial Test = Known.substitute(Written, Dependent);
        int64_t Slope = Test.coefficientOf({Id});
        std::set<AtomId> Others = Known.leavesOf(Test - atom(Id) * Slope);
        for (const ChainModel::Counter &Outer : Counters.drop_back())
          Others.erase(Outer.Id);
        if (Slope && all_of(Others, [&](AtomId Leaf) {
              return Known.isFixed(atom(Leaf));
            }))
          Limits.insert(Slope * Step < 0 ? Test : -Test - 1);
      }
    return Limits;
  }

  /// A loop ends within one step of a test, wherever its traces say.
  Formula rangeOf(ArrayRef<ChainModel::Counter> Counters,
                  const Substitution &Dependent,
                  function_ref<bool(const Trace::Visit &)> Selects) {
    auto [Id, Step, First] = Counters.back();
    Polynomial Gone = (atom(Id) - First) * (Step < 0 ? -1 : 1);
    std::set<Polynomial> Limits = limitsOf(Counters, Dependent);
    std::map<Polynomial, int64_t> Least[2]; // At the first value, and later.
    bool Moves = false;
    for (const Trace &Each : Traces) {
      Sample Values = Each.Start;
      for (const Trace::Visit &Then : make_filter_range(Each.Visits, Selects)) {
        for (auto [Coordinate, Now] : zip(Code.Frame, Then.Frame))
          Values[Coordinate] = Now;
        bool IsLater = Known.evaluate(Gone, Values) != 0;
        Moves |= IsLater;
        for (const Polynomial &Limit : Limits) {
          int64_t &Low =
              Least[IsLater].try_emplace(Limit, INT32_MAX).first->second;
          Low = std::min(Low, Known.evaluate(Limit, Values));
        }
      }
    }
    if (!Moves)
      return equal(Gone, 0);
    Formula Range = atLeast(Gone, 0) &
                    equal(Known.divide(Symbol::Floor, Gone, std::abs(Step)) *
                              std::abs(Step),
                          Gone);
    for (auto &[Limit, Low] : Least[true]) {
      int64_t Fall = std::abs(Limit.coefficientOf({Id}) * Step);
      if (Low < -Fall - 1 || Low > Fall)
        continue;
      // A loop that is empty still has the frame that finds it so.
      bool MayBeEmpty =
          Least[false].contains(Limit) && Least[false][Limit] < Low;
      Range &= MayBeEmpty ? equal(Gone, 0) | atLeast(Limit, Low)
                          : atLeast(Limit, Low);
    }
    return Range;
  }

  void findDomain(unsigned Index) {
    unsigned Function = Code.Paths[Index].Function;
    ChainModel::Path &Own = Model.Paths[Index];
    // A path that only small sizes take lies where the others do.
    bool IsTaken = any_of(Traces, [&](const Trace &Each) {
      return any_of(Each.Visits,
                    [&](auto &Then) { return Then.Path == Index; });
    });
    auto IsLike = [&](const Trace::Visit &Then) {
      const Path &Other = Code.Paths[Then.Path];
      return IsTaken
                 ? Then.Path == Index
                 : Other.Function == Function &&
                       Other.Calls.empty() == Code.Paths[Index].Calls.empty();
    };
    ArrayRef<ChainModel::Counter> Counters = Model.Functions[Function].Counters;
    for (size_t Depth : seq(Counters.size()))
      Own.Domain &=
          rangeOf(Counters.take_front(Depth + 1), Own.Dependent, IsLike);
  }

  const Unit &U;
  Slice &Code;
  Symbols &Known;
  Tracer Runner;
  std::vector<Trace> Traces;
  std::vector<AtomId> Givens;
  ChainModel Model;
};

} // namespace

OrDecline<ChainModel> guessChain(const Unit &U, Slice &Code) {
  return ChainGuesser(U, Code).guess();
}

} // namespace hone::recursion
