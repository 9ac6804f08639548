#include "recursion/guess/Tracer.h"

using namespace llvm;

namespace hone::recursion {

constexpr size_t StepLimit = 40'000, PatternLimit = 256;

// NOLINTNEXTLINE(bugprone-random-generator-seed): verdicts must repeat.
Tracer::Tracer(const Slice &Code, Solution::SolutionKind Kind)
    : Code(Code), Known(Code.Known), Kind(Kind) {
  std::set<AtomId> Read;
  for (const Path &Each : Code.Paths) {
    Steering.merge(Known.leavesOf(Each.When));
    for (const Call &Made : Each.Calls)
      Steering.merge(Known.leavesOf(Made.When));
    for (const std::vector<Statement> &Segment : Each.Work)
      for (const Statement &Work : Segment)
        if (Kind == Solution::Cover)
          Steering.merge(Known.leavesOf(Work.Inside));
  }
  for (size_t Before = 0;
       std::exchange(Before, Steering.size()) != Steering.size();)
    for (const Path &Each : Code.Paths)
      for (const Call &Made : Each.Calls)
        for (auto [Id, Next] : zip(Code.Frame, Made.Frame)) {
          Read.merge(Known.leavesOf(Next));
          if (!Steering.contains(Id))
            continue;
          Steering.merge(Known.leavesOf(Next));
          LongestStep = std::max(LongestStep,
                                 std::abs(Next.leadOver(atom(Id)).value_or(0)));
        }
  std::erase_if(Steering,
                [&](AtomId Id) { return Known[Id].Kind > Symbol::Coordinate; });
  Read.insert(Steering.begin(), Steering.end());
  copy_if(Read, std::back_inserter(Invariants),
          [&](AtomId Id) { return Known[Id].Kind == Symbol::Given; });
}

bool Tracer::iterate(ArrayRef<Level> Loops, Sample &Values,
                     function_ref<void()> Body) {
  if (Fuel == 0)
    return false;
  --Fuel;
  if (Loops.empty()) {
    Body();
    return true;
  }
  const Level &Outer = Loops.front();
  for (Values[Outer.Counter] = Known.evaluate(Outer.First, Values);
       Known.evaluate(Outer.Range, Values); Values[Outer.Counter] += Outer.Step)
    if (!iterate(Loops.drop_front(), Values, Body))
      return false;
  return true;
}

bool Tracer::callsOf(const Path &Taken, Sample &Values,
                     std::vector<std::pair<unsigned, Tuple>> &Pending) {
  // In a chain the later calls do nothing, as the proof will show.
  ArrayRef<Call> Calls = Taken.Calls;
  return all_of(
      Calls.take_front(Kind == Solution::Chain ? 1 : Calls.size()),
      [&](const Call &Made) {
        return iterate(Made.Loops, Values, [&] {
          if (!Known.evaluate(Made.When, Values))
            return;
          Tuple &Next = Pending.emplace_back(Made.Function, Tuple()).second;
          for (auto [Id, Passed] : zip(Code.Frame, Made.Frame))
            Next.push_back(
                Passed.isExact()
                    ? Known.evaluate(Passed, Values)
                    : std::max<int64_t>(0, Values[Id] - 1 - Random() % 3));
        });
      });
}

std::optional<Trace> Tracer::run(Sample Start) {
  Tuple First;
  for (auto [Id, Entry] : zip(Code.Frame, Code.Entry)) {
    if (std::optional<AtomId> Given = Entry.asAtom())
      Start[*Given] = Start[Id];
    else if (Kind != Solution::Cover)
      Start[Id] = 0;
    First.push_back(Start[Id]);
  }
  Trace Result{Start};
  Fuel = StepLimit;
  std::set<Tuple> Seen;
  std::vector<std::pair<unsigned, Tuple>> Pending{{0, First}};
  while (!Pending.empty()) {
    auto [Function, Frame] = std::move(Pending.back());
    Pending.pop_back();
    if (Kind == Solution::Tabulation && !Seen.insert(Frame).second) {
      ++Result.Repeats;
      continue;
    }
    for (auto [Id, Now] : zip(Code.Frame, Frame)) {
      if (Steering.contains(Id) && std::abs(Now) > 400 * LongestStep)
        return std::nullopt;
      Start[Id] = Now;
    }
    auto Taken = find_if(Code.Paths, [&](const Path &Each) {
      return Each.Function == Function && Known.evaluate(Each.When, Start);
    });
    size_t Waiting = Pending.size();
    if (Taken == Code.Paths.end() || !callsOf(*Taken, Start, Pending))
      return std::nullopt;
    if (Kind != Solution::Tabulation &&
        is_contained(drop_begin(Pending, Waiting), std::pair(Function, Frame)))
      return std::nullopt;
    Result.Visits.push_back({unsigned(Taken - Code.Paths.begin()), Frame});
    for (const std::vector<Statement> &Segment : Taken->Work)
      for (const Statement &Work : Segment)
        if (Kind == Solution::Cover && !iterate(Work.Loops, Start, [&] {
              if (!Known.evaluate(Work.Inside, Start))
                return;
              Tuple &Point = Result.Instances[&Work].emplace_back();
              for (const Polynomial &Each : Observed[&Work])
                Point.push_back(Known.evaluate(Each, Start));
            }))
          return std::nullopt;
  }
  return Result;
}

Sample Tracer::sampleAt(const Trace &Whole, const Trace::Visit &Then) const {
  Sample Values = Whole.Start;
  for (auto [Id, Now] : zip(Code.Frame, Then.Frame))
    Values[Id] = Now;
  return Values;
}

std::vector<Tuple> Tracer::steeringIn(const Trace &Whole,
                                      unsigned Function) const {
  std::vector<Tuple> Frames;
  for (const Trace::Visit &Then : Whole.Visits) {
    if (Code.Paths[Then.Path].Function != Function)
      continue;
    Frames.push_back(Then.Frame);
    for (auto [Id, Now] : zip(Code.Frame, Frames.back()))
      Now = Steering.contains(Id) ? Now : 0;
  }
  return Frames;
}

/// Each steering value is small (0), large (1), or large in steps (2).
Sample Tracer::draw(const Pattern &Sizes, int64_t Radix) {
  Sample Values(Known.size());
  for (int64_t &Each : Values)
    Each = Random() % 16;
  for (auto [Id, Size] : zip(Steering, Sizes)) {
    Values[Id] = Size == 0   ? Random() % 4
                 : Size == 1 ? 8 + Random() % 6
                             : 6 * LongestStep + Random() % (5 * LongestStep);
    if (Radix && Size > 0)
      Values[Id] = Radix * (Radix == 2 ? 2 : 1) * (Random() % 2 ? Radix : 1);
    if (Known[Id].Type.Bits == 1)
      Values[Id] %= 2;
  }
  return Values;
}

/// Deep nests count most, then many paths, many values, and brevity.
int64_t Tracer::scoreOf(const Pattern &Sizes, int64_t Radix) {
  std::optional<Trace> Tried = run(draw(Sizes, Radix));
  if (!Tried)
    Tried = run(draw(Sizes, Radix));
  if (!Tried)
    return 0;
  std::set<unsigned> Paths;
  std::map<std::pair<const Statement *, size_t>, std::set<int64_t>> Values;
  auto Note = [&](const Statement *Of, const Tuple &Point) {
    for (auto [I, Each] : enumerate(Point))
      if (std::set<int64_t> &Seen = Values[{Of, I}]; Seen.size() < 5)
        Seen.insert(Each);
  };
  for (const Trace::Visit &Each : Tried->Visits) {
    Paths.insert(Each.Path);
    Note(nullptr, Each.Frame);
  }
  for (const auto &[Of, Points] : Tried->Instances)
    for (const Tuple &Each : Points)
      Note(Of, Each);
  int64_t Score = 20 * Paths.size();
  for (unsigned Function : seq(Kind == Solution::Chain ? Code.Owned.size() : 0))
    Score += 100 * recogniseLoops(steeringIn(*Tried, Function)).Loops.size();
  for (const std::set<int64_t> &Each : make_second_range(Values))
    Score += Each.size();
  return Score * StepLimit + Fuel;
}

std::vector<Trace> Tracer::explore(int64_t Radix) {
  unsigned Kinds = LongestStep > 1 ? 3 : 2;
  Pattern Best(Steering.size());
  int64_t BestScore = 0;
  auto Try = [&](const Pattern &Sizes) {
    if (int64_t Score = scoreOf(Sizes, Radix); Score > BestScore)
      std::tie(Best, BestScore) = std::pair(Sizes, Score);
  };
  double Possible = std::pow(Kinds, Steering.size());
  for (size_t Number = 0; Number < std::min<double>(Possible, PatternLimit);
       ++Number) {
    Pattern Sizes;
    for (size_t Rest = Possible > PatternLimit ? Random() : Number;
         Sizes.size() < Steering.size(); Rest /= Kinds)
      Sizes.push_back(Rest % Kinds);
    Try(Sizes);
  }
  for (size_t I = 0; Possible > PatternLimit && I < 3 * Best.size(); ++I) {
    Pattern Sizes = Best;
    Sizes[I % Sizes.size()] = (Sizes[I % Sizes.size()] + 1) % Kinds;
    Try(Sizes);
  }

  size_t Wanted = 2 * (Code.Frame.size() + Invariants.size()) + 16;
  std::vector<Trace> Traces;
  for (size_t Tries = 0;
       BestScore && Tries < 8 * Wanted && Traces.size() < Wanted; ++Tries)
    if (std::optional<Trace> Found = run(draw(Best, Radix));
        Found && Found->Visits.size() > 2)
      Traces.push_back(std::move(*Found));
  return Traces;
}

} // namespace hone::recursion
