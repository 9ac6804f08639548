// The numbers and addresses of a nest, over symbols: terms that its frames
// share, each with a place in the nest.
//
// A counter becomes its first value plus its step times the number of the
// iteration. Loads that must give one value become one symbol.

#ifndef HONE_ANALYSES_LOOPS_SYMBOLS_H
#define HONE_ANALYSES_LOOPS_SYMBOLS_H

#include "loops/Nest.h"

namespace hone {

/// Where in a nest a term has its value.
struct Placement {
  /// It has one value throughout an iteration of this loop, or in the root.
  const Scope *Home = nullptr;
  /// For a steady load: where memory does not change, and the pointer that it
  /// follows.
  const Scope *Stable = nullptr;
  const NestOrigin *Holder = nullptr;
};

/// An address over symbols. Its Base is not used.
struct Located {
  AtomId Pointer;
  model::Address At;
};

class Symbols {
public:
  /// In the loop \p Hopeful, arrays are taken to lie apart.
  explicit Symbols(Nest &Tree, const Scope *Hopeful = nullptr)
      : Tree(Tree), Hopeful(Hopeful) {}

  const model::Term &operator[](AtomId Id) const { return All[Id]; }
  const Placement &placeOf(AtomId Id) const { return Places[Id]; }
  /// Whether \p Id is loaded from memory that \p Loop leaves alone.
  bool isLoadSteadyIn(AtomId Id, const Scope &Loop) const {
    return Places[Id].Stable && Places[Id].Stable->contains(Loop);
  }
  AtomId iterationOf(const Scope &Loop);
  AtomId opaque(const Scope &Home);
  /// A symbol for a product of several.
  AtomId productOf(const Monomial &Factors);

  /// A symbol that is not negative just where \p P is 0.
  Polynomial flagFor(const Polynomial &P);
  /// Whether \p P is made of flags, or of unknowns that vary in some loop.
  bool isData(const Polynomial &P) const;

  /// \p P is over the terms of \p In's function.
  Polynomial valueOf(const Polynomial &P, const Scope &In);
  /// The condition \p Number of \p In's function, with its value over symbols.
  model::Condition conditionOf(int Number, const Scope &In);
  /// The conditions, none of them a conjunction, that make up \p Number.
  llvm::SmallVector<int> conjunctsOf(int Number, const Scope &In) const {
    return In.Model->conjunctsOf(Number);
  }
  /// Accesses with one symbol have one base.
  AtomId pointerOf(const Touch &T);
  const Located &locate(const Touch &T);

  /// Whether \p Id may differ between iterations of \p S or of loops in it.
  bool varies(AtomId Id, const Scope &S) const {
    return Places[Id].Home->Loop && S.contains(*Places[Id].Home);
  }
  bool varies(const Polynomial &P, const Scope &S) const;
  /// Whether all that varies in \p P is settled by numbers of iterations. With
  /// \p Affinely, in a way that isl can follow.
  bool isRegular(const Polynomial &P, const Scope &S, bool Affinely) const;
  /// The number c, if \p P is c times \p Loop's iteration plus an invariant.
  std::optional<int64_t> stepOf(const Polynomial &P, const Scope &Loop);
  /// Whether \p P differs between any two iterations of \p Loop, if that ends.
  bool neverRepeats(const Polynomial &P, const Scope &Loop);
  /// \p P as a number of bytes.
  Polynomial withoutWideWraps(const Polynomial &P) const {
    return All.withoutWideWraps(P);
  }
  /// Inexact unless \p Guard bounds the number of the iteration.
  const Polynomial &lastIterationOf(const Scope &Loop, int Guard);
  /// A bound on \p P wherever \p T runs, by the tests of the loops around it.
  Polynomial extremeOf(Polynomial P, const Touch &T, bool Upper);

  /// Whether \p Name means the same throughout the root's function.
  bool isSteady(llvm::StringRef Name) const;
  /// How the root's function spells what \p Load reads, or "".
  std::string nameOf(const Touch &Load);
  /// \p P >= 0 as a comparison in the source's names, or "" if some are
  /// lacking.
  std::string spellNotNegative(const Polynomial &P) const;

  Nest &Tree;
  const Scope *const Hopeful;
  /// The loads whose values hold still only by that hope.
  std::set<const Touch *> Steadied;

private:
  std::string spell(const Polynomial &P, bool IsOperand) const;
  std::string spell(const model::Term &Each) const;
  using Key = std::tuple<model::Term::TermKind, std::string,
                         std::vector<Polynomial>, const void *, int>;

  Polynomial intern(model::Term Made, llvm::StringRef Operation,
                    Placement Where = {}, const void *Identity = nullptr);
  Polynomial termOf(AtomId Number, const Scope &In);
  Polynomial derive(const model::Term &Term, const Scope &In);
  Polynomial argument(const model::Term &Term, const Scope &Frame);
  Polynomial wrap(Polynomial P, IntegerType Type);
  std::pair<Polynomial, unsigned> courseOf(const Polynomial &P,
                                           const Scope &Loop);
  Polynomial load(const Touch &T, llvm::StringRef Kind, IntegerType Type);
  Located locate(const model::Address &At, const Scope &In);
  AtomId addressOfGlobal(int Global);
  AtomId pointerOf(int Base, const Scope &In);

  model::Terms All;
  std::deque<Placement> Places;
  std::map<Key, AtomId> Index;
  std::map<std::pair<const Scope *, AtomId>, Polynomial> Terms;
  std::map<std::pair<const Scope *, int>, Polynomial> LastIterations;
  std::map<const Touch *, Located> Addresses;
  llvm::DenseMap<std::pair<const Scope *, int>, AtomId> Pointers;
};

} // namespace hone

#endif
