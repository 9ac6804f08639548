#include "loops/Loops.h"

#include "hone/analyses/Anchors.h"
#include "loops/NestWriter.h"
#include "region/NestPlanner.h"
#include "region/Regions.h"

using namespace clang;

namespace hone {
namespace {

using namespace reuse;
using schedule::Description;
using schedule::Optimised;
using schedule::Refusal;

class Reorderer {
public:
  explicit Reorderer(RegionPlanner &Planner)
      : Planner(Planner), U(Planner.U), Code(*Planner.Code),
        Edits(U, Planner.Text, Code) {}

  OrDecline<Version> draft() {
    if (!Planner.Data.isOnHostAlone() && !Planner.Whole.isOnHost())
      return idle();
    visit(Code.Nodes.front());
    if (Found.empty())
      return Obstacle ? *Obstacle : idle();

    std::vector<Hoist> Hoisted = Planner.hoists({});
    llvm::erase_if(Hoisted, [&](const Hoist &Each) {
      return Each.SavedIn.empty() || Planner.Guard->protect(Each.Loads);
    });
    Version Fast;
    std::vector<Edit> Hoists;
    Fast.Prologue = placeHoists(U, Hoisted, Hoists);
    std::vector<const Range *> Readable;
    for (const Hoist &Each : Hoisted)
      llvm::append_range(Readable, Each.Value.Needs);
    std::vector<Assumption> Assumed;
    for (const Reordering &Each : Found) {
      std::optional<NewNest> Written = writeNest(Edits, Each, Hoists);
      if (!Written)
        return Decline{Reason::UnsupportedRegion, placeOf(Each.Root),
                       "the new loops would need a size that cannot be read in "
                       "front of them"};
      llvm::erase_if(Hoists, [&](const Edit &Own) {
        return Own.Offset - Written->Change.Offset < Written->Change.Length;
      });
      Fast.Changes.push_back(Written->Change);
      llvm::append_range(Readable, Written->Readable);
      llvm::append_range(Assumed, Written->Assumed);
      for (auto [Written, Other] : pairsIn(Each.Root))
        Planner.Guard->require(*Written, *Other);
      for (const schedule::Change &Done : Each.Order.Changes)
        ++Fast.Outline.Benefit[benefitOf(Done.Kind)];
    }
    llvm::append_range(Fast.Changes, Hoists);
    OrDecline<Version> Made =
        Planner.complete(std::move(Fast), Readable, Assumed);
    if (auto *Own = std::get_if<Version>(&Made))
      wakeFreedoms(Own->Rounds);
    return Made;
  }

private:
  Place placeOf(const Node &N) const {
    return U.placeOf(U.sources().getExpansionLoc(N.Whole->getBeginLoc()));
  }

  Decline idle() const {
    return {Reason::NoBenefit, Planner.About.Where,
            "no other order of its loops is expected to be faster"};
  }

  static const char *benefitOf(schedule::Change::ChangeKind Kind) {
    using schedule::Change;
    switch (Kind) {
    case Change::RegisterTile:
    case Change::CacheTile:
    case Change::TimeTile:
      return "nests_tiled";
    case Change::Fused:
    case Change::Interchanged:
      return "nests_reordered";
    case Change::Vectors:
    case Change::SideBySide:
    case Change::Wavefront:
      return "loops_interleaved";
    default:
      return "loops_split";
    }
  }

  /// In another order, any product may leave a loop, and a counter may become a
  /// constant.
  void wakeFreedoms(Rounding &Rounds) const {
    if (Rounds.Fusion != Rounding::None) {
      Rounds.Fusion = Rounding::Woken;
      Rounds.Fuses = {
          Rounds.Fuses.Where,
          "in another order, the compiler could fuse other products "
          "into its sums"};
    }
    bool Peels = llvm::any_of(Found, [](const Reordering &Each) {
      return llvm::any_of(Each.Order.Changes, [](const schedule::Change &Done) {
        return Done.Kind == schedule::Change::Edges;
      });
    });
    if (std::optional<Place> Call =
            Peels ? Rounds.InexactCall : Rounds.CallWithoutData)
      Rounds.UnstableCall = {
          *Call, "the compiler could work out this call itself, and "
                 "round otherwise than the library"};
  }

  /// Each base that \p Loop writes, with each that it accesses.
  llvm::SetVector<std::pair<const Base *, const Base *>>
  pairsIn(const Node &Loop) const {
    llvm::SetVector<std::pair<const Base *, const Base *>> Pairs;
    for (const Reference &Write : Code.referencesIn(Loop))
      for (const Reference &Other : Code.referencesIn(Loop))
        if (Write.Writes && Write.At.From && Other.At.From)
          Pairs.insert({Write.At.From, Other.At.From});
    return Pairs;
  }

