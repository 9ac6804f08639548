#include "loops/Loops.h"

#include "hone/analyses/Anchors.h"
#include "loops/NestWriter.h"
#include "loops/Search.h"
#include "region/NestPlanner.h"
#include "region/Regions.h"

using namespace clang;

namespace hone {
namespace {

using namespace reuse;

class Reorderer {
public:
  explicit Reorderer(RegionPlanner &Planner)
      : Planner(Planner), U(Planner.U), Code(*Planner.Code),
        Edits(U, Planner.Text, Code) {}

  OrDecline<Version> draft() {
    Version Fast;
    OrDecline<std::deque<Reordering>> Search =
        findReorderings(Edits, Code, *Planner.Guard, /*IsEager=*/false);
    if (std::holds_alternative<Decline>(Search) &&
        Planner.Given.IsForced(Planner.About)) {
      Fast.Outline.NoBenefit = {Reason::NoBenefit, Planner.About.Where, NoGain};
      Search = findReorderings(Edits, Code, *Planner.Guard, /*IsEager=*/true);
    }
    if (auto *Refused = std::get_if<Decline>(&Search))
      return Planner.Distrust && Refused->Why == Reason::UnsupportedRegion
                 ? *Planner.Distrust
                 : *Refused;
    Found = std::move(std::get<0>(Search));

    std::vector<Hoist> Hoisted = Planner.hoists({});
    llvm::erase_if(Hoisted, [&](const Hoist &Each) {
      return Each.SavedIn.empty() || Planner.Guard->protect(Each.Loads);
    });
    std::vector<Edit> Hoists;
    Fast.Prologue = placeHoists(U, Hoisted, Hoists);
    std::vector<const Range *> Readable;
    for (const Hoist &Each : Hoisted)
      llvm::append_range(Readable, Each.Value.Needs);
    std::vector<Assumption> Assumed;
    for (const Reordering &Each : Found) {
      std::optional<NewNest> Written = writeNest(Edits, Each, Hoists);
      if (!Written)
        return Decline{Reason::UnsupportedRegion,
                       U.placeOf(Each.Root.Whole->getBeginLoc()),
                       "the new loops would need a size that cannot be read in "
                       "front of them"};
      llvm::erase_if(Hoists, [&](const Edit &Own) {
        return Own.Offset - Written->Change.Offset < Written->Change.Length;
      });
      Fast.Changes.push_back(Written->Change);
      llvm::append_range(Readable, Written->Readable);
      llvm::append_range(Assumed, Written->Assumed);
      for (auto [Written, Other] : basesToSeparate(Code, Each.Root))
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

  RegionPlanner &Planner;
  Unit &U;
  Body &Code;
  NestEditor Edits;
  std::deque<Reordering> Found;
};

OrDecline<Version> reorder(RegionPlanner &Planner) {
  return Reorderer(Planner).draft();
}

class RestrictedParameters : public Surroundings {
public:
  explicit RestrictedParameters(const Usage &Uses) : Uses(Uses) {}

  std::optional<Decline> objectionTo(const Base &A, const Base &B) override {
    if (isa_and_present<ParmVarDecl>(A.Variable) &&
        isa_and_present<ParmVarDecl>(B.Variable) &&
        (&A == &B || areApartByDeclaration(A, B, Uses)))
      return std::nullopt;
    return Decline{Reason::MayOverlap};
  }
  bool canAssumePositive(const Polynomial &) override { return false; }

private:
  const Usage &Uses;
};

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

std::vector<Edit> reorderRestricted(Unit &U, const FunctionDecl &Function) {
  Usage Uses(Function);
  OrDecline<std::unique_ptr<Excerpt>> Cut = Excerpt::of(U, Uses);
  if (std::holds_alternative<Decline>(Cut) ||
      roundingOf(U, Function).InexactCall)
    return {};
  Region Model(*std::get<0>(Cut), Trust::Nothing);
  Body Code(Model);
  FileText Text(U, Function.getLocation());
  NestEditor Edits(U, Text, Code);
  RestrictedParameters Around(Uses);
  OrDecline<std::deque<Reordering>> Found =
      findReorderings(Edits, Code, Around, /*IsEager=*/false);
  std::vector<Edit> Changes;
  if (auto *All = std::get_if<0>(&Found))
    for (const Reordering &Each : *All)
      if (std::optional<NewNest> Written = writeNest(Edits, Each, {});
          Written && Written->Readable.empty())
        Changes.push_back(Written->Change);
  return Changes;
}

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
