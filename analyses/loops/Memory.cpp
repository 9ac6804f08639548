#include "loops/Memory.h"

#include "loops/Boxes.h"
#include "loops/Conflicts.h"
#include "model/Types.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

class MemoryTraits {
public:
  MemoryTraits(Liveness &Lives, Studied &In, const Scope &Loop,
               LoopTraits &Traits)
      : Lives(Lives), In(In), Loop(Loop), Traits(Traits) {}

  void run() {
    MapVector<AtomId, Group> Groups;
    bool IsShared = false;
    for (const Touch &Each : In.Tree.touchesIn(Loop)) {
      if ((In.Tree.isInert(*Each.From) && !Each.IsShared) ||
          In.Tree.isFreshIn(*Each.From, Loop))
        continue;
      if (Each.IsShared && !std::exchange(IsShared, true))
        Traits.Obstacles.push_back(
            {"synchronisation", Each.Model->Where,
             "'" + Each.Model->Location + "' is volatile or atomic"});
      AtomId Pointer = In.Known.pointerOf(Each);
      Group &Own =
          Groups.try_emplace(Pointer, Pointer, Each.From).first->second;
      Own.Touches.push_back(&Each);
      Own.Writes |= Each.Writes;
    }
    auto All = make_second_range(Groups);
    for (Group &Written : make_filter_range(All, std::mem_fn(&Group::Writes)))
      for (Group &Other : All)
        if (!Other.Writes || &Written < &Other)
          compare(Written, Other);
    // Cheap ones first: once the loop is serial, the others get less effort.
    auto Written = to_vector(make_pointer_range(
        make_filter_range(All, std::mem_fn(&Group::Writes))));
    std::ranges::stable_sort(Written, {}, [](const Group *Each) {
      return std::pair(Each->From->Model && Each->From->Model->IsCopyable,
                       Each->Touches.size());
    });
    for (const Group *Each : Written)
      examine(*Each);
    if (!all_of(std::set(In.Known.Steadied),
                [&](const Touch *Load) { return isCovered(*Load); }))
      Traits.Provisos.clear();
  }

private:
  std::string nameOf(const Touch &T) const {
    bool IsOwn = T.In->Frame == Loop.Frame && T.Model->Variable != None;
    model::Variable Spelled =
        IsOwn ? Loop.Model->Variables[T.Model->Variable] : model::Variable();
    // A pointer that the body declares means little to the reader.
    bool IsInner =
        Loop.contains(Loop.homeOf(Spelled.Loop)) && !T.From->Name.empty();
    const std::string &Name =
        Spelled.Name.empty() || IsInner ? T.From->Name : Spelled.Name;
    return Name.empty() ? "unnamed memory" : Name;
  }

  /// What \p Object's pointer is called in front of the loop, like `g->u`; or
  /// "".
  std::string arrayNameOf(const Group &Object) const {
    const NestOrigin &From = *Object.From;
    bool IsLoaded = From.isExactly(Base::Loaded);
    int Variable = variableOf(Object);
    if (Variable != None &&
        !(IsLoaded && Loop.contains(From.Frame->homeOf(From.Model->Loop))) &&
        none_of(Loop.Loop->Scalars, [&](const model::Scalar &Each) {
          return Each.Variable == Variable;
        }))
      return Loop.Model->Variables[Variable].Name;
    if (IsLoaded)
      return In.Known[Object.Pointer].Name;
    if (From.isExactly(Base::Global) && From.Frame != Loop.Frame)
      return From.Name;
    return In.Known.isSteady(From.Name) &&
                   (!From.Frame || From.Frame == Loop.Frame)
               ? From.Name
               : "";
  }

  /// Fails if a name is missing.
  bool provide(Proviso Needed) {
    if (Needed.Name.empty() ||
        (Needed.Kind == Proviso::Apart &&
         (Needed.Other.empty() || Needed.Other == Needed.Name)))
      return false;

    if (!is_contained(Traits.Provisos, Needed) &&
        (Needed.Kind != Proviso::Apart ||
         !is_contained(Traits.Provisos,
                       Proviso{Proviso::Apart, Needed.Other, Needed.Name})))
      Traits.Provisos.push_back(std::move(Needed));
    return true;
  }

