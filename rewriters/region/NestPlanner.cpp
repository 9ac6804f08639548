#include "region/NestPlanner.h"

#include "hone/analyses/Anchors.h"
#include "hone/analyses/Launches.h"
#include "region/Regions.h"
#include "text/Naming.h"
#include "version/Cloneable.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::reuse {
namespace {

/// Like contains(), but a lambda is a function of its own.
bool holds(const Stmt &S, llvm::function_ref<bool(const Stmt &)> Test) {
  return Test(S) || (!isa<LambdaExpr>(S) &&
                     llvm::any_of(childrenOf(S), [&](const Stmt *Child) {
                       return holds(*Child, Test);
                     }));
}

bool isDirective(const Stmt &S) { return constructOf(S).has_value(); }

/// Whether \p S may lead to memory that no variable of its own names.
bool followsPointer(const Stmt &S) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
    return !Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return !Call->getBuiltinCallee();
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
  return (Unary && Unary->getOpcode() == UO_Deref) ||
         (isa<MemberExpr>(S) && cast<MemberExpr>(S).isArrow()) ||
         (Variable &&
          (Variable->getType()->isReferenceType() ||
           cast<DeclRefExpr>(S).refersToEnclosingVariableOrCapture()));
}

bool isLoopOverMemory(const Stmt &S, bool CountsCalls = false) {
  return isLoop(S) && holds(S, [&](const Stmt &Part) {
           const auto *Call = dyn_cast<CallExpr>(&Part);
           return isa<ArraySubscriptExpr, CXXForRangeStmt>(Part) ||
                  (Call ? Call->isLValue() || CountsCalls
                        : followsPointer(Part));
         });
}

bool runsOnHost(const FunctionDecl &Function) {
  return Function.getBody() && !Function.isImplicit() &&
         !Function.hasAttr<CUDAGlobalAttr>() && !isDeviceFunctor(Function) &&
         (!Function.hasAttr<CUDADeviceAttr>() ||
          Function.hasAttr<CUDAHostAttr>());
}

} // namespace

bool followsPointers(const Stmt &Loop) { return holds(Loop, followsPointer); }

FunctionTexts functionsWithNests(Unit &U, bool CountsCalls) {
  FunctionTexts Texts;
  for (const FunctionDecl *Each : U.functions())
    if (U.side() == Side::Host && runsOnHost(*Each) && !Each->isTemplated() &&
        holds(*Each->getBody(), [&](const Stmt &S) {
          return isLoopOverMemory(S, CountsCalls);
        })) {
      const FunctionDecl *Pattern = Each->getTemplateInstantiationPattern();
      Texts[U.placeOf((Pattern ? Pattern : Each)->getLocation())].push_back(
          Each);
    }

  return Texts;
}

NestPlanner::NestPlanner(VersionWriter &Writer, Callers &Known,
                         Proposals &Earlier,
                         ArrayRef<const FunctionDecl *> Functions,
                         bool CountsCalls)
    : Writer(Writer), U(Writer.U), Known(Known), Earlier(Earlier),
      First(*Functions.front()), CountsCalls(CountsCalls) {
  for (const FunctionDecl *Each : Functions)
    collect(*Each->getBody(), nullptr, Usages.emplace_back(*Each), Outermost);
}

void NestPlanner::run(const Method &How) {
  std::optional<Decline> Refused = findRejectedDirective(U, First);
  if (!Refused)
    Refused = findIgnoredDirective(How.TakesIgnoredThreads);
  for (const Place &Each : Outermost)
    Refused ? note(Nests.at(Each), How, *Refused) : plan(Nests.at(Each), How);
}

bool NestPlanner::covers(const Place &Where) const {
  return llvm::any_of(Outermost, [&](const Place &Each) {
    return Each <= Where &&
           Where <= U.placeOf(U.sources()
                                  .getExpansionRange(
                                      Nests.at(Each).loop().getEndLoc())
                                  .getEnd());
  });
}

void NestPlanner::collect(const Stmt &S, const Stmt *Parent, const Usage &Uses,
                          std::vector<Place> &Siblings) {
  if (isa<LambdaExpr>(S) || isDirective(S))
    return;
  std::vector<Place> *Below = &Siblings;
  if (isLoopOverMemory(S, CountsCalls) && !holds(S, isDirective)) {
    Place Where = U.placeOf(U.sources().getExpansionLoc(S.getBeginLoc()));
    Nest &Own = Nests[Where];
    // Of the loops that one macro writes, only the first can be framed.
    if (!Own.Instances.empty() && Own.Instances.back().Uses == &Uses)
      return;
    Own.Instances.push_back(
        {&Uses, {.Kind = Construct::Nest, .Directive = &S, .Body = &S}});
    Own.Parent = Parent;
    Own.Where = Where;
    if (!llvm::is_contained(Siblings, Where))
      Siblings.push_back(Where);
    Below = &Own.Inner;
  }
  for (const Stmt *Child : childrenOf(S))
    collect(*Child, &S, Uses, *Below);
}

