// The kernel of a portability layer serves many lambdas, so the version is of
// the statement that passes one on. Its copy has another lambda, and so
// instantiates another kernel. A functor's class gets a copy of its operator(),
// and the statement's copy passes a derived object that calls it.

#include "scalars/Lambdas.h"

#include "hone/analyses/Benefit.h"
#include "hone/analyses/Directives.h"
#include "region/Planner.h"
#include "scalars/Handover.h"
#include "scalars/Temporary.h"
#include "version/Cloneable.h"

using namespace clang;

namespace hone {
namespace {

using namespace reuse;

/// The arguments of a lambda are the kernel's to choose, so its subscripts have
/// no bound. The guard compares the allocations that the captures point into.
class CaptureGuard : public Surroundings {
public:
  CaptureGuard(const Unit &U, const Body &Code, const Construct &Statement,
               std::string Functor)
      : U(U), Code(Code), Functor(std::move(Functor)) {
    Region = &Statement;
  }

  std::optional<Decline> objectionTo(const Base &A, const Base &B) override {
    if (&A == &B || isPrivate(A) || isPrivate(B))
      return std::nullopt;
    for (const Base *Each : {&A, &B})
      if (!isCaptured(*Each))
        return Decline{
            Reason::IndirectPointer, U.placeOf(Code.Whole.getBeginLoc()),
            "'" + Each->Name +
                "' is no public pointer in a plain copy of a variable"};
    return std::nullopt;
  }
  bool canAssumePositive(const Polynomial &) override { return false; }

  Premises premisesFor(ArrayRef<Temporary> Chosen) const {
    Premises Result;
    std::map<const Base *, size_t> Numbers;
    auto NumberOf = [&](const Base *Memory) {
      auto [Known, IsNew] = Numbers.try_emplace(Memory, Result.Memory.size());
      if (IsNew)
        Result.Memory.push_back({.Name = Memory->Name,
                                 .Address = addressOf(*Memory),
                                 .Kind = Bytes::Allocation});
      return Known->second;
    };
    std::set<std::pair<size_t, size_t>> Pairs;
    for (const Temporary &Each : Chosen)
      for (const Reference *Other : Each.Apart)
        if (const Base *Own = Each.uses().front()->At.From;
            !isPrivate(*Own) && !isPrivate(*Other->At.From)) {
          size_t First = NumberOf(Own), Second = NumberOf(Other->At.From);
          Pairs.insert(std::minmax(First, Second));
        }
    if (!Pairs.empty())
      Result.OnEntry.emplace_back(premise::Holds{
          "hone_repays_queries(" + Result.Memory.front().Address + ")"});
    for (auto [First, Second] : Pairs)
      Result.OnEntry.emplace_back(premise::Apart{First, Second});
    return Result;
  }

private:
  const Settled::Origin &originOf(const Base &Memory) const {
    return Code.Model.Code.Origins[Memory.Model];
  }

  std::string addressOf(const Base &Memory) const {
    std::string Name = originOf(Memory).Source.name();
    return Functor.empty()
               ? Name
               : Functor + "." + StringRef(Name).split("->").second.str();
  }

  bool isPrivate(const Base &Memory) const {
    return Memory.Model == model::None || originOf(Memory).IsPrivate;
  }