  /// Whether the provisos cover every write that may change \p Load. Two
  /// origins can turn out to be one pointer, and what the loop makes is in no
  /// proviso.
  bool isCovered(const Touch &Load) {
    return all_of(In.Tree.touchesIn(Loop), [&](const Touch &Each) {
      if (!Each.Writes || In.Tree.isInert(*Each.From) ||
          !mayBeOneType(Each.Type, Load.Type) || Each.From == Load.From ||
          In.Tree.relate(*Each.From, *Load.From).isApart())
        return true;
      return In.Known.pointerOf(Each) != In.Known.pointerOf(Load) &&
             !In.Tree.isFreshIn(*Each.From, Loop) &&
             !In.Tree.isFreshIn(*Load.From, Loop);
    });
  }

  /// The symbol of \p Object's base, if that is a row from a table which the
  /// loop leaves alone.
  const model::Term *rowOf(const Group &Object) const {
    const model::Term &Loaded = In.Known[Object.Pointer];
    return In.Known.isLoadSteadyIn(Object.Pointer, Loop) &&
                   !In.Known.varies(Loaded.Operands[0], Loop) &&
                   In.Known.isRegular(Loaded.Operands[1], Loop, false)
               ? &Loaded
               : nullptr;
  }

  /// Whether no two iterations take \p A's and \p B's row from one place.
  bool areOtherRows(const model::Term &A, const model::Term &B) const {
    std::optional<int64_t> Step = In.Known.stepOf(A.Operands[1], Loop),
                           Gap = B.Operands[1].leadOver(A.Operands[1]);
    return Step && Gap && std::abs(*Step) > std::abs(*Gap);
  }

  /// Takes \p A and \p B to lie apart, if a guard could test that.
  bool provideApart(const Group &A, const Group &B) {
    auto IsKnown = [&](const Group &Each) {
      return !In.Known.varies(Each.Pointer, Loop) || rowOf(Each);
    };
    if (!In.Known.Hopeful || !IsKnown(A) || !IsKnown(B))
      return false;
    const model::Term *First = rowOf(A), *Second = rowOf(B);
    if (First && Second && First->Operands[0] == Second->Operands[0] &&
        (In.Known.varies(A.Pointer, Loop) ||
         In.Known.varies(B.Pointer, Loop))) {
      std::string One = arrayNameOf(A), Other = arrayNameOf(B);
      return areOtherRows(*First, *Second) &&
             provide(One == Other ? Proviso{Proviso::Rows, One}
                                  : Proviso{Proviso::Apart, One, Other});
    }
    if (A.From == B.From || !In.Tree.relate(*A.From, *B.From).mayBeApart())
      return false;
    return provide({Proviso::Apart, arrayNameOf(A), arrayNameOf(B)});
  }

  /// Takes subscripts to stay within their rows, if that frees \p Accesses of
  /// their conflicts.
  bool provideFit(ArrayRef<Placed> Accesses) {
    return In.Known.Hopeful && withinBudget([&] {
             Shape Array(In.Isl, Accesses, Loop, 0, /*IsFlat=*/false,
                         /*AssumesFit=*/true);
             auto Any = [](const Touch &, const Touch &) { return true; };
             if (Array.assumptions().empty() ||
                 ConflictSearch(In.Isl, Array, Array.references(), Loop, Any)
                     .any() ||
                 !Array.isComplete())
               return false;
             for (const Polynomial &Each : Array.assumptions())
               if (none_of(Array.assumptions(), [&](const Polynomial &Other) {
                     return Each.leadOver(Other) > 0;
                   }))
                 provide({Proviso::Holds, In.Known.spellNotNegative(Each)});
             return true;
           });
  }

