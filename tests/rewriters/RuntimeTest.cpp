// The arithmetic of guards. Each test draws ranges and members of them, works
// out the exact result in 128 bits, and looks for it in the helper's answer.

#include "hone/runtime/guard.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <optional>
#include <random>

namespace {

using Exact = __int128;
using Result = std::optional<Exact>; ///< Empty where C defines none.

constexpr int Rounds = 20000;

struct Sample {
  hone_range Range;
  Exact Value;
};

bool holds(hone_range Range, Exact Value) {
  return !hone_empty(Range) && (Range.lo_ == -HONE_FAR || Range.lo_ <= Value) &&
         (Range.hi_ == HONE_FAR || Value <= Range.hi_);
}

/// Later operations rely on this to avoid overflow.
bool isNormal(hone_range Range) {
  return Range.lo_ >= -HONE_FAR && Range.lo_ < HONE_FAR &&
         Range.hi_ > -HONE_FAR && Range.hi_ <= HONE_FAR;
}

std::string show(hone_range Range) {
  return "[" + std::to_string(Range.lo_) + ", " + std::to_string(Range.hi_) +
         "]";
}

/// Draws small values, and values near the limits of types and of ranges.
class Sampler {
public:
  hone_int upTo(hone_int Last) { return Random() % (Last + 1); }

  hone_int value() {
    constexpr int Powers[] = {7, 8, 16, 30, 31, 32, 60, 61, 62, 63};
    Exact Size = upTo(12);
    if (!IsSmall && upTo(1))
      Size = (Exact(1) << Powers[upTo(std::size(Powers) - 1)]) + upTo(4) - 2;
    return std::clamp<Exact>(upTo(2) ? Size : -Size, LLONG_MIN, LLONG_MAX);
  }

  Sample sample() {
    std::array Values{value(), value(), value()};
    std::ranges::sort(Values);
    hone_int Member = Values[upTo(2)];
    return note(upTo(2) ? hone_span(Values[0], Values[2]) : hone_signed(Member),
                Member);
  }

  Sample note(hone_range Range, hone_int Member) {
    Drawn.push_back({Range, Member});
    return Drawn.back();
  }

  /// Runs \p Round, which calls expect(), many times.
  template <typename Function> void repeat(Function Round) {
    for (int I = 0; I < Rounds; ++I) {
      IsSmall = I % 2;
      Drawn.clear();
      Round();
    }
    CHECK(Checked > Rounds / 50);
  }

  void expect(hone_range Answer, Result Value) {
    Checked += Value.has_value();
    if (isNormal(Answer) && (!Value || holds(Answer, *Value)))
      return;
    std::string Operands;
    for (const Sample &Each : Drawn)
      Operands += " " + std::to_string(hone_int(Each.Value)) + " in " +
                  show(Each.Range) + ";";
    FAIL(show(Answer) << " is wrong for" << Operands);
  }

private:
  std::mt19937_64 Random{1}; // NOLINT(bugprone-random-generator-seed)
  std::vector<Sample> Drawn;
  bool IsSmall = false;
  int Checked = 0;
};

Result onlyIf(bool Condition, Exact Value) {
  return Condition ? Result(Value) : std::nullopt;
}

bool isShift(Exact Count) { return Count >= 0 && Count < 64; }

Exact converted(Exact Value, int Type) {
  Exact Modulus = Exact(1) << std::abs(Type);
  Value &= Modulus - 1;
  return Type < 0 && Value >= Modulus / 2 ? Value - Modulus : Value;
}

struct Operation {
  const char *Name;
  hone_range (*OnRanges)(hone_range, hone_range);
  Result (*OnValues)(Exact, Exact);
};

#define OPERATION(Helper, ...)                                                 \
  Operation {                                                                  \
    #Helper, Helper,                                                           \
        []([[maybe_unused]] Exact A, [[maybe_unused]] Exact B) -> Result {     \
          return __VA_ARGS__;                                                  \
        }                                                                      \
  }

const Operation Operations[] = {
    OPERATION(hone_add, A + B),
    OPERATION(hone_sub, A - B),
    OPERATION(hone_mul, (A * B)),
    OPERATION(hone_div, B ? Result(A / B) : std::nullopt),
    OPERATION(hone_rem, B ? Result(A % B) : std::nullopt),
    OPERATION(hone_shift_right, isShift(B) ? Result(A >> B) : std::nullopt),
    OPERATION(hone_and, (A & B)),
    OPERATION(hone_or, A | B),
    OPERATION(hone_or, A ^ B),
    OPERATION(hone_min, std::min(A, B)),
    OPERATION(hone_max, std::max(A, B)),
    OPERATION(hone_either, A),
    OPERATION(hone_either, B),
    OPERATION(hone_both, onlyIf(A == B, A)),
    OPERATION(hone_at_least, onlyIf(A >= B, A)),
    OPERATION(hone_at_most, onlyIf(A <= B, A)),
    OPERATION(hone_below, onlyIf(A < B, A)),
    OPERATION(hone_except, onlyIf(A != B, A)),
};

} // namespace