  /// Whether the host finds the same pointer under the same name.
  bool isCaptured(const Base &Memory) const {
    const Location &Source = originOf(Memory).Source;
    if (Memory.Kind != Base::Pointee ||
        !isa_and_present<ImplicitParamDecl>(Source.Root) ||
        Source.Path.size() < 2 || !Source.Type->isPointerType())
      return false;
    ArrayRef<Location::Step> Path = ArrayRef(Source.Path).drop_front();
    const LambdaCapture *Capture =
        Path[0].Field ? captureIn(*Path[0].Field) : nullptr;
    bool IsPlainCopy =
        Capture && Capture->getCaptureKind() == LCK_ByCopy &&
        !Capture->getCapturedVar()->isInitCapture() &&
        !Capture->getCapturedVar()->isParameterPack() &&
        Path[0].Field->getType().isTriviallyCopyConstructibleType(U.ast());
    return (IsPlainCopy || !Functor.empty()) &&
           llvm::all_of(
               Path.drop_front(IsPlainCopy), [](const Location::Step &Each) {
                 return Each.Kind == Location::Step::Element
                            ? Each.Index.has_value()
                            : Each.Kind == Location::Step::Member &&
                                  Each.Field->getAccess() == AS_public &&
                                  Each.Field->getIdentifier() &&
                                  !Each.Field->getIdentifier()
                                       ->hadMacroDefinition();
               });
  }

  const Unit &U;
  const Body &Code;
  std::string Functor; ///< Its text; "" for a lambda.
};

class LambdaPlanner {
public:
  LambdaPlanner(VersionWriter &Writer, Candidate &About)
      : Writer(Writer), U(Writer.U), About(About) {}

  OrDecline<Plan> plan(ArrayRef<Handover> Instances) {
    for (const Handover &Each : Instances)
      if (std::optional<Decline> Refused = add(Each))
        return *Refused;
    return Writer.planOf(std::move(Fast), About);
  }

private:
  std::optional<Decline> add(const Handover &Own) {
    if (std::optional<Decline> Refused = checkHandover(U, Own))
      return Refused;
    const FunctionDecl &Operator = *Own.Operator->getDefinition();
    Construct Statement{.Directive = Own.Statement, .Body = Own.Statement};
    if (!Text)
      Text.emplace(U, Own.Statement->getBeginLoc());
    OrDecline<RegionText> Framed =
        RegionText::of(U, *Text, *Own.Host, Statement);
    if (auto *Refused = std::get_if<Decline>(&Framed))
      return *Refused;
    Fast.Original = &Copied.emplace(std::move(std::get<RegionText>(Framed)));

    Usage Uses(Operator);
    OrDecline<std::unique_ptr<Excerpt>> Cut = Excerpt::of(U, Uses);
    if (auto *Refused = std::get_if<Decline>(&Cut))
      return *Refused;
    const Flattened &Function = std::get<0>(Cut)->code();
    Region Model(*std::get<0>(Cut), Trust::Nothing);
    Body Code(Model);
    bool IsLambda = isa<LambdaExpr>(Own.Object);
    std::optional<Extent> Object = Text->extentOf(Own.Object->getSourceRange());
    if (!IsLambda && !Object)
      return Decline{Reason::MacroDefinition, About.Where,
                     "a macro writes its functor"};
    CaptureGuard Guard(U, Code, Statement,
                       IsLambda ? "" : "(" + (*Text)[*Object].str() + ")");
    Spelling Spelled(U, *Text, Code);
    unsigned Budget = Writer.Given.RegistersFor(About);
    Choice Made = chooseTemporaries(U, Code, Spelled, Guard, Budget);
    if (!Made.Pays)
      return Made.Obstacle.value_or(
          Decline{Reason::NothingToKeep, About.Where,
                  "its kernel uses no element on both sides of a store"});
    std::vector<Edit> Changes = editsFor(U, Code, Spelled, Made.Chosen);
    if (!Fast.Needs.empty() &&
        (Changes != Agreed || Own.Object->getBeginLoc() != Passed))
      return Decline{Reason::UnsupportedRegion, About.Where,
                     "it would need several different clones"};
    Passed = Own.Object->getBeginLoc();
    Fast.Changes = Agreed = std::move(Changes);
    if (std::optional<Decline> Refused =
            IsLambda ? std::nullopt : copyOperator(Operator, *Object))
      return Refused;

    std::vector<const FunctionDecl *> Callees = Function.Callees;
    if (!IsLambda)
      Callees.push_back(&Operator);
    Premises &Needs = Fast.Needs.emplace_back(Guard.premisesFor(Made.Chosen));
    if (std::optional<Decline> Refused = assumeConfiguration(U,
                                                             {*Own.Host,
                                                              *Own.Statement,
                                                              U.constants(),
                                                              Copied->Texts,
                                                              {},
                                                              Callees},
                                                             Code, Needs))
      return Refused;
    for (const Assumption &Each : typesOf(Made.Chosen))
      Needs.assume(Each);
    Fast.Rounds.add(roundingOf(U, Function));
    Fast.Outline = {};
    addBenefit(Made, Fast.Outline.Benefit);
    recordBudget(Fast.Outline, Budget);
    double Saved = 0;
    for (const Temporary &Each : Made.Chosen)
      Saved += Each.Saved.Real;
    if (!repaysQueries(Saved, Needs.Memory.size()))
      Fast.Outline.NoBenefit = {Reason::NoBenefit, About.Where,
                                TooManyQueries.str()};
    return std::nullopt;
  }

