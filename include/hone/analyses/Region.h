// What code in front of a function body, a kernel, a directive or a loop nest
// can know about it.

#ifndef HONE_ANALYSES_REGION_H
#define HONE_ANALYSES_REGION_H

#include "hone/analyses/Footprint.h"
#include "hone/analyses/Settled.h"

namespace hone {

struct EntryValue {
  std::string Spelling; ///< Like `s->y`.
  /// If these are positive, in their order, the original evaluates it too.
  std::vector<const Range *> Needs;
  Location Source; ///< If it is just what a steady load reads.
};

class Region {
public:
  Region(const Excerpt &Code, Trust Given);
  ~Region();

  /// Null unless \p P has one value throughout, which inputs settle.
  const Range *onEntry(const Polynomial &P);
  /// How to compute \p E in advance, if it has one value and no effect.
  std::optional<EntryValue> onEntry(const clang::Expr &E);
  /// The same for the pointer \p Base.
  std::optional<EntryValue> pointerOnEntry(int Base);

  /// What is accessed through \p Base, which must not be private.
  const OrDecline<Buffer> &bufferOf(int Base);
  /// The bases, other than private ones, through which anything is written.
  std::vector<int> written() const;
  /// Accounts for every access, or says which one escapes.
  OrDecline<Footprint> footprint();
  /// The estimate needs no input but those of \p Tested and plain variables.
  Work work(llvm::ArrayRef<const Range *> Tested);

  /// The steps that \p Call makes, with those of the calls in it or in its
  /// macro.
  std::vector<const Settled::Action *>
  stepsOf(const clang::CallExpr &Call) const;
  /// Whether \p Call may have become plain loads and stores, which stepsOf()
  /// does
  /// not find. Built-ins like `memcpy` do.
  bool hidesSteps(const clang::CallExpr &Call) const;
  /// Whether \p Call does nothing but read steady memory and compute.
  bool isSteady(const clang::CallExpr &Call) const;

  /// The same for all of \p E, which may use variables too.
  bool readsSteadily(const clang::Expr &E) const;

  Settled Code;

private:
  struct Analyses;

  std::unique_ptr<Analyses> Own;
};

} // namespace hone

#endif
