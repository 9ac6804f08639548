// Loops that are proved to do what a recursion does, and the guard under which.

#ifndef HONE_ANALYSES_RECURSION_SOLUTION_H
#define HONE_ANALYSES_RECURSION_SOLUTION_H

#include "hone/analyses/recursion/Slice.h"

namespace hone::recursion {

/// From Low to High inclusive, in givens.
struct Interval {
  Polynomial Low, High;

  bool operator==(const Interval &) const = default;
};

/// A sum of products of intervals.
using Extent = std::vector<std::vector<Interval>>;

/// What must hold on entry, in the order in which it may be tested.
struct Conditions {
  /// The proof takes these to have no more than WideBits.
  std::set<AtomId> Wide;
  std::vector<Formula> Sizes;
  /// Each is a power of Radix.
  std::vector<Polynomial> Powers;
  int64_t Radix = 0;
  std::vector<std::pair<Extent, IntegerType>> Fits;
  /// The offsets within a row differ by less than the stride between rows.
  std::vector<std::pair<Extent, Polynomial>> Rows;
  /// In elements.
  llvm::MapVector<const Array *, Extent> Ranges;
  /// The rows and the columns of jagged arrays.
  llvm::MapVector<const Array *, std::pair<Interval, Interval>> Jagged;
  /// A jagged array is apart from itself if its rows are.
  std::vector<std::pair<const Array *, const Array *>> Apart;
};

struct Node {
  enum NodeKind { Loop, Branch, Run } Kind = Run;
  AtomId Counter = 0;
  Polynomial First;
  int64_t Step = 1;
  Formula Test;
  std::vector<Node> Body, Else;
  /// With its control values in terms of the counters around it.
  Statement Code;
};

/// The part of a function that decides which calls it makes.
struct Demand {
  enum DemandKind {
    Copy,    ///< The statement Code.
    Declare, ///< Variable, with its initialiser.
    Mark,    ///< The recursive call Code.
    Branch,  ///< On the expression Code.
    Loop,    ///< With the header of Code.
    Block,
    Return,
  } Kind = Block;
  const clang::Stmt *Code = nullptr;
  const clang::VarDecl *Variable = nullptr;
  std::vector<Demand> Body, Else;
};

/// Fills every cell of a table, without marking those that calls reach.
struct Sweep {
  /// The entries for which it is proved. The others run the original.
  Formula When;
  /// The recursion reaches every cell that makes a call, so it is no quicker.
  bool WastesNothing = false;
  /// Signed arithmetic that may overflow in a cell which no call reaches.
  std::vector<const clang::BinaryOperator *> Wrapped;
  /// Once a cell has all these outcomes, so has the rest of its row.
  std::vector<std::pair<const clang::IfStmt *, bool>> Settles;
  /// All arguments with data in them, if they need no check from there on.
  std::vector<const clang::BinaryOperator *> Slides;
  /// The program's functions on whose bodies all this rests.
  llvm::SetVector<const clang::FunctionDecl *> Helpers;

  bool splitsRows() const { return !Settles.empty() || !Slides.empty(); }
};

struct Table {
  /// Indices count from the side where the recursion ends, so that a callee's
  /// come lexicographically before its caller's.
  struct Axis {
    AtomId Coordinate = 0;
    const clang::ParmVarDecl *Parameter = nullptr;
    Interval Values;
    bool EndsLow = true;
  };
  std::vector<Axis> Axes;
  /// A callee lies at most so many rows before its caller.
  std::optional<int64_t> Reach;
  /// Data is in some argument, so a callee may lie outside the table.
  bool IsChecked = false;
  /// The axes whose lengths, summed, bound the depth of the recursion. Empty if
  /// none is known.
  std::vector<unsigned> Descents;
  /// The axes along which no call goes up, and all but one go down. A short one
  /// keeps the number of calls to a low power of the depth.
  std::vector<unsigned> Ladders;
  Demand Marking;
  std::optional<Sweep> Whole;
  /// Cells may store different numbers in errno, of which the last counts.
  bool WatchesErrno = false;
};

struct Solution {
  enum SolutionKind { Chain, Cover, Tabulation } Kind = Chain;
  std::unique_ptr<Slice> Code;
  Conditions Guard;
  std::vector<Node> Nest;
  Table Cells;

  /// The guard keeps every written array apart from all others.
  bool IsSeparated = false;
  bool IsReordered = false, WantsTiles = false;
  /// One statement in three loops, which Polly may take for a matrix product.
  bool IsProduct = false;
  /// Frames stay on the stack, or each does too little to pay for its call.
  bool SavesCalls = false;
};

OrDecline<Solution> solve(Unit &U, const Cycle &Calls);

} // namespace hone::recursion

#endif
