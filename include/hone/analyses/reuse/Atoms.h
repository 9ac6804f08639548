// The values that subscripts are polynomials of.

#ifndef HONE_ANALYSES_REUSE_ATOMS_H
#define HONE_ANALYSES_REUSE_ATOMS_H

#include "hone/analyses/Polynomial.h"
#include "hone/analyses/Range.h"

#include "clang/AST/Decl.h"

namespace hone::reuse {

struct Atom {
  enum AtomKind {
    Name,     ///< A variable's value where the atom is used, or an enumerator.
    Constant, ///< One that -D could change.
    Formula,  ///< A function of its operands.
    Unknown,  ///< Equal to no other, and never the same twice.
  } Kind;
  const clang::ValueDecl *Declaration = nullptr;
  const NamedConstant *Named = nullptr;
  const clang::Expr *Origin = nullptr; ///< Of an unknown.

  /// The value lies in Op of the first two operands. Any others, and Variant,
  /// tell apart the formulas for which that is the same.
  Range::Operation Op = Range::Span;
  std::vector<Polynomial> Operands;
  int Variant = 0;
  int Type = 0;      ///< An IntegerType's code.
  unsigned Size = 1; ///< The atoms in it, counted as a tree.

  auto operator<=>(const Atom &) const = default;

  IntegerType type() const { return {unsigned(std::abs(Type)), Type < 0}; }
  const clang::VarDecl *variable() const {
    return llvm::dyn_cast_or_null<clang::VarDecl>(Declaration);
  }
};

class Atoms {
public:
  const Atom &operator[](AtomId Id) const { return All[Id]; }
  auto begin() const { return All.begin(); }
  auto end() const { return All.end(); }

  /// \p Made as a polynomial, which is a simpler one where that is certain.
  Polynomial intern(Atom Made);
  /// The value of \p Type that is congruent to \p P.
  Polynomial wrap(const Polynomial &P, IntegerType Type);

  /// Whether \p Test holds for an atom of \p P, or of a formula in it.
  bool anyIn(const Polynomial &P,
             llvm::function_ref<bool(const Atom &)> Test) const;
  /// \p P with \p New for \p Old, inside formulas too.
  Polynomial replace(const Polynomial &P, AtomId Old, const Polynomial &New);

private:
  std::deque<Atom> All;
  std::map<Atom, AtomId> Index;
};

} // namespace hone::reuse

#endif
