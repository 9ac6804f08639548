#ifndef TOTAL_H
#define TOTAL_H

// hone: begin helpers
// format=1 text=2732ee05b2
/* clang-format off */
#ifdef __cplusplus
extern "C++" {
#endif

/* Interval arithmetic. Each operation gives a superset of its exact results
   and cannot overflow. Local names end in `_` to stay clear of macros. */
#ifndef HONE_RANGES_1
#define HONE_RANGES_1

#define HONE_UNUSED __attribute__((__unused__))
#ifdef __cplusplus
#define HONE_INLINE inline
#else
#define HONE_INLINE static inline HONE_UNUSED
#endif

#define HONE_RARELY(test_) __builtin_expect(test_, 0)

typedef long long hone_int;
#define HONE_FAR (1LL << 61) /* A bound this far out is no bound. */

/* The integers from lo_ to hi_, inclusive; none if lo_ > hi_. */
typedef struct hone_range {
  hone_int lo_, hi_;
#ifdef __cplusplus
  hone_range() = default;
  hone_range(hone_int from_, hone_int to_) : lo_(from_), hi_(to_) {}
  template <class T_, class = decltype((hone_int)T_())> hone_range(T_ v_);
  hone_range operator+(hone_range b_) const;
  hone_range operator-(hone_range b_) const;
  hone_range operator*(hone_range b_) const;
#endif
} hone_range;

HONE_INLINE hone_int hone_least(hone_int a_, hone_int b_) {
  return a_ < b_ ? a_ : b_;
}
HONE_INLINE hone_int hone_most(hone_int a_, hone_int b_) {
  return a_ > b_ ? a_ : b_;
}
HONE_INLINE hone_range hone_span(hone_int lo_, hone_int hi_) {
  hone_range r_ = {lo_, hi_};
  if (HONE_RARELY(lo_ > hi_)) {
    r_.lo_ = 1;
    r_.hi_ = 0;
  } else if (HONE_RARELY(lo_ <= -HONE_FAR || hi_ >= HONE_FAR)) {
    r_.lo_ = hone_most(-HONE_FAR, hone_least(lo_, HONE_FAR - 1));
    r_.hi_ = hone_least(HONE_FAR, hone_most(hi_, 1 - HONE_FAR));
  }
  return r_;
}
HONE_INLINE hone_range hone_none(void) { return hone_span(1, 0); }
HONE_INLINE hone_range hone_any(void) { return hone_span(-HONE_FAR, HONE_FAR); }
HONE_INLINE int hone_empty(hone_range a_) { return a_.lo_ > a_.hi_; }
HONE_INLINE int hone_finite(hone_range a_) {
  return a_.lo_ > -HONE_FAR && a_.hi_ < HONE_FAR;
}
HONE_INLINE hone_range hone_signed(hone_int v_) { return hone_span(v_, v_); }
HONE_INLINE hone_range hone_unsigned(unsigned long long v_) {
  return hone_signed(v_ >> 61 ? HONE_FAR : (hone_int)v_);
}

HONE_INLINE hone_range hone_both(hone_range a_, hone_range b_) {
  hone_range r_ = {hone_most(a_.lo_, b_.lo_), hone_least(a_.hi_, b_.hi_)};
  return hone_empty(r_) ? hone_none() : r_;
}
HONE_INLINE hone_range hone_either(hone_range a_, hone_range b_) {
  if (hone_empty(a_) || hone_empty(b_))
    return hone_empty(a_) ? b_ : a_;
  return hone_span(hone_least(a_.lo_, b_.lo_), hone_most(a_.hi_, b_.hi_));
}
HONE_INLINE hone_range hone_from(hone_range a_) {
  return hone_empty(a_) ? a_ : hone_span(a_.lo_, HONE_FAR);
}
HONE_INLINE hone_range hone_at_least(hone_range a_, hone_range b_) {
  return hone_both(a_, hone_from(b_));
}
HONE_INLINE hone_range hone_at_most(hone_range a_, hone_range b_) {
  return hone_empty(b_) ? b_ : hone_both(a_, hone_span(-HONE_FAR, b_.hi_));
}
HONE_INLINE hone_range hone_below(hone_range a_, hone_range b_) {
  if (hone_empty(b_) || b_.hi_ == HONE_FAR)
    return hone_at_most(a_, b_);
  return hone_both(a_, hone_span(-HONE_FAR, b_.hi_ - 1));
}
HONE_INLINE hone_range hone_except(hone_range a_, hone_range b_) {
  if (b_.lo_ != b_.hi_)
    return a_;
  return hone_span(a_.lo_ + (a_.lo_ == b_.lo_), a_.hi_ - (a_.hi_ == b_.lo_));
}
HONE_INLINE hone_range hone_neg(hone_range a_) {
  return hone_span(-a_.hi_, -a_.lo_);
}
HONE_INLINE hone_range hone_min(hone_range a_, hone_range b_) {
  return hone_at_most(hone_at_most(hone_either(a_, b_), a_), b_);
}
HONE_INLINE hone_range hone_max(hone_range a_, hone_range b_) {
  return hone_at_least(hone_at_least(hone_either(a_, b_), a_), b_);
}

HONE_INLINE hone_range hone_add(hone_range a_, hone_range b_) {
  if (hone_empty(a_) || hone_empty(b_))
    return hone_none();
  /* The extremes of hone_int, since a finite sum may lie beyond HONE_FAR. */
  return hone_span(hone_least(a_.lo_, b_.lo_) == -HONE_FAR ? -__LONG_LONG_MAX__
                                                           : a_.lo_ + b_.lo_,
                   hone_most(a_.hi_, b_.hi_) == HONE_FAR ? __LONG_LONG_MAX__
                                                         : a_.hi_ + b_.hi_);
}
HONE_INLINE hone_range hone_sub(hone_range a_, hone_range b_) {
  return hone_add(a_, hone_neg(b_));
}
HONE_INLINE hone_int hone_product(hone_int a_, hone_int b_) {
  if (HONE_RARELY((a_ | b_) >> 30 != 0) && a_ &&
      hone_most(b_, -b_) > HONE_FAR / hone_most(a_, -a_))
    return (a_ < 0) == (b_ < 0) ? HONE_FAR : -HONE_FAR;
  return a_ * b_;
}
HONE_INLINE hone_range hone_mul(hone_range a_, hone_range b_) {
  if (hone_empty(a_) || hone_empty(b_))
    return hone_none();
  if (a_.lo_ >= 0 && b_.lo_ >= 0)
    return hone_span(hone_product(a_.lo_, b_.lo_),
                     hone_product(a_.hi_, b_.hi_));
  return hone_either(hone_either(hone_signed(hone_product(a_.lo_, b_.lo_)),
                                 hone_signed(hone_product(a_.lo_, b_.hi_))),
                     hone_either(hone_signed(hone_product(a_.hi_, b_.lo_)),
                                 hone_signed(hone_product(a_.hi_, b_.hi_))));
}
/* The largest quotient of a number up to top_ by a positive one in b_. */
HONE_INLINE hone_int hone_quotient(hone_int top_, hone_range b_) {
  if (top_ < 0)
    return top_ / b_.hi_;
  return top_ == HONE_FAR ? HONE_FAR : top_ / b_.lo_;
}
HONE_INLINE hone_range hone_div(hone_range a_, hone_range b_) {
  if (hone_empty(a_) || hone_empty(b_))
    return hone_none();
  if (b_.lo_ < 0 || b_.hi_ == 0)
    return hone_either(a_, hone_neg(a_));
  b_.lo_ = hone_most(b_.lo_, 1);
  return hone_span(-hone_quotient(-a_.lo_, b_), hone_quotient(a_.hi_, b_));
}
HONE_INLINE hone_range hone_rem(hone_range a_, hone_range b_) {
  const hone_range top_ = hone_below(hone_any(), hone_either(b_, hone_neg(b_)));
  if (hone_empty(a_))
    return a_;
  return hone_both(hone_either(a_, hone_signed(0)),
                   hone_both(top_, hone_neg(top_)));
}
/* 2 to the power of a_. */
HONE_INLINE hone_range hone_power(hone_range a_) {
  if (hone_empty(a_) || a_.hi_ < 0)
    return hone_from(hone_signed(1));
  return hone_span(1LL << hone_least(hone_most(a_.lo_, 0), 61),
                   1LL << hone_least(a_.hi_, 61));
}
HONE_INLINE hone_range hone_shift_right(hone_range a_, hone_range b_) {
  const hone_range r_ = hone_div(a_, hone_power(b_));
  return a_.lo_ < 0 ? hone_add(r_, hone_span(-1, 0)) : r_;
}
HONE_INLINE hone_range hone_and(hone_range a_, hone_range b_) {
  if (a_.lo_ < 0 && b_.lo_ < 0)
    return hone_any();
  return hone_span(0, hone_least(a_.lo_ < 0 ? HONE_FAR : a_.hi_,
                                 b_.lo_ < 0 ? HONE_FAR : b_.hi_));
}
/* Serves for exclusive or too. */
HONE_INLINE hone_range hone_or(hone_range a_, hone_range b_) {
  hone_int ones_ = 0;
  if (a_.lo_ < 0 || b_.lo_ < 0)
    return hone_any();
  while (ones_ < a_.hi_ || ones_ < b_.hi_)
    ones_ = 2 * ones_ + 1;
  return hone_span(0, hone_least(ones_, a_.hi_ + b_.hi_));
}

/* The values of an integer type; type_ is its width, negated if it is signed.
 */
HONE_INLINE hone_range hone_type(int type_) {
  if (type_ > 0)
    return hone_span(0, type_ > 61 ? HONE_FAR : (1LL << type_) - 1);
  if (type_ < -61)
    return hone_any();
  return hone_span(-(1LL << (-type_ - 1)), (1LL << (-type_ - 1)) - 1);
}
/* Nothing if the type holds all of a_, otherwise anything. */
HONE_INLINE hone_range hone_overflow(hone_range a_, int type_) {
  const hone_range all_ = hone_type(type_);
  if (hone_empty(a_) ||
      (hone_finite(a_) && a_.lo_ >= all_.lo_ && a_.hi_ <= all_.hi_))
    return hone_none();
  return hone_any();
}
/* a_ converted to the type. A wide type gives no useful bound. */
HONE_INLINE hone_range hone_wrap(hone_range a_, int type_) {
  if (hone_empty(hone_overflow(a_, type_)))
    return a_;
  if (type_ > 24 || type_ < -24)
    return hone_type(type_ > 0 ? 64 : -64);
  return hone_type(type_);
}

/* The x for which factor_ * x + rest_ >= 0 may hold. */
HONE_INLINE hone_range hone_solve(hone_range factor_, hone_range rest_) {
  const hone_range size_ = factor_.hi_ < 0 ? hone_neg(factor_) : factor_;
  hone_range r_;
  if (hone_empty(size_) || size_.lo_ < 1)
    return hone_any();
  r_ = hone_at_most(hone_any(), hone_div(rest_, size_));
  if (rest_.hi_ < 0)
    r_ = hone_at_most(r_, hone_signed(-1));
  return factor_.hi_ < 0 ? r_ : hone_neg(r_);
}
/* A counter that starts in first_ and adds step_ while it is in while_. */
HONE_INLINE hone_range hone_counter(hone_range first_, hone_range step_,
                                    hone_range while_) {
  if (step_.lo_ >= 0)
    while_ = hone_at_least(while_, first_);
  else if (step_.hi_ <= 0)
    while_ = hone_at_most(while_, first_);
  return hone_either(first_, hone_add(while_, step_));
}
/* A counter that adds a fixed step_ until it equals a fixed last_. */
HONE_INLINE hone_range hone_until(hone_range first_, hone_range step_,
                                  hone_range last_) {
  const hone_range way_ = hone_sub(last_, first_);
  if (hone_empty(way_))
    return first_;
  if (step_.lo_ != step_.hi_ || step_.lo_ == 0 ||
      (step_.lo_ > 0 ? way_.lo_ < 0 : way_.hi_ > 0))
    return hone_any();
  if (step_.lo_ != 1 && step_.lo_ != -1 &&
      (way_.lo_ != way_.hi_ || way_.lo_ % step_.lo_))
    return hone_any();
  return hone_either(first_, last_);
}
/* How many steps a counter that is now in a_ has taken. */
HONE_INLINE hone_range hone_steps(hone_range a_, hone_range first_,
                                  hone_range step_) {
  hone_range r_ = hone_any();
  if (step_.lo_ > 0 || step_.hi_ < 0)
    r_ = step_.lo_ > 0 ? hone_div(hone_sub(a_, first_), step_)
                       : hone_div(hone_sub(first_, a_), hone_neg(step_));
  return hone_at_most(hone_from(hone_signed(0)),
                      hone_either(r_, hone_signed(0)));
}
/* The part of a_ that a counter with a fixed start and step can hit. */
HONE_INLINE hone_range hone_strided(hone_range a_, hone_range first_,
                                    hone_range step_) {
  if (first_.lo_ != first_.hi_ || step_.lo_ != step_.hi_ || step_.lo_ == 0)
    return a_;
  return hone_both(
      a_, hone_add(first_, hone_mul(step_, hone_steps(a_, first_, step_))));
}

/* One value of any integer type. */
#define HONE_VALUE(v_)                                                         \
  ((v_) > 0 ? hone_unsigned((unsigned long long)(v_))                          \
            : hone_signed((hone_int)(v_)))

#ifdef __cplusplus
template <class T_, class> hone_range::hone_range(T_ v_) {
  *this = HONE_VALUE(v_);
}
inline hone_range hone_range::operator+(hone_range b_) const {
  return hone_add(*this, b_);
}
inline hone_range hone_range::operator-(hone_range b_) const {
  return hone_sub(*this, b_);
}
inline hone_range hone_range::operator*(hone_range b_) const {
  return hone_mul(*this, b_);
}
#endif

#endif

/* Overlap tests, and tests that this build is one that hone's proof covers. */
#ifndef HONE_GUARD_1
#define HONE_GUARD_1

#ifdef HONE_TRACE
#include <stdio.h>
HONE_INLINE int hone_trace(const char *name_, int fast_) {
  fprintf(stderr, "hone: %s %s\n", name_, fast_ ? "fast" : "original");
  return fast_;
}
#else
#define hone_trace(name_, fast_) (fast_)
#endif

#if defined(HONE_DISABLE) || __SIZEOF_LONG__ != 8
#define HONE_ENABLED 0
#else
#define HONE_ENABLED 1
#endif
/* Whether to take the fast path. */
#define HONE_CHOOSE(name_, ...)                                                \
  hone_trace(name_, (HONE_ENABLED && (__VA_ARGS__)))

/* GCC 12 miscompiles a clone that it can see into from the dispatch: inlined,
   its restrict leaks into the original, and otherwise its call can vanish. */
#if defined(__clang__) || defined(__NVCOMPILER)
#define HONE_CLONE
#elif __GNUC__ >= 8
#define HONE_CLONE __attribute__((__noipa__))
#else
#define HONE_CLONE __attribute__((noinline, noclone))
#endif

/* A guard takes half the time with every helper inlined. */
#define HONE_FLATTEN __attribute__((__flatten__))

#define HONE_ADDRESS(p_) hone_unsigned((__UINTPTR_TYPE__)(p_))
/* The addresses of the elements of unit_ bytes at the indices at_. */
#define HONE_BYTES(p_, unit_, at_) hone_bytes(HONE_ADDRESS(p_), unit_, at_)
HONE_INLINE hone_range hone_bytes(hone_range base_, unsigned long long unit_,
                                  hone_range at_) {
  const hone_range size_ = hone_unsigned(unit_);
  if (hone_empty(at_))
    return at_;
  at_.lo_ = hone_product(at_.lo_, size_.hi_);
  at_.hi_ = hone_product(at_.hi_, size_.hi_);
  if (!hone_finite(base_) || !hone_finite(at_))
    return hone_span(at_.lo_ < 0 ? -HONE_FAR : base_.lo_, HONE_FAR);
  return hone_span(base_.lo_ + at_.lo_, base_.lo_ + at_.hi_ + size_.hi_ - 1);
}
/* Ranges that merely touch are apart. One without bounds may be anywhere. */
HONE_INLINE int hone_apart(hone_range a_, hone_range b_) {
  return hone_empty(a_) || hone_empty(b_) ||
         (hone_finite(a_) && hone_finite(b_) &&
          (a_.hi_ < b_.lo_ || b_.hi_ < a_.lo_));
}

/* Whether all of a_ is above 0. */
HONE_INLINE int hone_positive(hone_range a_) {
  return !hone_empty(a_) && a_.lo_ > 0;
}

/* Whether x_ computes like a T_. `sizeof +x_` has no parentheses, so that it
   also rejects a macro like `4 + 4`, which would split next to `*`. */
#define HONE_HAS_TYPE(x_, T_)                                                  \
  ((sizeof +x_) == sizeof(+(T_)0) && ((x_) * 0 - 1) / 2 == ((T_)0 - 1) / 2 &&  \
   (T_)(x_) == (x_))
#define HONE_IS_CONSTANT(x_) __builtin_constant_p(x_)

/* Whether two token sequences expand alike. Compilers fold the first test. */
#define HONE_EXPANDS_TO(a_, b_) hone_same_text(HONE_TEXT(a_), HONE_TEXT(b_))
#define HONE_TEXT(a_) #a_
HONE_INLINE int hone_same_but_spaces(const char *a_, const char *b_) {
  for (;; ++a_, ++b_) {
    a_ += *a_ == ' ';
    b_ += *b_ == ' ';
    if (*a_ != *b_ || !*a_)
      return *a_ == *b_;
  }
}
#define hone_same_text(a_, b_)                                                 \
  (!__builtin_strcmp(a_, b_) || hone_same_but_spaces(a_, b_))

/* The pointer type of a parameter that is declared as this array type. */
#ifndef __cplusplus
#define HONE_POINTER(...) __typeof__(**(__typeof__(__VA_ARGS__) *)0) *
#else
/* GCC cannot mangle `typeof` in a template's signature. */
#define HONE_POINTER(...) typename hone_adjusted<void(__VA_ARGS__)>::hone_type
template <class F_> struct hone_adjusted;
template <class P_> struct hone_adjusted<void(P_)> {
  typedef P_ hone_type;
};
#endif

#ifdef __cplusplus
#define HONE_IS_ARITHMETIC(T_) (!__is_class(T_) && !__is_union(T_))
template <class A_, class B_> struct hone_types {
  static const bool hone_same = false;
};
template <class A_> struct hone_types<A_, A_> {
  static const bool hone_same = true;
  typedef A_ hone_first;
};
#define HONE_IS_TYPE(...) (hone_types<__VA_ARGS__>::hone_same)
#endif

#endif

#ifdef __cplusplus
}
#endif
/* clang-format on */
// hone: end

// hone: begin restrict total --all
// format=1 entry=total_guard source=b0a8dc4b23 text=8c35509fe4
HONE_CLONE static void total_restrict(int n, const int *__restrict__ x, int *__restrict__ y) {
  for (int i = 0; i < n; i++)
    *y += x[i];
}

HONE_FLATTEN static int total_guard(int n, const int *x, int *y) {
  const hone_range i = hone_below(hone_span(0, HONE_FAR), HONE_VALUE(n));
  const hone_range x_bytes = HONE_BYTES(x, sizeof *x, i);
  const hone_range y_bytes = HONE_BYTES(y, sizeof *y, hone_signed(0));
  return hone_apart(x_bytes, y_bytes);
}
// hone: end
static inline void total(int n, const int *x, int *y) {
  /*hone:96bb*/
  if (HONE_CHOOSE("total", total_guard(n, x, y))) {
    total_restrict(n, x, y);
    return;
  }
  for (int i = 0; i < n; i++)
    *y += x[i];
}
#endif
