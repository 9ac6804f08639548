// A loop runs over a hull of the values that its statements need, and a leaf
// tests whatever of its domain the loops around do not imply. So a loose bound
// costs time, and never changes which instances run.

#include "schedule/Generator.h"

using namespace llvm;

namespace hone::schedule {

static Polynomial replaced(const Polynomial &P, AtomId Old,
                           const Polynomial &New) {
  return P.substitute([&](AtomId Id) { return Id == Old ? New : atom(Id); });
}

Polynomial Generator::Remainder::valueOf(const Polynomial &P) const {
  return P.substitute([&](AtomId Id) {
    return Solved.contains(Id) ? Solved.at(Id) : atom(Id);
  });
}

double Generator::magnitudeOf(const Polynomial &P) {
  double Sum = 0;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    double Product = std::abs(double(Coefficient));
    for (AtomId Id : Factors) {
      IsValid &= Magnitudes.contains(Id) ||
                 (Id < Nest.Atoms && Nest.loopOf(Id) == None);
      Product *= Magnitudes.contains(Id) ? Magnitudes[Id] : ParameterLimit;
    }
    Sum += Product;
  }
  // With room for a last step.
  IsValid &= P.isExact() && Sum < INT32_MAX - double(ParameterLimit) / 2;
  return Sum;
}

void Generator::solve(Remainder &Own, const Polynomial &Zero) {
  Polynomial Open = Own.valueOf(Zero);
  for (const Loop &Each : reverse(Nest.Loops))
    if (int64_t Factor = Open.coefficientOf({Each.Counter});
        std::abs(Factor) == 1 && !Own.Solved.contains(Each.Counter)) {
      Polynomial Value = atom(Each.Counter) - Open * Factor;
      for (Polynomial &Earlier : make_second_range(Own.Solved))
        Earlier = replaced(Earlier, Each.Counter, Value);
      Own.Solved[Each.Counter] = Value;
      return;
    }
}

Generator::Codes Generator::guarded(Test When, Codes Body) {
  if (Body.empty() || When.empty())
    return {};
  if (any_of(When, std::mem_fn(&Constraints::empty)))
    return Body;
  return {
      {.Kind = Code::Branch, .When = std::move(When), .Body = std::move(Body)}};
}

/// Whether all tiles of \p Outer are cut at the same places by the loop in it.
static bool isGrid(const Code &Outer) {
  return Outer.Body.size() == 1 && Outer.Body[0].Role == Code::Tile &&
         none_of(concat<const Bound>(Outer.Body[0].Lower, Outer.Body[0].Upper),
                 [&](const Bound &Each) {
                   return Each.Value.coefficientOf({Outer.Iterator});
                 });
}

