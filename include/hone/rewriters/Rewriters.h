// The table of rewrites.

#ifndef HONE_REWRITERS_REWRITERS_H
#define HONE_REWRITERS_REWRITERS_H

#include "hone/analyses/Callers.h"
#include "hone/rewriters/Plan.h"

#include "clang/Basic/SourceLocation.h"

namespace hone {

constexpr unsigned DefaultRegisters = 32;
constexpr llvm::StringLiteral AllOption = "--all";
constexpr llvm::StringLiteral ParallelOption = "--parallel";
constexpr llvm::StringLiteral ReassociateOption = "--reassociate";
constexpr llvm::StringLiteral ThreadsRewrite = "openmp";
constexpr llvm::StringLiteral RegistersOption = "--registers=";

struct Settings {
  /// The budget for the temporaries of the candidate at a place.
  llvm::function_ref<unsigned(const Candidate &)> RegistersFor;
  /// Whether the command line has an option, or the candidate's block has it.
  llvm::function_ref<bool(const Candidate &, llvm::StringRef)> Has;
  /// The rewritten text is compiled at once and not kept, so nobody edits it.
  bool IsTransient = false;
  bool WantsThreads = false;
  /// If so, on the project's loops, by place.
  llvm::ArrayRef<LoopTraits> Verdicts;

  /// Whether \p About is wanted even if no benefit is expected.
  bool isForced(const Candidate &About) const { return Has(About, AllOption); }
};

/// What Settings::Verdicts are made from.
UnitModel modelForThreads(Unit &U);

/// Keeps an unusual \p Budget in the headers of \p Planned, for later runs.
void recordBudget(Plan &Planned, unsigned Budget);

/// Whether a plan in \p Found starts within \p Code. The rewrites take their
/// turns in the order of the table.
bool isTaken(const Unit &U, const Proposals &Found, clang::SourceRange Code);

struct Rewriter {
  llvm::StringRef Name;
  /// Adds the candidates that belong to the unit's side.
  void (*Propose)(Unit &, Callers &, const Settings &, Proposals &);
  /// Whether the device pass shows work for the host pass.
  bool (*NeedsHost)(Unit &);
  /// Whether what became of a function here says more than that another
  /// rewrite declined it for this reason.
  bool (*Explains)(Reason);
};

llvm::ArrayRef<Rewriter> allRewriters();

} // namespace hone

#endif
