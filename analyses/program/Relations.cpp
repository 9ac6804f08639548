#include "program/Relations.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

constexpr size_t MaxPairs = 400;
constexpr size_t MaxLeads = 4;

/// The pair in question is these two, with the second Lead bytes ahead.
struct Pair {
  Pointer First, Second;
  std::optional<int64_t> Lead;

  auto operator<=>(const Pair &) const = default;
};

} // namespace

const Relation &Relations::between(Pointer A, Pointer B) {
  auto [Cached, IsNew] = Known.try_emplace({A, B});
  if (IsNew)
    Cached->second = derive(A, B);
  return Cached->second;
}

bool Relations::excludes(Pointer Parameter, Pointer Other) const {
  if (Aims.kindOf(Parameter) != Base::Parameter)
    return false;
  Base::BaseKind Kind = Aims.kindOf(Other);
  if (Kind == Base::Local || Kind == Base::Allocation) // Younger than the call.
    return true;
  // A pointer from memory may be based on the restrict one, if that got there.
  const Base &Own = Program.modelOf(Parameter.Function).Bases[Parameter.Base];
  return (TrustsRestrict ? Own.IsRestrict : Own.IsResult) &&
         (Kind == Base::Parameter || Kind == Base::Global ||
          !Program.Functions[Parameter.Function].IsCaptured[Parameter.Base]);
}

bool Relations::areApart(Pointer A, Pointer B) const {
  return A != B && (excludes(A, B) || excludes(B, A) || !Aims.mayOverlap(A, B));
}

Relation Relations::derive(Pointer A, Pointer B) const {
  Relation Result;
  auto IsFixed = [&](Pointer P) {
    return P.isGlobal() || Aims.kindOf(P) == Base::Parameter;
  };
  // Any other pointer may have another value each time it is computed.
  std::vector<Pair> Pending{
      {A, B,
       IsFixed(A) && IsFixed(B) ? std::optional<int64_t>(0) : std::nullopt}};
  std::set<Pair> Seen;
  while (!Pending.empty()) {
    Pair Next = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Next).second)
      continue;
    if (areApart(Next.First, Next.Second)) {
      Result.IsSometimesApart = true;
      continue;
    }
    if (Next.First == Next.Second && Next.Lead &&
        Result.Leads.size() < MaxLeads) {
      Result.Leads.insert(*Next.Lead);
      continue;
    }
    int Function =
        Aims.kindOf(Next.First) == Base::Parameter    ? Next.First.Function
        : Aims.kindOf(Next.Second) == Base::Parameter ? Next.Second.Function
                                                      : None;
    if (Function == None || Program.Functions[Function].IsOpen ||
        Program.Functions[Function].IsInlined || Seen.size() > MaxPairs)
      return {.IsUnknown = true};

    for (CallSite Site : Program.Functions[Function].Callers) {
      const model::Call &Call = Program.modelOf(Site.Function).Calls[Site.Call];
      bool IsExact = Next.Lead.has_value();
      // What P is in the caller, and how many bytes beyond that.
      auto Lift =
          [&](Pointer P) -> std::pair<SmallVector<Pointer, 2>, Polynomial> {
        IsExact &= IsFixed(P);
        if (Aims.kindOf(P) != Base::Parameter)
          return {{P}, 0};
        size_t Number = Program.modelOf(Function).Bases[P.Base].Number;
        model::Address At = Number < Call.Arguments.size()
                                ? Call.Arguments[Number].Pointer
                                : model::Address();
        IsExact &=
            At.Base != None &&
            Program.modelOf(Site.Function).Bases[At.Base].Kind != Base::Merged;
        return {Program.sourcesOf(Site.Function, At.Base), At.bytes()};
      };
      auto [Firsts, FirstOffset] = Lift(Next.First);
      auto [Seconds, SecondOffset] = Lift(Next.Second);
      std::optional<int64_t> Lead =
          IsExact ? (SecondOffset - FirstOffset + *Next.Lead).asNumber()
                  : std::nullopt;
      for (Pointer First : Firsts)
        for (Pointer Second : Seconds)
          Pending.push_back({First, Second, Lead});
    }
  }
  return Result;
}

} // namespace hone