Generator::Codes Generator::loop(const Schedule &N, Point At,
                                 Continuation Inside) {
  bool IsTile = N.Kind == Schedule::Tile, IsWhole = !IsTile && N.Extent != 0;
  // A loop over a negated counter reads better downwards.
  int Sign =
      !IsTile && !IsWhole && N.Source != None ? Nest.Loops[N.Source].Sign : 1;
  Polynomial It = atom(N.Iterator), Value = N.Origin + It * Sign;
  isl::set Values = Sets.nothing(), Anywhere = Sets.nothing();
  for (auto &[Number, Own] : At.Left) {
    Polynomial Offset = N.Along.at(Number) - Value;
    isl::set Here = Own.Domain.intersect(Sets.equal(Offset, 0));
    Values = Values.unite(Sets.withoutCounters(Here));
    Own.Domain = IsTile ? Own.Domain.intersect(Sets.where(
                              Constraints{Offset, N.Extent - 1 - Offset}))
                        : Here;
    if (!IsTile)
      solve(Own, Offset);
  }
  Values = Values.intersect(At.Context);
  if (isEmpty(Values))
    return {};
  if (std::optional<AtomId> Outer = std::exchange(At.Front, std::nullopt))
    Values = Sets.without(Values, *Outer);

  std::optional<Test> Hull = Test{{It, N.Extent - 1 - It}};
  if (IsWhole) {
    IsValid &= Values.is_subset(Sets.where(*Hull)).is_true();
    if (std::optional<Test> Runs =
            Sets.testOf(Sets.without(Values, N.Iterator).gist(At.Context));
        Runs && Runs->size() == 1)
      append_range(Hull->front(), Runs->front());
  } else {
    Hull = Sets.testOf(
        isl::set(isl::manage(isl_set_simple_hull(
                     isl_set_remove_divs(Values.coalesce().release()))))
            .gist(At.Context));
  }
  if (!Hull || Hull->size() != 1)
    return IsValid = false, Codes();

  Code Made{.Kind = Code::Loop,
            .Iterator = N.Iterator,
            .Step = IsTile ? N.Extent : Sign,
            .Source = N.Source};
  Constraints Guard, Known;
  std::optional<Polynomial> Only;
  double Magnitude = 0;
  for (const Polynomial &Each : Hull->front()) {
    int64_t Factor = Each.coefficientOf({N.Iterator});
    Polynomial Rest = Each - It * Factor;
    Magnitude = std::max(Magnitude, magnitudeOf(Rest));
    if (Factor == 0)
      Guard.push_back(Each);
    else
      (Factor > 0 ? Made.Lower : Made.Upper)
          .push_back({Factor > 0 ? -Rest : Rest, std::abs(Factor)});
    if (Factor == 1 && !IsTile && is_contained(Hull->front(), -Each))
      Only = -Rest;
  }
  if (Made.Lower.empty() || Made.Upper.empty())
    return IsValid = false, Codes();
  if (IsTile)
    At.Tiles.push_back({N.Along, It, N.Extent, N.Source});
  else
    At.Fixed.push_back(N.Along);
  if (Only) {
    for (Remainder &Own : make_second_range(At.Left)) {
      Own.Domain =
          Sets.without(Own.Domain.intersect(Sets.equal(It, *Only)), N.Iterator);
      for (Polynomial &Each : make_second_range(Own.Solved))
        Each = replaced(Each, N.Iterator, *Only);
    }
    At.Context = At.Context.intersect(Sets.where(Guard));
    return guarded({Guard}, Inside(At));
  }
  // An iterator lies between any lower and any upper bound.
  auto Nearest = [&](ArrayRef<Bound> Bounds) {
    double Least = Magnitude;
    for (const Bound &Each : Bounds)
      Least = std::min(Least, magnitudeOf(Each.Value) / Each.Divisor + 1);
    return Least;
  };
  Magnitudes[N.Iterator] = std::max(Nearest(Made.Lower), Nearest(Made.Upper));
  At.Context = At.Context.intersect(Sets.where(*Hull));
  size_t Buffers = Result.Buffers.size();
  if (N.IsFront)
    At.Front = N.Iterator;
  Made.Body = Inside(At);
  Made.IsFront = N.IsFront;
  if (N.IsFront)
    Made.When = {N.When};
  IsValid &= !N.IsFront || isGrid(Made);

  // A local array that the body declares is one for all iterations.
  bool IsIndependent =
      N.IsVector && !Checked.Carriers.contains(N.Iterator) &&
      all_of(drop_begin(Result.Buffers, Buffers),
             [&](const Buffer &Each) {
               return Each.Extents.empty() && !Nest.Arrays[Each.Array].HasCells;
             }) &&
      none_of(make_first_range(At.Left), [&](int Number) {
        const Statement &Own = Nest.Statements[Number];
        return Own.HasOwnMemory || any_of(Own.Uses, [&](const Use &Each) {
                 return At.Homeless.contains(Each.Array) &&
                        Nest.Arrays[Each.Array].HasCells;
               });
      });
  constexpr int64_t MaxUnrolled = 8;
  bool IsShort =
      Made.Lower.size() + Made.Upper.size() == 2 &&
      Made.Upper[0].Value.leadOver(Made.Lower[0].Value).value_or(MaxUnrolled) <
          MaxUnrolled;
  Made.Role = IsTile          ? Code::Tile
              : IsShort       ? Code::Unrolled
              : IsIndependent ? IsWhole ? Code::Vector : Code::Independent
              : IsWhole && !N.IsVector ? Code::Unrolled
                                       : Code::Plain;
  // The loops that copy are no part of the schedule that was checked.
  Made.IsParallel = !N.Children.empty() && !Checked.Serial.contains(N.Iterator);
  return Made.Body.empty() ? Codes() : guarded({Guard}, {std::move(Made)});
}

