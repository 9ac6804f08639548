// A function's locations, each inside the one that holds it: `s.x` in `s`, and
// `a[3]` in `a[]`.

#ifndef HONE_ANALYSES_PROGRAM_ALIASES_NESTING_H
#define HONE_ANALYSES_PROGRAM_ALIASES_NESTING_H

#include "hone/analyses/AliasTree.h"
#include "hone/analyses/Location.h"
#include "program/aliases/Objects.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>

namespace hone {

/// A location, or the calls of one function.
struct AliasNest {
  Location Where;
  std::string Call;    ///< Like `f()`; empty for a location.
  bool IsUsed = false; ///< Otherwise it only holds others.
  std::vector<Place> Accesses;
  llvm::SmallVector<Reach, 1> Reached;
  llvm::SmallVector<AliasNest *, 2> Inner;

  /// Visits this and all inside it, outer ones first.
  void forEach(llvm::function_ref<void(AliasNest &)> Visit);
  /// Gives up Accesses.
  AliasNode::Entry takeEntry();
};

class Nesting {
public:
  /// These two create the nest if need be, and mark it as used.
  AliasNest &use(const Location &Where);
  AliasNest &useCall(llvm::StringRef Name);

  /// The nests that lie in no other, in the order of their first use.
  llvm::ArrayRef<AliasNest *> outermost() const { return Outermost; }
  /// Drops the unused nests that hold fewer than two others. Call it last.
  void prune();

private:
  AliasNest &step(AliasNest &From, Location::Step Next);

  using StepKey = std::tuple<const AliasNest *, Location::Step::StepKind,
                             const clang::FieldDecl *, std::optional<int64_t>>;

  std::deque<AliasNest> All;
  std::vector<AliasNest *> Outermost;
  llvm::DenseMap<const clang::VarDecl *, AliasNest *> Variables;
  llvm::StringMap<AliasNest *> Calls;
  std::map<StepKey, AliasNest *> Steps;
};

} // namespace hone

#endif
