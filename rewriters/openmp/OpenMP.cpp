#include "openmp/OpenMP.h"

#include "loops/Draft.h"
#include "loops/Team.h"
#include "openmp/Folding.h"
#include "openmp/Scratch.h"
#include "openmp/SharedLoop.h"
#include "region/NestPlanner.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

namespace {

using namespace reuse;
using schedule::Sharing;

class Sharer {
public:
  Sharer(VersionWriter &Writer, RegionPlanner &Planner,
         const llvm::StringSet<> &PerThread)
      : Writer(Writer), Planner(Planner), Code(*Planner.Code),
        PerThread(PerThread), Edits(Planner.U, Planner.Text, Code),
        Orders{Edits, Code, *Planner.Guard} {}

  OrDecline<Version> draft() {
    const Node &Root = *Code.Nodes.front().Children.front();
    visit(Root);
    if (!hasThreads() && Orders.Found.empty() &&
        Planner.Given.isForced(Planner.About)) {
      Fast.Outline.NoBenefit = {Reason::TooLittleWork, Planner.About.Where,
                                TooCheap};
      IsEager = true;
      visit(Root);
    }
    // The loops in it fare better on their own, but for a better order.
    if (!hasThreads() && !Orders.Found.empty())
      return Decline{
          Reason::NoBenefit, Planner.About.Where,
          "its loops gain more from another order, which has no parallel loop"};
    if (!hasThreads() || (Root.Fence && !IsRootTaken))
      return Obstacle.value_or(Root.Fence.value_or(
          Decline{Reason::TooLittleWork, Planner.About.Where, TooCheap}));
    return write();
  }

private:
  static constexpr char TooCheap[] =
      "its iterations are too few or too cheap to repay threads";

  bool hasThreads() const {
    return !Shared.empty() ||
           llvm::any_of(Orders.Found, [](const Reordering &Each) {
             return !Each.Order.Shared.empty();
           });
  }

  void note(const Decline &Refused) {
    if (!Obstacle && !isIdle(Refused.Why))
      Obstacle = Refused;
  }

  bool takeOrder(OrDecline<Reordering> &Tried) {
    auto *Own = std::get_if<Reordering>(&Tried);
    if (!Own)
      return false;
    if (!Own->Order.Shared.empty()) {
      OrDecline<std::vector<std::string>> Unknown =
          foldingTestsOf(Edits, Own->Root);
      if (auto *Refused = std::get_if<Decline>(&Unknown))
        return note(*Refused), false;
      llvm::append_range(Own->Source.Tests, std::get<0>(Unknown));
    }
    Orders.Found.push_back(std::move(*Own));
    return true;
  }

  bool takeAsWritten(const Node &Loop) {
    OrDecline<SharedLoop> Tried = SharedLoop::of(Planner, Edits, Loop, IsEager);
    auto *Own = std::get_if<SharedLoop>(&Tried);
    if (!Own)
      return note(std::get<Decline>(Tried)), false;
    OrDecline<std::vector<Edit>> Copies = copyScratch(
        Writer, Planner.About, Loop, Own->Verdict->ThreadPrivate, Fast);
    if (auto *Refused = std::get_if<Decline>(&Copies))
      return note(*Refused), false;
    llvm::append_range(Renamed, std::get<0>(Copies));
    Shared.push_back(std::move(*Own));
    if (MayReorder && Shared.back().Verdict->ThreadPrivate.empty() &&
        Shared.back().Data.OnHeap.empty() && Shared.back().Collapsed == 1)
      Orders.visit(*Loop.Children.front());
    return true;
  }

  bool take(const Node &Loop) {
    if (std::optional<Decline> Hazard = findThreadHazard(Code, Loop, PerThread))
      return note(*Hazard), false;
    if (!MayReorder)
      return takeAsWritten(Loop);
    Orders.IsEager = false;
    OrDecline<Reordering> Better = Orders.reorder(Loop, Sharing::Reordered);
    auto *Own = std::get_if<Reordering>(&Better);
    if ((Own && !Own->Order.Shared.empty() && takeOrder(Better)) ||
        takeAsWritten(Loop) || takeOrder(Better))
      return true;
    Orders.IsEager = IsEager;
    OrDecline<Reordering> Kept = Orders.reorder(Loop, Sharing::Outermost);
    return takeOrder(Kept);
  }

  void visit(const Node &N) {
    if (Search::isReplaceable(N) && take(N))
      IsRootTaken |= !N.Enclosing;
    else
      for (const Node *Child : N.Children)
        visit(*Child);
  }

