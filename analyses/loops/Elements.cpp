// The half of Shape that makes sets of elements.

#include "loops/Shape.h"

using namespace llvm;

namespace hone {

isl::pw_aff Shape::coordinate(unsigned Dimension) {
  return isl::pw_aff::var_on_domain(
      isl::local_space(isl::space(Isl.context(), 0, Strides.size())),
      isl::dim::set, Dimension);
}

isl::pw_aff Shape::onElements(const Polynomial &P) {
  return Isl.valueOf(P).insert_domain(
      isl::space(Isl.context(), 0, Strides.size()));
}

isl::set Shape::whole() {
  if (!Whole.is_null())
    return Whole;
  Whole = isl::set::universe(isl::space(Isl.context(), 0, Strides.size()));
  for (unsigned Dimension = 1; Dimension < Strides.size(); ++Dimension)
    Whole = Whole.lower_bound_si(isl::dim::set, Dimension, 0)
                .intersect(coordinate(Dimension).lt_set(
                    onElements(Extents[Dimension])));
  if (Size == 0 || !Strides.front().asNumber())
    return Whole;
  isl::pw_aff Bytes = onElements(0);
  for (auto [Dimension, Stride] : enumerate(Strides))
    Bytes = Bytes.add(coordinate(Dimension).scale(
        isl::val(Isl.context(), *Stride.asNumber())));
  return Whole = Whole.lower_bound_si(isl::dim::set, 0, 0)
                     .intersect(Bytes.lt_set(onElements(Size)))
                     .remove_redundancies();
}

isl::set Shape::rawOf(const Reference &Of) {
  isl::set Elements;
  for (auto [Index, Length] : zip(Of.Index, Of.Length)) {
    isl::set Line =
        isl::manage(isl_set_from_pw_aff(Isl.valueOf(Index).release()));
    if (Length != 1) {
      isl::space Space(Isl.context(), 0, 1);
      isl::pw_aff At = isl::pw_aff::var_on_domain(isl::local_space(Space),
                                                  isl::dim::set, 0),
                  First = Isl.valueOf(Index).insert_domain(Space);
      Line = At.ge_set(First).intersect(
          At.lt_set(First.add(Isl.valueOf(Length).insert_domain(Space))));
    }
    Elements = &Index == &Of.Index.front()
                   ? Line
                   : isl::manage(isl_set_flat_product(Elements.release(),
                                                      Line.release()));
  }
  return Elements;
}

/// Moves what overhangs \p Dimension into other rows. If the extent is a
/// symbol, only a fixed number of rows keeps that affine: one either way.
isl::set Shape::carry(const isl::set &Elements, unsigned Dimension,
                      bool MustKeepAll) {
  isl::pw_aff Inner = coordinate(Dimension), Outer = coordinate(Dimension - 1),
              Extent = onElements(Extents[Dimension]);
  auto Move = [&](const isl::set &From, const isl::pw_aff &Rows,
                  const isl::pw_aff &Length) {
    isl::multi_pw_aff To = isl::multi_pw_aff::identity_on_domain(
        isl::space(Isl.context(), 0, Strides.size()));
    return From.apply(To.set_at(Dimension - 1, Outer.add(Rows))
                          .set_at(Dimension, Inner.sub(Length))
                          .as_map());
  };
  if (std::optional<int64_t> Number = Extents[Dimension].asNumber()) {
    isl::val By(Isl.context(), *Number);
    isl::pw_aff Rows = Inner.scale_down(By).floor();
    return Move(Elements, Rows, Rows.scale(By));
  }
  auto RowsOf = [&](int First, int End) {
    auto Start = [&](int Row) {
      return Extent.scale(isl::val(Isl.context(), Row));
    };
    return Inner.ge_set(Start(First)).intersect(Inner.lt_set(Start(End)));
  };
  if (Elements.is_subset(RowsOf(0, 1)).is_true())
    return Elements;
  if (!Elements.is_subset(RowsOf(-1, 2)).is_true()) {
    IsComplete &= !MustKeepAll;
    // If only rows without elements are to blame, the others still show
    // conflicts.
    if (!Elements.intersect(Extent.gt_set(onElements(0)))
             .is_subset(RowsOf(-1, 2))
             .is_true())
      return Elements;
  }
  isl::set Result = nothing();
  for (int Row : {-1, 0, 1})
    Result = Result.unite(Move(Elements.intersect(RowsOf(Row, Row + 1)),
                               onElements(Row),
                               Extent.scale(isl::val(Isl.context(), Row))));
  return Result;
}

isl::set Shape::possibleOf(const Reference &Of) {
  if (!Of.Possible.is_null())
    return Of.Possible;
  isl::set Reach = Isl.reachOf(*Of.In, Of.Guard);
  if (Of.Index.empty())
    return Of.Possible =
               (Strides.front().asNumber() ? whole() : nothing().complement())
                   .intersect_params(Reach);
  for (const model::Subscript &Each : Of.Trusted)
    if (!Of.IsBox && (!Each.Index.asNumber() || !Each.Extent->asNumber()))
      Reach = Reach.intersect(Isl.notNegative(Each.Index))
                  .intersect(Isl.notNegative(*Each.Extent - Each.Index - 1));
  isl::set Elements = Isl.typed(rawOf(Of).intersect_params(Reach));
  for (unsigned Dimension = Of.Within; Dimension > 1; --Dimension)
    Elements = carry(Elements, Dimension - 1, /*MustKeepAll=*/true);
  return Of.Possible = (Size && IsComplete) || Of.IsBox
                           ? Elements.intersect(whole())
                           : Elements;
}

isl::set Shape::certainOf(const Reference &Of) {
  isl::set Elements = Of.Index.empty() ? nothing() : rawOf(Of);
  for (unsigned Dimension = Of.Within; Dimension > 1; --Dimension)
    Elements = carry(Elements, Dimension - 1, /*MustKeepAll=*/false);
  return Elements;
}

} // namespace hone
