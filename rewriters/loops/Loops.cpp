#include "loops/Loops.h"

#include "hone/analyses/Anchors.h"
#include "loops/Draft.h"
#include "loops/NestWriter.h"
#include "region/NestPlanner.h"
#include "region/Regions.h"
#include "version/RangePrinter.h"

using namespace clang;

namespace hone {
namespace {

using namespace reuse;

OrDecline<Version> reorder(RegionPlanner &Planner) {
  Body &Code = *Planner.Code;
  NestEditor Edits(Planner.U, Planner.Text, Code);
  Search Orders{Edits, Code, *Planner.Guard};
  Orders.visit(Code.Nodes.front());
  Version Fast;
  if (Orders.Found.empty() && Planner.Given.isForced(Planner.About)) {
    Fast.Outline.NoBenefit = {Reason::NoBenefit, Planner.About.Where, NoGain};
    Orders.IsEager = true;
    Orders.Obstacle.reset();
    Orders.visit(Code.Nodes.front());
  }
  if (!Orders.Found.empty())
    return draftOrders(Planner, Orders, std::move(Fast));
  Decline Refused = Orders.verdict();
  return Refused.Why == Reason::UnsupportedRegion
             ? Planner.Distrust.value_or(Refused)
             : Refused;
}

/// A recursion's guard keeps what is written apart from all else, be it an
/// array, a row, or the struct or table that leads to one.
class Separated : public Surroundings {
public:
  std::optional<Decline> objectionTo(const Base &, const Base &) override {
    return std::nullopt;
  }
  bool canAssumePositive(const Polynomial &) override { return false; }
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

static std::vector<Edit> reorderNest(Unit &U, const Usage &Uses,
                                     const Stmt &Loop, bool WantsThreads,
                                     Plan &Into) {
  const FunctionDecl &Function = Uses.function();
  using schedule::Sharing;
  OrDecline<std::unique_ptr<Excerpt>> Cut = Excerpt::of(U, Uses, &Loop);
  if (std::holds_alternative<Decline>(Cut))
    return {};
  Region Model(*std::get<0>(Cut), Trust::Tables);
  Body Code(Model);
  FileText Text(U, Function.getLocation());
  NestEditor Edits(U, Text, Code);
  Separated Around;
  Search Orders{Edits, Code, Around};
  // In another order, the compiler could work out such a call itself.
  bool MayMove = !roundingOf(U, Function).InexactCall;
  for (const Node &Each : Code.Nodes) {
    if (!WantsThreads || Each.Enclosing || !Search::isReplaceable(Each) ||
        findThreadHazard(Code, Each, perThreadNames(U)))
      continue;
    for (Sharing How : {Sharing::Reordered, Sharing::AsWritten}) {
      if (How == Sharing::Reordered && !MayMove)
        continue;
      OrDecline<Reordering> Tried = Orders.reorder(Each, How);
      if (auto *Own = std::get_if<Reordering>(&Tried)) {
        Orders.Found.push_back(std::move(*Own));
        break;
      }
    }
  }
  if (Orders.Found.empty() && MayMove)
    Orders.visit(Code.Nodes.front());
  std::vector<Edit> Changes;
  for (Reordering &Each : Orders.Found) {
    std::optional<NewNest> Written = writeNest(Edits, Each, {});
    if (!Written ||
        llvm::any_of(partsOf(Written->Readable),
                     [](const Range *Part) { return Part->Source.Named; }))
      continue;
    // With no guard in front, the nest itself tests that it may read its sizes.
    Configuration Plain;
    RangePrinter Printer(U.ast().getLangOpts().CPlusPlus, Plain, "");
    std::vector<std::string> &Tests = Each.Source.Tests;
    for (const Range *Need : llvm::reverse(Written->Readable)) {
      llvm::erase(Tests, Printer.printPositive(*Need));
      Tests.insert(Tests.begin(), Printer.printPositive(*Need));
    }
    Changes.push_back(writeNest(Edits, Each, {})->Change);
    countBenefit(Each.Order, Into);
  }
  return Changes;
}

std::vector<Edit> reorderSeparated(Unit &U, const FunctionDecl &Function,
                                   bool WantsThreads, Plan &Into) {
  Usage Uses(Function);
  std::vector<Edit> Changes;
  std::function<void(const Stmt &)> Visit = [&](const Stmt &S) {
    if (isLoop(S))
      return llvm::append_range(Changes,
                                reorderNest(U, Uses, S, WantsThreads, Into));
    for (const Stmt *Child : childrenOf(S))
      Visit(*Child);
  };
  Visit(*Function.getBody());
  if (Into.Benefit.contains("loops_shared"))
    noteThreads(U, Into);
  return Changes;
}

void proposeLoops(Unit &U, Callers &Known, const Settings &Given,
                  Proposals &Found) {
  constexpr StringRef Rewrite = "loops";
  auto IsOnHost = [](const Construct &Region) { return Region.isOnHost(); };
  // Of a region that keeps its order, scalars says all that there is to say.
  for (Candidate &Each :
       planRegions(U, Known, Given, Rewrite, IsOnHost, reorder))
    if (Each.Planned && (!Each.Planned->NoBenefit || Given.isForced(Each)))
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
