#include "scalars/Nests.h"

#include "hone/analyses/Anchors.h"
#include "scalars/Planner.h"
#include "text/FileText.h"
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

bool isLoopOverMemory(const Stmt &S) {
  return isLoop(S) && holds(S, [](const Stmt &Part) {
           const auto *Call = dyn_cast<CallExpr>(&Part);
           return isa<ArraySubscriptExpr, CXXForRangeStmt>(Part) ||
                  (Call ? Call->isLValue() : followsPointer(Part));
         });
}

bool runsOnHost(const FunctionDecl &Function) {
  return Function.getBody() && !Function.isImplicit() &&
         !Function.hasAttr<CUDAGlobalAttr>() &&
         (!Function.hasAttr<CUDADeviceAttr>() ||
          Function.hasAttr<CUDAHostAttr>());
}

/// Whether it says only that there is nothing to gain.
bool isIdle(Reason Why) {
  return llvm::is_contained(
      {Reason::NoBenefit, Reason::NothingToSeparate, Reason::TooLittleWork},
      Why);
}

/// One loop's text, in each instantiation.
struct Nest {
  std::vector<Instance> Instances;
  const Stmt *Parent = nullptr;
  std::vector<Place> Inner;
};

/// The nests of one function's text.
class NestPlanner {
public:
  NestPlanner(VersionWriter &Writer, Callers &Known, StringRef Rewrite,
              ArrayRef<const FunctionDecl *> Functions)
      : Writer(Writer), U(Writer.U), Known(Known), Rewrite(Rewrite),
        First(*Functions.front()) {
    for (const FunctionDecl *Each : Functions)
      collect(*Each->getBody(), nullptr, Usages.emplace_back(*Each), Outermost);
  }

  void run() {
    std::optional<Decline> Refused = findRejectedDirective(U, First);
    if (!Refused)
      Refused = findIgnoredDirective();
    for (const Place &Each : Outermost)
      Refused ? note(*Refused) : plan(Each);
  }

  /// Whether one of the loops holds \p Where.
  bool covers(const Place &Where) const {
    return llvm::any_of(Outermost, [&](const Place &Each) {
      Place End =
          U.placeOf(U.sources()
                        .getExpansionRange(Nests.at(Each)
                                               .Instances.front()
                                               .Region.Directive->getEndLoc())
                        .getEnd());
      return Each <= Where && Where <= End;
    });
  }

  std::vector<Candidate> Planned;
  bool Pays = false;
  std::optional<Decline> Obstacle; ///< The one that says most.

private:
  void collect(const Stmt &S, const Stmt *Parent, const Usage &Uses,
               std::vector<Place> &Siblings) {
    if (isa<LambdaExpr>(S) || isDirective(S))
      return;
    std::vector<Place> *Below = &Siblings;
    if (isLoopOverMemory(S) && !holds(S, isDirective)) {
      Place Where = U.placeOf(U.sources().getExpansionLoc(S.getBeginLoc()));
      Nest &Own = Nests[Where];
      // Of the loops that one macro writes, only the first can be framed.
      if (!Own.Instances.empty() && Own.Instances.back().Uses == &Uses)
        return;
      Own.Instances.push_back(
          {&Uses, {.Kind = Construct::Nest, .Directive = &S, .Body = &S}});
      Own.Parent = Parent;
      if (!llvm::is_contained(Siblings, Where))
        Siblings.push_back(Where);
      Below = &Own.Inner;
    }
    for (const Stmt *Child : childrenOf(S))
      collect(*Child, &S, Uses, *Below);
  }

  /// Another build may share the loops out, or run them on a device.
  std::optional<Decline> findIgnoredDirective() const {
    FileText Text(U, First.getBody()->getBeginLoc());
    std::optional<Extent> All =
        Text.extentOf(U.sources()
                          .getExpansionRange(First.getBody()->getSourceRange())
                          .getAsRange());
    std::set<std::string> Words =
        All ? wordsOf(U, Text[*All], /*Expanded=*/true)
            : std::set<std::string>();
    if ((!Words.contains("pragma") && !Words.contains("_Pragma")) ||
        holds(*First.getBody(), isDirective))
      return std::nullopt;
    for (StringRef Word : Words)
      for (StringRef Family : {"omp", "acc"})
        if (Word == Family || Word.starts_with(("\"" + Family + " ").str()))
          return Decline{
              Reason::ParallelRegion, U.placeOf(First.getLocation()),
              "it has '" + Family.str() +
                  "' directives, which this command does not enable"};
    return std::nullopt;
  }