  /// Takes the subscripts to differ, if every access to \p Object is to the one
  /// element that the iteration's entry in a list names.
  bool provideDiffering(const Group &Object) {
    if (!In.Known.Hopeful ||
        any_of(Object.Touches, std::mem_fn(&Touch::IsWhole)))
      return false;
    const Touch &First = *Object.Touches.front();
    Polynomial Bytes = In.Known.locate(First).At.bytes();
    std::optional<int64_t> Size =
        First.Model->Size.value_or(Polynomial::inexact()).asNumber();
    Polynomial Moving = Bytes.where([&](const Monomial &Factors) {
      return In.Known.varies(Polynomial::term(Factors), Loop);
    });
    if (!Size || !Bytes.isExact() || Moving.terms().size() != 1 ||
        !all_of(Object.Touches, [&](const Touch *Each) {
          return Each->Model->Size == First.Model->Size &&
                 In.Known.locate(*Each).At.bytes() == Bytes;
        }))
      return false;
    const auto &[Factors, Stride] = Moving.terms().front();
    const model::Term &Entry = In.Known[Factors.front()];
    if (Factors.size() != 1 || std::abs(Stride) < *Size ||
        !In.Known.isLoadSteadyIn(Factors.front(), Loop) ||
        In.Known.varies(Entry.Operands[0], Loop) ||
        In.Known.stepOf(Entry.Operands[1], Loop).value_or(0) == 0)
      return false;
    // For an accessor's entry, the list's pointer has the name.
    std::optional<AtomId> List = Entry.Operands[0].asAtom();
    return provide(
        {Proviso::Differ, Entry.Name.empty() && List
                              ? In.Known[*List].Name
                              : StringRef(Entry.Name).rtrim("[]").str()});
  }

  /// Takes a test that the loop does not change to fail, if every write to
  /// \p Object lies behind it.
  bool provideSkipping(const Group &Object) {
    auto TestsBefore = [&](const Touch &T) {
      std::set<Polynomial> Tests;
      int Guard = T.Guard;
      for (const Scope *S = T.In; S != Loop.Parent;
           Guard = S->Guard, S = S->Parent)
        for (int Number : In.Known.conjunctsOf(Guard, *S))
          if (model::Condition Each = In.Known.conditionOf(Number, *S);
              Each.Kind == model::Condition::NotNegative &&
              !Each.Value.asNumber() && !In.Known.varies(Each.Value, Loop) &&
              !In.Known.spellNotNegative(Each.Value).empty())
            Tests.insert(Each.Value);
      return Tests;
    };
    std::optional<std::set<Polynomial>> Common;
    for (const Touch *Each : Object.Touches)
      if (Each->Writes && In.Known.Hopeful)
        Common = Common ? set_intersection(*Common, TestsBefore(*Each))
                        : TestsBefore(*Each);
    if (!Common || Common->empty())
      return false;
    // It would be no news that a loop is parallel where it does nothing.
    const Polynomial &Test = *Common->begin();
    if (none_of(In.Tree.touchesIn(Loop),
                [&](const Touch &Each) {
                  return Each.Writes && TestsBefore(Each).contains(-Test - 1);
                }) ||
        Skipped.contains(-Test - 1))
      return false;
    Skipped.insert(Test);
    provide({Proviso::Holds, In.Known.spellNotNegative(-Test - 1)});
    return true;
  }

  Dependence::Access describe(const Touch &T) const {
    bool IsOwn = T.In->Frame == Loop.Frame;
    return {T.Model->Where, T.Model->Location,
            IsOwn || !T.Model->Callee.empty()
                ? T.Model->Callee
                : In.Tree.Facts.Program.modelOf(T.Function).Name};
  }

  void report(const Conflict &Found, bool IsAlias) {
    const Touch &Writer =
        Found.Kind == Dependence::Anti ? *Found.Later : *Found.Earlier;
    const Touch &Other =
        Found.Kind == Dependence::Anti ? *Found.Earlier : *Found.Later;
    Dependence Made{nameOf(Writer),
                    Found.Kind,
                    Found.Distance,
                    Found.Certain,
                    describe(*Found.Earlier),
                    describe(*Found.Later),
                    IsAlias ? nameOf(Other) : ""};
    if (none_of(Traits.Dependences, [&](const Dependence &Each) {
          return Each.Name == Made.Name && Each.Kind == Made.Kind &&
                 Each.Alias == Made.Alias;
        }))
      Traits.Dependences.push_back(std::move(Made));
  }

