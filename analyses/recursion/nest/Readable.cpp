#include "recursion/nest/Readable.h"

using namespace llvm;

namespace hone::recursion {

/// The entries for which the work may not read \p Memory.
static isl::set unreadIn(Proof &P, ArrayRef<Instances> Statements,
                         const Array *Memory) {
  isl::set Unread = P.Sets.everything();
  for (const Instances &Each : Statements)
    if (any_of(Each.Code.Does.Accesses, [&](const Access &Use) {
          return Use.IsCertain && Use.Memory == Memory;
        }))
      Unread = Unread.subtract(P.Sets.project(Each.Domain));
  return Unread;
}

/// The same for some stable value.
static isl::set unreadIn(Proof &P, ArrayRef<Instances> Statements) {
  isl::set Entries = P.Sets.nothing();
  for (const Array *Memory : P.Code.Stable)
    if (!P.Code.isReadable(*Memory))
      Entries = Entries.unite(unreadIn(P, Statements, Memory));
  return Entries;
}

static bool liesInUnsureRecord(const Slice &Code, const Array &Memory) {
  return Memory.Parent && !Memory.IsPointee && !Code.isReadable(Memory) &&
         !Code.Stable.contains(&Memory);
}

bool mayFormAddress(Proof &P, ArrayRef<Instances> Statements,
                    const Array &Memory) {
  return !liesInUnsureRecord(P.Code, Memory) ||
         isEmpty(unreadIn(P, Statements, &Memory).intersect(P.Admitted));
}

void demandReaders(Proof &P, ArrayRef<Instances> Statements) {
  isl::set Idle = unreadIn(P, Statements);
  for (const Access &Use : P.Code.Everything.Accesses)
    if (Use.Memory && Use.Memory->RowPitch)
      Idle = Idle.unite(unreadIn(P, Statements, Use.Memory->Parent));
    else if (Use.Memory && P.Code.IsOpen &&
             liesInUnsureRecord(P.Code, *Use.Memory))
      Idle = Idle.unite(unreadIn(P, Statements, Use.Memory));
  P.refute(Idle, "it reads all that its guard would");
}

std::optional<Decline> finishGuard(Proof &P, ArrayRef<Instances> Statements) {
  auto IsEarly = [&](const Formula &Test) {
    return all_of(P.Known.leavesOf(Test), [&](AtomId Id) {
      return !P.Code.Loaded.contains(Id) ||
             P.Code.isReadable(*P.Code.Loaded[Id]);
    });
  };
  std::vector<Formula> &Sizes = P.Guard.Sizes;
  auto Late = std::stable_partition(Sizes.begin(), Sizes.end(), IsEarly);
  Formula Early;
  for (const Formula &Each : make_range(Sizes.begin(), Late))
    Early &= Each;
  for (AtomId Id : P.Sets.Givens)
    if (P.Known[Id].isLiteral())
      Early &= equal(atom(Id), *P.Known[Id].Today);
  if (!isEmpty(unreadIn(P, Statements)
                   .intersect(P.Sets(Early))
                   .intersect(P.Sets.typed())))
    return P.fail("it reads all that its guard would");

  for (const Formula &Each : Sizes)
    for (const Polynomial &Test : Each.tests())
      if (P.Known.magnitudeOf(Test) >= 0x1p62)
        return P.fail("its guard does not overflow");
  // The loops compute these in `long` too, although isl may not have met them.
  std::set<AtomId> Givens = P.Sets.Givens;
  for (const Path &Each : P.Code.Paths)
    for (const Polynomial &Last : Each.Statics)
      Givens.merge(P.Known.leavesOf(Last));
  for (const Instances &Each : Statements)
    for (const Step &Part : Each.Code.Steps)
      for (const Value &Bound : make_second_range(Part.Known))
        if (std::optional<AtomId> Id = Bound.Amount.asAtom();
            !Id || P.Known[*Id].isDerived())
          Givens.merge(P.Known.leavesOf(Bound.Amount));
  for (AtomId Id : Givens)
    if (P.Known[Id].Kind == Symbol::Given && P.Known[Id].Type.Bits > WideBits &&
        !P.Known[Id].IsRowLength)
      P.Guard.Wide.insert(Id);
  return std::nullopt;
}

} // namespace hone::recursion
