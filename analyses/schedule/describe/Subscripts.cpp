// Turns flat subscripts like `i * ld + j` into several affine ones.
//
// Write each as a sum of strides times coordinates. If, for every stride, the
// smaller ones together span less than it does, then equal subscripts have
// equal coordinates. Code in front of the nest tests that.

#include "schedule/describe/Describer.h"

#include <numeric>

using namespace llvm;

namespace hone::schedule {
namespace {

/// One subscript of one use.
struct Subscript {
  Use *Of;
  ArrayRef<int> Loops;
  Polynomial Value;
  std::vector<Polynomial> Coordinates; ///< By stride.
};

size_t degreeOf(const Polynomial &P) {
  size_t Degree = 0;
  for (const Monomial &Each : make_first_range(P.terms()))
    Degree = std::max(Degree, Each.size());
  return Degree;
}

/// The smallest first, as far as that shows.
std::vector<Polynomial> stridesOf(const AffineNest &Nest,
                                  ArrayRef<Subscript> All) {
  constexpr int64_t MinRow = 16;
  std::vector<Polynomial> Strides{1}, Factors;
  for (const Subscript &Each : All)
    for (int Loop : Each.Value.isExact() ? Each.Loops : ArrayRef<int>())
      Factors.push_back(
          Each.Value.factorOf(Nest.Loops[Loop].Counter).value_or(0));
  // Stores may fill several planes of one array.
  for (const Subscript &A : All)
    for (const Subscript &B : All)
      if (Polynomial Gap = A.Value - B.Value;
          A.Of->Writes && B.Of->Writes && Gap.isExact() && degreeOf(Gap) > 1 &&
          all_of(make_second_range(Gap.terms()),
                 [](int64_t Each) { return Each > 0; }) &&
          all_of(Gap.atoms(),
                 [&](AtomId Id) { return Nest.loopOf(Id) == None; }))
        Factors.push_back(Gap);
  for (Polynomial Factor : Factors) {
    if (Factor == 0)
      continue;
    int64_t Content = 0;
    for (int64_t Coefficient : make_second_range(Factor.terms()))
      Content = std::gcd(Content, Coefficient);
    Factor = !Factor.asNumber()
                 ? quotient(Factor, Factor.terms().back().second > 0 ? Content
                                                                     : -Content)
             : Content >= MinRow ? Content
                                 : 1;
    if (!is_contained(Strides, Factor))
      Strides.push_back(Factor);
  }
  std::ranges::stable_sort(Strides, {}, [](const Polynomial &Each) {
    return std::pair(degreeOf(Each), Each.asNumber().value_or(0));
  });
  return Strides;
}

/// Bounds on a coordinate, of which one at least holds for each subscript.
Constraints extremesOf(const AffineNest &Nest, ArrayRef<Subscript> All,
                       size_t Dimension, int Sign) {
  Constraints Found;
  for (const Subscript &Each : All) {
    if (Each.Coordinates.empty())
      continue;
    Polynomial Own =
        Nest.extremeOf(Each.Coordinates[Dimension], Each.Loops, Sign);
    auto Alike = find_if(
        Found, [&](const Polynomial &Other) { return Own.leadOver(Other); });
    if (Alike == Found.end())
      Found.push_back(Own);
    else if (*Own.leadOver(*Alike) * Sign > 0)
      *Alike = Own;
  }
  return Found;
}

/// Adds what makes coordinates unique.
bool separate(const AffineNest &Nest, ArrayRef<Subscript> All,
              ArrayRef<Polynomial> Strides, Constraints &Assumed) {
  constexpr size_t MaxSpans = 8;
  Constraints Spans{0};
  for (auto [Dimension, Stride] : enumerate(Strides.drop_back())) {
    Constraints Wider;
    for (const Polynomial &Most : extremesOf(Nest, All, Dimension, 1))
      for (const Polynomial &Least : extremesOf(Nest, All, Dimension, -1))
        for (const Polynomial &Below : Spans)
          Wider.push_back(Below + Stride * (Most - Least));
    if (Wider.size() > MaxSpans)
      return false;
    Spans = std::move(Wider);
    for (const Polynomial &Each : Spans)
      Assumed.push_back(Strides[Dimension + 1] - 1 - Each);
  }
  return true;
}

} // namespace

void Describer::addSubscripts(int Array) {
  struct Access {
    Use &Own;
    const reuse::Address &At;
    ArrayRef<int> Loops;
  };
  std::vector<Access> Accesses;
  bool IsWritten = false;
  size_t Depth = 0;
  for (auto [Own, Source] : zip(Nest.Statements, Result.Statements))
    for (auto [Each, Made] : zip(Own.Uses, Source.Uses))
      if (Each.Array == Array) {
        IsWritten |= Each.Writes;
        if (Made->At.IsExact)
          Accesses.push_back({Each, Made->At, Own.Loops});
        Depth = std::max(Depth, Made->At.Path.size());
      }

  for (size_t Level = 0; Level < Depth; ++Level) {
    Constraints Assumed;
    std::vector<Subscript> All;
    for (const Access &Each : Accesses)
      if (Level < Each.At.Path.size()) {
        const reuse::Step &Part = Each.At.Path[Level];
        // What is only read has no dependences, and needs no premises.
        All.push_back({&Each.Own, Each.Loops,
                       Part.Member ? Part.Member->getFieldIndex()
                       : IsWritten
                           ? Numbers.regular(Part.Index, Each.Loops, Assumed)
                           : Numbers.usual(Part.Index)});
      }
    std::vector<Polynomial> Strides = stridesOf(Nest, All);
    for (Subscript &Each : All) {
      Polynomial Rest = Each.Value;
      for (const Polynomial &Stride : reverse(Strides)) {
        Polynomial Coordinate = Stride == 1 ? Rest : quotient(Rest, Stride);
        Rest = Rest - Coordinate * Stride;
        Each.Coordinates.insert(Each.Coordinates.begin(), Coordinate);
      }
      if (any_of(Each.Coordinates, [&](const Polynomial &Coordinate) {
            return !Numbers.affine(Coordinate).isExact();
          }))
        Each.Coordinates.clear();
    }
    bool IsKnown = !IsWritten || (separate(Nest, All, Strides, Assumed) &&
                                  Numbers.assume(Assumed));
    for (const Subscript &Each : All)
      for (size_t Dimension : reverse(seq(Strides.size()))) {
        Each.Of->Subscripts.push_back(
            IsKnown && !Each.Coordinates.empty()
                ? Numbers.affine(Each.Coordinates[Dimension])
                : Polynomial::inexact());
        if (IsWritten)
          Numbers.spell(Each.Of->Subscripts.back(), /*IsNeeded=*/false);
      }
  }
}

} // namespace hone::schedule
