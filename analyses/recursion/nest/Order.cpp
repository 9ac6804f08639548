#include "recursion/nest/Order.h"

using namespace llvm;

namespace hone::recursion {
namespace {

constexpr size_t MaxAxes = 4;
/// For an access that stays, goes to a neighbour, or jumps; and for a write
/// that stays, since each iteration then waits for the last.
constexpr int Stays = 0, Steps = 1, Jumps = 8, Accumulates = 3;

int costOf(Symbols &Known, const Access &Use, AtomId Id) {
  std::optional<int64_t> Move =
      Known.substitute(*Use.Offset, {{Id, atom(Id) + 1}}).leadOver(*Use.Offset);
  if (Move == 0)
    return Use.Writes ? Accumulates : Stays;
  return Move && std::abs(*Move) <= 2 ? Steps : Jumps;
}

/// One way to nest the loops of one statement.
struct Nesting {
  std::vector<Instances::Axis> Axes;
  /// Of the innermost loop, then of the next; then how many are reversed.
  std::tuple<int, int, int> Cost;
};

class Scheduler {
public:
  Scheduler(Proof &P, Footprints &Memory, Execution &All)
      : P(P), Known(P.Known), Statements(All.Statements) {
    for (auto [Index, Each] : enumerate(Statements))
      if (!Each.Code.Steps.empty() &&
          !isEmpty(Each.Domain.intersect(P.Admitted))) {
        Working.push_back(Index);
        Primed[Index] = primed(Known, Each.Ids);
        dropFixedAxes(Index);
      }
    for (size_t A : Working)
      for (size_t B : Working) {
        std::vector<AtomId> Kept = Statements[A].Ids;
        for (const Polynomial &Each : make_second_range(Primed[B]))
          Kept.push_back(*Each.asAtom());
        isl::set Pairs =
            Memory.conflicts(Statements[A], Statements[B], Primed[B]);
        Dependences[{A, B}] =
            isEmpty(Pairs)
                ? Pairs
                : P.Sets.project(All.Precedes(A, B, Primed[B], Pairs), Kept)
                      .coalesce();
      }
  }

  std::optional<Order> choose() {
    size_t Shallowest = MaxAxes;
    for (size_t Each : Working) {
      if (Statements[Each].Axes.size() > MaxAxes)
        return std::nullopt;
      Shallowest = std::min(Shallowest, Statements[Each].Axes.size());
    }
    std::optional<Order> Best;
    std::map<size_t, std::vector<Polynomial>> BestTimes;
    // Loops that the statements share keep their data in the cache.
    for (size_t Shared = Working.size() > 1 ? Shallowest + 1 : 1; Shared-- > 0;)
      for (bool IsReversed : {false, true})
        if (std::optional<Order> Found = IsReversed && (!Shared || Best)
                                             ? std::nullopt
                                             : tryWith(Shared, IsReversed);
            Found && (!Best || Found->Cost < Best->Cost))
          std::tie(Best, BestTimes) = std::pair(Found, Times);
    for (auto &[Index, Time] : BestTimes)
      Statements[Index].Time = Time;
    return Best;
  }

private:
  /// A statement at the end of each row has no loop over that row.
  void dropFixedAxes(size_t Index) {
    Instances &Own = Statements[Index];
    SmallVector<AtomId> Seconds;
    for (AtomId Id : Own.Ids)
      Seconds.push_back(*Primed[Index][Id].asAtom());
    isl::set Pairs = P.Sets.tupleOf(Own.Domain, Own.Ids)
                         .bind(P.Sets.namesOf(Seconds))
                         .intersect(Own.Domain)
                         .intersect(P.Admitted);
    for (size_t I = Own.Axes.size(); I-- > 0;) {
      Formula Differ;
      for (auto [Other, Each] : enumerate(Own.Axes))
        Differ &= Other == I ? !atLeast(atom(Each.Id), Primed[Index][Each.Id])
                             : equal(atom(Each.Id), Primed[Index][Each.Id]);
      if (isEmpty(Pairs.intersect(P.Sets(Differ))))
        Own.Axes.erase(Own.Axes.begin() + I);
    }
  }

