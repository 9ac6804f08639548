// Gives each thread a copy of a variable in memory, where that is safe.

#include "loops/Flow.h"
#include "loops/Memory.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace hone {

using model::Base;

namespace {

constexpr uint64_t LargeCopy = 1 << 20;

bool isOwn(const Touch &T, const Scope &Loop) {
  return T.In->Frame == Loop.Frame && !T.IsCallees;
}

/// The base of \p Object, as \p Loop's function sees it if it does.
const Base *baseOf(const Studied &In, const Scope &Loop, const Group &Object) {
  if (Object.From->isExactly(Base::Global))
    for (auto [Number, Each] : enumerate(Loop.Model->Bases))
      if (In.Tree.Facts.Program.pointerTo(Loop.Function, Number) ==
          Object.From->Sources[0].From)
        return &Each;
  return Object.From->Model;
}

void noteLargeCopy(const Base &Variable, LoopTraits &Traits) {
  if (Variable.Size > LargeCopy)
    Traits.Notes.push_back(
        formatv("each thread's copy of '{0}' takes {1} MiB of its stack",
                Variable.Name, divideCeil(Variable.Size, LargeCopy)));
}

bool addReduction(Studied &In, const Scope &Loop, const Group &Object,
                  LoopTraits &Traits) {
  int Variable = Object.Touches.front()->Model->Variable;
  auto Update = find_if(Loop.Loop->Updates, [&](const model::Update &Each) {
    return Each.Variable == Variable;
  });
  if (Update == Loop.Loop->Updates.end() ||
      !all_of(Object.Touches, [&](const Touch *Each) {
        return isOwn(*Each, Loop) && Each->Model->Variable == Variable &&
               !Each->IsShared && !Each->IsWhole;
      }))
    return false;
  const Base *Own = baseOf(In, Loop, Object);
  if (Update->SectionSize) {
    // The caller's array may be longer than the parameter says.
    bool Fits =
        Object.From->isExactly(Base::Parameter) &&
        all_of(Object.Touches, [&](const Touch *Each) {
          Polynomial Bytes = In.Known.locate(*Each).At.bytes();
          return isEmpty(
              In.Isl.reachOf(*Each->In, Each->Guard)
                  .subtract(
                      In.Isl.notNegative(Bytes).intersect(In.Isl.notNegative(
                          Polynomial(Update->SectionSize) - Bytes - 1))));
        });
    if (!Fits)
      return false;
  } else if (!Update->IsReference && !(Own && Own->IsCopyable)) {
    return false;
  }
  Traits.Reductions.push_back(Update->As);
  if (Update->SectionSize)
    Traits.Notes.push_back("the reduction needs all of '" + Update->As.Name +
                           Update->As.Section +
                           "' to exist, as its parameter declares");
  else if (!Update->IsReference)
    noteLargeCopy(*Own, Traits);
  return true;
}

/// A copy is reached by name, or by an address that is taken in the iteration
/// and does not outlive it.
bool isReachedByName(const Studied &In, const Scope &Loop,
                     const Group &Object) {
  const Linked &Program = In.Tree.Facts.Program;
  Pointer Self = Object.From->Sources[0].From;
  bool CarriesScalars =
      any_of(Loop.Loop->Scalars, std::mem_fn(&model::Scalar::IsLiveAfter));
  for (const Scope &Frame : In.Tree.scopes()) {
    if (Frame.Frame != &Frame || (Frame.Parent && !Loop.contains(Frame)))
      continue;
    for (size_t Number = 0; Number < Frame.Model->Bases.size(); ++Number)
      if (Program.pointerTo(Frame.Function, Number) == Self &&
          Program.Functions[Frame.Function].IsCaptured[Number])
        return false;
  }
  return none_of(Loop.Model->Captures, [&](std::pair<int, int> Capture) {
    return Program.pointerTo(Loop.Function, Capture.first) == Self &&
           (CarriesScalars || !Loop.contains(Loop.homeOf(Capture.second)));
  });
}

/// What the last iteration certainly writes, and where there is one.
std::pair<isl::set, isl::set> writtenLast(Sets &Isl, const Scope &Loop,
                                          const isl::set &Written) {
  isl::set Body = Isl.forget(Isl.bodyOf(Loop, /*Certainly=*/false), Loop,
                             /*KeepIteration=*/true);
  isl::map Runs =
      Isl.byIteration(isl::manage(isl_set_from_params(Body.copy())), Loop);
  isl::set Last =
      Isl.inIteration(Runs.intersect_domain(Runs.domain().lexmax()), Loop)
          .params();
  return {Isl.forget(Isl.forget(Written, Loop, true, /*ForAll=*/true)
                         .intersect_params(Last),
                     Loop, false),
          Isl.forget(Body, Loop, false)};
}

} // namespace