  OrDecline<Version> write() {
    for (const SharedLoop &Each : Shared) {
      for (auto [Written, Other] : Each.Apart)
        Planner.Guard->require(*Written, *Other);
      Reassociates |= Each.Data.Reassociates;
    }
    Fast.Outline.Benefit["loops_shared"] += Shared.size();
    noteThreads(Planner.U, Fast.Outline);
    OrDecline<Version> Made = draftOrders(Planner, Orders, std::move(Fast),
                                          /*MayHoist=*/Shared.empty());
    auto *Own = std::get_if<Version>(&Made);
    if (!Own)
      return Made;
    // As written, a loop tells it only that no pointer leads into a copy. What
    // it is no longer told is among the loop's tests.
    if (llvm::none_of(Shared,
                      [](const SharedLoop &Each) {
                        return !Each.Data.Sizes.empty() ||
                               !Each.Data.OnHeap.empty() ||
                               !Each.Verdict->ThreadPrivate.empty();
                      }) ||
        llvm::all_of(Code.References, [](const Reference &Each) {
          return !Each.Writes ||
                 (Each.At.From && Each.At.From->Kind == Base::Object);
        }))
      Own->Rounds.UnstableMultiplyAdd.reset();
    llvm::append_range(Own->Changes, Renamed);
    for (const SharedLoop &Each : Shared) {
      bool IsRoot = !Each.Loop->Enclosing;
      Edit Whole = Each.write(Own->Changes, IsRoot);
      Own->Changes.push_back(Whole);
      std::vector<std::string> Tests =
          IsRoot ? Each.tests() : std::vector<std::string>();
      for (const std::string &Test : Tests)
        Own->RoundsAlike.push_back(Test);
      if (IsRoot || Own->Needs.front().Memory.empty())
        Own->Pays.Test = "1";
    }
    if (!IsRootTaken && Orders.Found.empty())
      Own->RoundsAlike.emplace_back("HONE_THREADS");
    if (Reassociates) {
      Own->Outline.Options.push_back(ReassociateOption.str());
      Own->Outline.RestoringFlag = "-DHONE_DISABLE";
      Own->Outline.Inexact = {Reason::Inexact, Planner.About.Where,
                              "threads reorder a floating-point reduction"};
      Own->Outline.Notes.push_back(Own->Outline.Inexact->Text);
    }
    return Made;
  }

  VersionWriter &Writer;
  RegionPlanner &Planner;
  Body &Code;
  const llvm::StringSet<> &PerThread;
  NestEditor Edits;
  Search Orders;
  std::vector<SharedLoop> Shared;
  std::vector<Edit> Renamed;
  Version Fast;
  std::optional<Decline> Obstacle;
  /// New loops tell the compiler more, and it could then fold a multiply-add.
  bool MayReorder = !roundingOfNest(Planner.U, Code.Model.Code.Code.code())
                         .UnstableMultiplyAdd;
  bool IsEager = false, IsRootTaken = false, Reassociates = false;
};

} // namespace

UnitModel modelForThreads(Unit &U) {
  markThreadPrivate(U);
  UnitModel Model = portableModelOf(U);
  for (const FunctionDecl *Each : U.functions()) {
    const Stmt *Code = Each->getBody();
    bool IsDirected = Code && mayHaveDirectives(U, *Code);
    if (!IsDirected && !(Code && mayExhaustStack(U, *Code, Each)))
      continue;
    for (model::Function &Own : Model.Functions) {
      if (Own.Where != U.placeOf(Each->getLocation()))
        continue;
      // One without loops may have been inlined.
      if (IsDirected || Own.Loops.empty()) {
        makeOpaque(Model, Own);
        continue;
      }
      // This stops the loops that call it, and not its own.
      Own.Steps.push_back({model::Step::Event, int(Own.Events.size())});
      Own.Events.push_back(
          {model::Event::PerThread, "the stack for " + Own.Name, Own.Where});
    }
  }
  return Model;
}

void proposeThreads(Unit &U, Callers &Known, const Settings &Given,
                    Proposals &Found) {
  if (!Given.WantsThreads || U.ast().getLangOpts().CUDA)
    return;
  VersionWriter Writer(U, Given);
  llvm::StringSet<> PerThread = perThreadNames(U);
  for (const auto &[Where, Functions] :
       functionsWithNests(U, /*CountsCalls=*/true)) {
    Candidate About{ThreadsRewrite.str(), plainNameOf(*Functions.front())};
    bool IsWanted = false;
    auto IsAsked = [&](const Nest &Own) {
      About.Where = Own.Where;
      return Given.Has(About, ParallelOption);
    };
    auto Draft = [&](RegionPlanner &Planner) {
      IsWanted = true;
      return Sharer(Writer, Planner, PerThread).draft();
    };
    auto FindIdleness = [&](const Nest &Own) -> std::optional<Decline> {
      if (IsAsked(Own))
        return std::nullopt;
      return Decline{Reason::NoBenefit, Own.Where};
    };
    NestPlanner Nests(Writer, Known, Found, Functions, /*CountsCalls=*/true);
    Nests.run({.Rewrite = ThreadsRewrite,
               .Draft = Draft,
               .FindIdleness = FindIdleness,
               .LooksIntoIdle = true});
    About.Where = Where;
    if (Nests.Planned.empty() && Nests.Obstacle &&
        !Nests.Obstacle->Text.empty() &&
        (IsWanted || Given.Has(About, ParallelOption)))
      Found.Candidates.push_back(
          {About.Rewrite, About.Name, Where, std::nullopt, Nests.Obstacle});
    llvm::append_range(Found.Candidates, Nests.Planned);
  }
}

} // namespace hone
