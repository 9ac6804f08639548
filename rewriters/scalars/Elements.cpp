// Keeps one element in a variable over a run of statements.

#include "scalars/Finder.h"

#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hone::reuse {

/// Calls \p Use for each longest run of \p Statements that \p Fits.
static void forEachRun(Span Statements,
                       llvm::function_ref<bool(Node *const &)> Fits,
                       llvm::function_ref<void(Span)> Use) {
  while (!Statements.empty()) {
    Span Run = Statements.take_while(Fits);
    if (!Run.empty())
      Use(Run);
    Statements =
        Statements.drop_front(std::min(Run.size() + 1, Statements.size()));
  }
}

References Finder::usesOf(const Address &Element, Span Statements) const {
  References Uses;
  for (const Reference &Each :
       Code.referencesIn(*Statements.front(), *Statements.back()))
    if (Each.IsReplaceable && Each.At == Element)
      Uses.push_back(&Each);
  return Uses;
}

void Finder::findElementsIn(const Node &Block) {
  std::map<Address, unsigned> Counts;
  std::vector<const Address *> Reused;
  for (const Reference &Each : Code.referencesIn(Block)) {
    if (!Each.IsReplaceable)
      continue;
    unsigned &Count = Counts[Each.At];
    bool WasReused = Count > 1;
    Count += Each.Repeater == Block.Enclosing ? 1 : 2;
    if (Count > 1 && !WasReused)
      Reused.push_back(&Each.At);
  }
  for (const Address *Element : Reused)
    forEachRun(
        Block.Children,
        [&](const Node *Each) {
          return !Each->HoldsParallelLoop &&
                 !Code.variesIn(*Element, *Each->Whole);
        },
        [&](Span Run) { findRuns(*Element, Run); });
}

/// Tries the whole of \p Statements, the parts of it between obstacles, and
/// each loop in it.
void Finder::findRuns(const Address &Element, Span Statements) {
  References Uses = usesOf(Element, Statements);
  if (Uses.empty())
    return;
  llvm::SetVector<std::pair<Node *const *, size_t>> Runs;
  auto Add = [&](Span Run) {
    while (!Run.empty() && usesOf(Element, Run.take_front()).empty())
      Run = Run.drop_front();
    while (!Run.empty() && usesOf(Element, Run.take_back()).empty())
      Run = Run.drop_back();
    if (!Run.empty())
      Runs.insert({Run.data(), Run.size()});
  };
  Add(Statements);
  for (Temporary::TemporaryKind Kind : {Temporary::Delayed, Temporary::Through})
    forEachRun(
        Statements,
        [&](Node *const &Each) {
          Temporary Trial{Kind, Statements, {{Uses}}};
          return !(Each->JumpsOut && Kind == Temporary::Delayed) &&
                 !separate(Trial, Each, Element);
        },
        Add);
  for (Node *const &Each : Statements)
    if (Each->Kind == Node::Loop)
      Add(Each);
  for (auto [First, Size] : Runs)
    tryRun(Element, {First, Size});
}

void Finder::tryRun(const Address &Element, Span Statements) {
  References Uses = usesOf(Element, Statements);
  bool IsWritten = llvm::any_of(Uses, std::mem_fn(&Reference::Writes));
  for (Temporary::TemporaryKind Kind :
       {Temporary::Read, Temporary::Delayed, Temporary::Through}) {
    if (IsWritten == (Kind == Temporary::Read))
      continue;
    Temporary Made{Kind, Statements, {{Uses}}};
    Made.Slots.front().IsLoaded = !exposedReadsOf(Uses).empty();
    std::optional<Decline> Refused = complete(Made);
    offer(std::move(Made), Refused);
    if (!Refused)
      return;
  }
}

// The load and the store are ones that the original is sure to make as well.
std::optional<Decline> Finder::placeLoad(Temporary &Made) {
  Temporary::Slot &Only = Made.Slots.front();
  if (Only.IsLoaded) {
    auto Loops = loopsLeadingTo(Made.Statements, exposedReadsOf(Only.Uses));
    if (!Loops || !ensureEntered(Made, *Loops, Made.TestsLoad))
      return uncertain(*Only.Uses.front());
  }
  if (Made.Kind != Temporary::Delayed)
    return std::nullopt;
  References Writes = Only.Uses;
  llvm::erase_if(Writes, [](const Reference *Each) { return !Each->Writes; });
  auto Loops = loopsLeadingTo(Made.Statements, Writes);
  if (!Loops || llvm::any_of(Made.Statements, std::mem_fn(&Node::JumpsOut)) ||
      !ensureEntered(Made, *Loops, Made.TestsStore))
    return uncertain(*Writes.front());
  return std::nullopt;
}

/// Serves a loop in which each use is in a statement that is sure to write the
/// element, and to read it first if it ever does.
bool Finder::claimOnDemand(Temporary &Made) {
  const Node &Loop = *Made.Statements.front();
  if (Made.Kind != Temporary::Delayed || Made.Statements.size() > 1 ||
      Loop.Kind != Node::Loop || Loop.JumpsOut)
    return false;
  llvm::SetVector<const Node *> Statements;
  for (const Reference *Use : Made.uses()) {
    const Node &At = *Use->In;
    Span Own = Span(At.Parent->Children)
                   .drop_until([&](const Node *Each) { return Each == &At; })
                   .take_front();
    auto IsCertain = [&](auto Kind) {
      return llvm::any_of(usesOf(Use->At, Own), [&](const Reference *Each) {
        return Each->*Kind && !Each->IsConditional;
      });
    };
    if (At.Kind != Node::Simple || !At.Parent->TakesStatements ||
        !hasRoomAround(Own) || !IsCertain(&Reference::Writes) ||
        (Use->Reads && !IsCertain(&Reference::Reads)) ||
        (Use->Reads && !Spelled.moved(*Use, Own)))
      return false;
    Statements.insert(&At);
  }
  Made.Claiming.assign(Statements.begin(), Statements.end());
  Made.Positive.clear();
  Made.TestsLoad = Made.TestsStore = false;
  return true;
}

std::optional<Decline> Finder::complete(Temporary &Made) {
  Temporary::Slot &Only = Made.Slots.front();
  const Reference &First = *Only.Uses.front();
  if (std::optional<Decline> Refused =
          separate(Made, Made.Statements, First.At))
    return Refused;
  if (std::optional<Decline> Refused = placeLoad(Made);
      Refused && !claimOnDemand(Made))
    return Refused;

  for (const Reference *Each : Only.Uses)
    if (Only.Element.empty() && (Each->Writes || Made.Kind == Temporary::Read))
      Only.Element = Spelled.moved(*Each, Made.Statements).value_or("");
  if (Only.Element.empty())
    return inMacro(First);
  if (std::optional<Decline> Refused = spellUses(Made, Only.Element))
    return Refused;

  const Node &Start = *Made.Statements.front();
  if (Made.Kind == Temporary::Delayed && !Only.IsLoaded && !First.Reads &&
      First.In == &Start && Start.Whole == Start.Core &&
      Spelled.leadsStatement(First) &&
      usesOf(First.At, Made.Statements.take_front()).size() == 1)
    Made.Declaring = &First;

  for (const Reference *Each : Only.Uses)
    for (const Node *Loop = Each->Repeater;
         Each->Writes && Loop != Start.Enclosing; Loop = Loop->Enclosing)
      if (std::optional<Decline> Refused = keepInOrder(Made, *Loop))
        return Refused;
  return std::nullopt;
}

} // namespace hone::reuse
