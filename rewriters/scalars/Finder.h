// Finds every temporary that would be right by itself.
//
// The first and the last statement of each hold one of its references. So where
// two overlap, one has a reference among the statements of the other, which has
// checked it. Choice.cpp sees to the little else that two together need.

#ifndef HONE_REWRITERS_SCALARS_FINDER_H
#define HONE_REWRITERS_SCALARS_FINDER_H

#include "scalars/Temporary.h"

namespace hone::reuse {

class Finder {
public:
  Finder(const Unit &U, Body &Code, const Spelling &Spelled,
         Surroundings &Around)
      : U(U), Code(Code), Spelled(Spelled), Around(Around) {}

  void run();

  std::vector<Temporary> Found;
  std::optional<Decline> Obstacle;

private:
  // Elements.cpp: one element over a run of statements.
  void findElementsIn(const Node &Block);
  void findRuns(const Address &Element, Span Statements);
  void tryRun(const Address &Element, Span Statements);
  std::optional<Decline> complete(Temporary &Made);
  std::optional<Decline> placeLoad(Temporary &Made);
  bool claimOnDemand(Temporary &Made);
  References usesOf(const Address &Element, Span Statements) const;

  // Windows.cpp: neighbouring elements along a loop.
  void findWindowsOf(Span Loop);
  void tryWindow(Span Loop, std::vector<Temporary::Slot> Slots);
  std::optional<Decline> completeWindow(Temporary &Made);
  std::optional<Decline> placePreloads(Temporary &Made);
  std::optional<Decline> placeRefill(Temporary &Made);

  // Finder.cpp: what both need.
  /// Checks what else happens in \p Statements while \p Made holds \p Elements.
  std::optional<Decline> separate(Temporary &Made, Span Statements,
                                  llvm::ArrayRef<Address> Elements);
  /// Sees to it that \p Loops are entered. Sets \p IsTested if that takes the
  /// entry test.
  bool ensureEntered(Temporary &Made, llvm::ArrayRef<const Node *> Loops,
                     bool &IsTested);
  bool ensurePositive(Temporary &Made, const Polynomial &P, const Node *Loop);
  std::optional<Decline> spellUses(Temporary &Made, llvm::StringRef Element);
  std::optional<Decline> findUnseenMemory() const;
  bool hasRoomAround(Span Statements) const;
  void offer(Temporary Made, std::optional<Decline> Refused);
  Decline uncertain(const Reference &Use) const;
  Decline inMacro(const Reference &Use) const;

  // Ordering.cpp.
  std::optional<Decline> keepInOrder(Temporary &Made, const Node &Loop);
  bool ensureCountable(Temporary &Made, const Node &Loop);

  // Savings.cpp.
  Savings savingsOf(const Temporary &Made) const;

  const Unit &U;
  Body &Code;
  const Spelling &Spelled;
  Surroundings &Around;
  double ObstacleWorth = 0;
};

} // namespace hone::reuse

#endif
