// Which bytes a region reads and writes, as a function of what is known on
// entry.

#ifndef HONE_ANALYSES_FOOTPRINT_H
#define HONE_ANALYSES_FOOTPRINT_H

#include "hone/analyses/Decline.h"
#include "hone/analyses/Work.h"

namespace hone {

/// Stands for the subscript in the address of a row.
constexpr llvm::StringLiteral RowCounter = "hone_row";

/// A call of an accessor, with other values for its subscripts.
struct Corner {
  std::vector<std::string> Text; ///< Before, between and after Subscripts.
  std::vector<const Range *> Subscripts;

  bool operator==(const Corner &) const = default;
};

/// The memory that is accessed through one pointer, or one variable.
struct Buffer {
  int Base = 0;
  std::string Name;    ///< For messages.
  Place Where;         ///< Of an access.
  Location Source;     ///< The pointer or the variable, if it has a name.
  std::string Address; ///< An expression that is valid on entry,
  std::vector<const Range *> Needs; ///< once these are known to be positive.
  /// Set if the pointer is a parameter.
  const clang::ParmVarDecl *Parameter = nullptr;
  /// Set if it is a member of a parameter that is passed by value.
  const clang::ParmVarDecl *Holder = nullptr;
  const clang::FieldDecl *Member = nullptr;
  bool IsVariable = false; ///< Address is that of a variable, not its value.

  /// The accesses lie at Address + Offsets * Unit and are Unit bytes long.
  std::string Unit;
  const Range *Offsets = nullptr;
  /// Conditions on sizes that the offsets take for granted.
  std::vector<std::string> Layout;
  /// If set, Address names RowCounter, which takes these values, about so many.
  const Range *Rows = nullptr, *RowCount = nullptr;
  /// In place of an address: the accesses lie between these elements.
  std::vector<Corner> Corners;
  /// The bytes from its start, if all its accesses have the same.
  std::optional<Polynomial> OnlyOffset;

  bool Read = false, Written = false;
  /// An access whose offset has no bound on entry.
  std::optional<Message> Unbounded;
  /// The callers show that it overlaps nothing, so the guard need not.
  bool IsApart = false;
  /// Why other threads may use this memory in the middle of the call.
  std::optional<Message> Shared;

  /// All the formulas that a guard evaluates for it.
  std::vector<const Range *> ranges() const;
};

struct Footprint {
  std::shared_ptr<RangePool> Pool;
  std::vector<Buffer> Buffers; ///< Parameters first, in their order.
  /// Indices like `threadIdx.y` that a kernel ignores, so that threads which
  /// differ only there make the same writes.
  std::vector<std::string> IgnoredIndices;
  Work Effort; ///< On the host.
  bool MaySetErrno = false;
};

} // namespace hone

#endif
