// The half of Shape that finds the subscripts.

#include "loops/Shape.h"

#include <numeric>
#include <unordered_map>

using namespace llvm;

namespace hone {

using model::Address;
using model::Subscript;

namespace {

/// The degree and the coefficient of the highest term.
std::pair<size_t, int64_t> magnitudeOf(const Polynomial &P) {
  std::pair<size_t, int64_t> Highest;
  for (const auto &[Factors, Coefficient] : P.terms())
    if (Factors.size() >= Highest.first)
      Highest = {Factors.size(), Coefficient};
  return Highest;
}

/// \p P over what its coefficients have in common, which keeps its sign.
Polynomial inLowestTerms(const Polynomial &P) {
  int64_t Common = 0;
  for (int64_t Each : make_second_range(P.terms()))
    Common = std::gcd(Common, Each);
  return quotient(P, Common);
}

auto useOf(const Touch &T) {
  return std::tuple(T.In, T.Guard, T.Reads, T.Writes, T.From);
}

size_t hashOf(const Touch &T, const Address &At) {
  hash_code Hash = hash_combine(useOf(T), At.Offset.coefficientOf({}));
  for (const Subscript &Each : At.Subscripts)
    Hash = hash_combine(Hash, Each.Index.coefficientOf({}));
  return Hash;
}

} // namespace

Shape::Shape(Sets &Isl, ArrayRef<Placed> Accesses, const Scope &Around,
             uint64_t Size, bool IsFlat, bool AssumesFit)
    : Isl(Isl), Known(Isl.Known), Size(Size),
      AssumedBefore(AssumesFit ? &Around : nullptr) {
  std::vector<Address> Addresses;
  std::vector<Polynomial> Lengths;
  std::unordered_multimap<size_t, std::pair<const Touch *, size_t>> Seen;
  Addresses.reserve(Accesses.size());
  References.reserve(Accesses.size());
  for (auto [T, Lead, StartsAnew] : Accesses) {
    if (StartsAnew)
      Seen.clear();
    Polynomial Length =
        Lead && !T->IsWhole && T->Model->Size
            ? Known.withoutWideWraps(Known.valueOf(*T->Model->Size, *T->In))
            : Polynomial::inexact();
    if (!Length.isExact()) {
      References.push_back({T});
      continue;
    }
    const Address &At = Known.locate(*T).At;
    size_t Hash = hashOf(*T, At);
    if (*Lead == 0 &&
        any_of(make_second_range(make_range(Seen.equal_range(Hash))),
               [&](std::pair<const Touch *, size_t> Each) {
                 return useOf(*Each.first) == useOf(*T) &&
                        Addresses[Each.second] == At &&
                        Lengths[Each.second] == Length;
               }))
      continue;
    Seen.emplace(Hash, std::pair(T, Addresses.size()));
    Addresses.push_back(At);
    Addresses.back().Offset = At.Offset + *Lead;
    Lengths.push_back(std::move(Length));
    References.push_back({.Made = T, .Index = {0}});
  }
  chooseStrides(Addresses, Around, IsFlat);
  if (!Strides.front().asNumber())
    removeCommonOffset(Addresses, Around);
  size_t Next = 0;
  for (Reference &Each : References)
    if (!Each.Index.empty()) {
      Each = describe(*Each.Made, Addresses[Next], Lengths[Next]);
      ++Next;
    }
  dropIdleDimensions();
  for (Reference &Each : References)
    findOverhangs(Each);
}

void Shape::chooseStrides(ArrayRef<Address> Addresses, const Scope &Around,
                          bool IsFlat) {
  std::set<Polynomial> Distinct{1};
  for (const Address &At : Addresses)
    for (const Subscript &Each : At.Subscripts) {
      Distinct.insert(Each.Stride);
      if (Each.Extent && &Each == &At.Subscripts.front())
        Distinct.insert(Each.Stride * *Each.Extent);
      // In `i * cols + j`, what multiplies a counter is the size of a row.
      if (magnitudeOf(Each.Index).first > 1)
        for (AtomId Id : Each.Index.atoms())
          if (std::optional<Polynomial> Row = Each.Index.factorOf(Id);
              Row && Known.varies(Id, Around) && !Row->asNumber())
            Distinct.insert(*Row * Each.Stride *
                            (magnitudeOf(*Row).second < 0 ? -1 : 1));
    }
  std::vector<Polynomial> Candidates(Distinct.begin(), Distinct.end());
  stable_sort(Candidates, [](const Polynomial &A, const Polynomial &B) {
    return magnitudeOf(A) > magnitudeOf(B);
  });
  for (const Polynomial &Each : Candidates) {
    if (!Each.isExact() || magnitudeOf(Each).second <= 0 ||
        (!Each.asNumber() && (IsFlat || Known.varies(Each, Around))))
      continue;
    Polynomial Extent = Strides.empty() ? 0 : quotient(Strides.back(), Each);
    if (!Strides.empty() && Extent * Each != Strides.back())
      continue;
    Strides.push_back(Each);
    Extents.push_back(Extent);
  }
}

/// Moves the shape's start by the invariants that all addresses add, like `k`
/// in `m[k + i * cols + j]`. Any start will do if it is the same for all.
void Shape::removeCommonOffset(MutableArrayRef<Address> Addresses,
                               const Scope &Around) {
  std::optional<Polynomial> Common;
  for (const Address &At : Addresses) {
    if (any_of(At.Subscripts,
               [](const Subscript &Each) { return Each.Extent.has_value(); }))
      return;
    Polynomial Own = At.bytes().where([&](const Monomial &Factors) {
      return !Factors.empty() &&
             !Known.varies(Polynomial::term(Factors), Around);
    });
    Common = Own.where([&](const Monomial &Factors) {
      return !Common ||
             Common->coefficientOf(Factors) == Own.coefficientOf(Factors);
    });
  }
  for (Address &At : Addresses)
    At.Offset = At.Offset - *Common;
  Size = 0;
}

Reference Shape::describe(const Touch &T, const Address &At,
                          const Polynomial &Length) {
  Reference Made{&T};
  Made.Index.resize(Strides.size());
  Made.Length.resize(Strides.size(), 1);
  Made.Length.back() = Length;
  Polynomial Rest = At.Offset;
  for (const Subscript &Each : At.Subscripts) {
    size_t Dimension = find(Strides, Each.Stride) - Strides.begin();
    if (Dimension == 0 || (Dimension < Strides.size() && Each.Extent))
      Made.Index[Dimension] = Made.Index[Dimension] + Each.Index;
    else
      Rest = Rest + Each.Stride * Each.Index;
  }
  for (auto [Stride, Index] : zip(Strides, Made.Index))
    if (Rest != 0) {
      Polynomial Times = Stride == 1 ? Rest : quotient(Rest, Stride);
      Index = Index + Times;
      Rest = Rest - Times * Stride;
    }
  if (!all_of(Made.Index, std::mem_fn(&Polynomial::isExact)))
    return {&T};
  trust(Made, At);
  return Made;
}

/// C keeps a subscript within its dimension. That says nothing about a row from
/// which pointer arithmetic moves on, since it may be one past the end.
void Shape::trust(Reference &Made, const Address &At) {
  Polynomial Loose;
  for (const Subscript &Each : reverse(At.Subscripts)) {
    if (Each.Extent &&
        (Loose == 0 || fits(Loose, 1, Each.Stride, *Made.Made)) &&
        !plainlyLeaves(Each, *Made.Made)) {
      Made.Trusted.push_back(Each);
      Loose = 0;
    } else {
      Loose = Loose + Each.Stride * Each.Index;
    }
  }
}

bool Shape::plainlyLeaves(const Subscript &Declared, const Touch &T) {
  if (std::optional<int64_t> Index = Declared.Index.asNumber())
    return *Index < 0 ||
           Declared.Extent->asNumber().value_or(INT64_MAX) <= *Index;
  auto [Leaves, IsNew] =
      Leaving.try_emplace({T.In, T.Guard, Declared.Index, *Declared.Extent});
  if (!IsNew)
    return Leaves->second;
  if (Known.extremeOf(Declared.Index, T, false).asNumber().value_or(0) < 0)
    Leaves->second =
        !isEmpty(Isl.reachOf(*T.In, T.Guard)
                     .intersect(Isl.notNegative(-Declared.Index - 1)));
  if (!Leaves->second &&
      (Known.extremeOf(Declared.Index, T, true) - *Declared.Extent)
              .asNumber() >= 0)
    Leaves->second = !isEmpty(
        Isl.reachOf(*T.In, T.Guard)
            .intersect(Isl.notNegative(Declared.Index - *Declared.Extent)));
  return Leaves->second;
}

bool Shape::fits(const Polynomial &Index, const Polynomial &Length,
                 const Polynomial &Extent, const Touch &T) {
  return Known.extremeOf(Index, T, false).asNumber() >= 0 &&
         Known.extremeOf(Extent - Index - Length, T, false).asNumber() >= 0;
}

bool Shape::assumeFit(const Polynomial &Index, const Polynomial &Length,
                      const Polynomial &Extent, const Touch &T) {
  if (!AssumedBefore)
    return false;
  SmallVector<Polynomial, 2> Needed;
  std::vector<Polynomial> Margins;
  for (Polynomial Margin : {Index, Extent - Index - Length}) {
    // A stride that is a symbol is taken to have the sign that it is written
    // with.
    int Guard = T.Guard;
    for (const Scope *S = T.In; S; Guard = S->Guard, S = S->Parent) {
      AtomId Iteration = S->Loop ? Known.iterationOf(*S) : 0;
      Polynomial Stride = S->Loop ? Margin.factorOf(Iteration).value_or(0) : 0;
      if (Stride == 0)
        continue;
      bool Falls = magnitudeOf(Stride).second < 0;
      Margins.push_back(Falls ? -Stride : Stride);
      Margin = Margin + ((Falls ? Known.lastIterationOf(*S, Guard) : 0) -
                         Polynomial::term({Iteration})) *
                            Stride;
    }
    Margins.push_back(Margin);
  }
  for (const Polynomial &Least : Margins) {

    if (Least.asNumber() >= 0)
      continue;
    if (Least.asNumber() || Known.varies(Least, *AssumedBefore) ||
        Known.spellNotNegative(Least).empty())
      return false;
    isl::set Reach = Isl.typed(Isl.reachOf(*T.In, T.Guard));
    if (isEmpty(Reach.intersect(Isl.notNegative(Least))))
      return false;
    if (!isEmpty(Reach.subtract(Isl.notNegative(Least))))
      Needed.push_back(inLowestTerms(Least));
  }
  Assumptions.insert(Needed.begin(), Needed.end());
  return true;
}

void Shape::dropIdleDimensions() {
  auto Precise = make_filter_range(
      References, [](const Reference &Each) { return !Each.Index.empty(); });
  if (size_t Count = Strides.size();
      Count > 1 && all_of(Precise, [&](const Reference &Each) {
        return Each.Index.back() == 0 &&
               Each.Length.back() == Strides[Count - 2];
      })) {
    Strides.pop_back();
    Extents.pop_back();
    for (Reference &Each : Precise) {
      Each.Index.pop_back();
      Each.Length.pop_back();
    }
  }
  while (Strides.size() > 1 && all_of(Precise, [](const Reference &Each) {
           return Each.Index.front() == 0;
         })) {
    Strides.erase(Strides.begin());
    Extents.erase(Extents.begin());
    for (Reference &Each : Precise) {
      Each.Index.erase(Each.Index.begin());
      Each.Length.erase(Each.Length.begin());
    }
  }
}

void Shape::findOverhangs(Reference &Made) {
  for (Made.Within = Made.Index.size(); Made.Within > 1; --Made.Within) {
    unsigned Dimension = Made.Within - 1;
    // Division has read the `n - 2` of a row's end as the next row's -2.
    Polynomial Most =
        AssumedBefore ? Known.extremeOf(Made.Index[Dimension], *Made.Made, true)
                      : 0;
    if (Most.isExact() && magnitudeOf(Most).second < 0) {
      Made.Index[Dimension] = Made.Index[Dimension] + Extents[Dimension];
      Made.Index[Dimension - 1] = Made.Index[Dimension - 1] - 1;
    }

    const Polynomial &Index = Made.Index[Dimension];
    const Polynomial &Length = Made.Length[Dimension];
    bool IsDeclared =
        Length == 1 && any_of(Made.Trusted, [&](const Subscript &Each) {
          return Each.Index == Index && Each.Extent == Extents[Dimension];
        });
    if (!IsDeclared && !fits(Index, Length, Extents[Dimension], *Made.Made) &&
        !assumeFit(Index, Length, Extents[Dimension], *Made.Made))
      return;
  }
  Made.Within = 0;
  Made.IsBox =
      !Made.Index.empty() && !(Made.Made->Reads && Made.Made->Writes) &&
      all_of(Made.Trusted, [&](const Subscript &Each) {
        size_t Dimension = find(Strides, Each.Stride) - Strides.begin();
        if (Each.Index.asNumber() || Dimension == Strides.size())
          return Each.Index.asNumber().has_value();
        return Made.Index[Dimension] == Each.Index &&
               (Dimension
                    ? Each.Extent == Extents[Dimension]
                    : !Size || Each.Stride * *Each.Extent == Polynomial(Size));
      });
}

} // namespace hone
