#include "scalars/Finder.h"

using namespace clang;

namespace hone::reuse {

References Temporary::uses() const {
  References All;
  for (const Slot &Each : Slots)
    llvm::append_range(All, Each.Uses);
  return All;
}

unsigned Temporary::registers(const ASTContext &AST) const {
  return !Claiming.empty() +
         Slots.size() *
             llvm::divideCeil(
                 AST.getTypeSize(uses().front()->Written->getType()), 32);
}

void Finder::run() {
  for (const Node &Block : Code.Nodes) {
    if (Block.Kind != Node::Block || !Block.TakesStatements)
      continue;
    findElementsIn(Block);
    for (Node *const &Each : Block.Children)
      if (Each->Kind == Node::Loop)
        findWindowsOf(Each);
  }
  if (Found.empty() && !Obstacle)
    Obstacle = findUnseenMemory();
}

/// What may hide reuse in a loop that one thread runs.
std::optional<Decline> Finder::findUnseenMemory() const {
  for (const Node &Loop : Code.Nodes) {
    if (Loop.Kind != Node::Loop || Loop.HoldsParallelLoop)
      continue;
    if (Loop.Fence && Loop.Fence->Why == Reason::OpaqueCall)
      return Loop.Fence;
    for (const Reference &Each : Code.referencesIn(Loop))
      if (!Each.At.From && Each.Written->getType()->isArithmeticType())
        return Decline{Reason::IndirectPointer,
                       U.placeOf(Each.Written->getBeginLoc()),
                       "hone cannot tell which array " +
                           quoted(U, *Each.Written) + " is in"};
  }
  return std::nullopt;
}

void Finder::offer(Temporary Made, std::optional<Decline> Refused) {
  Made.Saved = savingsOf(Made);
  if (Made.Saved.Nominal <= 0)
    return;
  if (!Refused)
    return Found.push_back(std::move(Made));
  if (Made.Saved.Real > ObstacleWorth) {
    ObstacleWorth = Made.Saved.Real;
    Obstacle = std::move(Refused);
  }
}

Decline Finder::uncertain(const Reference &Use) const {
  return {Reason::UncertainAccess, U.placeOf(Use.Written->getBeginLoc()),
          quoted(U, *Use.Written) + " may not be accessed at all"};
}

Decline Finder::inMacro(const Reference &Use) const {
  return {Reason::MacroDefinition, U.placeOf(Use.Written->getBeginLoc()),
          "a macro or a local name keeps " + quoted(U, *Use.Written) +
              " from being written elsewhere"};
}

bool Finder::hasRoomAround(Span Statements) const {
  return (Statements.front()->Whole == &Code.Whole ||
          Spelled.Text.tokenBefore(*Statements.front())) &&
         Spelled.Text.lastTokenOf(*Statements.back()->Whole);
}

std::optional<Decline> Finder::separate(Temporary &Made, Span Statements,
                                        ArrayRef<Address> Elements) {
  References Own = Made.uses();
  std::string Name = quoted(U, *Own.front()->Written);
  // Rows are told apart by a test too.
  if (std::optional<Decline> Refused =
          Around.objectionTo(*Elements.front().From, *Elements.front().From))
    return Refused;
  for (const Node *Each : Statements)
    if (std::optional<Decline> Refused = Each->Fence) {
      Refused->Text += ", while " + Name + " would be in a variable";
      return Refused;
    }

  for (const Reference &Other :
       Code.referencesIn(*Statements.front(), *Statements.back())) {
    // Unless a store is delayed, memory is right for whoever reads it.
    if ((!Other.Writes && Made.Kind != Temporary::Delayed) ||
        llvm::is_contained(Own, &Other))
      continue;
    auto Refuse = [&](Reason Why, StringRef Link) {
      return Decline{Why, U.placeOf(Other.Written->getBeginLoc()),
                     quoted(U, *Other.Written) + Link.str() + Name};
    };
    if (!Other.At.From)
      return Refuse(Reason::IndirectPointer,
                    " is reached through a pointer that may lead to ");
    if (Other.At.From == Elements.front().From) {
      if (!llvm::all_of(Elements, [&](const Address &Each) {
            return areDistinct(Code, Each, Other.At, Other.In->Enclosing);
          }))
        return Refuse(Reason::MayOverlap, " may be the same element as ");
      continue;
    }
    if (Other.At.From->IsLocal)
      continue;
    if (std::optional<Decline> Refused =
            Around.objectionTo(*Elements.front().From, *Other.At.From))
      return Refused;
    Made.Apart.push_back(&Other);
  }
  return std::nullopt;
}

bool Finder::ensurePositive(Temporary &Made, const Polynomial &P,
                            const Node *Loop) {
  if (isPositive(Code, P, Loop))
    return true;
  if (P.asNumber() || !Around.canAssumePositive(P))
    return false;
  Made.Positive.push_back(P);
  return true;
}

bool Finder::ensureEntered(Temporary &Made, ArrayRef<const Node *> Loops,
                           bool &IsTested) {
  for (const Node *Loop : Loops) {
    if (const std::optional<Counter> &Counts = Loop->Counts;
        Counts && (Counts->AlwaysRuns ||
                   (Counts->Lead &&
                    ensurePositive(Made, *Counts->Lead, Loop->Enclosing))))
      continue;
    // If the test fails, no use of the temporary may run.
    std::optional<std::string> Test = Spelled.entryTestOf(*Loop);
    if (!Test || Made.Statements.size() > 1 ||
        Made.Statements.front() != Loop ||
        llvm::any_of(Made.uses(), [&](auto *Each) { return Each->In == Loop; }))
      return false;
    Made.EntryTest = *Test;
    IsTested = true;
  }
  return true;
}

std::optional<Decline> Finder::spellUses(Temporary &Made, StringRef Element) {
  References Uses = Made.uses();
  for (const Reference *Each : Uses)
    if (!Spelled.extentOf(*Each) ||
        (Each->Writes && Made.Kind != Temporary::Delayed &&
         !Spelled.leadsStatement(*Each)))
      return inMacro(*Each);
  std::optional<std::string> Type = Spelled.typeOf(*Uses.front(), Element);
  if (!Type || !hasRoomAround(Made.Statements))
    return inMacro(*Uses.front());
  Made.Type = *Type;
  return std::nullopt;
}

} // namespace hone::reuse
