#include "scalars/Draft.h"

#include "hone/analyses/Hazards.h"
#include "scalars/Pins.h"

using namespace clang;

namespace hone::reuse {
namespace {

class Keeper {
public:
  explicit Keeper(RegionPlanner &Planner) : Planner(Planner) {}

  OrDecline<Version> draft() {
    if (Whole.Kind == Construct::Nest && Model->written().empty() &&
        !firstHazardIn(Model->Code))
      return Decline{Reason::NothingToSeparate, Where,
                     "its loops write through no pointer"};
    Spelling Spelled(U, Text, *Code);
    Choice Made = chooseTemporaries(U, *Code, Spelled, *Guard, Budget);
    if (!Made.Pays && (Made.Obstacle || Whole.Kind == Construct::Nest) &&
        loadsSavedBy(Planner.hoists({})) > 0)
      Made.Chosen.clear();
    Version Fast;
    Fast.Changes = editsFor(U, *Code, Spelled, Made.Chosen);
    std::vector<Hoist> Hoisted = Planner.hoists(Fast.Changes);
    int LoadsSaved = loadsSavedBy(Hoisted);

    bool Pays = Made.Pays || LoadsSaved > 0;
    if (std::optional<Decline> Obstacle =
            Pays ? std::nullopt : obstacleOf(Made, Planner.Distrust))
      return *Obstacle;
    if (!LoadsSaved && !Made.Chosen.empty())
      Hoisted.clear();
    llvm::erase_if(Hoisted, [&](const Hoist &Each) {
      return Guard->protect(Each.Loads).has_value();
    });
    if (Made.Chosen.empty() && Hoisted.empty())
      return Whole.Kind == Construct::Nest
                 ? Decline{Reason::NoBenefit, Where,
                           "no load or store could leave its loops"}
                 : Decline{
                       Reason::NothingToKeep, Where,
                       "no element that is used again fits into a variable"};

    addBenefit(Made, Fast.Outline.Benefit);
    Fast.Outline.Benefit["loads_saved"] += LoadsSaved;
    if (!Pays)
      Fast.Outline.NoBenefit = {
          Reason::NoBenefit, Where,
          "a compiler can save the same accesses by itself"};
    else if (Whole.Kind == Construct::Nest && !isNoticeable(Made, Hoisted))
      Fast.Outline.NoBenefit = {
          Reason::NoBenefit, Where,
          "the accesses that it would save are a small part of its loops"};
    return complete(std::move(Fast), Made.Chosen, Hoisted);
  }

private:
  OrDecline<Version> complete(Version Fast, ArrayRef<Temporary> Chosen,
                              ArrayRef<Hoist> Hoisted) {
    Fast.Prologue = placeHoists(U, Hoisted, Fast.Changes);
    for (const Temporary &Each : Chosen) {
      const Base &Own = *Each.uses().front()->At.From;
      Guard->require(Own, Own);
      for (const Reference *Other : Each.Apart)
        Guard->require(Own, *Other->At.From);
      for (const Polynomial &Positive : Each.Positive)
        Guard->requirePositive(Positive);
    }
    std::vector<const Range *> Readable;
    for (const Hoist &Each : Hoisted)
      llvm::append_range(Readable, Each.Value.Needs);
    recordBudget(Fast.Outline, Budget);
    OrDecline<Version> Result =
        Planner.complete(std::move(Fast), Readable, typesOf(Chosen));
    if (auto *Made = std::get_if<Version>(&Result))
      pinRunningSums(Planner, Chosen, *Made);
    return Result;
  }

  static int loadsSavedBy(ArrayRef<Hoist> Hoisted) {
    std::map<int, int> ByLoop;
    int Most = 0;
    for (const Hoist &Each : Hoisted)
      for (int Loop : Each.SavedIn)
        Most = std::max(Most, ++ByLoop[Loop]);
    return Most;
  }