  /// A pair that would conflict if the two groups overlapped.
  static std::optional<Conflict> clashOf(const Group &A, const Group &B) {
    auto Distinct = [](const Group &Of) {
      MapVector<std::pair<StringRef, unsigned>, const Touch *> Kinds;
      for (const Touch *Each : Of.Touches)
        Kinds.try_emplace({Each->Type, Each->Reads * 2 + Each->Writes}, Each);
      return to_vector(make_second_range(Kinds));
    };
    std::optional<Conflict> Found;
    SmallVector<const Touch *> Seconds = Distinct(B);
    for (const Touch *First : Distinct(A))
      for (const Touch *Second : Seconds) {
        if (!mayBeOneType(First->Type, Second->Type) ||
            (!First->Writes && !Second->Writes))
          continue;
        if (First->Writes && Second->Writes)
          Found = {Dependence::Output, First, Second};
        else
          return First->Writes ? Conflict{Dependence::Flow, First, Second}
                               : Conflict{Dependence::Flow, Second, First};
      }
    return Found;
  }

  /// The symbol of \p Object's base, if that was loaded from a std::vector
  /// which the loop leaves alone.
  const model::Term *vectorOf(const Group &Object) const {
    const model::Term &Loaded = In.Known[Object.Pointer];
    return Object.From->Model && Object.From->Model->IsOwned &&
                   In.Known.isLoadSteadyIn(Object.Pointer, Loop)
               ? &Loaded
               : nullptr;
  }

  /// No two vectors share elements. Each has three pointers to its own.
  bool areOtherVectors(const Group &A, const Group &B) {
    const model::Term *First = vectorOf(A), *Second = vectorOf(B);
    if (!First || !Second)
      return false;
    constexpr int64_t VectorSize = 24;
    if (First->Operands[0] != Second->Operands[0]) {
      if (In.Tree
              .relate(*In.Known.placeOf(A.Pointer).Holder,
                      *In.Known.placeOf(B.Pointer).Holder, /*AsObjects=*/true)
              .isApart())
        return true;
      // What follows holds if the two are one, and they are that or apart.
      if (!isStart(*In.Known.placeOf(A.Pointer).Holder) ||
          !isStart(*In.Known.placeOf(B.Pointer).Holder) ||
          In.Known.varies(Second->Operands[0], Loop))
        return false;
    }
    std::optional<int64_t> Step = In.Known.stepOf(First->Operands[1], Loop),
                           Gap =
                               Second->Operands[1].leadOver(First->Operands[1]);
    return !In.Known.varies(First->Operands[0], Loop) && Step && Gap &&
           (*Step == 0 ? std::abs(*Gap) >= VectorSize
                       : std::abs(*Step) >= std::abs(*Gap) + VectorSize);
  }

  static bool isStart(const NestOrigin &From) {
    return From.Model && From.Model->IsStart;
  }

  /// The variable from outside the loop by which it spells all of \p Object.
  int variableOf(const Group &Object) const {
    int Variable = Object.Touches.front()->Model->Variable;
    bool IsOne = all_of(Object.Touches, [&](const Touch *Each) {
      return Each->In->Frame == Loop.Frame && Each->Model->Variable == Variable;
    });
    return IsOne && Variable != None &&
                   !Loop.contains(
                       Loop.homeOf(Loop.Model->Variables[Variable].Loop))
               ? Variable
               : None;
  }

  bool isRestrict(const Group &Object) const {
    return variableOf(Object) != None &&
           all_of(Object.Touches,
                  [](const Touch *Each) { return Each->Model->IsRestrict; });
  }

  /// The loop lies in the block of a restrict variable, so what it changes is
  /// reached by pointers that are based on that variable, or not by it at all.
  bool excludes(const Group &Own, const Group &Other) const {
    int Variable = isRestrict(Own) ? variableOf(Other) : None;
    if (Variable == None || Variable == variableOf(Own))
      return false;
    return isRestrict(Other) ||
           ((Other.From->isExactly(Base::Global) ||
             Other.From->isExactly(Base::Local) ||
             Other.From->isExactly(Base::Parameter)) &&
            Other.From->Name == Loop.Model->Variables[Variable].Name);
  }

  /// The answer to \p Question. If a spent budget made it no, the loop says so.
  bool withinBudget(function_ref<bool()> Question) {
    bool WasParallel = Traits.isParallel();
    Sets::Budget Limit(In.Isl,
                       WasParallel ? Sets::Budget::Full : Sets::Budget::Small);
    if (Question())
      return true;
    if (WasParallel && Limit.isSpent())
      Traits.Obstacles.push_back(
          {"unknown", Traits.Where, "its analysis went over budget"});
    return false;
  }

