// What holds a nest back, and which remedies would help. Nothing here bears on
// correctness.

#ifndef HONE_ANALYSES_SCHEDULE_COSTS_H
#define HONE_ANALYSES_SCHEDULE_COSTS_H

#include "hone/analyses/schedule/AffineNest.h"

namespace hone::schedule {

double operationsOf(const Statement &Own);

/// Some statements, each with the loops that have no place yet.
using Group = std::map<int, std::vector<int>>;

/// The loops of a sum that a tile of registers suits.
struct Product {
  int Statement, Target; ///< The sum, and its use that accumulates.
  int Rows, Columns;
  std::vector<int> Outer; ///< These repeat the rows.
};

/// Each question is about the first loop of a group, which all its statements
/// share.
class Costs {
public:
  Costs(const AffineNest &Nest, const Group &All);

  int hottest() const { return Hottest; }
  /// Whether \p Statement takes a fair share of the group's time.
  bool isHot(int Statement) const;
  /// The innermost loop of \p Statement that a compiler would not unroll.
  int innerLoopOf(int Statement) const;
  Move moveOf(const Use &Access, int Loop) const;

  /// Every operand that changes with the columns serves many rows.
  std::optional<Product> product() const;
  /// Neighbouring iterations use neighbouring elements, while the inner loop
  /// waits for itself or jumps.
  bool wantsVectors() const;
  /// Whether a hot inner loop walks down columns.
  bool jumps() const;
  /// The inner loop waits for itself, and other iterations could fill the gaps.
  bool wantsSums() const;
  /// The arrays along which the hot inner loops move.
  size_t streams() const;
  /// Each iteration adds to the same row.
  bool sharesRow() const;
  /// Each iteration adds little to the same row.
  bool wantsJam() const;
  /// Each iteration sweeps the same arrays with a stencil.
  bool wantsTimeTile() const;
  /// Each iteration of the hottest statement's outer two loops writes elements
  /// of its own.
  bool fillsGrid() const;
  /// A loop whose strips would keep a column's cache lines in use, or None.
  int loopToTile() const;
  /// Whether no compiler would vectorise \p Statement along the first loop.
  bool isSerial(int Statement) const;
  /// Much could be vectorised, but for a statement that is serial.
  bool wantsStrips() const;
  /// But for its ends, or one element, the loop could be vectorised.
  bool wantsEdges() const;
  /// The iteration that writes an element which all the others read.
  std::optional<Polynomial> pivot() const;

private:
  bool isShort(int Loop) const;
  bool hasRoom(int Loop, int64_t Trips) const;
  double tripsOf(int Loop) const;
  double weightOf(int Statement) const;
  /// The statements that share the inner loop of \p Statement.
  std::vector<int> bodyOf(int Statement) const;
  std::vector<const Use *> usesIn(llvm::ArrayRef<int> Body) const;
  bool isPlain(llvm::ArrayRef<int> Body) const;
  bool allHot(llvm::function_ref<bool(llvm::ArrayRef<int>, int)> Test) const;
  bool steps(llvm::ArrayRef<int> Body, int Loop) const;
  size_t jumpsOf(llvm::ArrayRef<int> Body, int Loop) const;
  double storesIn(llvm::ArrayRef<int> Body, int Loop) const;
  bool waits(llvm::ArrayRef<int> Body, int Loop, bool ForSums = true) const;
  std::optional<Product> productOf(int Summing, int Target) const;

  const AffineNest &Nest;
  const Group &All;
  int First, Hottest;
};

} // namespace hone::schedule

#endif
