#include "loops/Boxes.h"

using namespace llvm;

namespace hone {
namespace {

/// A box is compared with no more than so many before it.
constexpr size_t MaxCompared = 48;

bool covers(const Reference &Outer, const Reference &Inner) {
  if (!Outer.IsBox || !Inner.IsBox)
    return false;
  for (auto [Start, Length, InnerStart, InnerLength] :
       zip(Outer.Index, Outer.Length, Inner.Index, Inner.Length)) {
    std::optional<int64_t> Lead = InnerStart.leadOver(Start);
    if (Lead < 0 || Length.leadOver(InnerLength) < Lead)
      return false;
  }
  return true;
}

bool areApart(const Reference &A, const Reference &B) {
  return A.IsBox && B.IsBox && any_of(seq(A.Index.size()), [&](size_t I) {
           std::optional<int64_t> Lead = B.Index[I].leadOver(A.Index[I]);
           return Lead &&
                  (A.Length[I].asNumber().value_or(INT64_MAX) <= *Lead ||
                   B.Length[I].asNumber().value_or(INT64_MAX) <= -*Lead);
         });
}

/// Grows \p Box by \p Other, if they meet along a dimension with numbers only.
bool absorb(Reference &Box, const Reference &Other) {
  if (!Box.IsBox || !Other.IsBox)
    return false;
  std::optional<size_t> Along;
  for (size_t I = 0; I < Box.Index.size(); ++I)
    if ((Box.Index[I] != Other.Index[I] || Box.Length[I] != Other.Length[I]) &&
        std::exchange(Along, I))
      return false;
  if (!Along)
    return true;
  std::optional<int64_t> Start = Box.Index[*Along].asNumber(),
                         Length = Box.Length[*Along].asNumber();
  std::optional<int64_t> OtherStart = Other.Index[*Along].asNumber(),
                         OtherLength = Other.Length[*Along].asNumber();
  if (!Start || !OtherStart || Length <= 0 || OtherLength <= 0 ||
      *Start > *OtherStart + *OtherLength || *OtherStart > *Start + *Length)
    return false;
  Box.Index[*Along] = std::min(*Start, *OtherStart);
  Box.Length[*Along] = std::max(*Start + *Length, *OtherStart + *OtherLength) -
                       std::min(*Start, *OtherStart);
  Box.Trusted.clear();
  return true;
}

void insert(std::vector<Reference> &Boxes, Reference Box) {
  for (size_t I = Boxes.size(); I > 0 && Boxes.size() - I < MaxCompared; --I)
    if (absorb(Box, Boxes[I - 1])) {
      Boxes.erase(Boxes.begin() + I - 1);
      I = Boxes.size() + 1;
    }
  Boxes.push_back(std::move(Box));
}

/// Lists references, and holds back those that run under one condition: first
/// the reads, then the writes.
class Gatherer {
public:
  void add(Reference Next) {
    if (Next.In != In || Next.Guard != Guard) {
      flush();
      RunStart = Done.size();
      In = Next.In;
      Guard = Next.Guard;
    }
    auto IsKnownFrom = [&](ArrayRef<Reference> Earlier) {
      return any_of(Earlier.take_back(MaxCompared), [&](const Reference &Each) {
        return (!Next.Made->Writes || !Each.Made->Reads) && covers(Each, Next);
      });
    };
    if (IsKnownFrom(Writes) || IsKnownFrom(Reads) ||
        IsKnownFrom(ArrayRef(Done).drop_front(RunStart)))
      return;
    if (Next.Made->Reads && !all_of(Writes, [&](const Reference &Each) {
          return areApart(Each, Next);
        }))
      flush();
    Next.Possible = {};
    std::vector<Reference> &Pending = Next.Made->Reads ? Reads : Writes;
    insert(Pending, std::move(Next));
  }

  std::vector<Reference> finish() {
    flush();
    return std::move(Done);
  }

private:
  void flush() {
    for (std::vector<Reference> *Pending : {&Reads, &Writes})
      move(std::exchange(*Pending, {}), std::back_inserter(Done));
  }

  std::vector<Reference> Done, Reads, Writes;
  size_t RunStart = 0;
  const Scope *In = nullptr;
  int Guard = 0;
};

/// Makes \p Box cover \p Count iterations of \p Loop, if that is a box again.
bool sweep(Symbols &Known, Reference &Box, const Scope &Loop,
           const Polynomial &Count) {
  bool Moves = false;
  for (auto [Start, Length] : zip(Box.Index, Box.Length)) {
    std::optional<int64_t> Step = Known.stepOf(Start, Loop);
    if (!Step || Known.varies(Length, Loop))
      return false;
    if (*Step == 0)
      continue;
    if (Length != std::abs(*Step) || std::exchange(Moves, true))
      return false;
    Start = Start + ((*Step < 0 ? Count - 1 : 0) -
                     Polynomial::term({Known.iterationOf(Loop)})) *
                        *Step;
    Length = Length * Count;
  }
  Box.Trusted.clear();
  return Moves || Count.asNumber() > 0;
}

/// Replaces \p Boxes, of one iteration, by those of all. No read may depend on
/// what an earlier iteration writes, since that order is lost.
bool sweepAll(Symbols &Known, std::vector<Reference> &Boxes,
              const Scope &Loop) {
  int Test = Loop.Loop->Continues;
  if (!Loop.Loop->HasOneExit || Known.conjunctsOf(Test, Loop).size() != 1)
    return false;
  Polynomial Count = Known.lastIterationOf(Loop, Test) + 1;
  const Reference &First = Boxes.front();
  bool IsOneKind = all_of(Boxes, [&](const Reference &Each) {
    return Each.Made->Reads == First.Made->Reads;
  });
  std::vector<Reference> Swept = Boxes;
  for (Reference &Each : Swept) {
    if (!Count.isExact() || !Each.IsBox || Each.In != &Loop ||
        Each.Guard != Test ||
        (!IsOneKind &&
         (Each.Index != First.Index || Each.Length != First.Length)) ||
        !sweep(Known, Each, Loop, Count))
      return false;
    Each.In = Loop.Parent;
    Each.Guard = Loop.Guard;
  }
  Boxes = std::move(Swept);
  return true;
}

} // namespace

const Scope &takeChild(ArrayRef<Reference> &References, const Scope &S,
                       ArrayRef<Reference> &Taken) {
  const Scope *Child = References.front().In;
  while (Child->Parent != &S)
    Child = Child->Parent;
  Taken = References.take_while(
      [&](const Reference &Each) { return Child->contains(*Each.In); });
  References = References.drop_front(Taken.size());
  return *Child;
}

std::vector<Reference> boxesOf(Symbols &Known, ArrayRef<Reference> References,
                               const Scope &S) {
  Gatherer All;
  while (!References.empty()) {
    if (References.front().In == &S) {
      All.add(References.consume_front());
      continue;
    }
    ArrayRef<Reference> Within;
    const Scope &Child = takeChild(References, S, Within);
    std::vector<Reference> Boxes = boxesOf(Known, Within, Child);
    if (Child.Loop)
      sweepAll(Known, Boxes, Child);
    for (Reference &Each : Boxes) {
      if (Child.Call && Each.In == &Child && Each.Guard == 0) {
        Each.In = &S;
        Each.Guard = Child.Guard;
      }
      All.add(std::move(Each));
    }
  }
  return All.finish();
}

} // namespace hone
