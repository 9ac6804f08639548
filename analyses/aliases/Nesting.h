// A function's locations, each inside the one that holds it: `s.x` in `s`, and
// `a[3]` in `a[]`.

#ifndef HONE_ANALYSES_ALIASES_NESTING_H
#define HONE_ANALYSES_ALIASES_NESTING_H

#include "aliases/Reaches.h"
#include "hone/analyses/AliasTree.h"
#include "hone/analyses/Location.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>

namespace hone {

/// A location, or the calls of one function.
struct Nest {
  Location Where;
  std::string Call;    ///< Like `f()`; empty for a location.
  bool IsUsed = false; ///< Otherwise it only holds others.
  std::vector<Place> Accesses;
  llvm::SmallVector<Reach, 1> Reached;
  llvm::SmallVector<Nest *, 2> Inner;

  /// Visits this and all inside it, outer ones first.
  void forEach(llvm::function_ref<void(Nest &)> Visit);
  /// Gives up Accesses.
  AliasNode::Entry takeEntry();
};

class Nesting {
public:
  /// These two create the nest if need be, and mark it as used.
  Nest &use(const Location &Where);
  Nest &useCall(llvm::StringRef Name);

  /// The nests that lie in no other, in the order of their first use.
  llvm::ArrayRef<Nest *> outermost() const { return Outermost; }
  /// Drops the unused nests that hold fewer than two others. Call it last.
  void prune();

private:
  Nest &step(Nest &From, Location::Step Next);

  using StepKey = std::tuple<const Nest *, Location::Step::StepKind,
                             const clang::FieldDecl *, std::optional<int64_t>>;

  std::deque<Nest> All;
  std::vector<Nest *> Outermost;
  llvm::DenseMap<const clang::VarDecl *, Nest *> Variables;
  llvm::StringMap<Nest *> Calls;
  std::map<StepKey, Nest *> Steps;
};

} // namespace hone

#endif
