// The values that polynomials are made of.
//
// Arithmetic that cannot overflow is exact. Everything else is a term: a load,
// a conversion that may wrap, a division, a merge, a loop's counter.

#ifndef HONE_ANALYSES_TERM_H
#define HONE_ANALYSES_TERM_H

#include "hone/analyses/Polynomial.h"
#include "hone/analyses/Range.h"

namespace hone::model {

/// In place of an index. As a loop, it is the function's own level.
constexpr int None = -1;

struct Term {
  enum TermKind {
    Opaque,
    Argument, ///< Number says which.
    Constant, ///< One that -D could change. Number is among the unit's.
    Geometry, ///< Name is like `threadIdx.x`.
    Load,     ///< What the access Number reads.
    /// What a region reads from memory that it leaves alone. The operand is the
    /// address, and Number one such access.
    Steady,
    /// Of the base Number. If that is steady, the operand is where it is from.
    Address,
    Counter,   ///< What a loop carries. Its operand is its first value.
    Iteration, ///< How many of a loop's are over.
    Choice,    ///< The operand whose guard holds. Any further one selects it.
    Sum,       ///< Its operand, which a condition bounds as a whole.
    Wrap,      ///< Its operand, converted to Type.
    Quotient,
    Remainder,
    Min,
    Max,
    Power, ///< Of two.
    ShiftRight,
    And,
    Or,   ///< Inclusive or exclusive, as Operation says.
    Pure, ///< Some function of its operands, which Operation identifies.
  } Kind = Opaque;
  std::vector<Polynomial> Operands;
  IntegerType Type{0}; ///< No bits if it is no integer, or its operands tell.
  int Number = None;
  int Loop = None; ///< The innermost one that may change it by itself.
  std::string Operation;
  std::string Name; ///< Of a variable with this value.
  std::vector<int> Guards;

  /// How a counter goes on.
  struct Course {
    Polynomial Next; ///< In terms of the counter.
    /// If Next is the counter plus this, before any conversion.
    std::optional<Polynomial> Step;
    bool MayWrap = false;
    int Direction = 0; ///< 1 or -1 if it moves one way and does not wrap.
  } Goes;

  /// The function of intervals that bounds it, if its kind has one.
  std::optional<Range::Operation> bound() const;
};

/// Makes and simplifies terms. Those that are computed alike are one.
class Terms {
public:
  const Term &operator[](AtomId Id) const { return All[Id]; }
  /// For what does not identify a term: its name, its guards and its course.
  Term &annotate(AtomId Id) { return All[Id]; }
  size_t size() const { return All.size(); }
  std::vector<Term> list() const { return {All.begin(), All.end()}; }

  /// A term that is equal to no other.
  Polynomial add(Term Made);
  /// \p Made, or a simpler polynomial where that is certain.
  Polynomial intern(Term Made);
  Polynomial make(Term::TermKind Kind, std::vector<Polynomial> Operands) {
    return intern({Kind, std::move(Operands)});
  }
  /// The value of \p Type that is congruent to \p P.
  Polynomial wrap(const Polynomial &P, IntegerType Type) {
    return intern({Term::Wrap, {P}, Type});
  }

  /// Holds \p P whatever the inputs are.
  hone_range alwaysOf(const Polynomial &P) const;
  /// Whether \p Test holds for a term from which \p P is computed.
  bool mentions(const Polynomial &P,
                llvm::function_ref<bool(AtomId)> Test) const;
  /// \p P with \p New for \p Old, in the operands of functions too.
  Polynomial replace(const Polynomial &P, AtomId Old, const Polynomial &New);
  /// \p P as a number of bytes.
  Polynomial withoutWideWraps(const Polynomial &P) const;

private:
  hone_range alwaysOf(const Term &Made) const;

  std::deque<Term> All;
  std::vector<hone_range> Always;
  std::map<std::tuple<int, std::vector<Polynomial>, int, int, std::string>,
           AtomId>
      Index;
};

} // namespace hone::model

#endif