bool addClause(Liveness &Lives, Studied &In, const Scope &Loop,
               const Group &Object, Shape &Array, ArrayRef<Reference> Boxes,
               LoopTraits &Traits) {
  Sets &Isl = In.Isl;
  if (Object.IsAliased)
    return false;
  if (addReduction(In, Loop, Object, Traits))
    return true;
  const Base *Variable = baseOf(In, Loop, Object);
  if (!Variable || !Variable->IsCopyable ||
      any_of(
          Object.Touches,
          [](const Touch *Each) { return Each->IsWhole || Each->IsShared; }) ||
      !isReachedByName(In, Loop, Object))
    return false;
  // No directive can name a `static` that the body declares.
  bool IsCallees = any_of(Object.Touches, std::mem_fn(&Touch::IsCallees));
  if (any_of(enumerate(Loop.Model->Bases), [&](const auto &Each) {
        return In.Tree.Facts.Program.pointerTo(Loop.Function, Each.index()) ==
                   Object.From->Sources[0].From &&
               Loop.contains(Loop.homeOf(Each.value().Loop));
      }))
    return false;

  auto MayWrite = [&] { return mayWrite(Isl, Array, Boxes, Loop); };
  auto MayBeCarried = [&](const isl::set &Exposed) {
    return !isEmpty(Exposed) &&
           (IsCallees ||
            !isEmpty(Isl.forget(Exposed, Loop, false).intersect(MayWrite())));
  };
  if (MayBeCarried(readFirst(Isl, Array, Boxes.front(), Loop)))
    return false;
  isl::set Exposed = exposedIn(Isl, Array, Boxes, Loop);
  if (MayBeCarried(Exposed))
    return false;
  bool NeedsFirst = !isEmpty(Exposed);
  bool NeedsLast =
      Lives.isLiveAfter(Loop, *Object.From, /*IsSelfContained=*/!NeedsFirst);
  if (NeedsLast) {
    // A write at a subscript that is data covers nothing for certain.
    std::vector<Reference> Steady;
    for (const Reference &Each : Boxes)
      if (Each.Made->Writes && all_of(Each.Index, [&](const Polynomial &Index) {
            return In.Known.isRegular(Index, Loop, /*Affinely=*/true);
          }))
        Steady.push_back(Each);
    if (IsCallees || Steady.empty())
      return false;
    auto [Final, Runs] =
        writtenLast(Isl, Loop, flowOf(Isl, Array, Steady, Loop).Written);
    if (!isEmpty(MayWrite().subtract(Final)))
      return false;
    bool IsPartial =
        !Variable->Size ||
        !isEmpty(Array.whole().intersect_params(Runs).subtract(Final));
    // Copying the whole back would undo what was written to the rest.
    if (IsPartial && Object.MayShareWrites)
      return false;
    NeedsFirst |= IsPartial;
  }
  if (!Array.isComplete())
    return false;

  if (IsCallees)
    Traits.ThreadPrivate.push_back(Variable->Name);
  if (NeedsFirst)
    Traits.FirstPrivate.push_back(Variable->Name);
  if (NeedsLast)
    Traits.LastPrivate.push_back(Variable->Name);
  if (!NeedsFirst && !NeedsLast)
    Traits.Private.push_back(Variable->Name);
  if (!IsCallees)
    noteLargeCopy(*Variable, Traits);
  return true;
}

} // namespace hone