  std::vector<Conflict> conflictsIn(Shape &Array,
                                    ConflictSearch::PairFilter Counts) {
    std::vector<Conflict> Found;
    withinBudget([&] {
      Found =
          ConflictSearch(In.Isl, Array, Array.references(), Loop, Counts).all();
      return Found.empty() || Found.front().Distance;
    });
    return Found;
  }

  /// Calls \p Use with a shape, and with a flat one if that did not settle it.
  void withShape(ArrayRef<Placed> Accesses, uint64_t Size,
                 function_ref<bool(Shape &)> Use) {
    for (bool IsFlat : {false, true}) {
      std::optional<Shape> Array;
      withinBudget([&] {
        Array.emplace(In.Isl, Accesses, Loop, Size, IsFlat);
        return true;
      });
      if (Use(*Array) || Array->isComplete())
        return;
    }
  }

  void compare(Group &A, Group &B) {
    if (B.Writes && !In.Tree.relate(*A.From, *B.From, true).isApart())
      A.MayShareWrites = B.MayShareWrites = true;
    Relation Apart = In.Tree.relate(*A.From, *B.From);
    std::optional<Conflict> Clash =
        Apart.isApart() ? std::nullopt : clashOf(A, B);
    if (!Clash || areOtherVectors(A, B) || excludes(A, B) || excludes(B, A))
      return;
    if (provideApart(A, B))
      return;
    A.IsAliased = B.IsAliased = true;
    // Each start is that of an allocation, so they are equal or apart.
    if (isStart(*A.From) && isStart(*B.From) && A.From != B.From &&
        !In.Known.varies(A.Pointer, Loop) && !In.Known.varies(B.Pointer, Loop))
      Apart = {.Leads = {0}, .IsSometimesApart = true};
    if (Apart.IsUnknown)
      return report(*Clash, /*IsAlias=*/true);
    for (int64_t Lead : Apart.Leads) {
      std::vector<Placed> Accesses;
      for (const Group *Side : {&A, &B})
        for (const Touch *Each : Side->Touches)
          Accesses.push_back({Each, Side == &B ? Lead : 0});
      withShape(Accesses, 0, [&](Shape &Array) {
        std::vector<Conflict> Found =
            conflictsIn(Array, [](const Touch &First, const Touch &Second) {
              return First.From != Second.From;
            });
        for (const Conflict &Each : Found)
          report({Each.Kind, Each.Earlier, Each.Later, Each.Distance,
                  Each.Certain && !Apart.IsSometimesApart &&
                      Apart.Leads.size() == 1},
                 /*IsAlias=*/true);
        return !Found.empty();
      });
    }
  }

  void examine(const Group &Object) {
    if (In.Known.varies(Object.Pointer, Loop)) {
      if (!areOtherVectors(Object, Object) && !provideApart(Object, Object))
        report(*clashOf(Object, Object), /*IsAlias=*/true);
      return;
    }
    std::vector<Placed> Accesses;
    Accesses.reserve(Object.Touches.size());
    for (const Touch *Each : Object.Touches)
      Accesses.push_back({Each});
    withShape(
        Accesses, Object.From->Model ? Object.From->Model->Size : 0,
        [&](Shape &Array) {
          auto Any = [](const Touch &, const Touch &) { return true; };
          std::vector<Reference> Boxes =
              boxesOf(In.Known, Array.references(), Loop);
          if (withinBudget([&] {
                return !ConflictSearch(In.Isl, Array, Boxes, Loop, Any).any();
              }))
            return false;
          if (withinBudget([&] {
                return addClause(Lives, In, Loop, Object, Array, Boxes, Traits);
              }))
            return true;
          if (provideFit(Accesses) || provideDiffering(Object) ||
              provideSkipping(Object))
            return true;
          std::vector<Conflict> Found = conflictsIn(Array, Any);
          for (const Conflict &Each : Found)
            report(Each, /*IsAlias=*/false);
          return !Found.empty();
        });
  }

  Liveness &Lives;
  Studied &In;
  const Scope &Loop;
  LoopTraits &Traits;
  std::set<Polynomial> Skipped; ///< The tests that provisos take to fail.
};

} // namespace

void addMemoryTraits(Liveness &Lives, Studied &In, const Scope &Loop,
                     LoopTraits &Traits) {
  MemoryTraits(Lives, In, Loop, Traits).run();
}

} // namespace hone