  /// Whether some innermost loop gets noticeably shorter. A sum that goes
  /// through memory also waits for its own store.
  bool isNoticeable(const Choice &Made, ArrayRef<Hoist> Hoisted) const {
    constexpr double LoadsPerStore = 6;
    // A loop that stands alone is seldom where the time goes.
    constexpr double ShareInNest = 0.04, ShareAlone = 0.2;
    std::map<int, double> Saved;
    for (const Hoist &Each : Hoisted)
      for (int Loop : Each.SavedIn)
        ++Saved[Loop];
    for (const Temporary &Each : Made.Chosen)
      for (const References *Uses : {&Each.Saved.Loads, &Each.Saved.Stores})
        for (const Reference *Use : *Uses)
          if (Use->Repeater)
            Saved[Code->loopOf(*Use->Repeater->Core)] +=
                Uses == &Each.Saved.Stores || Each.Kind == Temporary::Window
                    ? LoadsPerStore
                    : 1;
    return llvm::any_of(Saved, [&](std::pair<int, double> Each) {
      if (Each.first == model::None)
        return false;
      const model::Loop &Own = Model->Code.Model.Loops[Each.first];
      bool IsAlone = Own.Parent == model::None &&
                     !becomesCountable(Each.first, Made, Hoisted);
      return Own.Cost > 0 &&
             Each.second >= Own.Cost * (IsAlone ? ShareAlone : ShareInNest);
    });
  }

  /// Whether the compiler learns how often \p Loop runs, so that it can unroll
  /// or vectorise it.
  bool becomesCountable(int Loop, const Choice &Made,
                        ArrayRef<Hoist> Hoisted) const {
    for (const Temporary &Each : Made.Chosen)
      for (const Reference *Use : Each.Saved.Loads)
        if (Use->In == Use->Repeater && Code->loopOf(*Use->In->Core) == Loop)
          return true;
    return llvm::any_of(Code->Nodes, [&](const Node &N) {
      const auto *For = dyn_cast_or_null<ForStmt>(N.Core);
      std::optional<Extent> Test =
          For && For->getCond() && Code->loopOf(*For) == Loop
              ? Text.extentOf(For->getCond()->getSourceRange())
              : std::nullopt;
      auto IsInTest = [&](Extent Use) {
        return Test->Begin <= Use.Begin && Use.End <= Test->End;
      };
      return Test && llvm::any_of(Hoisted, [&](const Hoist &Each) {
               return Each.SavedIn.contains(Loop) &&
                      llvm::any_of(Each.Uses, IsInTest);
             });
    });
  }

  /// What keeps the region from gaining anything.
  std::optional<Decline>
  obstacleOf(const Choice &Made, const std::optional<Decline> &Distrust) const {
    if (!Made.Obstacle)
      return std::nullopt;
    // Pointers and subscripts are unknown only for want of trust.
    bool IsSymptom = llvm::is_contained(
        {Reason::IndirectPointer, Reason::UnboundedAccess}, Made.Obstacle->Why);
    if (Distrust && (IsSymptom || Distrust->Why == Reason::StaleOnHost))
      return Distrust;
    std::optional<Decline> Hazard =
        IsSymptom ? firstHazardIn(Model->Code) : std::nullopt;
    return Hazard ? Hazard : Made.Obstacle;
  }

  RegionPlanner &Planner;
  Unit &U = Planner.U;
  const Construct &Whole = Planner.Whole;
  const Place &Where = Planner.About.Where;
  const FileText &Text = Planner.Text;
  unsigned Budget = Planner.Given.RegistersFor(Planner.About);
  Region *Model = &*Planner.Model;
  Body *Code = &*Planner.Code;
  RegionGuard *Guard = &*Planner.Guard;
};

} // namespace

OrDecline<Version> keepElements(RegionPlanner &Planner) {
  return Keeper(Planner).draft();
}

} // namespace hone::reuse
