// The functions that fill a table. All take the recursion's own parameters, so
// a call needs only another name and the table.

#ifndef HONE_REWRITERS_RECURSION_TABLETEXT_H
#define HONE_REWRITERS_RECURSION_TABLETEXT_H

#include "recursion/Source.h"

namespace hone::recursion {

/// What the ways to fill a table share.
class TableText {
public:
  TableText(Source &Written,
            llvm::function_ref<std::string(llvm::StringRef)> NameFor);

  /// Of a function that takes the table, \p Extra and the entry's parameters.
  std::string head(const std::string &Specifiers, const std::string &Name,
                   llvm::StringRef Qualifier,
                   const std::string &Extra = "") const;
  void define(const std::string &Head, const std::string &Body);
  /// Defines a function with the entry's body.
  void copy(const std::string &Head, const std::vector<Edit> &Edits);
  /// Defines a function that runs \p Start, opens the table by \p Open and runs
  /// \p Loops, which leave the result in Known. Returns its call.
  std::string defineFiller(const std::string &Name, bool Flattens,
                           const std::string &Start, const std::string &Open,
                           const std::string &Loops, const std::string &Holds);

  /// With \p AtCurrent, for the table's current cell; then \p Column, if given,
  /// is the argument for the last axis.
  std::string callOf(const std::string &Name, const std::string &First,
                     bool AtCurrent, const std::string &Column = "");
  std::string current(size_t Axis) const;
  std::string typeOf(const recursion::Table::Axis &Axis);
  /// A statement that sets Known to the cell at the parameters in \p Address.
  std::string load(const std::string &Address) const;
  /// A block that stores \p Value in the current cell.
  std::string store(const std::string &Value) const;
  /// Statements that run \p Work and return \p Holds, or 1 if that is "". If
  /// errno is watched they fail where \p Work sets it, and the original runs.
  std::string attempt(const std::string &Work, const std::string &Holds) const;

  Source &Written;
  const FunctionText &Entry;
  const recursion::Table &Cells;
  llvm::function_ref<std::string(llvm::StringRef)> NameFor;
  /// Local variables, and the parameters as a cell's three coordinates.
  std::string Table, Known, Result, Scratch, Error, Here;
  std::string Returns; ///< The specifiers of a function that gives a cell.
  Signature Takes;     ///< Of a filler.
  std::vector<Piece> Parts;
};

/// Both define a filler, and return its call. The second returns "" if the
/// table has no sweep that can be written.
std::string writeMarked(TableText &Text);
std::string writeSweep(TableText &Text);

} // namespace hone::recursion

#endif