  Decline explain(const Refusal &Why, const Node &Loop,
                  const Description &Source) const {
    if (Why.Kind == Refusal::NoGain)
      return idle();
    if (Why.Kind == Refusal::TooComplex)
      return {Reason::TooComplex, placeOf(Loop),
              "its budget was spent before a better order was proved"};
    return {Reason::LoopOrder,
            placeOf(*Source.Statements[Why.Statement].Written.front()),
            "a faster order could change what this statement finds or leaves "
            "in '" +
                Source.Arrays[Why.Array].Name + "'"};
  }

  std::optional<Decline> reorder(const Node &Loop) {
    if (std::optional<Decline> Refused = Edits.findObstacleIn(Loop))
      return Refused;
    OrDecline<Description> Described = schedule::describe(Code, Loop, Edits);
    if (auto *Refused = std::get_if<Decline>(&Described))
      return Planner.Distrust && !Loop.Fence ? *Planner.Distrust : *Refused;
    Description &Source = std::get<Description>(Described);
    Source.Nest.IsEager = Planner.Given.IsForced(Planner.About);
    Source.Nest.IsRepeated = Loop.Enclosing;
    std::variant<Optimised, Refusal> Order = schedule::optimise(Source.Nest);
    if (auto *Why = std::get_if<Refusal>(&Order))
      return explain(*Why, Loop, Source);
    for (auto [Written, Other] : pairsIn(Loop))
      if (std::optional<Decline> Refused =
              Planner.Guard->objectionTo(*Written, *Other))
        return Refused;
    if (!llvm::all_of(
            Source.Statements,
            [&](const auto &Each) { return Edits.canCopy(Each.Written); }) ||
        !llvm::all_of(Source.Definitions, [&](const auto &Each) {
          return Edits.canCopy(const_cast<Node *>(Each.Written));
        }))
      return Decline{Reason::MacroDefinition, placeOf(Loop),
                     "a macro writes, or may write, more than one of its "
                     "statements"};
    Found.push_back(
        {Loop, std::move(Source), std::move(std::get<Optimised>(Order))});
    return std::nullopt;
  }

  void visit(const Node &N) {
    if (N.Kind == Node::Loop && !N.Binder && N.Parent->TakesStatements) {
      std::optional<Decline> Refused = reorder(N);
      if (!Refused)
        return;
      // What an inner loop has to say is more to the point.
      if (!isIdle(Refused->Why) && !isa<WhileStmt, DoStmt>(N.Core) &&
          (!Obstacle || Obstacle->Why == Reason::UnsupportedRegion))
        Obstacle = Refused;
    }
    // Threads would see each other's stores in another order.
    if (N.Kind != Node::Directive || N.HoldsParallelLoop)
      for (const Node *Child : N.Children)
        visit(*Child);
  }

  RegionPlanner &Planner;
  Unit &U;
  Body &Code;
  NestEditor Edits;
  std::deque<Reordering> Found;
  std::optional<Decline> Obstacle;
};

OrDecline<Version> reorder(RegionPlanner &Planner) {
  return Reorderer(Planner).draft();
}

/// A loop with none in it can only be split, which takes some arithmetic.
bool isWorthALook(const Stmt &Loop) {
  constexpr int MinOperations = 12;
  int Operations = 0;
  return contains(*bodyOf(Loop), [&](const Stmt &S) {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    return isLoop(S) || (Binary && Binary->getType()->isFloatingType() &&
                         ++Operations >= MinOperations);
  });
}

} // namespace

void proposeLoops(Unit &U, Callers &Known, const Settings &Given,
                  Proposals &Found) {
  constexpr StringRef Rewrite = "loops";
  auto IsOnHost = [](const Construct &Region) { return Region.isOnHost(); };
  // Of a region that keeps its order, scalars says all that there is to say.
  for (Candidate &Each :
       planRegions(U, Known, Given, Rewrite, IsOnHost, reorder))
    if (Each.Planned && (!Each.Planned->NoBenefit || Given.IsForced(Each)))
      Found.Candidates.push_back(std::move(Each));

  VersionWriter Writer(U, Given);
  for (const auto &[Where, Functions] : functionsWithNests(U)) {
    bool IsListed = false;
    auto FindIdleness = [&](const Nest &Own) -> std::optional<Decline> {
      IsListed |= !Own.Inner.empty();
      if (isWorthALook(Own.loop()))
        return std::nullopt;
      return Decline{Reason::NoBenefit, Own.Where,
                     "a single loop has no other order"};
    };
    NestPlanner Nests(Writer, Known, Found, Functions);
    Nests.run({Rewrite, reorder, FindIdleness, /*TakesIgnoredThreads=*/true});
    if (Nests.Planned.empty() && Nests.Obstacle && IsListed)
      Found.Candidates.push_back({Rewrite.str(),
                                  plainNameOf(*Functions.front()), Where,
                                  std::nullopt, Nests.Obstacle});
    llvm::append_range(Found.Candidates, Nests.Planned);
  }
}

} // namespace hone
