// Tries on a nest the remedies that its costs call for, the strongest first,
// and takes the first that keeps the dependences.

#include "schedule/Optimiser.h"

using namespace llvm;

namespace hone::schedule {

std::variant<Optimised, Refusal> Optimiser::run() {
  Group All;
  for (auto [Number, Each] : enumerate(Nest.Statements))
    All[Number] = Each.Loops;
  Attempt Found =
      Nest.Threads < Sharing::Outermost ? improve(All, 0) : keptOutermost(All);
  if (Nest.Threads == Sharing::Reordered)
    if (Attempt Parallel = fronts(All, Found))
      Found = std::move(Parallel);
  if (!Found)
    return Sets.isSpent() ? Refusal{Refusal::TooComplex} : Obstacle;
  Verdict Checked = preserves(Sets, Found->Order);
  if (!Checked.Holds || !generate(Sets, Found->Order, Checked, 0, Result))
    return Refusal{Refusal::TooComplex};
  Result.Changes = std::move(Found->Changes);
  Result.Pays = std::move(Found->Pays);
  Result.Element = Found->Element;
  if (Nest.Threads != Sharing::Never)
    share(Nest, Result);
  if (Nest.Threads >= Sharing::Outermost && !is_contained(Result.Shared, 0))
    return Refusal{};
  return std::move(Result);
}

Polynomial Optimiser::sizeOf(Size Kind) {
  return atom(Result.Sizes.try_emplace(Kind, Sets.newAtom()).first->second);
}

Polynomial Optimiser::reaches(int Loop, const Polynomial &Trips) const {
  const schedule::Loop &Own = Nest.Loops[Loop];
  return Nest.extremeOf(Own.Most - Own.Least, Nest.loopsTo(Own.Parent), 1) -
         (Trips - 1) * Own.Divisor;
}

bool Optimiser::findEntries() {
  for (size_t Each = Result.Entered.size(); Each < Nest.Loops.size(); ++Each) {
    isl::set Runs = Sets.everything();
    for (int Around : Nest.loopsTo(Each))
      Runs = Runs.intersect(Sets.where(Sets.boundsOf(Around)));
    std::optional<Test> When =
        Sets.testOf(Sets.withoutCounters(Runs).coalesce());
    if (!When || When->size() != 1)
      return false;
    Result.Entered.push_back(When->front());
  }
  return true;
}

bool Optimiser::vectorises(const Schedule &N, int Statement,
                           const Verdict &Checked) {
  if (N.IsVector)
    return !Checked.Carriers.contains(N.Iterator);
  return any_of(N.Children, [&](const Schedule &Each) {
    return Each.has(Statement) && vectorises(Each, Statement, Checked);
  });
}

Attempt Optimiser::checked(Remedy Tried, size_t Depth, int Vectorised) {
  if (!Nest.IsEager && any_of(Tried.Pays, [](const Polynomial &Each) {
        return Each.asNumber().value_or(0) < 0;
      }))
    return std::nullopt;
  Verdict Checked = preserves(Sets, Tried.Order, Depth);
  if (Checked.Broken && Obstacle.Kind == Refusal::NoGain)
    Obstacle = {Refusal::Dependence, Checked.Broken->To, Checked.Broken->Array};
  if (!Checked.Holds || !findEntries() ||
      (Vectorised != None && !vectorises(Tried.Order, Vectorised, Checked)) ||
      !generate(Sets, Tried.Order, Checked, Depth, Result))
    return std::nullopt;
  return Tried;
}

Schedule Optimiser::absorb(Remedy &Whole, Remedy Part) {
  for (const Change &Each : Part.Changes)
    if (!is_contained(Whole.Changes, Each))
      Whole.Changes.push_back(Each);
  append_range(Whole.Pays, Part.Pays);
  if (Whole.Element.first == None)
    Whole.Element = Part.Element;
  return std::move(Part.Order);
}

Remedy Optimiser::improveAnywhere(const Group &All, size_t Depth) {
  if (All.begin()->second.empty())
    return {Make.asWritten(All)};
  if (Attempt Found = improve(All, Depth))
    return std::move(*Found);
  Remedy Made;
  Made.Order = Make.firstLoop(All, [&](const Group &Each) {
    return absorb(Made, improveAnywhere(Each, Depth + 1));
  });
  return Made;
}

Attempt Optimiser::keptOutermost(const Group &All) {
  for (const Dependence &Each : Sets.dependences())
    if (Each.Level == 0 && !Nest.Arrays[Each.Array].IsErrno) {
      Obstacle = {Refusal::Dependence, Each.To, Each.Array};
      return std::nullopt;
    }
  Remedy Made;
  Made.Order = Make.firstLoop(All, [&](const Group &Each) {
    return Nest.Threads == Sharing::AsWritten
               ? Make.asWritten(Each)
               : absorb(Made, improveAnywhere(Each, 1));
  });
  // Threads pay even where the inner loops are too short for their remedies.
  Made.Pays.clear();
  return checked(std::move(Made), 0);
}

Attempt Optimiser::distributed(const Group &All, size_t Depth,
                               function_ref<bool(const Costs &)> Wants) {
  Costs Whole(Nest, All);
  auto IsWanting = [&](const Group &Part) {
    Costs Own(Nest, Part);
    return Whole.isHot(Own.hottest()) && Wants(Own);
  };
  // Dependences cost more than this guess at the parts.
  if (All.size() < 2 ||
      none_of(All, [&](const auto &Each) { return IsWanting({Each}); }))
    return std::nullopt;
  std::vector<Group> Parts = componentsOf(Sets, All, Depth);
  if (Parts.size() < 2)
    return std::nullopt;
  Remedy Made{{}, {{Change::Distributed, {All.begin()->second.front()}}}};
  std::vector<Schedule> Orders;
  Group Others;
  auto Flush = [&] {
    if (!Others.empty())
      Orders.push_back(
          absorb(Made, improveAnywhere(std::exchange(Others, {}), Depth)));
  };
  bool Gains = false;
  for (Group &Part : Parts) {
    Attempt Found = IsWanting(Part) ? improve(Part, Depth) : std::nullopt;
    if (!Found) {
      Others.merge(Part);
      continue;
    }
    Flush();
    Orders.push_back(absorb(Made, std::move(*Found)));
    Gains = true;
  }
  if (!Gains)
    return std::nullopt;
  Flush();
  Made.Order = Make.sequence(std::move(Orders));
  return Made;
}

Attempt Optimiser::improve(const Group &All, size_t Depth) {
  Costs Weights(Nest, All);
  Attempt Found = distributed(
      All, Depth, [](const Costs &Part) { return bool(Part.product()); });
  for (auto Try : {&Optimiser::registerTile, &Optimiser::vectors})
    Found = Found ? Found : (this->*Try)(All, Weights, Depth);
  if (!Found)
    Found = distributed(All, Depth, std::mem_fn(&Costs::wantsVectors));
  for (auto Try :
       {&Optimiser::sums, &Optimiser::timeTile, &Optimiser::cacheTile,
        &Optimiser::strips, &Optimiser::edges})
    Found = Found ? Found : (this->*Try)(All, Weights, Depth);
  return Found ? Found
               : distributed(All, Depth, std::mem_fn(&Costs::wantsSums));
}

std::variant<Optimised, Refusal> optimise(const AffineNest &Nest) {
  return Optimiser(Nest).run();
}

} // namespace hone::schedule