  /// Moves the changes into a member that follows \p Operator.
  std::optional<Decline> copyOperator(const FunctionDecl &Operator,
                                      Extent Object) {
    const Stmt &Whole = *Operator.getBody();
    if (std::optional<Decline> Refused =
            findObstacleToCloning(U, Operator, Whole, Whole.getSourceRange()))
      return Refused;
    std::optional<Extent> Parameters =
        Text->extentOf(Operator.getFunctionTypeLoc().getParensRange());
    if (!Parameters ||
        U.directives().stateChangeIn(Whole.getSourceRange()).isValid() ||
        !U.directives().touching(Whole.getSourceRange()).empty())
      return Decline{Reason::MacroDefinition, U.placeOf(Operator.getLocation()),
                     "a copy would repeat its macros or directives"};
    Extent Braces = *Text->extentOf(Whole.getSourceRange());
    Fast.Changes.push_back({0, Braces.Begin});
    Piece Copy{
        ("__device__ void hone_version" + (*Text)[*Parameters] + " const {\n" +
         CloneHere + "\n}")
            .str(),
        Text->gapAfter(Braces.Begin, Braces.Begin).Indent +
            applyEdits(Text->all().take_front(Braces.End), Fast.Changes)};
    Fast.Helpers = {
        {&Operator, Copy,
         "decltype(hone_versioned(" + (*Text)[Object].str() + "))::"}};
    Fast.Changes = {{Object.Begin, 0, "hone_versioned("}, {Object.End, 0, ")"}};
    return std::nullopt;
  }

  VersionWriter &Writer;
  Unit &U;
  Candidate &About;
  std::optional<FileText> Text;
  std::optional<RegionText> Copied;
  std::vector<Edit> Agreed; ///< By all instantiations.
  SourceLocation Passed;
  Version Fast;
};

} // namespace

void proposeLambdas(Unit &U, const Settings &Given, Proposals &Found) {
  if (U.side() != Side::Device)
    return;
  std::map<Place, std::vector<Handover>> ByPlace = handoversIn(U);
  if (ByPlace.empty() || !U.generateIR(/*Symbolic=*/true))
    return;
  VersionWriter Writer(U, Given);
  std::set<SourceLocation> Copied;
  for (const auto &[Where, Instances] : ByPlace) {
    Candidate &About = Found.Candidates.emplace_back(
        "scalars", plainNameOf(*Instances.front().Host), Where);
    SourceLocation Operator = Instances.front().Operator->getLocation();
    OrDecline<Plan> Result =
        Copied.contains(Operator)
            ? Decline{Reason::UnsupportedRegion, Where,
                      "an earlier launch has its functor's one version"}
            : LambdaPlanner(Writer, About).plan(Instances);
    if (auto *Refused = std::get_if<Decline>(&Result)) {
      About.Declined = *Refused;
      continue;
    }
    About.Planned = std::move(std::get<Plan>(Result));
    Copied.insert(Operator);
  }
}

} // namespace hone