  bool keeps(size_t A, size_t B) {
    return isEmpty(Dependences[{A, B}].subtract(P.Sets(
        precedes(Times[A], Known.substitute(ArrayRef(Times[B]), Primed[B])))));
  }

  std::vector<Nesting> nestingsOf(const Instances &Own, size_t Shared,
                                  bool IsReversed) {
    std::vector<Nesting> All;
    auto Permutation = to_vector(seq(Own.Axes.size()));
    size_t Depth = Own.Axes.size();
    do {
      for (unsigned Signs = 0; Signs < 1U << (Depth - Shared); ++Signs) {
        Nesting &New = All.emplace_back();
        for (auto [Place, Index] : enumerate(Permutation)) {
          bool Turns =
              Place < Shared ? IsReversed : Signs >> (Place - Shared) & 1;
          New.Axes.push_back(
              {Own.Axes[Index].Id, Own.Axes[Index].Time * (Turns ? -1 : 1)});
        }
        auto CostAt = [&](size_t FromInside) {
          return FromInside < Depth
                     ? costOf(Known, Own.Code,
                              New.Axes[Depth - 1 - FromInside].Id)
                     : 0;
        };
        New.Cost = {CostAt(0), CostAt(1), popcount(Signs)};
      }
    } while (
        std::next_permutation(Permutation.begin() + Shared, Permutation.end()));
    std::ranges::stable_sort(All, {}, &Nesting::Cost);
    return All;
  }

  /// Whether the two innermost loops each take some access along its rows.
  bool wantsTiles(const Instances &Own, ArrayRef<Instances::Axis> Axes) {
    return Axes.size() >= 2 &&
           any_of(Own.Code.Does.Accesses, [&](const Access &Use) {
             return costOf(Known, Use, Axes.back().Id) == Jumps &&
                    costOf(Known, Use, Axes.end()[-2].Id) == Steps;
           });
  }

  void setTime(size_t Index, ArrayRef<Instances::Axis> Axes, size_t Shared) {
    std::vector<Polynomial> &Time = Times[Index] = {0};
    for (const Instances::Axis &Each : Axes)
      Time.push_back(Each.Time);
    Time.insert(Time.begin() + 1 + Shared, Polynomial(Index));
  }

  /// The statements share their \p Shared outer loops.
  std::optional<Order> tryWith(size_t Shared, bool IsReversed) {
    Order Result;
    size_t Deepest = 0;
    for (size_t Each : Working)
      Deepest = std::max(Deepest, Statements[Each].Axes.size());
    for (size_t Each : Working) {
      const Instances &Own = Statements[Each];
      std::vector<Nesting> Choices = nestingsOf(Own, Shared, IsReversed);
      auto Best = find_if(Choices, [&](const Nesting &Tried) {
        setTime(Each, Tried.Axes, Shared);
        return keeps(Each, Each);
      });
      if (Best == Choices.end())
        return std::nullopt;
      bool WantsTiles =
          std::get<0>(Best->Cost) >= Jumps &&
          wantsTiles(Own, ArrayRef(Best->Axes).drop_front(Shared));
      Result.WantsTiles |= WantsTiles;
      if (Own.Axes.size() == Deepest && Deepest > 0) {
        Result.Cost += std::get<0>(Best->Cost) - (WantsTiles ? Jumps / 2 : 0);
        Result.CostAsGiven += costOf(Known, Own.Code, Own.Axes.back().Id);
      }
    }
    for (size_t A : Working)
      for (size_t B : Working)
        if (A != B && !keeps(A, B))
          return std::nullopt;
    return Result;
  }

  Proof &P;
  Symbols &Known;
  std::vector<Instances> &Statements;
  std::vector<size_t> Working;
  std::map<size_t, Substitution> Primed;
  std::map<std::pair<size_t, size_t>, isl::set> Dependences;
  std::map<size_t, std::vector<Polynomial>> Times;
};

} // namespace

int costOf(Symbols &Known, const Statement &Work, AtomId Id) {
  int Sum = 0;
  for (const Access &Use : Work.Does.Accesses)
    Sum += costOf(Known, Use, Id);
  return Sum;
}

std::optional<Order> reorder(Proof &P, Footprints &Memory, Execution &All) {
  return Scheduler(P, Memory, All).choose();
}

} // namespace hone::recursion
