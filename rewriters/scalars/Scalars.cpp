#include "scalars/Scalars.h"

#include "scalars/RegionGuard.h"
#include "version/Cloneable.h"
#include "version/RegionText.h"
#include "version/Version.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::reuse {
namespace {

bool isOffload(const Stmt &S) {
  std::optional<Construct> Directive = constructOf(S);
  return Directive && Directive->isOffload();
}

/// The outermost regions. A host region yields to those that it starts.
void findRegions(const Stmt &S, std::vector<Construct> &Found) {
  std::optional<Construct> Directive = constructOf(S);
  if (Directive &&
      (Directive->isOffload() ||
       (Directive->Kind == Construct::HostParallel && !contains(S, isOffload))))
    return Found.push_back(*Directive);
  // A lambda is a function of its own.
  if (!isa<LambdaExpr>(S))
    for (const Stmt *Child : childrenOf(S))
      findRegions(*Child, Found);
}

class RegionPlanner {
public:
  RegionPlanner(VersionWriter &Writer, Callers &Known, const Usage &Uses,
                const Construct &Region, Candidate &About, unsigned Budget)
      : Writer(Writer), U(Writer.U), Known(Known), Uses(Uses),
        Function(Uses.function()), Region(Region), About(About), Budget(Budget),
        Text(U, Region.Directive->getBeginLoc()), Data(Uses, Region) {}

  OrDecline<Plan> plan() {
    Constants.find(U, Function, *Region.Directive);
    std::optional<Decline> Distrust;
    for (Trust Given : {Trust::ExposedVariables, Trust::Nothing}) {
      Code = modelBody(U, Uses, Constants, *Region.Directive, Given);
      Guard.emplace(U, Known, *Code, Text, Region, Data);
      std::optional<Decline> Refused = Guard->protectTrusted();
      if (!Refused)
        break;
      Distrust = Refused;
    }
    if (std::optional<Decline> Race = findRace(U, *Code, Region))
      return *Race;

    Spelling Spelled(U, Text, *Code);
    Choice Made = chooseTemporaries(U, *Code, Spelled, *Guard, Budget);
    if (!Made.Pays && Made.Obstacle)
      return Distrust && Distrust->Why == Reason::StaleOnHost ? *Distrust
                                                              : *Made.Obstacle;
    if (Made.Chosen.empty())
      return Decline{Reason::NothingToKeep, About.Where,
                     "no element that is used again fits into a variable"};
    OrDecline<RegionText> Framed = RegionText::of(U, Text, Function, Region);
    if (auto *Refused = std::get_if<Decline>(&Framed))
      return *Refused;
    for (const Temporary &Each : Made.Chosen)
      Guard->require(Each);

    const RegionText &Copied = std::get<RegionText>(Framed);
    OrDecline<Premises> Needs = premisesFor(Copied);
    if (auto *Refused = std::get_if<Decline>(&Needs))
      return *Refused;
    Version Fast{&Copied, {std::get<Premises>(Needs)}};
    for (const Assumption &Each : typesOf(Made.Chosen))
      Fast.Needs.front().assume(Each);
    Fast.Changes = editsFor(U, *Code, Spelled, Made.Chosen);
    Fast.Pays.Effort = Guard->work();
    if (Code->UsesFloatingPoint)
      Fast.Rounds = roundingOf(U, Function, [&](const Place &At) {
        return At.File == About.Where.File && Copied.Whole.Begin <= At.Offset &&
               At.Offset < Copied.Whole.End;
      });
    recordBudget(Fast.Outline, Budget);
    addBenefit(Made, Fast.Outline.Benefit);
    if (!Made.Pays)
      Fast.Outline.NoBenefit = {
          Reason::NoBenefit, About.Where,
          "a compiler can save the same accesses by itself"};
    return Writer.planOf(std::move(Fast), About);
  }

private:
  OrDecline<Premises> premisesFor(const RegionText &Copied) {
    Passage Proved{Function, *Region.Directive, Constants, Copied.Texts,
                   Data.dataConstructs()};
    for (const Construct &Each : Data.dataConstructs())
      Proved.Texts.push_back(Text.rangeOfDirective(*Each.Directive));
    std::vector<const NamedConstant *> InProof;
    for (const Atom &Each : Code->Values)
      if (Each.Named)
        InProof.push_back(Each.Named);
    OrDecline<Configuration> Settled = configurationOf(U, Proved, InProof);
    if (auto *Refused = std::get_if<Decline>(&Settled))
      return *Refused;
    Premises Needs = Guard->premises(std::get<Configuration>(Settled));
    for (const NamedConstant *Each : InProof)
      if (Needs.Build.Nameable.contains(Each))
        Needs.assume(typeTestOf(U, *Each));
    return Needs;
  }

