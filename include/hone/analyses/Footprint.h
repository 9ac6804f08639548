// Which bytes a call reads and writes, as a function of what is known on entry.

#ifndef HONE_ANALYSES_FOOTPRINT_H
#define HONE_ANALYSES_FOOTPRINT_H

#include "hone/analyses/Flattened.h"
#include "hone/analyses/Work.h"

namespace hone {

/// The memory that is accessed through one pointer, or one variable.
struct Region {
  std::string Name;    ///< For messages.
  std::string Address; ///< An expression that is valid on entry.
  /// Set if the pointer is a parameter.
  const clang::ParmVarDecl *Parameter = nullptr;
  /// Set if it is a member of a parameter that is passed by value.
  const clang::ParmVarDecl *Holder = nullptr;
  const clang::FieldDecl *Member = nullptr;
  bool IsVariable = false; ///< Address is that of a variable, not its value.

  /// The accesses lie at Address + Offsets * Unit and are Unit bytes long.
  std::string Unit;
  const Range *Offsets = nullptr;

  bool Read = false, Written = false;
  /// An access whose offset has no bound on entry.
  std::optional<Message> Unbounded;
  /// The callers show that it overlaps nothing, so the guard need not.
  bool IsApart = false;
  /// Why other threads may use this memory in the middle of the call.
  std::optional<Message> Shared;
};

struct Footprint {
  std::unique_ptr<RangePool> Pool = std::make_unique<RangePool>();
  std::vector<Region> Regions; ///< Parameters first, in their order.
  /// Variables outside the function that the regions' expressions name.
  std::vector<const clang::VarDecl *> Variables;
  /// Conditions on sizes that the offsets take for granted.
  std::vector<std::string> Layout;
  /// Indices like `threadIdx.y` that a kernel ignores, so that threads which
  /// differ only there make the same writes.
  std::vector<std::string> IgnoredIndices;
  Work Effort; ///< On the host.
  bool MaySetErrno = false;
};

/// Accounts for every access of \p Function, or says which one escapes.
OrDecline<Footprint> footprintOf(const Unit &U, const Flattened &Function);

} // namespace hone

#endif