  /// What stands in front of a loop may apply to it, and to the loops in it.
  std::optional<Decline> findPrefix(const Nest &Own, const Place &Where) const {
    static constexpr StringRef Hints[] = {
        "omp",   "acc",  "GCC",    "clang",    "unroll",     "nounroll",
        "ivdep", "simd", "vector", "novector", "loop_count", "unroll_and_jam",
        "_CRI"};
    const Stmt &Loop = *Own.Instances.front().Region.Directive;
    FileText Text(U, Loop.getBeginLoc());
    bool IsHinted = isa<AttributedStmt>(Own.Parent);
    StringRef Later;
    for (const RawToken &Each :
         llvm::reverse(Text.gaps().tokensBefore(Where.Offset))) {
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
    return Decline{Reason::UnsupportedRegion, Where,
                   "a pragma or a macro stands in front of this loop"};
  }

  void note(const Decline &Found) {
    if (!Obstacle || (isIdle(Obstacle->Why) && !isIdle(Found.Why)))
      Obstacle = Found;
  }

  void plan(const Place &Where) {
    const Nest &Own = Nests.at(Where);
    const Stmt &Loop = *Own.Instances.front().Region.Directive;
    if (Own.Inner.empty() && !holds(Loop, followsPointer))
      return note({Reason::NothingToSeparate, Where,
                   "its loops use only arrays that a compiler can tell apart"});
    if (std::optional<Decline> Refused = findPrefix(Own, Where))
      return note(*Refused);
    if (!U.generateIR(/*Symbolic=*/true))
      return;
    Candidate Made{Rewrite.str(), plainNameOf(First), Where};
    OrDecline<Plan> Result = planInPlace(Writer, Known, Own.Instances, Made);
    const auto *Found = std::get_if<Plan>(&Result);
    std::optional<Decline> Refused =
        Found ? Found->NoBenefit : std::get<Decline>(Result);
    size_t Before = Planned.size();
    if (Refused)
      note(*Refused);
    // What stands in the way may lie between the inner loops.
    if (Refused && !isIdle(Refused->Why))
      for (const Place &Each : Own.Inner)
        plan(Each);
    if (Found && Planned.size() == Before &&
        (!Refused || Writer.Given.IsForced(Made))) {
      Pays |= !Refused;
      Made.Planned = *Found;
      Planned.push_back(std::move(Made));
    }
  }

  VersionWriter &Writer;
  Unit &U;
  Callers &Known;
  StringRef Rewrite;
  const FunctionDecl &First;
  std::deque<Usage> Usages;
  std::map<Place, Nest> Nests;
  std::vector<Place> Outermost;
};

/// Whether its nests could do better than \p Whole, for all of a function.
bool leavesRoom(const Candidate &Whole) {
  if (!Whole.Planned)
    return true;
  const Plan &Own = *Whole.Planned;
  return Own.NoBenefit && Own.NoBenefit->Why == Reason::NoBenefit &&
         llvm::none_of(llvm::make_second_range(Own.Benefit), std::identity());
}

} // namespace
} // namespace hone::reuse

namespace hone {

bool hasNests(Unit &U) {
  return llvm::any_of(U.functions(), [](const FunctionDecl *Each) {
    return reuse::runsOnHost(*Each) &&
           reuse::holds(*Each->getBody(), reuse::isLoopOverMemory);
  });
}

void proposeNests(Unit &U, Callers &Known, const Settings &Given,
                  StringRef Rewrite, Proposals &Found) {
  using namespace reuse;
  llvm::MapVector<Place, std::vector<const FunctionDecl *>,
                  std::map<Place, unsigned>>
      Texts;
  for (const FunctionDecl *Each : U.functions())
    if (U.side() == Side::Host && runsOnHost(*Each) && !Each->isTemplated() &&
        holds(*Each->getBody(), isLoopOverMemory)) {
      const FunctionDecl *Pattern = Each->getTemplateInstantiationPattern();
      Texts[U.placeOf((Pattern ? Pattern : Each)->getLocation())].push_back(
          Each);
    }

  VersionWriter Writer(U, Given);
  for (const auto &[Where, Functions] : Texts) {
    auto Whole = llvm::find_if(Found.Candidates, [&](const Candidate &Each) {
      return Each.Rewrite == Rewrite && Each.Where == Where;
    });
    bool IsListed = Whole != Found.Candidates.end();
    if (IsListed && !leavesRoom(*Whole))
      continue;
    NestPlanner Nests(Writer, Known, Rewrite, Functions);
    Nests.run();
    if (IsListed && Whole->Planned && !Nests.Pays)
      continue;
    if (!Nests.Planned.empty()) {
      if (IsListed)
        Found.Candidates.erase(Whole);
      llvm::append_range(Found.Candidates, Nests.Planned);
    } else if (Nests.Obstacle && !IsListed) {
      Found.Candidates.push_back({Rewrite.str(),
                                  plainNameOf(*Functions.front()), Where,
                                  std::nullopt, Nests.Obstacle});
    } else if (Nests.Obstacle && Whole->Declined &&
               (Whole->Declined->Why == Reason::IndirectPointer ||
                (!isIdle(Whole->Declined->Why) &&
                 !Nests.covers(Whole->Declined->Where)))) {
      // What only keeps the function from being cloned is no obstacle now.
      Whole->Declined = Nests.Obstacle;
    }
  }
}

} // namespace hone