/// Another build may share the loops out, or run them on a device.
std::optional<Decline> NestPlanner::findIgnoredDirective(bool TakesThreads) {
  FileText Text(U, First.getBody()->getBeginLoc());
  std::optional<Extent> All =
      Text.extentOf(U.sources()
                        .getExpansionRange(First.getBody()->getSourceRange())
                        .getAsRange());
  std::set<std::string> Words =
      All ? wordsOf(U, Text[*All], /*Expanded=*/true) : std::set<std::string>();
  if ((!Words.contains("pragma") && !Words.contains("_Pragma")) ||
      holds(*First.getBody(), isDirective))
    return std::nullopt;
  // No macro tells whether `simd` is in force.
  IsSerialBuild =
      TakesThreads && Words.contains("omp") && !mayHaveRegions(U) &&
      llvm::none_of(std::array{"_Pragma", "acc", "simd", "target", "loop"},
                    [&](const char *Each) { return Words.contains(Each); });
  if (IsSerialBuild)
    return std::nullopt;
  for (StringRef Word : Words)
    for (StringRef Family : {"omp", "acc"})
      if (Word == Family || Word.starts_with(("\"" + Family + " ").str()))
        return Decline{Reason::ParallelRegion, U.placeOf(First.getLocation()),
                       "it has '" + Family.str() +
                           "' directives, which this command does not enable"};
  return std::nullopt;
}

/// What stands in front of a loop may apply to it, and to the loops in it.
std::optional<Decline> NestPlanner::findPrefix(const Nest &Own) const {
  static constexpr StringRef Hints[] = {
      "omp",   "acc",  "GCC",    "clang",    "unroll",     "nounroll",
      "ivdep", "simd", "vector", "novector", "loop_count", "unroll_and_jam",
      "_CRI"};
  FileText Text(U, Own.loop().getBeginLoc());
  unsigned Begin = Own.Where.Offset;
  if (IsSerialBuild)
    Begin = Text.startOfOpenMP(Begin);
  bool IsHinted = isa<AttributedStmt>(Own.Parent);
  StringRef Later;
  for (const RawToken &Each : llvm::reverse(Text.gaps().tokensBefore(Begin))) {
    if (Each.Kind == RawToken::Comment)
      continue;
    IsHinted |= Each.is("pragma") && llvm::is_contained(Hints, Later);
    Later = Each.Text;
    if (Each.InDirective)
      continue;
    IsHinted |= !Text.introduces(*Own.Parent, Each);
    break;
  }
  if (!IsHinted)
    return std::nullopt;
  return Decline{Reason::UnsupportedRegion, Own.Where,
                 "a pragma or a macro stands in front of this loop"};
}

void NestPlanner::note(const Nest &Own, const Method &How,
                       const Decline &Found) {
  if (!Found.Text.empty())
    Earlier.Refusals.push_back(
        {How.Rewrite.str(), "", Own.Where, std::nullopt, Found});
  if (!Obstacle || (isIdle(Obstacle->Why) && !isIdle(Found.Why)))
    Obstacle = Found;
}

void NestPlanner::plan(const Nest &Own, const Method &How) {
  auto PlanInner = [&] {
    for (const Place &Each : Own.Inner)
      plan(Nests.at(Each), How);
  };
  if (isTaken(U, Earlier, Own.loop().getSourceRange()))
    return isTaken(U, Earlier, Own.loop().getBeginLoc()) ? void() : PlanInner();
  std::optional<Decline> Refused = How.FindIdleness(Own);
  if (Refused && How.LooksIntoIdle && !findPrefix(Own))
    return PlanInner();
  if (!Refused)
    Refused = findPrefix(Own);
  if (Refused)
    return note(Own, How, *Refused);
  if (!U.generateIR(/*Symbolic=*/true))
    return;
  Candidate Made{How.Rewrite.str(), plainNameOf(First), Own.Where};
  OrDecline<Plan> Result = planInPlace(
      Writer, Known, Own.Instances, Made, [&](RegionPlanner &Planner) {
        OrDecline<Version> Drafted = How.Draft(Planner);
        if (auto *Fast = std::get_if<Version>(&Drafted); Fast && IsSerialBuild)
          Fast->Needs.front().assume(
              {Assumption::Directive, "!defined(_OPENMP)"});
        return Drafted;
      });
  const auto *Found = std::get_if<Plan>(&Result);
  Refused = Found ? Found->NoBenefit : std::get<Decline>(Result);
  size_t Before = Planned.size();
  if (Refused)
    note(Own, How, *Refused);
  // What stands in the way may lie between the inner loops. A directive may
  // bind those too, in another build.
  FileText Text(U, Own.loop().getBeginLoc());
  if (Refused && !isIdle(Refused->Why) &&
      !Text[{Text.startOfOpenMP(Own.Where.Offset), Own.Where.Offset}].contains(
          '('))
    PlanInner();
  if (Found && Planned.size() == Before &&
      (!Refused || Writer.Given.isForced(Made))) {
    Pays |= !Refused;
    Made.Planned = *Found;
    Planned.push_back(std::move(Made));
  }
}

} // namespace hone::reuse

bool hone::hasNests(Unit &U) {
  return llvm::any_of(U.functions(), [](const FunctionDecl *Each) {
    return reuse::runsOnHost(*Each) &&
           reuse::holds(*Each->getBody(), [](const Stmt &S) {
             return reuse::isLoopOverMemory(S);
           });
  });
}
