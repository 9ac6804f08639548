#include "loops/Search.h"

#include "region/NestPlanner.h"

using namespace clang;

namespace hone {

using namespace reuse;
using schedule::Description;
using schedule::Optimised;
using schedule::Refusal;

static Place placeOf(const Unit &U, const Node &N) {
  return U.placeOf(U.sources().getExpansionLoc(N.Whole->getBeginLoc()));
}

static Decline explain(const Unit &U, const Refusal &Why, const Node &Loop,
                       const Description &Source) {
  if (Why.Kind == Refusal::NoGain)
    return {Reason::NoBenefit, placeOf(U, Loop), NoGain};
  if (Why.Kind == Refusal::TooComplex)
    return {Reason::TooComplex, placeOf(U, Loop),
            "its budget was spent before a better order was proved"};
  return {Reason::LoopOrder,
          placeOf(U, *Source.Statements[Why.Statement].Written.front()),
          "a faster order could change what this statement finds or leaves "
          "in '" +
              Source.Arrays[Why.Array].Name + "'"};
}

OrDecline<Reordering> Search::reorder(const Node &Loop,
                                      schedule::Sharing Threads) const {
  if (std::optional<Decline> Refused = Edits.findObstacleIn(Loop))
    return *Refused;
  OrDecline<Description> Described = schedule::describe(Code, Loop, Edits);
  if (auto *Refused = std::get_if<Decline>(&Described))
    return *Refused;
  Description &Source = std::get<Description>(Described);
  Source.Nest.IsEager = IsEager;
  Source.Nest.IsRepeated = Loop.Enclosing;
  Source.Nest.Threads = Threads;
  std::variant<Optimised, Refusal> Order = schedule::optimise(Source.Nest);
  if (auto *Why = std::get_if<Refusal>(&Order))
    return explain(Edits.U, *Why, Loop, Source);
  for (auto [Written, Other] : basesToSeparate(Code, Loop))
    if (std::optional<Decline> Refused = Around.objectionTo(*Written, *Other))
      return *Refused;
  if (!llvm::all_of(
          Source.Statements,
          [&](const auto &Each) { return Edits.canCopy(Each.Written); }) ||
      !llvm::all_of(Source.Definitions, [&](const auto &Each) {
        return Edits.canCopy(Each.Written);
      }))
    return Decline{Reason::MacroDefinition, placeOf(Edits.U, Loop),
                   "a macro writes, or may write, more than one of its "
                   "statements"};
  return Reordering{Loop, std::move(Source),
                    std::move(std::get<Optimised>(Order))};
}

void Search::note(const Node &Loop, const Decline &Refused) {
  // What an inner loop has to say is more to the point.
  if (!isIdle(Refused.Why) && !isa<WhileStmt, DoStmt>(Loop.Core) &&
      (!Obstacle || Obstacle->Why == Reason::UnsupportedRegion))
    Obstacle = Refused;
}

void Search::visit(const Node &N) {
  if (isReplaceable(N)) {
    OrDecline<Reordering> Tried = reorder(N);
    if (auto *Own = std::get_if<Reordering>(&Tried))
      return Found.push_back(std::move(*Own));
    note(N, std::get<Decline>(Tried));
  }
  // Outside a shared loop, threads would see each other's stores in another
  // order.
  if (N.Kind == Node::Directive && Edits.mayBindMore(N))
    Obstacle = {Reason::MacroDefinition, placeOf(Edits.U, N),
                "a macro decides how many loops this directive takes"};
  else if (N.Kind != Node::Directive || N.HoldsParallelLoop)
    for (const Node *Child : N.Children)
      visit(*Child);
}

Decline Search::verdict() const {
  return Obstacle.value_or(
      Decline{Reason::NoBenefit, placeOf(Edits.U, Code.Nodes.front()), NoGain});
}

BasePairs basesToSeparate(const Body &Code, const Node &Loop) {
  BasePairs Pairs;
  for (const Reference &Write : Code.referencesIn(Loop))
    for (const Reference &Other : Code.referencesIn(Loop))
      if (Write.Writes && Write.At.From && Other.At.From)
        Pairs.insert({Write.At.From, Other.At.From});
  return Pairs;
}

} // namespace hone