Generator::Codes Generator::loops(ArrayRef<Schedule> Nested, const Point &At,
                                  Continuation Inside) {
  return Nested.empty() ? Inside(At)
                        : loop(Nested.front(), At, [&](const Point &Deeper) {
                            return loops(Nested.drop_front(), Deeper, Inside);
                          });
}

Generator::Codes Generator::bind(const Schedule &N, Point At) {
  Code Made{.Kind = Code::Bind, .Iterator = N.Iterator, .Source = N.Source};
  double &Magnitude = Magnitudes[N.Iterator];
  for (const Polynomial &Each : N.When) {
    int64_t Factor = Each.coefficientOf({N.Iterator});
    Polynomial Limit = atom(N.Iterator) - Each * Factor;
    (Factor > 0 ? Made.Lower : Made.Upper).push_back({Limit});
    Magnitude = std::max(Magnitude, magnitudeOf(Limit));
    IsValid &= std::abs(Factor) == 1;
  }
  IsValid &= Made.Lower.empty() != Made.Upper.empty();
  At.Context = At.Context.intersect(Sets.where(N.When));
  Made.Body = scan(N.Children[0], std::move(At));
  return {std::move(Made)};
}

Generator::Codes Generator::branch(const Schedule &N, const Point &At) {
  Constraints When;
  for (const Polynomial &Each : N.When)
    When.push_back(At.Left.begin()->second.valueOf(Each));
  Point Then = At;
  Then.Context = At.Context.intersect(Sets.where(When));
  if (isEmpty(Then.Context))
    return scan(N.Children[1], At);
  std::optional<Test> Needed = Sets.testOf(Sets.where(When).gist(At.Context));
  if (!Needed || Needed->size() != 1)
    return IsValid = false, Codes();
  for (const Polynomial &Each : Needed->front())
    magnitudeOf(Each);
  if (Needed->front().empty())
    return scan(N.Children[0], Then);
  return {{.Kind = Code::Branch,
           .When = *Needed,
           .Body = scan(N.Children[0], Then),
           .Else = scan(N.Children[1], At)}};
}

Generator::Codes Generator::leaf(Code Made, const Point &At) {
  const Remainder &First = At.Left.begin()->second;
  isl::set Runs = Sets.withoutCounters(First.Domain);
  std::optional<Test> When = Sets.testOf(Runs.gist(At.Context).coalesce());
  if (!When)
    return IsValid = false, Codes();
  for (const Constraints &All : *When)
    for (const Polynomial &Each : All)
      magnitudeOf(Each);
  for (const Remainder &Other : drop_begin(make_second_range(At.Left)))
    IsValid &= Other.Solved == First.Solved &&
               Other.Domain.is_equal(First.Domain).is_true();
  for (const auto &[Counter, Value] : First.Solved)
    if (none_of(Value.atoms(), [&](AtomId Id) {
          return !IsTrial && Nest.loopOf(Id) != None;
        })) {
      magnitudeOf(Value);
      Made.Counters[Counter] = Value;
    }
  if (Made.Kind == Code::Run)
    for (int Each : Nest.Statements[Made.Statements.front()].Loops)
      IsValid &= Made.Counters.contains(Nest.Loops[Each].Counter);
  addPlaces(Made, At);
  return guarded(*When, {std::move(Made)});
}

Generator::Codes Generator::leaves(const Code &Made, Point At, int Statement,
                                   const isl::set &Domain, ArrayRef<int> Over) {
  Remainder Own = At.Left[Statement];
  std::vector<Schedule> Nested;
  for (int Each : Over)
    Nested.push_back({.Kind = Schedule::Loop,
                      .Along = {{Statement, atom(Nest.Loops[Each].Counter) *
                                                Nest.Loops[Each].Sign}},
                      .Iterator = Sets.newAtom(),
                      .Source = Each});
  Codes All;
  isl::set Pieces = Domain.intersect(At.Context).coalesce();
  IsValid &= Pieces
                 .foreach_basic_set([&](const isl::basic_set &Piece) {
                   Own.Domain = Piece;
                   At.Left = {{Statement, Own}};
                   append_range(All, loops(Nested, At, [&](const Point &In) {
                                  return leaf(Made, In);
                                }));
                   return isl::stat::ok();
                 })
                 .is_ok();
  return All;
}

