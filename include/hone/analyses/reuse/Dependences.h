// Which references of a Body are sure to run, and which cannot meet.

#ifndef HONE_ANALYSES_REUSE_DEPENDENCES_H
#define HONE_ANALYSES_REUSE_DEPENDENCES_H

#include "hone/analyses/reuse/Body.h"

namespace hone::reuse {

/// Neighbouring statements of one block.
using Span = llvm::ArrayRef<Node *>;

/// Whether \p P is at least 1 anywhere in the body of \p Loop, which may be
/// null.
bool isPositive(const Body &Code, const Polynomial &P, const Node *Loop);

/// Whether \p A and \p B, which have one base, are different memory when both
/// are evaluated in the body of \p Loop.
bool areDistinct(const Body &Code, const Address &A, const Address &B,
                 const Node *Loop);

/// The loops that must be entered for control that starts \p Statements to
/// reach one of \p Wanted; nullopt if no such list is enough.
std::optional<std::vector<const Node *>>
loopsLeadingTo(Span Statements, llvm::ArrayRef<const Reference *> Wanted);

/// The reads among \p Uses, which are of one element and in order, that may
/// come before any of the writes.
std::vector<const Reference *>
exposedReadsOf(llvm::ArrayRef<const Reference *> Uses);

/// A parallel loop whose iterations plainly depend on each other.
std::optional<Decline> findRace(const Unit &U, Body &Code,
                                const Construct &Region);

} // namespace hone::reuse

#endif
