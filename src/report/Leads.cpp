#include "report/Leads.h"

#include "report/Report.h"

using namespace llvm;

namespace hone {
namespace {

constexpr size_t Shown = 3;

/// Takes code that lies in more loops to run more often.
class Depths {
public:
  explicit Depths(ArrayRef<Skeleton> Functions) : Functions(Functions) {
    constexpr unsigned Rounds = 8, MaxDepth = 4;
    for (unsigned Round = 0; Round < Rounds; ++Round)
      for (const Skeleton &Caller : Functions)
        for (const Skeleton::Call &Each : Caller.Calls)
          if (Each.Callee != Caller.Name) {
            unsigned Depth =
                std::min(MaxDepth, OfCalls.lookup(Caller.Name) + Each.Depth);
            OfCalls[Each.Callee] = std::max(OfCalls.lookup(Each.Callee), Depth);
          }
  }

  /// The deepest nest at or after \p Where. A caller's loop counts half.
  double at(const Place &Where) const {
    const Skeleton *Next =
        partition_point(Functions, [&](const Skeleton &Each) {
          return Place{Each.Where.File, Each.Whole.Begin} <= Where;
        });
    if (Next == Functions.begin() || Next[-1].Where.File != Where.File)
      return 0;
    const Skeleton &Own = Next[-1];
    unsigned End = Own.Whole.End, Depth = 0;
    for (const Skeleton::Part &Each : Own.Parts) {
      End = Each.Begin == Where.Offset ? Each.End : End;
      if (Where.Offset <= Each.Begin && Each.End <= End)
        Depth = std::max(Depth, Each.Depth);
    }
    // A kernel's threads are a loop too.
    return Depth + 2 * Own.Whole.IsOnDevice + OfCalls.lookup(Own.Name) / 2.0;
  }

private:
  ArrayRef<Skeleton> Functions;
  StringMap<unsigned> OfCalls;
};

/// What such a rewrite tends to gain, in levels of loops.
double gainOf(const Plan &Planned) {
  constexpr std::pair<StringLiteral, double> Gains[] = {
      {"tables", 8},          {"recursive_calls_removed", 4},
      {"nests_tiled", 3},     {"loops_shared", 2},
      {"nests_reordered", 2}, {"loops_interleaved", 2},
      {"loops_split", 1},     {"vectorisable_loops", 1}};
  for (auto [Key, Gain] : Gains)
    if (auto Own = Planned.Benefit.find(Key.str());
        Own != Planned.Benefit.end() && Own->second > 0)
      return Gain;
  return 0;
}

bool hasRemedy(const Remark &Cause) {
  return Cause.Why == Reason::NewRounding || Cause.Why == Reason::Inexact ||
         (!isIdle(Cause.Why) && !infoOf(Cause.Why).Advice.empty());
}

} // namespace

void printLeads(raw_ostream &OS, ArrayRef<Outcome> Outcomes,
                ArrayRef<Skeleton> Functions, Sources &Files) {
  if (Outcomes.size() <= 2 * Shown)
    return;
  Depths Loops(Functions);
  std::set<std::pair<StringRef, StringRef>> Taken;
  for (const Outcome &Each : Outcomes)
    if (Each.Planned)
      Taken.emplace(Each.Where.File, Each.Name);
  using Ranking = std::multimap<double, const Outcome *, std::greater<>>;
  Ranking Gains, Declines;
  for (const Outcome &Each : Outcomes)
    if (Each.State == Status::Rewritten)
      Gains.emplace(Loops.at(Each.Origin) + gainOf(*Each.Planned), &Each);
    else if (Each.State == Status::Declined && hasRemedy(*Each.Cause) &&
             Taken.emplace(Each.Where.File, Each.Name).second)
      Declines.emplace(Loops.at(Each.Origin), &Each);

  auto Print = [&](StringRef Heading, const Ranking &All) {
    if (!All.empty())
      OS << Heading << "\n";
    for (auto [Rank, Each] : zip(seq(Shown), make_second_range(All)))
      OS << "  "
         << printable(Each->Planned
                          ? shownLineOf(Each->Where, Files) + ": '" +
                                Each->Name + "'" + benefitOf(*Each->Planned)
                          : shownLineOf(Each->Cause->Where.Offset
                                            ? Each->Cause->Where
                                            : Each->Where,
                                        Files) +
                                ": " + causeOf(*Each, "is declined"))
         << "\n";
  };
  Print("Likely the largest gains (a guess; --profile knows):", Gains);
  Print("Declines most worth acting on:", Declines);
}

} // namespace hone
