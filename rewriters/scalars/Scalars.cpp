#include "scalars/Scalars.h"

#include "Cloneable.h"
#include "Exactness.h"
#include "Guard.h"
#include "hone/rewriters/Marks.h"
#include "scalars/RegionGuard.h"
#include "scalars/RegionText.h"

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
  RegionPlanner(Unit &U, Callers &Known, const Usage &Uses,
                const Construct &Region, const Candidate &About,
                unsigned Budget)
      : U(U), Known(Known), Uses(Uses), Function(Uses.function()),
        Region(Region), About(About), Budget(Budget),
        Text(U, Region.Directive->getBeginLoc()), Data(Uses, Region) {}

  OrDecline<Plan> plan(const std::string &Flag) {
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
    if (std::optional<Decline> Clash = clashWithHelpers(U, About.Where))
      return *Clash;
    for (const Temporary &Each : Made.Chosen)
      Guard->require(Each);

    const RegionText &Copied = std::get<RegionText>(Framed);
    OrDecline<Plan> Result = frame(
        Copied, Copied.copy(Text, editsFor(U, *Code, Spelled, Made.Chosen)),
        Flag);
    if (auto *Planned = std::get_if<Plan>(&Result)) {
      addBenefit(Made, Planned->Benefit);
      if (!Made.Pays)
        Planned->NoBenefit = {
            Reason::NoBenefit, About.Where,
            "a compiler can save the same accesses by itself"};
      noteFreedom(*Planned);
    }
    return Result;
  }

private:
  OrDecline<Plan> frame(const RegionText &Copied, const std::string &Clone,
                        const std::string &Flag) {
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
    Configuration &Assumed = std::get<Configuration>(Settled);

    // Where a frame might not fit, there must be none. That includes the units
    // that see no region in this header, and so have not agreed to its guard.
    Configuration ForFrame;
    bool IsInHeader = !U.sources().isInMainFile(Text.locationOf(0));
    if (IsInHeader)
      Assumed.Assumptions.push_back(
          {Assumption::Directive,
           Region.IsOpenACC ? "defined(_OPENACC)" : "defined(_OPENMP)"});
    if (IsInHeader || Copied.HasConditionals) {
      ForFrame = Assumed;
      llvm::erase_if(Assumed.Assumptions, [](const Assumption &Each) {
        return Each.Kind == Assumption::Directive;
      });
    }
    std::string Frame =
        underDirectives(ForFrame,
                        ("{\n" + Guard->statements(Flag, Assumed, InProof) +
                         "if (HONE_CHOOSE(\"" + About.Name + "\", " + Flag +
                         ")) {\n" + CloneHere + "\n} else {\n")
                            .str()) +
        OriginalHere.str() + "\n" + underDirectives(ForFrame, "}\n}\n");
    Plan Result{Flag};
    Result.Blocks = {{Copied.Opening, {{Frame, Clone, Piece::Opening}}},
                     {Copied.Closing, {{Frame, "", Piece::Closing}}}};
    recordBudget(Result, Budget);
    Result.Fingerprint = fingerprintOf({Assumed.Sources}, Result);
    return Result;
  }

  /// An offload region also has code for the host.
  void noteFreedom(Plan &Planned) const {
    llvm::SetVector<std::string, std::vector<std::string>,
                    std::set<std::string>>
        Flags;
    for (Side On : {Side::Host, Side::Device})
      if (std::optional<std::string> Flag = restoringFlagFor(U, Function, On);
          Flag && Code->UsesFloatingPoint &&
          (On == Side::Host || Region.isOffload()))
        Flags.insert(*Flag);
    if (!Flags.empty())
      markInexact(Planned, About.Where, llvm::join(Flags, " "));
  }

  Unit &U;
  Callers &Known;
  const Usage &Uses;
  const FunctionDecl &Function;
  const Construct &Region;
  const Candidate &About;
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
      : U(U), Known(Known), Given(Given), Found(Found) {}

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
      std::string &Flag = Flags[Where];
      if (Flag.empty())
        Flag = freshName(U, Name + "_fast", Names);
      merge(Made, RegionPlanner(U, Known, Uses, Region, Made,
                                Given.RegistersFor(Made))
                      .plan(Flag));
    }
  }

private:
  /// Every instantiation of a template compiles the clone, so each must have
  /// asked for it. The guard admits those that are like the first.
  static void merge(Candidate &Into, OrDecline<Plan> Result) {
    auto CloneOf = [](const Plan &Each) {
      return Each.Blocks.front().Pieces.front().Copied;
    };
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
  std::map<Place, std::string> Flags;
  std::set<std::string> Names;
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
