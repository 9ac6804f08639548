// Collects what would make a model wrong, and turns that into a guard.

#ifndef HONE_ANALYSES_RECURSION_PROOF_PROOF_H
#define HONE_ANALYSES_RECURSION_PROOF_PROOF_H

#include "recursion/guess/Models.h"
#include "recursion/proof/Solver.h"

namespace hone::recursion {

class Proof {
public:
  Proof(const Unit &U, Slice &Code)
      : U(U), Code(Code), Known(Code.Known), Sets(Code.Known) {}

  /// The guard will exclude the entries for which \p Counterexamples has any.
  /// \p Obligation completes "hone cannot prove that ...".
  void refute(const isl::set &Counterexamples, const llvm::Twine &Obligation);
  /// \p Limit must hold throughout \p Where.
  void demand(const Bound &Limit, const isl::set &Where);

  /// Chooses Guard.Sizes so that no counterexample remains, and most of
  /// \p Samples do. Sets Admitted.
  std::optional<Decline> conclude(std::vector<Sample> Samples);
  /// These need Admitted.
  bool isBounded(const isl::set &Set, llvm::ArrayRef<AtomId> Ids);
  std::optional<Extent> extentOf(const Polynomial &P, const isl::set &Where);
  Decline fail(const llvm::Twine &Obligation) const;

  const Unit &U;
  Slice &Code;
  Symbols &Known;
  Solver Sets;
  Conditions Guard;
  /// No less than the entries that pass the guard.
  isl::set Admitted;

private:
  std::optional<Formula> exclude(llvm::ArrayRef<Polynomial> Tests,
                                 std::vector<Sample> &Samples) const;
  std::optional<Decline> checkProducts();

  std::vector<std::pair<isl::set, std::string>> Refutations;
  /// Bounds on polynomials that isl cannot hold are tested at run time.
  std::vector<std::pair<Bound, isl::set>> Products;
};

/// The instances of one statement.
struct Instances {
  /// A direction in which loops can run over them.
  struct Axis {
    AtomId Id = 0;
    Polynomial Time;
  };
  Statement Code; ///< In terms of Ids and givens.
  std::vector<AtomId> Ids;
  isl::set Domain;
  std::vector<Polynomial> Time;
  std::vector<Axis> Axes;
};

/// Gives the pairs in \p Conflicts whose \p First the recursion runs before
/// their \p Second. The atoms of the second are renamed by \p Primed.
using Precedence = std::function<isl::set(size_t First, size_t Second,
                                          const Substitution &Primed,
                                          const isl::set &Conflicts)>;

/// All that a call executes, once the proof is concluded.
struct Execution {
  std::vector<Instances> Statements;
  Precedence Precedes;
};

Statement substitute(Symbols &Known, Statement Work, const Substitution &With);
/// Fresh atoms for \p Ids.
Substitution primed(Symbols &Known, llvm::ArrayRef<AtomId> Ids);

/// Both add their obligations to \p P, which the caller then concludes.
OrDecline<Execution> proveChain(Proof &P, const ChainModel &Model);
OrDecline<Execution> proveCover(Proof &P, const CoverModel &Model);
/// What needs the guard: that the chain ends, and its unwinding cannot
/// overflow.
std::optional<Decline> boundChain(Proof &P, const ChainModel &Model);

} // namespace hone::recursion

#endif
