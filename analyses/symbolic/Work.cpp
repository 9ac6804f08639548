#include "hone/analyses/Work.h"

#include "hone/analyses/NamedConstants.h"

#include <cmath>

namespace hone {

/// With \p Size for what only a call knows. NaN if \p R is no plain formula.
static double valueOf(const Range &R, double Size) {
  auto Operand = [&](size_t I) { return valueOf(*R.Operands[I], Size); };
  switch (R.Op) {
  case Range::Span:
    return R.Always.lo_ == R.Always.hi_ ? double(R.Always.lo_) : NAN;
  case Range::Given:
    return R.Source.Named ? R.Source.Named->Value.getInt().roundToDouble(
                                R.Source.Named->Value.getInt().isSigned())
                          : Size;
  case Range::Add:
    return Operand(0) + Operand(1);
  case Range::Sub: // Two sizes are taken to lie well apart.
    return Operand(0) - valueOf(*R.Operands[1], Size / 2);
  case Range::Mul:
    return Operand(0) * Operand(1);
  case Range::Div:
    if (R.Operands[1]->Op == Range::Given) // A step.
      return Operand(0) / valueOf(*R.Operands[1], FewTrips);
    return R.Operands[1]->Op == Range::Span && Operand(1) > 0
               ? Operand(0) / Operand(1)
               : NAN;
  case Range::Neg:
    return -Operand(0);
  case Range::Wrap:
    return Operand(0);
  default:
    return NAN;
  }
}

static double instructionsOf(const Work &Nest, double Size) {
  double Total = Nest.Cost;
  for (const Range *Each : Nest.Trips)
    Total *= std::max(valueOf(*Each, Size), 1.0);
  return Total;
}

constexpr double TypicalSize = 1000;

const Range *formulaOf(const Polynomial &P, RangePool &Pool,
                       llvm::function_ref<const Range *(AtomId)> FormulaFor) {
  const Range *Sum = P.isExact() ? Pool.number(0) : Pool.any();
  for (bool Subtracts : {false, true})
    for (const auto &[Factors, Coefficient] : llvm::reverse(P.terms())) {
      if ((Coefficient < 0) != Subtracts)
        continue;
      const Range *Product = Pool.number(std::abs(Coefficient));
      for (AtomId Id : Factors)
        Product = Pool.make(Range::Mul, {Product, FormulaFor(Id)});
      Sum = Pool.make(Subtracts ? Range::Sub : Range::Add, {Sum, Product});
    }
  return Sum;
}

void Work::repeat(const Range *Count) {
  if (!Count || std::isnan(valueOf(*Count, TypicalSize)))
    Cost *= FewTrips;
  else if (Count->Op == Range::Span)
    Cost *= std::max(valueOf(*Count, 0), 1.0);
  else
    Trips.push_back(Count);
}

void Work::add(Work Other) {
  if (std::ranges::is_permutation(Trips, Other.Trips))
    Cost += Other.Cost;
  else if (instructionsOf(Other, TypicalSize) >
           instructionsOf(*this, TypicalSize))
    *this = std::move(Other);
}

std::optional<double> Work::total() const {
  if (llvm::any_of(partsOf(Trips), [](const Range *Part) {
        return Part->Op == Range::Given && !Part->Source.Named;
      }))
    return std::nullopt;
  return instructionsOf(*this, 0);
}

} // namespace hone
