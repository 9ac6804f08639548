// How code in front of a region computes the region's values, and when it may.

#ifndef HONE_ANALYSES_MEMORY_ENTRYVALUES_H
#define HONE_ANALYSES_MEMORY_ENTRYVALUES_H

#include "hone/analyses/Region.h"

namespace hone {

inline bool isOpen(const Location::Step &Step) {
  return Step.Kind < Location::Step::Member && !Step.Index;
}

class EntryValues {
public:
  /// Formulas that must be positive, in the order in which to try them.
  using Tests = std::vector<const Range *>;

  EntryValues(Region &Whole, RangePool &Pool);

  /// The input that the term \p Id is, or null.
  const Range *givenFor(AtomId Id);
  /// A term for \p Spelling, which is a size.
  Polynomial sizeSpelled(const std::string &Spelling);
  /// Null unless inputs settle \p P.
  const Range *formulaOf(const Polynomial &P);
  /// Bounds a steady load by all the elements that it reads, or gives null.
  const Range *scanOf(AtomId Id);

  /// Whether the guard can name \p Source, but for the subscript of a row.
  bool canSpell(const Location &Source) const;
  /// Whether \p E means on entry what it means where it stands.
  bool canRepeat(const clang::Expr &E) const;
  /// \p E in its own words, given that its value is invariant.
  std::optional<EntryValue> repeat(const clang::Expr &E, model::Position At);
  /// When the guard may compute \p Base, or what the steady \p Access reads.
  std::optional<Tests> testsForBase(int Base);
  std::optional<Tests> testsForLoad(int Access);
  /// When the original is sure to get to \p At.
  std::optional<Tests> testsToReach(model::Position At);

  /// Counters such that the original gets somewhere with all their values.
  struct Box {
    struct Side {
      AtomId Counter;
      Polynomial First, Last;
    };
    std::vector<Side> Sides;
    Tests NotEmpty;
  };
  std::optional<Box> boxAt(model::Position At);
  /// The formula for \p P, if that gives one exact value.
  const Range *pointOf(const Polynomial &P);

  /// The values of \p Index wherever one of \p Accesses runs. The original
  /// really takes both ends, so what lies between is in the same array.
  struct Stretch {
    const Range *Values, *Count;
    Tests NotEmpty;
  };
  std::optional<Stretch>
  stretchOf(llvm::ArrayRef<std::pair<Polynomial, int>> IndicesAndAccesses);

private:
  std::optional<Stretch> stretchOfRows(const Polynomial &Index, int Access);
  const Range *deriveGiven(const model::Term &Value);
  const Range *askedFor(const model::Term &Value, const Location &Source);
  bool isNameable(const clang::VarDecl &Variable) const;
  bool isAccessible(const clang::FieldDecl &Field) const;
  std::optional<std::vector<Polynomial>> marginsOf(model::Position At) const;
  std::optional<Tests> testsFor(llvm::ArrayRef<Polynomial> Margins);
  std::optional<Box::Side> sideOf(const Polynomial &Margin, int Loop) const;

  const Region &Whole;
  Settled &Code;
  RangePool &Pool;
  std::map<AtomId, const Range *> Givens, Formulas, Scans;
  std::map<int, std::optional<Tests>> Loads;
  std::map<int, model::Position> Positions; ///< By access.
  /// The variables that the region's own text names.
  llvm::DenseSet<const clang::VarDecl *> Named;
  bool DeclaresOtherNames = false; ///< Such as those of types.
};

/// \p Source, with \p Index for the subscript that it leaves open.
std::string spellWith(const Location &Source, llvm::StringRef Index);

/// An expression for the address of \p Base's memory.
std::string addressOf(const Settled::Origin &Base, llvm::StringRef Row = "");

} // namespace hone

#endif
