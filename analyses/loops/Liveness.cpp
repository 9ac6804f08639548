#include "loops/Liveness.h"

#include "loops/Boxes.h"
#include "loops/Flow.h"

using namespace llvm;

namespace hone {

using model::Base;

Studied &Liveness::study(int Function) {
  Nest &Tree = Trees.try_emplace(Function, Facts, Function).first->second;
  return Functions.try_emplace(Function, Tree).first->second;
}

std::vector<Placed> Liveness::accessesTo(Studied &In,
                                         const NestOrigin &Variable) {
  Pointer Self = Variable.Sources[0].From;
  std::vector<Placed> Found;
  DenseMap<const NestOrigin *, bool> MayReach;
  for (const Touch &Each : In.Tree.touchesIn(In.Tree.root())) {
    if (Each.From->Sources.size() == 1 && Each.From->Sources[0].From == Self &&
        !Each.From->isExactly(Base::Merged)) {
      if (!(Each.IsWhole && Each.IsCallees && Each.Reads) ||
          readsOnEntry(Each.In->Function, Variable))
        Found.push_back({&Each});
      continue;
    }
    // `restrict` is no help: this function need not write the variable.
    auto [Reaches, IsNew] = MayReach.try_emplace(Each.From);
    if (IsNew)
      Reaches->second =
          any_of(Each.From->Sources, [&](const NestOrigin::Source &Other) {
            return Facts.Aims.mayOverlap(Other.From, Self);
          });
    if (Each.Reads && Reaches->second)
      Found.push_back({&Each, std::nullopt});
  }
  return Found;
}

/// What becomes, until its function returns, of the value that \p Position
/// leaves.
Liveness::Fate Liveness::fateAfter(const Scope &Position,
                                   const NestOrigin &Variable,
                                   bool IsSelfContained) {
  Studied &In = study(Position.Parent->Function);
  Sets::Budget Limit(In.Isl);
  const Scope &Root = In.Tree.root();
  std::vector<Placed> Accesses = accessesTo(In, Variable);
  // A read after the position counts even if it repeats one before.
  auto After = find_if(Accesses, [&](const Placed &Each) {
    return In.Tree.numberOf(*Each.Made) >= Position.EndTouch;
  });
  if (After != Accesses.end())
    After->StartsAnew = true;
  Shape Array(In.Isl, Accesses, Root, Variable.Model->Size, /*IsFlat=*/false);
  auto Between = [&](unsigned First, unsigned End) {
    return Array.references()
        .drop_while([&](const Reference &Each) {
          return In.Tree.numberOf(*Each.Made) < First;
        })
        .take_while([&](const Reference &Each) {
          return In.Tree.numberOf(*Each.Made) < End;
        });
  };
  // Computed only if some read is exposed, which is rare where it matters.
  isl::set Left;
  auto IsAmongLeft = [&](const isl::set &Elements) {
    if (isEmpty(Elements))
      return false;
    if (Left.is_null())
      Left =
          Position.Loop
              ? mayWrite(In.Isl, Array,
                         Between(Position.FirstTouch, Position.EndTouch), Root)
              : Array.whole();
    return !isEmpty(Elements.intersect(Left));
  };

  isl::set Here = In.Isl.reachOf(*Position.Parent, Position.Guard),
           Replaced = Array.nothing();
  for (const Scope *Done = &Position; Done->Parent; Done = Done->Parent) {
    const Scope &S = *Done->Parent;
    std::vector<Reference> Rest =
        boxesOf(In.Known, Between(Done->EndTouch, S.EndTouch), S);
    auto SeesOld = [&](const isl::set &Read) {
      return IsAmongLeft(Read.subtract(Replaced).intersect_params(Here));
    };
    if (!Rest.empty()) {
      if (SeesOld(readFirst(In.Isl, Array, Rest.front(), S)) ||
          SeesOld(exposedIn(In.Isl, Array, Rest, S)) || !Array.isComplete())
        return Fate::Read;
      // Only plain writes are worth following.
      erase_if(Rest, [&](const Reference &Each) {
        return Each.Made->Reads || Each.In != &S;
      });
      Replaced = Replaced.unite(flowOf(In.Isl, Array, Rest, S).Written);
      // An exception or `exit` may come first, and its handler may look.
      if (Variable.Model->Size && !S.UnknownCall &&
          !S.Events.contains(model::Event::Leaves) &&
          isEmpty(Array.whole().intersect_params(Here).subtract(Replaced)))
        return Fate::Overwritten;
    }
    ArrayRef<Reference> Body = Between(S.FirstTouch, S.EndTouch);
    bool IsAlone =
        IsSelfContained &&
        Body.size() == Between(Position.FirstTouch, Position.EndTouch).size();
    if (S.Loop && !IsAlone &&
        IsAmongLeft(In.Isl.forget(
            exposedIn(In.Isl, Array, boxesOf(In.Known, Body, S), S), Root,
            false)))
      return Fate::Read;
  }
  return Array.isComplete() ? Fate::Kept : Fate::Read;
}

bool Liveness::mayRead(int Function, const NestOrigin &Global) const {
  return any_of(make_first_range(Facts.Summaries[Function].Effects),
                [&](const Effect &Each) {
                  return !Each.Writes &&
                         Facts.Aims.mayOverlap(Each.Through,
                                               Global.Sources[0].From);
                });
}

/// Whether a call may see the value that \p Global had before it.
bool Liveness::readsOnEntry(int Function, const NestOrigin &Global) {
  auto [Reads, IsNew] =
      ReadOnEntry.try_emplace({Function, Global.Sources[0].From}, true);
  if (!IsNew)
    return Reads->second;
  if (!mayRead(Function, Global))
    return Reads->second = false;
  Studied &In = study(Function);
  Sets::Budget Limit(In.Isl);
  Shape Array(In.Isl, accessesTo(In, Global), In.Tree.root(),
              Global.Model->Size, /*IsFlat=*/false);
  bool Sees = Reads->second =
      !isEmpty(exposedIn(In.Isl, Array,
                         boxesOf(In.Known, Array.references(), In.Tree.root()),
                         In.Tree.root())) ||
      !Array.isComplete();
  // A loop with more budget may get a better answer.
  if (Limit.isSpent() && Limit.isNested())
    ReadOnEntry.erase({Function, Global.Sources[0].From});
  return Sees;
}

bool Liveness::isLiveAfterReturn(int Function, const NestOrigin &Global,
                                 std::set<int> &Seen) {
  const LinkedFunction &Own = Facts.Program.Functions[Function];
  if (!Seen.insert(Function).second)
    return false;
  // Unseen code may have called it from within any function that calls such.
  if (Own.IsOpen && Own.Model->Symbol != "main")
    for (auto [Number, Each] : enumerate(Facts.Summaries))
      if (Each.UnknownCall && mayRead(Number, Global))
        return true;
  return Own.IsInlined || any_of(Own.Callers, [&](CallSite Site) {
           const Nest &Tree = study(Site.Function).Tree;
           const model::Call *Call = &Tree.root().Model->Calls[Site.Call];
           auto Position = find_if(Tree.scopes(), [&](const Scope &Each) {
             return Each.Call == Call;
           });
           if (Position == Tree.scopes().end())
             return mayRead(Site.Function, Global) ||
                    isLiveAfterReturn(Site.Function, Global, Seen);
           Fate Found = mayRead(Site.Function, Global)
                            ? fateAfter(*Position, Global, false)
                            : Fate::Kept;
           return Found == Fate::Read ||
                  (Found == Fate::Kept &&
                   isLiveAfterReturn(Site.Function, Global, Seen));
         });
}

bool Liveness::isLiveAfter(const Scope &Loop, const NestOrigin &Variable,
                           bool IsSelfContained) {
  Pointer Self = Variable.Sources[0].From;
  if (Facts.Aims.escapes(Self))
    return true;
  Fate Found = fateAfter(Loop, Variable, IsSelfContained);
  if (Found == Fate::Read || !Self.isGlobal())
    return Found == Fate::Read;
  if (Found == Fate::Overwritten)
    return false;
  for (auto [Number, Each] : enumerate(Facts.Program.Functions))
    if (Each.IsOpen && Each.Model->Symbol != "main" &&
        readsOnEntry(Number, Variable))
      return true;
  std::set<int> Seen;
  return isLiveAfterReturn(Loop.Function, Variable, Seen);
}

} // namespace hone
