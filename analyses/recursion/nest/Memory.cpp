#include "recursion/nest/Memory.h"

#include "recursion/nest/Readable.h"
#include "recursion/slice/Slicer.h"

using namespace llvm;

namespace hone::recursion {

Footprints::Footprints(Proof &P, ArrayRef<Instances> Statements)
    : P(P), Statements(Statements) {
  for (const Instances &Each : Statements)
    for (const Access &Use : Each.Code.Does.Accesses) {
      if (Use.Offset)
        Strides[Use.Memory].merge(P.Known.stridesOf(*Use.Offset));
      if (Use.Writes)
        Written.insert(Use.Memory);
    }
}

std::optional<Decline> Footprints::findObstacle(const Unit &U,
                                                const Slice &Code) {
  const Effects &All = Code.Everything;
  if (const std::optional<Message> &Fixed =
          All.Opaque ? All.Opaque : All.Ordered)
    return Decline{Reason::CallOrder, Fixed->Where, Fixed->Text};
  if (All.ErrorNumbers.size() > 1)
    return declineAtEntry(
        U, Code, Reason::CallOrder,
        "errno shows which mathematical function failed last, "
        "unless the build has -fno-math-errno");
  for (const Access &Each : All.Accesses)
    if (!Each.Offset || !Each.Memory->IsNameable)
      return Decline{Reason::CallOrder, U.placeOf(Each.Where),
                     Each.Memory && Each.Memory->IsNameable
                         ? "this subscript of '" + Each.Memory->Spelling +
                               "' is not affine"
                         : "the guard cannot tell which memory this is"};
  return std::nullopt;
}

std::vector<std::pair<const Array *, const Array *>>
Footprints::threatsIn(const Unit &U, const Slice &Code) {
  SetVector<std::pair<const Array *, const Array *>> Threats;
  for (const Array &Memory : Code.Arrays) {
    bool IsState =
        !Memory.Parent && any_of(Code.States, [&](const State &Each) {
          return Each.Variable == Memory.Root;
        });
    for (const Access &Use : Code.Everything.Accesses)
      if ((IsState || (Use.Writes && Code.Stable.contains(&Memory))) &&
          mayReach(U, Use, Memory))
        Threats.insert({&Memory, Use.Memory});
    for (const Array *Bound : Code.Stable)
      if (IsState &&
          mayReach(U, {.Memory = Bound, .Type = Bound->Element}, Memory))
        Threats.insert({&Memory, Bound});
  }
  return {Threats.begin(), Threats.end()};
}

isl::set Footprints::conflicts(const Instances &A, const Instances &B,
                               Substitution Primed) {
  Symbols &Known = P.Known;
  std::vector<AtomId> Kept = A.Ids;
  for (AtomId Id : B.Ids)
    Kept.push_back(*Primed[Id].asAtom());
  isl::set Pairs = P.Sets.nothing();
  for (const Access &First : A.Code.Does.Accesses)
    for (const Access &Second : B.Code.Does.Accesses) {
      if (First.Memory != Second.Memory || !(First.Writes || Second.Writes))
        continue;
      // The counters of loops inside the statement differ too.
      std::set<AtomId> Inner = Known.leavesOf(*Second.Offset);
      Inner.merge(Known.leavesOf(Second.When));
      for (AtomId Id : Inner)
        if (Known[Id].Kind != Symbol::Given && !Primed.contains(Id))
          Primed.merge(primed(Known, Id));
      auto Here = Known.byStride(*First.Offset, Strides[First.Memory]);
      auto There = Known.byStride(*Second.Offset, Strides[First.Memory]);
      for (const Monomial &Stride : make_first_range(There))
        Here[Stride];
      Formula Meet = First.When & Known.substitute(Second.When, Primed);
      for (auto &[Stride, Times] : Here)
        Meet &= equal(Times, Known.substitute(There[Stride], Primed));
      Pairs = Pairs.unite(P.Sets.project(P.Sets(Meet), Kept));
    }
  std::vector<AtomId> Seconds(Kept.begin() + A.Ids.size(), Kept.end());
  isl::set Others =
      P.Sets.tupleOf(B.Domain, B.Ids).bind(P.Sets.namesOf(Seconds));
  return Pairs.coalesce().intersect(A.Domain).intersect(Others).intersect(
      P.Admitted);
}

bool Footprints::addRange(const Array &Memory) {
  auto [Entry, IsNew] = P.Guard.Ranges.try_emplace(&Memory);
  if (!IsNew)
    return true;
  if (!mayFormAddress(P, Statements, Memory))
    return false;
  std::vector<std::pair<std::map<Monomial, Polynomial>, isl::set>> Uses;
  std::set<Monomial> All{{}};
  for (const Instances &Each : Statements)
    for (const Access &Use : Each.Code.Does.Accesses) {
      if (Use.Memory != &Memory)
        continue;
      if (!Use.Offset)
        return false;
      Uses.emplace_back(P.Known.byStride(*Use.Offset, Strides[&Memory]),
                        Each.Domain.intersect(P.Sets(Use.When)));
      for (const Monomial &Stride : make_first_range(Uses.back().first))
        All.insert(Stride);
    }
  for (const Monomial &Stride : All) {
    std::vector<std::pair<Polynomial, isl::set>> Parts;
    Parts.reserve(Uses.size());
    for (auto &[Times, Where] : Uses)
      Parts.emplace_back(Times[Stride], Where);
    // Control reads a stable value at offset 0, without any statement.
    if (P.Code.Stable.contains(&Memory))
      Parts.emplace_back(0, P.Sets.everything());
    std::optional<Interval> Range = P.Sets.rangeOf(Parts, P.Admitted);
    if (!Range)
      return false;
    Coordinates[&Memory][Stride] = *Range;
    if (Memory.RowPitch || (*Range == Interval() && All.size() > 1))
      continue;
    Entry->second.push_back({*Range});
    for (AtomId Id : Stride)
      Entry->second.back().push_back({atom(Id), atom(Id)});
  }
  return !Memory.RowPitch || addJagged(Memory);
}

// The guard reads the pointers to a run of rows. Those exist if the work is
// sure to read the first and the last.
bool Footprints::addJagged(const Array &Memory) {
  std::map<Monomial, Interval> &Own = Coordinates[&Memory];
  Monomial Pitch{*Memory.RowPitch};
  Interval Rows = Own[Pitch], Columns = Own[{}];
  P.Guard.Jagged[&Memory] = {Rows, Columns};
  return Own.size() == 2 &&
         all_of(ArrayRef{Rows.Low, Rows.High}, [&](const Polynomial &End) {
           isl::set Unread = P.Admitted;
           for (const Instances &Each : Statements)
             for (const Access &Use : Each.Code.Does.Accesses)
               if (Use.IsCertain && Use.Memory == Memory.Parent && Use.Offset)
                 Unread = Unread.subtract(P.Sets.project(
                     Each.Domain.intersect(P.Sets(equal(*Use.Offset, End)))));
           return isEmpty(Unread);
         });
}

// If what the smaller strides add up to differs by less than the next stride,
// then equal offsets have equal coordinates there, and so on downwards.
bool Footprints::addRows(const Array &Memory) {
  if (Memory.RowPitch)
    return separate(Memory, Memory);
  if (!addRange(Memory))
    return false;
  auto Ordered =
      to_vector_of<std::pair<Monomial, Interval>>(Coordinates[&Memory]);
  std::ranges::stable_sort(Ordered, {},
                           [](auto &Each) { return Each.first.size(); });
  Extent Smaller;
  for (auto &[Stride, Range] : Ordered) {
    if (Range.Low == Range.High)
      continue;
    if (!Stride.empty())
      P.Guard.Rows.emplace_back(Smaller, Polynomial::term(Stride));
    Smaller.push_back({Range});
    for (AtomId Id : Stride)
      Smaller.back().push_back({atom(Id), atom(Id)});
  }
  return true;
}

bool Footprints::separate(const Array &A, const Array &B) {
  if (!is_contained(P.Guard.Apart, std::pair(&A, &B)) &&
      !is_contained(P.Guard.Apart, std::pair(&B, &A)))
    P.Guard.Apart.emplace_back(&A, &B);
  return addRange(A) && addRange(B);
}

bool Footprints::separateAll() {
  for (const Array *A : make_first_range(Strides)) {
    if (!Written.contains(A))
      continue;
    if (!addRows(*A))
      return false;
    for (const Array *B : make_first_range(Strides)) {
      bool AreDistinct =
          A->storage() && B->storage() && A->storage() != B->storage();
      if (A != B && !AreDistinct && !separate(*A, *B))
        return false;
    }
  }
  return true;
}

} // namespace hone::recursion
