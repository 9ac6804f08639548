// Some accesses to one object, as subscripts of one array.
//
// Equal subscripts always mean equal bytes. The converse needs every subscript
// but the first to lie within its extent, so what overhangs is moved into the
// neighbouring row.

#ifndef HONE_ANALYSES_LOOPS_SHAPE_H
#define HONE_ANALYSES_LOOPS_SHAPE_H

#include "loops/Sets.h"

namespace hone {

struct Reference {
  const Touch *Made;
  const Scope *In = Made->In;
  int Guard = Made->Guard;
  /// Where it starts and how far it goes. Empty if it may touch any part.
  std::vector<Polynomial> Index, Length;
  /// From this dimension on, nothing overhangs.
  unsigned Within = 0;
  std::vector<model::Subscript> Trusted; ///< To lie within their extents.
  /// Whether nothing overhangs, and Trusted says no more than the shape does.
  bool IsBox = false;
  mutable isl::set Possible;
};

/// An access, and how far its base lies ahead of the shape's start. Without
/// that it may touch any part.
struct Placed {
  const Touch *Made;
  std::optional<int64_t> Lead = 0;
  bool StartsAnew = false; ///< From here on, nothing repeats what came before.
};

class Shape {
public:
  /// Extents may be symbols that do not vary in \p Around, unless \p IsFlat.
  /// \p Size is that of the object, or 0. With \p AssumesFit, a subscript is
  /// taken to lie within its extent where a test before \p Around can tell.
  Shape(Sets &Isl, llvm::ArrayRef<Placed> Accesses, const Scope &Around,
        uint64_t Size, bool IsFlat, bool AssumesFit = false);

  /// In their order. One that only repeats an earlier one is left out.
  llvm::ArrayRef<Reference> references() const { return References; }
  /// What \p Of may touch, where it may run.
  isl::set possibleOf(const Reference &Of);
  /// What \p Of touches if it runs.
  isl::set certainOf(const Reference &Of);
  /// The object, or more if its size is unknown.
  isl::set whole();
  isl::set nothing() const {
    return isl::set::empty(isl::space(Isl.context(), 0, Strides.size()));
  }

  /// False once possibleOf() has had to let something overhang.
  bool isComplete() const { return IsComplete; }
  /// What it has taken not to be negative.
  const std::set<Polynomial> &assumptions() const { return Assumptions; }

private:
  void chooseStrides(llvm::ArrayRef<model::Address> Addresses,
                     const Scope &Around, bool IsFlat);
  void removeCommonOffset(llvm::MutableArrayRef<model::Address> Addresses,
                          const Scope &Around);
  Reference describe(const Touch &T, const model::Address &At,
                     const Polynomial &Length);
  void trust(Reference &Made, const model::Address &At);
  bool plainlyLeaves(const model::Subscript &Declared, const Touch &T);
  bool fits(const Polynomial &Index, const Polynomial &Length,
            const Polynomial &Extent, const Touch &T);
  bool assumeFit(const Polynomial &Index, const Polynomial &Length,
                 const Polynomial &Extent, const Touch &T);
  void findOverhangs(Reference &Made);
  void dropIdleDimensions();
  isl::set rawOf(const Reference &Of);
  isl::set carry(const isl::set &Elements, unsigned Dimension,
                 bool MustKeepAll);
  isl::pw_aff coordinate(unsigned Dimension);
  isl::pw_aff onElements(const Polynomial &P);

  Sets &Isl;
  Symbols &Known;
  uint64_t Size;
  const Scope *AssumedBefore;
  std::set<Polynomial> Assumptions;

  std::vector<Polynomial> Strides, Extents;
  std::vector<Reference> References;
  std::map<std::tuple<const Scope *, int, Polynomial, Polynomial>, bool>
      Leaving;
  isl::set Whole;
  bool IsComplete = true;
};

} // namespace hone

#endif