TEST_CASE("binary operations hold every exact result") {
  const Operation &Tested = Operations[GENERATE(
      Catch::Generators::range<size_t>(0, std::size(Operations)))];
  INFO(Tested.Name);
  Sampler Draw;
  Draw.repeat([&] {
    Sample A = Draw.sample(), B = Draw.sample();
    Draw.expect(Tested.OnRanges(A.Range, B.Range),
                Tested.OnValues(A.Value, B.Value));
  });
}

TEST_CASE("a result beyond the limit is not empty") {
  const hone_range Far = hone_from((1 << 30) + 1);
  CHECK(holds(Far + (HONE_FAR - 1), Exact(HONE_FAR) * 2));
  CHECK(holds(Far * INT_MAX, Exact(HONE_FAR) * 2));
}

TEST_CASE("unary operations hold every exact result") {
  Sampler Draw;
  Draw.repeat([&] {
    auto [Range, Value] = Draw.sample();
    Draw.expect(hone_neg(Range), -Value);
    Draw.expect(hone_from(Range), Value + Draw.upTo(LLONG_MAX - 1));
    if (isShift(Value))
      Draw.expect(hone_power(Range), Exact(1) << Value);
    Draw.expect(HONE_VALUE(hone_int(Value)), Value);
    Draw.expect(HONE_VALUE(uint64_t(Value)), uint64_t(Value));
  });
}

TEST_CASE("conversions hold the wrapped value") {
  int Type = GENERATE(1, 8, -8, 16, -16, 32, -32, 64, -64);
  CAPTURE(Type);
  Sampler Draw;
  Draw.repeat([&] {
    auto [Range, Value] = Draw.sample();
    Exact Wrapped = converted(Value, Type);
    Draw.expect(hone_type(Type), Wrapped);
    Draw.expect(hone_wrap(Range, Type), Wrapped);
    Draw.expect(hone_overflow(Range, Type), onlyIf(Wrapped != Value, Wrapped));
  });
}

TEST_CASE("a solved inequality holds every solution") {
  Sampler Draw;
  Draw.repeat([&] {
    Sample Factor = Draw.sample(), Rest = Draw.sample(), X = Draw.sample();
    Draw.expect(hone_solve(Factor.Range, Rest.Range),
                onlyIf(Factor.Value * X.Value + Rest.Value >= 0, X.Value));
  });
}

TEST_CASE("a counter's range holds every value that it takes") {
  Sampler Draw;
  Draw.repeat([&] {
    Sample First = Draw.sample(), Step = Draw.sample(), While = Draw.sample();
    hone_range All = hone_counter(First.Range, Step.Range, While.Range);
    Exact Now = First.Value;
    for (int Steps = 0; Steps < 16; ++Steps, Now += Step.Value) {
      Draw.expect(All, Now);
      Draw.expect(hone_steps(All, First.Range, Step.Range), Steps);
      Draw.expect(hone_strided(All, First.Range, Step.Range), Now);
      if (!holds(While.Range, Now))
        break;
    }
  });
}

TEST_CASE("a counter that misses its last value has no bound") {
  Sampler Draw;
  Draw.repeat([&] {
    Sample First = Draw.sample(), Step = Draw.sample(), Last = Draw.sample();
    hone_range All = hone_until(First.Range, Step.Range, Last.Range);
    Exact Now = First.Value;
    for (int Steps = 0; Steps < 32; ++Steps, Now += Step.Value) {
      Draw.expect(All, Now);
      if (Now == Last.Value)
        break;
    }
  });
}

