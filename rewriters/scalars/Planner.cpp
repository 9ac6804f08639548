#include "scalars/Planner.h"

#include "hone/analyses/Hazards.h"
#include "scalars/Hoists.h"
#include "scalars/RegionGuard.h"
#include "version/RegionText.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::reuse {
namespace {

class RegionPlanner {
public:
  RegionPlanner(Unit &U, Callers &Known, const Instance &Subject,
                const Place &Where, unsigned Budget)
      : U(U), Known(Known), Uses(*Subject.Uses), Function(Uses.function()),
        Whole(Subject.Region), Where(Where), Budget(Budget),
        Text(U, Whole.Directive->getBeginLoc()), Data(Uses, Whole) {}

  /// The result refers to this.
  OrDecline<Version> draft() {
    OrDecline<std::unique_ptr<Excerpt>> Cut =
        Excerpt::of(U, Uses, Whole.Directive);
    if (auto *Refused = std::get_if<Decline>(&Cut))
      return *Refused;
    Source = std::move(std::get<0>(Cut));
    std::optional<Decline> Distrust = model();
    if (std::optional<Decline> Race = findRace(U, *Code, Whole))
      return *Race;

    if (Whole.Kind == Construct::Nest && Model->written().empty() &&
        !firstHazardIn(Model->Code))
      return Decline{Reason::NothingToSeparate, Where,
                     "its loops write through no pointer"};

    Spelling Spelled(U, Text, *Code);
    Interleaving Jammed = Data.isOnHostAlone() && Budget > 0
                              ? interleave(U, *Code, Spelled, *Guard)
                              : Interleaving();
    if (!Jammed.Nests.empty()) {
      for (const Lanes &Each : Jammed.Nests)
        Guard->require(Each);
      Version Fast{.Changes = std::move(Jammed.Edits)};
      Fast.Outline.Benefit["loops_interleaved"] = Jammed.Nests.size();
      if (const Lanes &Only = Jammed.Nests.front();
          Jammed.Nests.size() == 1 && !Only.Rows) {
        const Range *Count = Model->onEntry(*Only.Outer.Counts->Lead);
        Fast.Pays.Iterations =
            Count && Count->Op == Range::Given ? Count : nullptr;
        Fast.Pays.Strip = Only.Count;
      }
      return complete(std::move(Fast), {}, {});
    }
    Choice Made = chooseTemporaries(U, *Code, Spelled, *Guard, Budget);
    if (!Made.Obstacle)
      Made.Obstacle = Jammed.Obstacle;
    if (!Made.Pays && (Made.Obstacle || Whole.Kind == Construct::Nest) &&
        loadsSavedBy(hoists({})) > 0)
      Made.Chosen.clear();
    Version Fast;
    Fast.Changes = editsFor(U, *Code, Spelled, Made.Chosen);
    std::vector<Hoist> Hoisted = hoists(Fast.Changes);
    int LoadsSaved = loadsSavedBy(Hoisted);

    bool Pays = Made.Pays || LoadsSaved > 0;
    if (std::optional<Decline> Obstacle =
            Pays ? std::nullopt : obstacleOf(Made, Distrust))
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
  /// Gives \p Fast, which has its edits, a frame and premises.
  OrDecline<Version> complete(Version Fast, ArrayRef<Temporary> Chosen,
                              ArrayRef<Hoist> Hoisted) {
    OrDecline<RegionText> Framed = RegionText::of(U, Text, Function, Whole);
    if (auto *Refused = std::get_if<Decline>(&Framed))
      return *Refused;
    Fast.Original = &Copied.emplace(std::move(std::get<RegionText>(Framed)));
    Fast.Prologue = placeHoists(U, Hoisted, Fast.Changes);
    for (const Temporary &Each : Chosen)
      Guard->require(Each);
    Premises &Needs = Fast.Needs.emplace_back(Guard->premises());
    for (const Hoist &Each : Hoisted)
      llvm::append_range(Needs.Readable, Each.Value.Needs);
    Fast.Pays.Effort = Guard->work(Needs);
    llvm::append_range(Needs.Readable, needsOf(Fast.Pays.Effort.Trips));
    if (Fast.Pays.Iterations)
      llvm::append_range(Needs.Readable, needsOf(Fast.Pays.Iterations));
    if (std::optional<Decline> Refused = addConfiguration(Needs))
      return *Refused;
    for (const Assumption &Each : typesOf(Chosen))
      Needs.assume(Each);
    addRounding(Fast);
    recordBudget(Fast.Outline, Budget);
    return Fast;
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

  /// Trusts as many loads as the guard can protect. Says why not all, if so.
  std::optional<Decline> model() {
    std::optional<Decline> Distrust;
    for (Trust Given : {Trust::Tables, Trust::Values, Trust::Nothing}) {
      Guard.reset();
      Code.reset();
      Model.emplace(*Source, Given);
      Code.emplace(*Model);
      Guard.emplace(U, Known, *Code, Text, Whole, Data);
      std::vector<int> ReliedOn;
      for (const auto &[Load, Read] : Model->Code.Steady)
        if (Read.IsReliedOn)
          ReliedOn.push_back(Load);
      std::optional<Decline> Refused = Guard->protect(ReliedOn);
      if (!Refused)
        break;
      Distrust = Refused;
    }
    return Distrust;
  }

  /// A device does not get the host's new variables, and under `default` a
  /// clause would have to name them.
  std::vector<Hoist> hoists(ArrayRef<Edit> Taken) {
    if (!Data.isOnHostAlone() || contains(*Whole.Directive, [](const Stmt &S) {
          const auto *Directive = dyn_cast<OMPExecutableDirective>(&S);
          return Directive && Directive->hasClausesOfKind<OMPDefaultClause>();
        }))
      return {};
    std::vector<Hoist> Found = findHoists(U, *Code, Text, Taken);
    llvm::erase_if(Found, [&](const Hoist &Each) {
      return Guard->objectionToProtecting(Each.Loads).has_value();
    });
    return Found;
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

  std::optional<Decline> addConfiguration(Premises &Needs) {
    Passage Proved{
        Function,      *Whole.Directive,      U.constants(),
        Copied->Texts, Data.dataConstructs(), Source->code().Callees};
    for (const Construct &Each : Data.dataConstructs())
      Proved.Texts.push_back(Text.rangeOfDirective(*Each.Directive));
    std::vector<const NamedConstant *> InProof = constantsIn(*Code);
    OrDecline<Configuration> Settled = configurationOf(U, Proved, InProof);
    if (auto *Refused = std::get_if<Decline>(&Settled))
      return *Refused;
    for (const Assumption &Each :
         std::exchange(Needs.Build, std::get<Configuration>(Settled))
             .Assumptions)
      Needs.assume(Each);
    for (const NamedConstant *Each : InProof)
      if (Needs.Build.Nameable.contains(Each))
        Needs.assume(typeTestOf(U, *Each));
    return std::nullopt;
  }

  void addRounding(Version &Fast) const {
    if (Whole.Kind != Construct::Nest) {
      Fast.Rounds =
          roundingOf(U, Source->code(), [](const Place &) { return true; });
      return;
    }
    Fast.Rounds = roundingOfNest(U, Source->code());
    if (!mayBeSpecialised(U, Source->code()) || Function.param_empty())
      return;
    // A version may keep the function from being inlined, and so from folding.
    for (const KnownArgument &Each : knownArgumentsOf(
             U, withCallees(U, Function, *U.irOf(Function)), false))
      if (Each.Does == KnownArgument::Rounds && Each.Passed) {
        Fast.Pays.Arguments.push_back(Each);
        Fast.Rounds.UsesFloats = true;
      }
  }

  Unit &U;
  Callers &Known;
  const Usage &Uses;
  const FunctionDecl &Function;
  const Construct &Whole;
  Place Where;
  unsigned Budget;
  FileText Text;
  Placement Data;
  std::unique_ptr<Excerpt> Source;
  std::optional<Region> Model;
  std::optional<Body> Code;
  std::optional<RegionGuard> Guard;
  std::optional<RegionText> Copied;
};

} // namespace

OrDecline<Plan> planInPlace(VersionWriter &Writer, Callers &Known,
                            ArrayRef<Instance> Instances, Candidate &About) {
  std::deque<RegionPlanner> Planners;
  std::optional<Version> All;
  for (const Instance &Each : Instances) {
    OrDecline<Version> Drafted =
        Planners
            .emplace_back(Writer.U, Known, Each, About.Where,
                          Writer.Given.RegistersFor(About))
            .draft();
    if (auto *Refused = std::get_if<Decline>(&Drafted))
      return *Refused;
    Version &Own = std::get<Version>(Drafted);
    if (!All) {
      All = std::move(Own);
      continue;
    }
    if (Own.Changes != All->Changes || Own.Prologue != All->Prologue)
      return Decline{Reason::UnsupportedRegion, About.Where,
                     "its instantiations would need different clones"};
    All->Needs.push_back(std::move(Own.Needs.front()));
    All->Rounds.add(Own.Rounds);
  }
  return Writer.planOf(std::move(*All), About);
}

std::string plainNameOf(const FunctionDecl &Function) {
  if (Function.getIdentifier())
    return Function.getName().str();
  if (const auto *Outer =
          dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod()))
    return plainNameOf(*Outer);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && Method->getParent()->getIdentifier()
             ? Method->getParent()->getName().str()
             : "operator";
}

} // namespace hone::reuse
