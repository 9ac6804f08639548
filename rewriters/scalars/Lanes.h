// Runs several iterations of a loop side by side, so that their sums do not
// wait for each other. Each sum keeps its order.
//
//   for (int i = 0; i < n; i++) {
//     y[i] = 0;
//     for (int j = 0; j < m; j++) y[i] += a[i][j] * x[j];
//   }
//
// becomes
//
//   int i_first = 0;
//   for (; i_first < n && n - i_first >= 4; i_first += 4) {
//     for (int i = i_first; i != i_first + 4; i++) y[i] = 0;
//     for (int j = 0; j < m; j++)
//       for (int i = i_first; i != i_first + 4; i++) y[i] += a[i][j] * x[j];
//   }
//   for (int i = i_first; i < n; i++) { /* the same */ }

#ifndef HONE_REWRITERS_SCALARS_LANES_H
#define HONE_REWRITERS_SCALARS_LANES_H

#include "scalars/Temporary.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace hone::reuse {

/// A loop whose body is a head, an innermost loop and a tail.
struct Lanes {
  const Node &Outer, &Inner;
  Span Head, Tail;
  /// The inner loop ends at the outer counter. The lanes then share the first
  /// one's iterations, and each runs its others in front of its tail.
  bool IsTriangular = false;
  /// Neighbouring lanes access neighbouring elements.
  bool AreVectors = false;
  /// If set, the loop around Outer. The lanes are then all of Outer's
  /// iterations in Count of these.
  const Node *Rows = nullptr;
  unsigned Count = 0;
  /// With Rows, how many of Inner's iterations run at a time.
  static constexpr unsigned Steps = 4;
  /// The uses of a sum that may stay in a variable while the lanes share the
  /// inner loop, where a compiler would not see that.
  References Held;
  /// Variables of which each lane has a value of its own.
  std::vector<const clang::VarDecl *> Own;
  /// Declarations in the head that may be repeated wherever they are needed.
  std::set<const Node *> Repeated;
  /// What the guard must find to be at least 1.
  std::vector<Polynomial> Positive;
};

/// The lanes of a body, and the edits that put them in place.
struct Interleaving {
  std::vector<Lanes> Nests;
  std::vector<Edit> Edits;
  std::optional<Decline> Obstacle; ///< To the guard of others.
};

/// In a restrict function, a reference must be replaceable only if no other
/// base can reach what is written through its own. Elsewhere the guard must
/// keep the pairs of basesToSeparate() apart.
Interleaving interleave(Unit &U, Body &Code, const Spelling &Spelled,
                        Surroundings &Around);

using BasePairs = llvm::SetVector<std::pair<const Base *, const Base *>>;
/// Each base that \p Loop writes, with each that it accesses.
BasePairs basesToSeparate(const Body &Code, const Node &Loop);

/// The edits of the file, or none if the loops' text cannot be taken apart.
std::vector<Edit> editsFor(Unit &U, const Body &Code, const Spelling &Spelled,
                           const Lanes &Found, std::set<std::string> &Names);

/// Settles which variables the lanes need copies of. Fails if they would share
/// one.
bool separateVariables(const Body &Code, Lanes &Found);

/// Whether a call in \p Found could tell in which order the lanes run.
bool callsShowOrder(const Body &Code, const Lanes &Found, const Node &Whole);

} // namespace hone::reuse

#endif
