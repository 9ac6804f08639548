#include "region/Planner.h"

#include "hone/analyses/reuse/Dependences.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::reuse {

RegionPlanner::RegionPlanner(VersionWriter &Writer, Callers &Known,
                             const Instance &Subject, const Candidate &About)
    : U(Writer.U), Given(Writer.Given), About(About), Whole(Subject.Region),
      Text(U, Whole.Directive->getBeginLoc()), Data(*Subject.Uses, Whole),
      Known(Known), Uses(*Subject.Uses), Function(Uses.function()) {}

std::optional<Decline> RegionPlanner::open() {
  OrDecline<std::unique_ptr<Excerpt>> Cut =
      Excerpt::of(U, Uses, Whole.Directive);
  if (auto *Refused = std::get_if<Decline>(&Cut))
    return *Refused;
  Source = std::move(std::get<0>(Cut));
  model();
  return findRace(U, *Code, Whole);
}

OrDecline<Version> RegionPlanner::complete(Version Fast,
                                           ArrayRef<const Range *> Readable,
                                           ArrayRef<Assumption> Assumed) {
  OrDecline<RegionText> Framed = RegionText::of(U, Text, Function, Whole);
  if (auto *Refused = std::get_if<Decline>(&Framed))
    return *Refused;
  Fast.Original = &Copied.emplace(std::move(std::get<RegionText>(Framed)));
  Premises &Needs = Fast.Needs.emplace_back(Guard->premises());
  llvm::append_range(Needs.Readable, Readable);
  Fast.Pays.Effort = Guard->work(Needs);
  llvm::append_range(Needs.Readable, needsOf(Fast.Pays.Effort.Trips));
  if (std::optional<Decline> Refused = addConfiguration(Needs))
    return *Refused;
  for (const Assumption &Each : Assumed)
    Needs.assume(Each);
  addRounding(Fast);
  return Fast;
}

/// Trusts as many loads as the guard can protect.
void RegionPlanner::model() {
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
}

/// A device does not get the host's new variables, and under `default` a
/// clause would have to name them.
std::vector<Hoist> RegionPlanner::hoists(ArrayRef<Edit> Taken) {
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

std::optional<Decline> RegionPlanner::addConfiguration(Premises &Needs) {
  Passage Proved{Function,      *Whole.Directive,      U.constants(),
                 Copied->Texts, Data.dataConstructs(), Source->code().Callees};
  for (const Construct &Each : Data.dataConstructs())
    Proved.Texts.push_back(Text.rangeOfDirective(*Each.Directive));
  return assumeConfiguration(U, Proved, *Code, Needs);
}

std::optional<Decline> assumeConfiguration(Unit &U, const Passage &Proved,
                                           const Body &Code, Premises &Needs) {
  std::vector<const NamedConstant *> InProof = constantsIn(Code);
  OrDecline<Configuration> Settled = configurationOf(U, Proved, InProof);
  if (auto *Refused = std::get_if<Decline>(&Settled))
    return *Refused;
  for (const Assumption &Each :
       std::exchange(Needs.Build, std::get<Configuration>(Settled)).Assumptions)
    Needs.assume(Each);
  for (const NamedConstant *Each : InProof)
    if (Needs.Build.Nameable.contains(Each))
      Needs.assume(typeTestOf(U, *Each));
  return std::nullopt;
}

void RegionPlanner::addRounding(Version &Fast) const {
  if (Whole.Kind != Construct::Nest) {
    Fast.Rounds =
        roundingOf(U, Source->code(), [](const Place &) { return true; });
    return;
  }
  Fast.Rounds = roundingOfNest(U, Source->code());
  // The copy's calls may keep a callee from being inlined into the original.
  for (const FunctionDecl *Each : Source->code().Callees)
    Fast.Rounds.MayBeInlined |=
        Each->getBody() && contains(*Each->getBody(), [](const Stmt &S) {
          return isa<BinaryOperator>(S) &&
                 cast<Expr>(S).getType()->isFloatingType();
        });
  if (!mayBeSpecialised(U, Source->code()) || Function.param_empty())
    return;
  // A version may keep the function from being inlined, and so from folding.
  for (const KnownArgument &Each :
       knownArgumentsOf(U, withCallees(U, Function, *U.irOf(Function)), false))
    if (Each.Does == KnownArgument::Rounds && Each.Passed) {
      Fast.Pays.Arguments.push_back(Each);
      Fast.Rounds.UsesFloats = true;
    } else if (Each.Does == KnownArgument::Unrolls && Each.Passed) {
      Fast.Pays.MayBeConstant.push_back(Each.Parameter);
    }
}

OrDecline<Plan> planInPlace(VersionWriter &Writer, Callers &Known,
                            ArrayRef<Instance> Instances, Candidate &About,
                            Drafter Draft) {
  std::deque<RegionPlanner> Planners;
  std::optional<Version> All;
  for (const Instance &Each : Instances) {
    RegionPlanner &Planner = Planners.emplace_back(Writer, Known, Each, About);
    if (std::optional<Decline> Refused = Planner.open())
      return *Refused;
    OrDecline<Version> Drafted = Draft(Planner);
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
