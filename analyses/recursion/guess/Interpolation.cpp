#include "recursion/guess/Interpolation.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace hone::recursion {

constexpr int64_t MaxDenominator = 256;

/// Solves the normal equations \p System, whose last column is their right
/// side. An unknown that earlier ones make redundant is 0.
static std::vector<double> solve(std::vector<std::vector<double>> System) {
  size_t Size = System.size();
  std::vector<bool> IsPivot(Size);
  for (size_t P = 0; P < Size; ++P) {
    IsPivot[P] = System[P][P] > 1e-4;
    for (size_t Row = 0; IsPivot[P] && Row < Size; ++Row) {
      double Factor = Row == P ? 0 : System[Row][P] / System[P][P];
      for (size_t Column = 0; Column <= Size; ++Column)
        System[Row][Column] -= Factor * System[P][Column];
    }
  }
  std::vector<double> Result(Size);
  for (size_t P = 0; P < Size; ++P)
    Result[P] = IsPivot[P] ? System[P][Size] / System[P][P] : 0;
  return Result;
}

// Least squares finds the function, and integers check it.
std::optional<Fraction> interpolate(ArrayRef<AtomId> Columns,
                                    ArrayRef<Sample> Points,
                                    ArrayRef<int64_t> Wanted) {
  size_t Size = Columns.size() + 1;
  auto At = [&](size_t Point, size_t Column) {
    return Column == 0      ? 1
           : Column == Size ? Wanted[Point]
                            : Points[Point][Columns[Column - 1]];
  };
  std::vector System(Size, std::vector<double>(Size + 1));
  for (size_t Point : seq(Points.size()))
    for (size_t Row : seq(Size))
      for (size_t Column : seq(Size + 1))
        System[Row][Column] += double(At(Point, Row)) * At(Point, Column);
  std::vector<double> Real = solve(std::move(System));

  for (int64_t Denominator = 1;
       !Points.empty() && Denominator <= MaxDenominator; ++Denominator) {
    auto Factor = [&](size_t I) { return std::llround(Real[I] * Denominator); };
    if (!all_of(seq(Points.size()), [&](size_t Point) {
          int64_t Sum = 0;
          for (size_t Column : seq(Size))
            Sum += Factor(Column) * At(Point, Column);
          return Sum == Wanted[Point] * Denominator;
        }))
      continue;
    Fraction Result{Factor(0), Denominator};
    for (auto [I, Id] : enumerate(Columns))
      Result.Numerator = Result.Numerator + atom(Id) * Factor(I + 1);
    return Result;
  }
  return std::nullopt;
}

} // namespace hone::recursion