TEST_CASE("an access's first and last byte are in its range of addresses") {
  Sampler Draw;
  Draw.repeat([&] {
    uint64_t Address = Draw.value(), Size = Draw.value();
    Draw.note(hone_unsigned(Address), Address);
    Draw.note(hone_unsigned(Size), Size);
    auto [Indices, Index] = Draw.sample();
    if (Size == 0 || Size >= HONE_FAR)
      return;
    hone_range Bytes = HONE_BYTES(Address, Size, Indices);
    Draw.expect(Bytes, Address + Index * Size);
    Draw.expect(Bytes, Address + Index * Size + Size - 1);
  });
}

TEST_CASE("ranges are apart only if that is certain") {
  CHECK(hone_apart(hone_span(0, 3), hone_span(4, 7)));
  CHECK(hone_apart(hone_span(4, 7), hone_span(0, 3)));
  CHECK(hone_apart(hone_none(), hone_any()));
  CHECK_FALSE(hone_apart(hone_span(0, 4), hone_span(4, 7)));
  CHECK_FALSE(hone_apart(hone_span(4, 7), hone_span(0, 4)));
  CHECK_FALSE(hone_apart(hone_span(0, 9), hone_span(4, 7)));
  // Addresses without a bound may wrap around.
  CHECK_FALSE(hone_apart(hone_span(0, 3), hone_span(8, HONE_FAR)));
}

// Answering "anything" would pass the tests above.
TEST_CASE("ordinary ranges are tight") {
  const hone_range A = hone_span(-3, 10), B = hone_span(2, 4);
  CHECK(show(A + B) == "[-1, 14]");
  CHECK(show(A - B) == "[-7, 8]");
  CHECK(show(A * B) == "[-12, 40]");
  CHECK(show(hone_div(A, B)) == "[-1, 5]");
  CHECK(show(hone_rem(A, B)) == "[-3, 3]");
  CHECK(show(hone_shift_right(40, B)) == "[2, 10]");
  CHECK(show(hone_and(A, B)) == "[0, 4]");
  CHECK(show(hone_or(B, B)) == "[0, 7]");
  CHECK(show(hone_min(A, B)) == "[-3, 4]");
  CHECK(show(hone_max(A, B)) == "[2, 10]");
  CHECK(show(hone_below(A, B)) == "[-3, 3]");
  CHECK(show(hone_except(A, 10)) == "[-3, 9]");
  CHECK(show(hone_wrap(A, -8)) == "[-3, 10]");
  CHECK(show(hone_wrap(A, 8)) == "[0, 255]");
  CHECK(show(hone_both(A, hone_solve(-2, 9))) == "[-3, 4]");
  CHECK(show(hone_counter(0, 4, A)) == "[0, 14]");
  CHECK(show(hone_strided(hone_span(0, 14), 0, 4)) == "[0, 12]");
  CHECK(show(hone_until(9, -3, 0)) == "[0, 9]");
  CHECK(show(hone_bytes(100, 4, B)) == "[108, 119]");
  CHECK(hone_empty(hone_bytes(100, 4, hone_none() * A + B)));
}

TEST_CASE("a guard notices macros that are not what its proof assumed") {
#define SIZE 8
#define SPLITS 4 + 4
  // NOLINTBEGIN(bugprone-*, misc-redundant-expression)
  CHECK((HONE_HAS_TYPE(SIZE, int)));
  CHECK_FALSE((HONE_HAS_TYPE(SPLITS, int)));
  CHECK_FALSE((HONE_HAS_TYPE(8U, int)));
  CHECK_FALSE((HONE_HAS_TYPE(8L, int)));
  CHECK_FALSE((HONE_HAS_TYPE(8.0F, int)));
  // NOLINTEND(bugprone-*, misc-redundant-expression)
  CHECK(HONE_EXPANDS_TO(SPLITS, 4 + 4));
  CHECK_FALSE(HONE_EXPANDS_TO(SPLITS, SIZE));
  CHECK(hone_same_text("a+ b", "a +b"));
  CHECK_FALSE(hone_same_text("a + b", "a + bc"));
#undef SPLITS
#undef SIZE
}
