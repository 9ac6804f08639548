// Carries elements from one iteration to the next.
//
// Slot K of a window holds the element that slot 0 will hold K iterations
// later. At the top of the body all slots but the last are right: the loads in
// front of the loop or the moves at the end of the body have set them. Stores
// stay where they are, so a `break` needs nothing.

#include "scalars/Finder.h"

using namespace clang;

namespace hone::reuse {

constexpr int64_t MaxDistance = 8;

void Finder::findWindowsOf(Span Loop) {
  const Node &Own = *Loop.front(), &Inside = *Own.Children.front();
  if (!Own.Counts || !Own.Counts->step() || !Own.Counts->Start ||
      Own.HoldsParallelLoop || Own.IsContinued || !Inside.TakesStatements)
    return;
  std::map<Address, References> Left;
  std::vector<Address> InOrder;
  for (const Reference &Each : Code.referencesIn(Inside)) {
    if (!Each.IsReplaceable || Code.variesIn(Each.At, *Inside.Whole) ||
        Code.shifted(Each.At, *Own.Counts, 1) == Each.At)
      continue;
    // The header may change other variables than the counter.
    Address Start = Each.At;
    for (Step &Part : Start.Path)
      Part.Index = Code.Values.replace(Part.Index, Own.Counts->Id, 0);
    if (Code.variesIn(Start, *Own.Whole))
      continue;
    InOrder.push_back(Each.At);
    Left[Each.At].push_back(&Each);
  }

  for (const Address &Seed : InOrder) {
    if (!Left.contains(Seed))
      continue;
    std::vector<Temporary::Slot> Slots;
    for (int64_t Distance = -MaxDistance; Distance <= MaxDistance; ++Distance) {
      auto Entry = Left.extract(Code.shifted(Seed, *Own.Counts, Distance));
      Slots.push_back({Entry ? Entry.mapped() : References()});
    }
    tryWindow(Loop, std::move(Slots));
  }
}

/// Tries the window, and failing that the parts of it between its gaps.
void Finder::tryWindow(Span Loop, std::vector<Temporary::Slot> Slots) {
  auto IsGap = [](const Temporary::Slot &Each) { return Each.Uses.empty(); };
  // A slot that is only written has nothing to get from the one above.
  Slots.erase(Slots.begin(), llvm::find_if(Slots, [](const auto &Each) {
                return !exposedReadsOf(Each.Uses).empty();
              }));
  while (!Slots.empty() && IsGap(Slots.back()))
    Slots.pop_back();
  if (Slots.size() < 2)
    return;

  Temporary Made{Temporary::Window, Loop, Slots};
  Made.Slots.back().IsLoaded = !exposedReadsOf(Slots.back().Uses).empty();
  std::optional<Decline> Refused = completeWindow(Made);
  offer(std::move(Made), Refused);
  if (auto Gap = llvm::find_if(Slots, IsGap); Gap != Slots.end()) {
    tryWindow(Loop, {Slots.begin(), Gap});
    tryWindow(Loop, {Gap, Slots.end()});
  }
}

/// Each load in front of the loop is of an element that the original reads: in
/// the first iteration, or if the slot is a gap, in a later one.
std::optional<Decline> Finder::placePreloads(Temporary &Made) {
  const Node &Loop = *Made.Statements.front();
  const Counter &Counts = *Loop.Counts;
  const Reference *Model = nullptr;
  int64_t Later = 0;
  for (Temporary::Slot &Each : llvm::drop_end(Made.Slots)) {
    References Reads = exposedReadsOf(Each.Uses);
    auto Loops = loopsLeadingTo(Loop.Children.front()->Children, Reads);
    Later =
        Loops && ensureEntered(Made, *Loops, Made.TestsLoad) ? 0 : Later + 1;
    if (Later == 0)
      Model = Reads.front();
    if (!Model ||
        (Later &&
         (!Each.Uses.empty() || Loop.IsBrokenOff || !Counts.Lead ||
          !ensurePositive(Made, *Counts.Lead - Later * std::abs(*Counts.step()),
                          Loop.Enclosing))))
      return uncertain(*Made.uses().front());
    std::optional<std::string> Element =
        Spelled.moved(*Model, Made.Statements, &Loop, Later);
    if (!Element)
      return inMacro(*Model);
    Each.Element = *Element;
    Each.IsLoaded = true;
  }
  if (!ensureEntered(Made, &Loop, Made.TestsLoad))
    return uncertain(*Model);
  return std::nullopt;
}

std::optional<Decline> Finder::placeRefill(Temporary &Made) {
  const Node &Inside = *Made.Statements.front()->Children.front();
  Temporary::Slot &Last = Made.Slots.back();
  const Reference &First = *Last.Uses.front();
  Span Rest = Span(Inside.Children).drop_until([&](const Node *Each) {
    return First.In->isWithin(*Each);
  });
  Made.Refill = Rest.front();

  References Setting = Last.IsLoaded ? exposedReadsOf(Last.Uses) : Last.Uses;
  auto Loops = loopsLeadingTo(Rest, Setting);
  if (!Loops || !ensureEntered(Made, *Loops, Made.TestsLoad))
    return uncertain(First);
  std::optional<std::string> Element = Spelled.moved(First, Rest.take_front());
  if (!Element || !hasRoomAround(Rest) || !Spelled.Text.openerOf(Inside))
    return inMacro(First);
  Last.Element = *Element;
  return std::nullopt;
}

std::optional<Decline> Finder::completeWindow(Temporary &Made) {
  const Node &Loop = *Made.Statements.front();
  const Reference &First = *Made.Slots.front().Uses.front();
  std::vector<Address> Elements;
  Elements.reserve(Made.Slots.size());
  for (size_t Distance = 0; Distance < Made.Slots.size(); ++Distance)
    Elements.push_back(Code.shifted(First.At, *Loop.Counts, Distance));

  // With a stride of 0 at run time, a write would belong in every slot.
  for (auto [Number, Each] : llvm::enumerate(Made.Slots))
    for (auto [Distance, Element] : llvm::enumerate(Elements))
      for (const Reference *Use : Each.Uses)
        if (Use->Writes && Distance != Number &&
            !areDistinct(Code, Use->At, Element, &Loop))
          return Decline{Reason::MayOverlap,
                         U.placeOf(Use->Written->getBeginLoc()),
                         quoted(U, *Use->Written) +
                             " may be the same element in each iteration"};
  // In the header the counter is that of another iteration.
  for (const Reference &Each : Code.referencesIn(Loop))
    if (Each.In == &Loop && Each.Writes)
      return Decline{Reason::MayOverlap, U.placeOf(Each.Written->getBeginLoc()),
                     "the loop's header writes " + quoted(U, *Each.Written)};

  if (std::optional<Decline> Refused =
          separate(Made, Made.Statements, Elements))
    return Refused;
  if (std::optional<Decline> Refused = placePreloads(Made))
    return Refused;
  if (std::optional<Decline> Refused = placeRefill(Made))
    return Refused;
  if (std::optional<Decline> Refused =
          spellUses(Made, Made.Slots.front().Element))
    return Refused;
  return keepInOrder(Made, Loop);
}

} // namespace hone::reuse
