// What one cell of a table does, under conditions that are exact.
//
// The slice's conditions hold wherever something may happen. These hold just
// where it does. They have an atom of kind Data for each test that data
// decides, and for each integer that is loaded and only compared.

#ifndef HONE_ANALYSES_RECURSION_TABLE_CELL_H
#define HONE_ANALYSES_RECURSION_TABLE_CELL_H

#include "recursion/slice/Slicer.h"
#include "recursion/table/Table.h"

namespace hone::recursion {

struct Cell {
  /// Some of its calls, by the expressions that make them.
  llvm::DenseMap<const clang::CallExpr *, Formula> Calls;
  /// Its `if` statements outside loops, in order.
  struct Branch {
    const clang::IfStmt *Source;
    Formula When, Test;
  };
  std::vector<Branch> Branches;
  llvm::DenseMap<const clang::Stmt *, Value> Values;

  /// Whether it has no loop, and the members below list all that could go wrong
  /// in it. Otherwise they are incomplete.
  bool IsPlain = true;
  struct Read {
    const clang::Expr *Source;
    std::set<AtomId> Address; ///< The atoms that decide it.
    Formula When;
  };
  std::vector<Read> Reads;
  /// For an atom that stands for a loaded integer: those of its address.
  std::map<AtomId, std::set<AtomId>> Loaded;
  /// Signed arithmetic on control, and on data.
  std::vector<Bound> Bounds;
  llvm::SetVector<const clang::BinaryOperator *> Unbounded;
  /// Where it ends without a result.
  Formula FallsOff;
};

Cell cellOf(Slicer &Sliced);

/// Adds to \p Result what settles in the rows of \p Box.
void findSettled(Proof &P, const Table &Cells, const Cell &Does,
                 const isl::set &Box, Sweep &Result);

} // namespace hone::recursion

#endif
