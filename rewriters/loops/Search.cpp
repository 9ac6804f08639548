#include "loops/Search.h"

#include "region/NestPlanner.h"

using namespace clang;

namespace hone {

using namespace reuse;
using schedule::Description;
using schedule::Optimised;
using schedule::Refusal;

namespace {

class Search {
public:
  Search(const NestEditor &Edits, Body &Code, Surroundings &Around,
         bool IsEager)
      : Edits(Edits), Code(Code), Around(Around), IsEager(IsEager) {}

  OrDecline<std::deque<Reordering>> run() {
    visit(Code.Nodes.front());
    if (Found.empty())
      return Obstacle ? *Obstacle : idle(Code.Nodes.front());
    return std::move(Found);
  }

private:
  Place placeOf(const Node &N) const {
    return Edits.U.placeOf(
        Edits.U.sources().getExpansionLoc(N.Whole->getBeginLoc()));
  }

  Decline idle(const Node &N) const {
    return {Reason::NoBenefit, placeOf(N), NoGain};
  }

  Decline explain(const Refusal &Why, const Node &Loop,
                  const Description &Source) const {
    if (Why.Kind == Refusal::NoGain)
      return idle(Loop);
    if (Why.Kind == Refusal::TooComplex)
      return {Reason::TooComplex, placeOf(Loop),
              "its budget was spent before a better order was proved"};
    return {Reason::LoopOrder,
            placeOf(*Source.Statements[Why.Statement].Written.front()),
            "a faster order could change what this statement finds or leaves "
            "in '" +
                Source.Arrays[Why.Array].Name + "'"};
  }

  std::optional<Decline> reorder(const Node &Loop) {
    if (std::optional<Decline> Refused = Edits.findObstacleIn(Loop))
      return Refused;
    OrDecline<Description> Described = schedule::describe(Code, Loop, Edits);
    if (auto *Refused = std::get_if<Decline>(&Described))
      return *Refused;
    Description &Source = std::get<Description>(Described);
    Source.Nest.IsEager = IsEager;
    Source.Nest.IsRepeated = Loop.Enclosing;
    std::variant<Optimised, Refusal> Order = schedule::optimise(Source.Nest);
    if (auto *Why = std::get_if<Refusal>(&Order))
      return explain(*Why, Loop, Source);
    for (auto [Written, Other] : basesToSeparate(Code, Loop))
      if (std::optional<Decline> Refused = Around.objectionTo(*Written, *Other))
        return Refused;
    if (!llvm::all_of(
            Source.Statements,
            [&](const auto &Each) { return Edits.canCopy(Each.Written); }) ||
        !llvm::all_of(Source.Definitions, [&](const auto &Each) {
          return Edits.canCopy(Each.Written);
        }))
      return Decline{Reason::MacroDefinition, placeOf(Loop),
                     "a macro writes, or may write, more than one of its "
                     "statements"};
    Found.push_back(
        {Loop, std::move(Source), std::move(std::get<Optimised>(Order))});
    return std::nullopt;
  }

  void visit(const Node &N) {
    if (N.Kind == Node::Loop && !N.Binder && N.Parent->TakesStatements) {
      std::optional<Decline> Refused = reorder(N);
      if (!Refused)
        return;
      // What an inner loop has to say is more to the point.
      if (!isIdle(Refused->Why) && !isa<WhileStmt, DoStmt>(N.Core) &&
          (!Obstacle || Obstacle->Why == Reason::UnsupportedRegion))
        Obstacle = Refused;
    }
    // Outside a shared loop, threads would see each other's stores in another
    // order.
    if (N.Kind == Node::Directive && Edits.mayBindMore(N))
      Obstacle = {Reason::MacroDefinition, placeOf(N),
                  "a macro decides how many loops this directive takes"};
    else if (N.Kind != Node::Directive || N.HoldsParallelLoop)
      for (const Node *Child : N.Children)
        visit(*Child);
  }

  const NestEditor &Edits;
  Body &Code;
  Surroundings &Around;
  bool IsEager;
  std::deque<Reordering> Found;
  std::optional<Decline> Obstacle;
};

} // namespace

BasePairs basesToSeparate(const Body &Code, const Node &Loop) {
  BasePairs Pairs;
  for (const Reference &Write : Code.referencesIn(Loop))
    for (const Reference &Other : Code.referencesIn(Loop))
      if (Write.Writes && Write.At.From && Other.At.From)
        Pairs.insert({Write.At.From, Other.At.From});
  return Pairs;
}

OrDecline<std::deque<Reordering>> findReorderings(const NestEditor &Edits,
                                                  Body &Code,
                                                  Surroundings &Around,
                                                  bool IsEager) {
  return Search(Edits, Code, Around, IsEager).run();
}

} // namespace hone