Generator::Codes Generator::scanChildren(const Schedule &N, const Point &At) {
  switch (N.Kind) {
  case Schedule::Loop:
  case Schedule::Tile:
    return loop(N, At,
                [&](const Point &In) { return scan(N.Children[0], In); });
  case Schedule::Bind:
    return bind(N, At);
  case Schedule::Branch:
    return branch(N, At);
  case Schedule::Run:
    return leaf({.Statements = N.Statements}, At);
  case Schedule::Sequence:
    break;
  }
  Codes All;
  for (const Schedule &Child : N.Children)
    append_range(All, scan(Child, At));
  return All;
}

Generator::Codes Generator::scan(const Schedule &N, Point At) {
  for (const auto &[Number, Taken] : N.Only)
    if (auto Own = At.Left.find(Number); Own != At.Left.end())
      Own->second.Domain = Own->second.Domain.intersect(Sets.where(Taken));
  std::erase_if(At.Left, [&](const auto &Each) {
    return !N.has(Each.first) ||
           isEmpty(Each.second.Domain.intersect(At.Context));
  });
  if (At.Left.empty() || !IsValid)
    return {};
  Code Scope{.Kind = Code::Scope};
  Codes After;
  openVariables(N, At, Scope, After);
  for (const Holding &Each : N.Holds)
    openHolding(Each, At, Scope, After);
  append_range(Scope.Body, scanChildren(N, At));
  append_range(Scope.Body, reverse(After));
  return Scope.Buffers.empty() ? Scope.Body : Codes{std::move(Scope)};
}

/// Counters and subscripts that are declared outside end as they would have.
Generator::Codes Generator::finalValues(const Point &At) {
  Codes All;
  for (auto [Number, Each] : enumerate(Nest.Setters))
    if (Each.Array == None)
      append_range(All, leaves({.Kind = Code::Set, .Statements = {int(Number)}},
                               At, 0, Sets.lastOf(Each), Each.Loops));
  return All;
}

bool Generator::run(const Schedule &Order, size_t Depth) {
  IsTrial = Depth > 0;
  Point Start{.Context = Sets.everything()};
  for (const Constraints &Each : Result.Entered)
    Start.Context = Start.Context.intersect(Sets.where(Each));
  for (AtomId Each : make_second_range(Result.Sizes)) {
    Magnitudes[Each] = 1 << 16;
    Start.Context = Start.Context.intersect(Sets.notNegative(atom(Each) - 1));
  }
  Point At = Start;
  for (int Each : Order.Statements)
    At.Left[Each].Domain = Sets.domainOf(Nest.Statements[Each]);
  for (auto [Number, Each] : enumerate(Nest.Arrays))
    if (Each.Home != None && Nest.loopsTo(Each.Home).size() > Depth)
      At.Homeless.insert(Number);

  std::vector<Schedule> Around;
  for (int Each : ArrayRef(Nest.Statements[Order.Statements.front()].Loops)
                      .take_front(Depth)) {
    Schedule &Made = Around.emplace_back(
        Schedule{.Kind = Schedule::Loop, .Iterator = Sets.newAtom()});
    for (int Statement : Order.Statements)
      Made.Along[Statement] = atom(Nest.Loops[Each].Counter);
  }
  Result.Loops =
      loops(Around, At, [&](const Point &In) { return scan(Order, In); });
  if (Order.Statements.size() == Nest.Statements.size() && !IsTrial)
    append_range(Result.Loops, finalValues(Start));
  return IsValid && !Result.Loops.empty() && !Sets.isSpent();
}

bool generate(Instances &Sets, const Schedule &Order, const Verdict &Checked,
              size_t Depth, Optimised &Result) {
  Result.Buffers.clear();
  return Generator(Sets, Checked, Result).run(Order, Depth);
}

} // namespace hone::schedule
