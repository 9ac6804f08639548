// What the atoms of a recursion's polynomials stand for.

#ifndef HONE_ANALYSES_RECURSION_SYMBOLS_H
#define HONE_ANALYSES_RECURSION_SYMBOLS_H

#include "hone/analyses/Range.h"
#include "hone/analyses/recursion/Formula.h"

#include "clang/AST/Decl.h"

#include <functional>
#include <set>

namespace hone::recursion {

/// The guard holds 64-bit values to this many bits, so that sums of them
/// cannot overflow. runtime/loops.h tests it.
constexpr unsigned WideBits = 48;

struct Symbol {
  enum SymbolKind {
    Given,      ///< Fixed for the whole call. Name is an expression for it.
    Coordinate, ///< Part of a frame.
    Counter,    ///< Of a loop.
    Unwound,    ///< A static counter after the first recursive call.
    Data,       ///< Depends on data, and may be anything.
    Floor,      ///< Of Operands[0] / Operands[1], which is a positive number.
    Quotient,   ///< The same, where the dividend is not negative.
    Remainder,  ///< The same; also right for any dividend if compared with 0.
    Choice,     ///< Test ? Operands[0] : Operands[1]
  } Kind = Given;
  std::string Name;
  IntegerType Type;
  /// For a Given, set if Name is just this variable.
  const clang::VarDecl *Variable = nullptr;
  const NamedConstant *Constant = nullptr;
  /// The value of a named constant in this build, or of a large literal. Both
  /// are symbols so that traces can give them small values.
  std::optional<int64_t> Today;
  /// Of a Counter in generated code: it is no further from 0.
  double Magnitude = 0;
  bool IsRowLength = false;

  std::vector<Polynomial> Operands;
  Formula Test;

  size_t Size = 1; ///< How many atoms it has if it is written out.

  bool isDerived() const { return Kind >= Floor; }
  bool isLiteral() const { return Today && !Constant; }
};

using Substitution = std::map<AtomId, Polynomial>;
Substitution substitutionOf(llvm::ArrayRef<AtomId> From,
                            llvm::ArrayRef<Polynomial> To);

class Symbols {
public:
  const Symbol &operator[](AtomId Id) const { return All[Id]; }
  size_t size() const { return All.size(); }
  AtomId add(Symbol New);
  /// Equal names give one atom.
  AtomId given(Symbol New);
  std::vector<AtomId> scratch(size_t Count);

  Polynomial divide(Symbol::SymbolKind Kind, const Polynomial &Dividend,
                    int64_t Divisor);
  Polynomial choose(const Formula &Test, const Polynomial &Then,
                    const Polynomial &Else);

  Polynomial substitute(const Polynomial &P, const Substitution &With);
  Formula substitute(const Formula &F, const Substitution &With);
  std::vector<Polynomial> substitute(llvm::ArrayRef<Polynomial> Many,
                                     const Substitution &With);

  /// The atoms that are not derived from others.
  std::set<AtomId> leavesOf(const Polynomial &P) const;
  std::set<AtomId> leavesOf(const Formula &F) const;
  template <typename T>
  bool mentions(const T &Whole, Symbol::SymbolKind Kind) const {
    return llvm::any_of(leavesOf(Whole),
                        [&](AtomId Id) { return All[Id].Kind == Kind; });
  }
  bool isFixed(const Polynomial &P) const;
  size_t sizeOf(const Polynomial &P) const;
  /// Holds wherever \p F does for some data.
  Formula possibly(const Formula &F) const;

  /// The products of givens by which the varying atoms of \p P are multiplied,
  /// and those of row lengths. No term may have two varying atoms.
  std::set<Monomial> stridesOf(const Polynomial &P) const;
  /// \p P as a sum of affine polynomials, each times a product of givens: where
  /// possible one of \p Strides.
  std::map<Monomial, Polynomial>
  byStride(const Polynomial &P, const std::set<Monomial> &Strides) const;
  std::map<Monomial, Polynomial> byStride(const Polynomial &P) const {
    return byStride(P, stridesOf(P));
  }

  /// \p Values is indexed by atom.
  int64_t evaluate(const Polynomial &P, llvm::ArrayRef<int64_t> Values) const;
  bool evaluate(const Formula &F, llvm::ArrayRef<int64_t> Values) const;
  /// No partial result of \p P is further from 0.
  double magnitudeOf(const Polynomial &P) const;

private:
  AtomId derive(Symbol New);

  std::deque<Symbol> All;
};

/// Writes C whose arithmetic is that of `long`.
class Printer {
public:
  using Namer = std::function<std::string(AtomId)>;

  /// By default a symbol is called by its Name.
  explicit Printer(const Symbols &Known, Namer NameOf = nullptr)
      : Known(Known), NameOf(std::move(NameOf)) {}

  std::string operator()(const Polynomial &P) const;
  /// Comparisons have \p Subject on their left.
  std::string operator()(const Formula &F,
                         std::optional<AtomId> Subject = std::nullopt) const;

private:
  std::string factor(AtomId Id, bool AsLong) const;
  std::string derived(const Symbol &Model) const;
  std::string comparison(Polynomial Lead, bool IsEquation, bool IsNegated,
                         std::optional<AtomId> Subject) const;

  const Symbols &Known;
  Namer NameOf;
};

} // namespace hone::recursion

#endif