  VersionWriter &Writer;
  Unit &U;
  Callers &Known;
  const Usage &Uses;
  const FunctionDecl &Function;
  const Construct &Region;
  Candidate &About;
  unsigned Budget;
  FileText Text;
  Placement Data;
  NamedConstants Constants;
  std::unique_ptr<Body> Code;
  std::optional<RegionGuard> Guard;
};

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

class Proposer {
public:
  Proposer(Unit &U, Callers &Known, const Settings &Given, Proposals &Found)
      : U(U), Known(Known), Given(Given), Found(Found), Writer(U, Given) {}

  void propose(const FunctionDecl &Function) {
    std::vector<Construct> Regions;
    findRegions(*Function.getBody(), Regions);
    std::string Name = plainNameOf(Function);
    std::optional<Decline> Rejected = findRejectedDirective(U, Function);
    // Clang may have dropped the very directive that makes the region.
    if (Rejected && Regions.empty() &&
        U.placeOf(Function.getBeginLoc()) < Rejected->Where)
      candidateAt(U.placeOf(Function.getLocation()), Name).Declined = Rejected;
    if (Regions.empty())
      return;

    Usage Uses(Function);
    for (const Construct &Region : Regions) {
      Place Where = U.placeOf(
          U.sources().getExpansionLoc(Region.Directive->getBeginLoc()));
      Candidate &Made = candidateAt(Where, Name);
      if (Rejected)
        Made.Declined = Rejected;
      if (Function.isTemplated() || Made.Declined)
        continue;
      merge(Made, RegionPlanner(Writer, Known, Uses, Region, Made,
                                Given.RegistersFor(Made))
                      .plan());
    }
  }

private:
  /// Every instantiation of a template compiles the clone, so each must have
  /// asked for it. The guard admits those that are like the first.
  static void merge(Candidate &Into, OrDecline<Plan> Result) {
    auto CloneOf = [](const Plan &Each) { return Each.Blocks.back().text(); };
    auto *Planned = std::get_if<Plan>(&Result);
    if (!Planned)
      Into.Declined = std::get<Decline>(Result);
    else if (!Into.Planned)
      Into.Planned = std::move(*Planned);
    else if (CloneOf(*Planned) != CloneOf(*Into.Planned))
      Into.Declined = {Reason::UnsupportedRegion, Into.Where,
                       "its instantiations would need different clones"};
    if (Into.Declined)
      Into.Planned.reset();
  }

  Candidate &candidateAt(const Place &Where, const std::string &Name) {
    auto [Entry, IsNew] = Numbers.try_emplace(Where, Found.Candidates.size());
    if (IsNew)
      Found.Candidates.emplace_back("scalars", Name, Where);
    return Found.Candidates[Entry->second];
  }

  Unit &U;
  Callers &Known;
  const Settings &Given;
  Proposals &Found;
  std::map<Place, size_t> Numbers;
  VersionWriter Writer;
};

} // namespace
} // namespace hone::reuse

namespace hone {

bool mayHaveRegions(Unit &U) {
  return llvm::any_of(U.command().Arguments, [](StringRef Each) {
    return Each.starts_with("-fopenmp") || Each == "-fopenacc";
  });
}

void proposeScalars(Unit &U, Callers &Known, const Settings &Given,
                    Proposals &Found) {
  if (U.side() == Side::Device || !mayHaveRegions(U))
    return;
  reuse::Proposer Regions(U, Known, Given, Found);
  for (const FunctionDecl *Function : U.functions())
    if (Function->getBody())
      Regions.propose(*Function);
}

} // namespace hone
