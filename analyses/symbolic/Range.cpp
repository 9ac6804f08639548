#include "hone/analyses/Range.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace hone {
namespace {

using Operands = ArrayRef<hone_range>;

template <auto Function> hone_range unary(Operands X, int) {
  return Function(X[0]);
}
template <auto Function> hone_range binary(Operands X, int) {
  return Function(X[0], X[1]);
}
template <auto Function> hone_range ternary(Operands X, int) {
  return Function(X[0], X[1], X[2]);
}
template <auto Function> hone_range typed(Operands X, int Type) {
  return Function(X[0], Type);
}

struct Implementation {
  StringRef Name;
  hone_range (*Evaluate)(Operands, int);
};

Implementation implementationOf(Range::Operation Op) {
  switch (Op) {
// NOLINTBEGIN(bugprone-macro-parentheses): Shape names a template.
#define HONE_CASE(Name, Shape, Function)                                       \
  case Range::Name:                                                            \
    return {#Function, Shape<Function>};
    // NOLINTEND(bugprone-macro-parentheses)
    HONE_CASE(Add, binary, hone_add)
    HONE_CASE(Sub, binary, hone_sub)
    HONE_CASE(Mul, binary, hone_mul)
    HONE_CASE(Div, binary, hone_div)
    HONE_CASE(Rem, binary, hone_rem)
    HONE_CASE(Neg, unary, hone_neg)
    HONE_CASE(Power, unary, hone_power)
    HONE_CASE(ShiftRight, binary, hone_shift_right)
    HONE_CASE(And, binary, hone_and)
    HONE_CASE(Or, binary, hone_or)
    HONE_CASE(Min, binary, hone_min)
    HONE_CASE(Max, binary, hone_max)
    HONE_CASE(Both, binary, hone_both)
    HONE_CASE(Either, binary, hone_either)
    HONE_CASE(From, unary, hone_from)
    HONE_CASE(AtLeast, binary, hone_at_least)
    HONE_CASE(AtMost, binary, hone_at_most)
    HONE_CASE(Below, binary, hone_below)
    HONE_CASE(Except, binary, hone_except)
    HONE_CASE(Solve, binary, hone_solve)
    HONE_CASE(Wrap, typed, hone_wrap)
    HONE_CASE(Overflow, typed, hone_overflow)
    HONE_CASE(Counter, ternary, hone_counter)
    HONE_CASE(Until, ternary, hone_until)
    HONE_CASE(Steps, ternary, hone_steps)
    HONE_CASE(Strided, ternary, hone_strided)
#undef HONE_CASE
  case Range::Span:
  case Range::Given:
  case Range::Scan:
    break;
  }
  llvm_unreachable("not a function");
}

bool isSpan(const Range *R) { return R->Op == Range::Span; }
bool isAny(const Range *R) {
  return isSpan(R) && R->Always.lo_ == -HONE_FAR && R->Always.hi_ == HONE_FAR;
}
bool isNone(const Range *R) { return isSpan(R) && hone_empty(R->Always); }

/// Whether the guard's value for Op can leave what Op gives for wider operands.
bool isMonotone(Range::Operation Op) {
  return Op != Range::Counter && Op != Range::Until && Op != Range::Steps;
}

void collect(const Range *R, SetVector<const Range *> &Parts) {
  if (Parts.contains(R))
    return;
  for (const Range *Operand : R->Operands)
    collect(Operand, Parts);
  Parts.insert(R);
}

} // namespace

StringRef functionOf(Range::Operation Op) { return implementationOf(Op).Name; }

hone_range apply(Range::Operation Op, ArrayRef<hone_range> Operands,
                 IntegerType Type) {
  return implementationOf(Op).Evaluate(Operands, Type.code());
}

std::vector<const Range *> partsOf(ArrayRef<const Range *> Roots) {
  SetVector<const Range *> Parts;
  for (const Range *Root : Roots)
    collect(Root, Parts);
  return {Parts.begin(), Parts.end()};
}

std::vector<const Range *> needsOf(ArrayRef<const Range *> Roots) {
  SetVector<const Range *> Needs;
  for (const Range *Part : partsOf(Roots))
    for (const Range *Each : Part->Source.Needs) {
      if (!Needs.contains(Each))
        Needs.insert_range(needsOf(Each));
      Needs.insert(Each);
    }
  return {Needs.begin(), Needs.end()};
}

std::vector<const Range *> partsAndNeedsOf(ArrayRef<const Range *> Roots) {
  std::vector<const Range *> All = needsOf(Roots);
  append_range(All, Roots);
  return partsOf(All);
}

bool Range::isBounded() const {
  auto IsUsable = [](hone_range R) { return !hone_empty(R) && hone_finite(R); };
  return any_of(Samples, IsUsable) || all_of(Samples, hone_empty);
}

const Range *RangePool::span(hone_range Values) {
  const Range *&Known = Spans[{Values.lo_, Values.hi_}];
  if (!Known)
    Known =
        &All.emplace_back(Range{.Always = Values, .Samples = {Values, Values}});
  return Known;
}

const Range *RangePool::given(const Input &Source, hone_range Possible) {
  const Range *&Known = Inputs[{Source.Kind, Source.Spelling, Source.Named}];
  if (Known)
    return Known;
  Range &Made = All.emplace_back(
      Range{.Op = Range::Given, .Source = Source, .Always = Possible});
  // Of any two inputs, each is the larger in one sample.
  hone_int Rank = Inputs.size();
  hone_int Sizes[] = {8 + Rank, std::max<hone_int>(48 - Rank, 2)};
  for (auto [Sample, Size] : zip(Made.Samples, Sizes))
    Sample = hone_signed(std::min(Size, Possible.hi_));
  // So that a loop from one pointer to another ends, for usual element sizes.
  constexpr hone_int Alignment = hone_int(1024) * 9 * 5 * 7;
  if (Source.Kind == Input::Address)
    for (hone_range &Sample : Made.Samples)
      Sample = hone_signed(Sample.lo_ * Alignment);
  if (Source.Kind == Input::Geometry &&
      StringRef(Source.Spelling).contains("Idx"))
    Made.Samples = {hone_span(0, 7), hone_span(0, 7)};
  return Known = &Made;
}

const Range *RangePool::scan(const Input &Source, const Range *Subscripts,
                             const Range *Count, hone_range Possible) {
  return &All.emplace_back(
      Range{.Op = Range::Scan,
            .Operands = {Subscripts, Count},
            .Source = Source,
            .Always = Possible,
            .Samples = {hone_span(0, 7), hone_span(0, 7)}});
}

const Range *RangePool::make(Range::Operation Op,
                             ArrayRef<const Range *> Operands,
                             IntegerType Type) {
  if (const Range *Simpler = simplify(Op, Operands, Type))
    return Simpler;
  auto Evaluate = [&](auto Pick) {
    return apply(Op, map_to_vector(Operands, Pick), Type);
  };
  hone_range Always = Evaluate([](const Range *R) { return R->Always; });
  if (all_of(Operands, isSpan))
    return span(Always);

  const Range *&Known = Formulas[{Op, Operands.vec(), Type.code()}];
  if (Known)
    return Known;
  Range &Made = All.emplace_back(Range{.Op = Op, .Type = Type});
  Made.Operands.assign(Operands.begin(), Operands.end());
  Made.Always = isMonotone(Op) ? Always : hone_any();
  for (size_t I : {0, 1})
    Made.Samples[I] = Evaluate([&](const Range *R) { return R->Samples[I]; });
  return Known = &Made;
}

// Each rule gives the same set or a larger one.
const Range *RangePool::simplify(Range::Operation Op,
                                 ArrayRef<const Range *> Operands,
                                 IntegerType Type) {
  const Range *A = Operands.front(), *B = Operands.back();
  switch (Op) {
  case Range::Add:
    if (isAny(A) || B->isNumber(0))
      return A;
    return isAny(B) || A->isNumber(0) ? B : nullptr;
  case Range::Sub:
    if (isAny(A) || B->isNumber(0))
      return A;
    return isAny(B) ? B : nullptr;
  case Range::Mul:
    if (isAny(A) || B->isNumber(1))
      return A;
    return isAny(B) || A->isNumber(1) ? B : nullptr;
  case Range::Div:
    return B->isNumber(1) ? A : nullptr;
  case Range::Either:
    if (A == B || isAny(A) || isNone(B))
      return A;
    return isAny(B) || isNone(A) ? B : nullptr;
  case Range::Both:
    if (A == B || isAny(B))
      return A;
    return isAny(A) ? B : nullptr;
  case Range::AtLeast:
    if (isAny(B) || A->Always.lo_ >= B->Always.hi_)
      return A;
    return isAny(A) ? make(Range::From, B) : nullptr;
  case Range::AtMost:
    return isAny(B) ||
                   (hone_finite(B->Always) && A->Always.hi_ <= B->Always.lo_)
               ? A
               : nullptr;
  case Range::Below:
    return isAny(B) || A->Always.hi_ < B->Always.lo_ ? A : nullptr;
  case Range::Except:
    return isAny(A) || isAny(B) ? A : nullptr;
  case Range::Solve:
    return isAny(B) ? B : nullptr;
  case Range::Wrap:
    return hone_empty(hone_overflow(A->Always, Type.code())) ? A : nullptr;
  case Range::Overflow:
    return hone_empty(hone_overflow(A->Always, Type.code())) ? none() : nullptr;
  default:
    return nullptr;
  }
}

} // namespace hone
