// Which of a function's locations may overlap, in the user's names.

#ifndef HONE_ANALYSES_ALIASTREE_H
#define HONE_ANALYSES_ALIASTREE_H

#include "hone/analyses/Decline.h"

#include <optional>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace hone {

class Unit;

/// Two locations can overlap only if they share a node or one's node is above
/// the other's.
struct AliasNode {
  struct Entry {
    std::string Name; ///< A location like `p->x`, or a call like `f()`.
    std::optional<uint64_t> Size;
    std::vector<Place> Accesses;
  };

  enum NodeKind {
    Root,     ///< All memory.
    Ordinary, ///< Covers everything below it.
    Unknown,  ///< May overlap what is below it.
  } Kind = Root;
  std::vector<Entry> Entries;
  std::vector<AliasNode> Children;
};

/// \p U must have IR for \p Function.
AliasNode aliasTreeOf(Unit &U, const clang::FunctionDecl &Function);

} // namespace hone

#endif
