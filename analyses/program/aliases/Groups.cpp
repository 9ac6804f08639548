#include "program/aliases/Groups.h"

#include "model/Types.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace llvm;

namespace hone {
namespace {

/// Two objects with more pairs of types than this are not separated by type.
constexpr size_t MaxTypePairs = 1 << 14;

/// Bytes [Begin, End) that bound what a nest reaches.
struct Span {
  int64_t Begin, End;
  unsigned Owner;
  const Reach *Reached;
};

/// Visits each run of spans that a chain of overlaps connects.
void forEachRun(MutableArrayRef<Span> Spans,
                function_ref<void(ArrayRef<Span>)> Visit) {
  sort(Spans, [](const Span &A, const Span &B) { return A.Begin < B.Begin; });
  while (!Spans.empty()) {
    size_t Length = 1;
    for (int64_t End = Spans.front().End;
         Length < Spans.size() && Spans[Length].Begin < End; ++Length)
      End = std::max(End, Spans[Length].End);
    Visit(Spans.take_front(Length));
    Spans = Spans.drop_front(Length);
  }
}

class Grouper {
public:
  Grouper(ArrayRef<AliasNest *> Nests, Objects &Memory)
      : Nests(Nests), Memory(Memory), Classes(Nests.size()) {}

  std::vector<Group> run() {
    for (unsigned Owner = 0; Owner < Nests.size(); ++Owner)
      Nests[Owner]->forEach([&](const AliasNest &Part) {
        for (const Reach &Each : Part.Reached)
          add(Each, Owner);
      });
    for (auto &[Object, Own] : ByObject) {
      joinByOffset(Own.Spans);
      joinByType(Own.Anywhere, Own.All);
      if (Memory.isIdentified(Object))
        continue;
      for (auto &[Other, Theirs] : ByObject)
        if (Other != Object && Memory.mayOverlap(Object, Other))
          joinByType(Own.All, Theirs.All);
    }
    Classes.compress();
    std::vector<Group> Groups(Classes.getNumClasses());
    for (auto [Owner, Each] : enumerate(Nests))
      Groups[Classes[Owner]].push_back(Each);
    return Groups;
  }

private:
  using Owners = SmallVector<unsigned, 2>;
  using ByType = SmallMapVector<StringRef, Owners, 2>;

  /// What reaches one object.
  struct Uses {
    ByType All;
    ByType Anywhere;         ///< Those at unknown offsets.
    std::vector<Span> Spans; ///< The others.
  };

  void add(const Reach &Reached, unsigned Owner) {
    Uses &Own = ByObject[Reached.Object];
    Own.All[Reached.Type].push_back(Owner);
    if (const auto &At = Reached.At; !At)
      Own.Anywhere[Reached.Type].push_back(Owner);
    else if (At->Spread)
      Own.Spans.push_back(
          {At->First, At->First + *At->Spread + Reached.Size, Owner, &Reached});
    else
      Own.Spans.push_back({INT64_MIN, INT64_MAX, Owner, &Reached});
  }

  /// Joins all of \p Same and leaves one to stand for them.
  unsigned merge(Owners &Same) {
    while (Same.size() > 1)
      Classes.join(Same.front(), Same.pop_back_val());
    return Same.front();
  }

  void joinByType(ByType &These, ByType &Those) {
    bool AreTooMany = These.size() * Those.size() > MaxTypePairs;
    for (auto &[Tag, Own] : These)
      for (auto &[OtherTag, Theirs] : Those)
        if (AreTooMany || mayBeOneType(Tag, OtherTag))
          Classes.join(merge(Own), merge(Theirs));
  }

  void join(ArrayRef<Span> Run) {
    for (const Span &Each : Run)
      Classes.join(Run.front().Owner, Each.Owner);
  }

  /// Spans that overlap are still apart if they are so modulo their common
  /// period, as a[i][0] and a[j][1] are.
  void joinByOffset(MutableArrayRef<Span> Spans) {
    forEachRun(Spans, [&](ArrayRef<Span> Run) {
      int64_t Period = 0;
      for (const Span &Each : Run)
        Period = std::gcd(Period, Each.Reached->At->Period);
      if (Period == 0)
        return join(Run);
      std::vector<Span> Folded;
      for (const Span &Each : Run) {
        int64_t Begin = mod(Each.Reached->At->First, Period);
        int64_t End = Begin + Each.Reached->Size;
        Folded.push_back({Begin, End, Each.Owner});
        if (End > Period)
          Folded.push_back({0, End - Period, Each.Owner});
      }
      forEachRun(Folded, [&](ArrayRef<Span> Same) { join(Same); });
    });
  }

  ArrayRef<AliasNest *> Nests;
  Objects &Memory;
  IntEqClasses Classes;
  MapVector<int, Uses> ByObject;
};

} // namespace

std::vector<Group> groupsOf(ArrayRef<AliasNest *> Nests, Objects &Memory) {
  if (Nests.size() == 1)
    return {{Nests.front()}};
  return Grouper(Nests, Memory).run();
}

} // namespace hone
