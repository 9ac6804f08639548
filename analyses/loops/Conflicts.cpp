#include "loops/Conflicts.h"

using namespace llvm;

namespace hone {

/// After so many conflicts of a kind, only plainly nearer ones are measured.
constexpr unsigned MaxMeasured = 4;

ConflictSearch::ConflictSearch(Sets &Isl, Shape &Array,
                               ArrayRef<Reference> References,
                               const Scope &Loop, PairFilter Counts)
    : Isl(Isl), Known(Isl.Known), Array(Array), References(References),
      Loop(Loop), Counts(Counts) {}

/// Settles the usual cases without isl: in some dimension both advance alike
/// and one step takes them past each other, or both stand still apart.
bool ConflictSearch::plainlyMiss(const Reference &A, const Reference &B) {
  if (A.Index.empty() || B.Index.empty())
    return false;
  for (size_t Dimension = std::max(A.Within, B.Within);
       Dimension < A.Index.size(); ++Dimension) {
    std::optional<int64_t> Step = Known.stepOf(A.Index[Dimension], Loop);
    if (!Step && A.Index[Dimension] == B.Index[Dimension] &&
        A.Length[Dimension] == 1 && B.Length[Dimension] == 1 &&
        Known.neverRepeats(A.Index[Dimension], Loop))
      return true;
    std::optional<int64_t> Gap =
        Step ? B.Index[Dimension].leadOver(A.Index[Dimension]) : std::nullopt;
    std::optional<int64_t> First = A.Length[Dimension].asNumber(),
                           Second = B.Length[Dimension].asNumber();
    if (!Gap || !First || !Second)
      continue;
    if (*Step == 0
            ? *Gap >= *First || -*Gap >= *Second
            : std::max(*First, *Gap + *Second) - std::min<int64_t>(0, *Gap) <=
                  std::abs(*Step))
      return true;
  }
  return false;
}

/// Whether \p Later gets to where \p Earlier was in fewer iterations than
/// \p Distance, in some dimension in which both advance alike.
bool ConflictSearch::isPlainlyNearer(const Reference &Earlier,
                                     const Reference &Later, int64_t Distance) {
  return any_of(zip(Earlier.Index, Later.Index), [&](const auto &Pair) {
    const auto &[From, To] = Pair;
    int64_t Step = Known.stepOf(From, Loop).value_or(0),
            Gap = From.leadOver(To).value_or(0);
    return Step != 0 && Gap / Step > 0 && Gap / Step < Distance;
  });
}

isl::map ConflictSearch::elementsOf(const Reference &Of) {
  return cached(Elements, &Of, [&] {
    return Isl.byIteration(
        Isl.forget(Array.possibleOf(Of), Loop, /*KeepIteration=*/true), Loop);
  });
}

/// Whether only the numbers of iterations decide that \p T runs in the loop.
bool ConflictSearch::runsRegularly(const Touch &T) {
  int Guard = T.Guard;
  for (const Scope *S = T.In; S != Loop.Parent; Guard = S->Guard, S = S->Parent)
    for (int Number : {Guard, S->Loop ? S->Loop->Continues : 0})
      for (AtomId Id : Isl.symbolsIn(Isl.conditionOf(Number, *S)))
        if (Known.varies(Id, Loop) && Known[Id].Kind != model::Term::Iteration)
          return false;
  return true;
}

void ConflictSearch::measure(Conflict &Found, const Reference &Earlier,
                             const Reference &Later, const isl::map &Meetings) {
  auto IsExact = [&](const Reference &Each) {
    return !Each.Index.empty() &&
           Known.isRegular(Each.Length.back(), Loop, true) &&
           all_of(Each.Index, [&](const Polynomial &Index) {
             return Known.isRegular(Index, Loop, true);
           });
  };
  if (!IsExact(Earlier) || !IsExact(Later))
    return;
  isl::val Least = Meetings.deltas().project_out_all_params().dim_min_val(0);
  if (!Least.is_int().is_true() || !Least.le(INT32_MAX).is_true() ||
      (!Array.isComplete() && !Least.is_one().is_true()))
    return;
  Found.Distance = Least.get_num_si();

  // `a[i]` meets `a[i + k]` only for some k, and the loop's bounds do not say.
  SmallVector<AtomId> Bounds =
      Isl.symbolsIn(Isl.reachOf(*Earlier.Made->In, Earlier.Made->Guard));
  Found.Certain =
      runsRegularly(*Earlier.Made) && runsRegularly(*Later.Made) &&
      all_of(zip(Earlier.Index, Later.Index), [&](const auto &Pair) {
        return all_of(
            (std::get<0>(Pair) - std::get<1>(Pair)).atoms(), [&](AtomId Id) {
              return Known.varies(Id, Loop) || is_contained(Bounds, Id);
            });
      });
}

std::optional<Conflict> ConflictSearch::find(Dependence::DependenceKind Kind,
                                             bool Measure) {
  auto Rank = [](const Conflict &Each) {
    return std::pair(Each.Distance.value_or(INT64_MAX), !Each.Certain);
  };
  std::optional<Conflict> Best;
  unsigned Measured = 0;
  for (const Reference &Earlier : References)
    for (const Reference &Later : References) {
      const Touch &First = *Earlier.Made, &Second = *Later.Made;
      if (!(Kind == Dependence::Anti ? First.Reads : First.Writes))
        break;
      if (!(Kind == Dependence::Flow ? Second.Reads : Second.Writes) ||
          !Counts(First, Second) || plainlyMiss(Earlier, Later))
        continue;
      if (Best && Measured >= MaxMeasured &&
          !isPlainlyNearer(Earlier, Later, Best->Distance.value_or(0)))
        continue;
      Conflict Found{Kind, &First, &Second};
      if (Earlier.Index.empty() || Later.Index.empty())
        return Best ? Best : Found;
      isl::map Meetings = elementsOf(Earlier)
                              .apply_range(elementsOf(Later).reverse())
                              .intersect(Isl.earlierToLater());
      if (Meetings.is_empty().is_true())
        continue;
      if (!Measure)
        return Found;
      measure(Found, Earlier, Later, Meetings);
      if (!Best || Rank(Found) < Rank(*Best))
        Best = Found;
      if ((++Measured >= MaxMeasured && Best->Distance <= 1) ||
          Meetings.is_null() || (Best->Certain && Best->Distance == 1))
        return Best;
    }
  return Best;
}

bool ConflictSearch::any() {
  auto StaysPut = [&](const Reference &Each) {
    return Each.Made->Writes && Each.IsBox &&
           none_of(Each.Index, [&](const Polynomial &Index) {
             return Known.varies(Index, Loop);
           });
  };
  return any_of(References, StaysPut) || find(Dependence::Output, false) ||
         find(Dependence::Flow, false) || find(Dependence::Anti, false);
}

std::vector<Conflict> ConflictSearch::all() {
  std::vector<Conflict> Found;
  for (Dependence::DependenceKind Kind :
       {Dependence::Flow, Dependence::Anti, Dependence::Output})
    if (std::optional<Conflict> Each = find(Kind, true))
      Found.push_back(*Each);
  return Found;
}

} // namespace hone
