// hone: begin helpers
// format=1 at=top text=f80556913e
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

/* For the loops and tables that stand in for a recursion. */
#ifndef HONE_LOOPS_1
#define HONE_LOOPS_1

/* Keeps a nest, whose frame may be large, out of the recursive function. */
#ifdef __noinline__ /* CUDA's headers make this a macro. */
#define HONE_NOINLINE HONE_CLONE __noinline__
#else
#define HONE_NOINLINE HONE_CLONE __attribute__((__noinline__))
#endif
#define HONE_LENGTH(row_) ((long)(sizeof(row_) / sizeof((row_)[0])))
#define HONE_PRODUCT(a_, b_) (hone_mul(HONE_VALUE(a_), HONE_VALUE(b_)).lo_)

/* Sums of such values do not overflow a long. */
#define HONE_SMALL(v_) hone_fits(HONE_VALUE(v_), -48)
HONE_INLINE int hone_fits(hone_range a_, int type_) {
  return hone_empty(hone_overflow(a_, type_));
}
/* Whether the values of a_ differ by less than stride_. */
HONE_INLINE int hone_narrower(hone_range a_, hone_range stride_) {
  return hone_finite(a_) && hone_positive(stride_) &&
         a_.hi_ - a_.lo_ < stride_.lo_;
}
HONE_INLINE int hone_is_power(long v_, long radix_) {
  while (v_ > 1 && v_ % radix_ == 0)
    v_ /= radix_;
  return v_ == 1;
}
HONE_INLINE long hone_floor(long a_, long b_) {
  return a_ / b_ - (a_ % b_ < 0);
}

/* Polly finds a matrix product only if the rows' length is not a constant. */
#define HONE_ROWS(name_, array_)                                               \
  __typeof__((array_)[0][0])(*name_)[hone_hidden(HONE_LENGTH((array_)[0]))] =  \
      array_
HONE_INLINE long hone_hidden(long v_) {
  const volatile long copy_ = v_;
  return copy_;
}

#if defined(__linux__) && !defined(__ANDROID__)
/* <errno.h> would add its macros to the program. */
extern int *hone_errno(void) __asm__("__errno_location");
HONE_INLINE void *hone_allocate(long longs_) {
  volatile int *const error_ = hone_errno();
  const int before_ = *error_;
  void *const r_ = __builtin_calloc((unsigned long)longs_, sizeof(long));
  *error_ = before_;
  return r_;
}
#else
#define hone_allocate(longs_) ((void *)0)
#endif

/* Ranges of bytes, for arrays whose rows are reached through pointers. */
typedef struct hone_entry {
  long lo_, hi_, written_;
} hone_entry;
#define HONE_FEW 48 /* So many need no allocation. */
typedef struct hone_list {
  hone_entry *all_, few_[HONE_FEW];
  long count_;
  int bounded_;
} hone_list;
HONE_INLINE int hone_list_open(hone_list *l_, long most_) {
  l_->all_ =
      most_ > HONE_FEW ? (hone_entry *)hone_allocate(3 * most_) : l_->few_;
  l_->count_ = 0, l_->bounded_ = 1;
  return !!l_->all_;
}
HONE_INLINE void hone_list_add(hone_list *l_, hone_range a_, long written_) {
  const hone_entry new_ = {a_.lo_, a_.hi_, written_};
  if (hone_empty(a_))
    return;
  l_->bounded_ &= hone_finite(a_);
  l_->all_[l_->count_++] = new_;
}
#define hone_list_read(l_, ...) hone_list_add(l_, __VA_ARGS__, 0)
#define hone_list_written(l_, ...) hone_list_add(l_, __VA_ARGS__, 1)
/* Whether each written range is apart from all others. */
HONE_INLINE int hone_list_close(hone_list *l_) {
  hone_entry *const all_ = l_->all_;
  long ends_[2] = {-HONE_FAR, -HONE_FAR}; /* Of written ranges, and of all. */
  int apart_ = l_->bounded_;
  for (long gap_ = l_->count_; gap_ > 1;) { /* Shellsort. */
    gap_ = gap_ / 3 + 1;
    for (long i_ = gap_; i_ < l_->count_; ++i_) {
      const hone_entry own_ = all_[i_];
      long j_ = i_;
      for (; j_ >= gap_ && all_[j_ - gap_].lo_ > own_.lo_; j_ -= gap_)
        all_[j_] = all_[j_ - gap_];
      all_[j_] = own_;
    }
  }
  for (long i_ = 0; i_ < l_->count_; ++i_) {
    apart_ &= all_[i_].lo_ > ends_[all_[i_].written_];
    ends_[1] = hone_most(ends_[1], all_[i_].hi_);
    if (all_[i_].written_)
      ends_[0] = all_[i_].hi_;
  }
  if (all_ != l_->few_)
    __builtin_free(all_);
  return apart_;
}

/* Past this many bytes the original runs. */
#ifndef HONE_TABLE_LIMIT
#define HONE_TABLE_LIMIT (1L << 28)
#endif
#define HONE_SCRATCH 256 /* A table of so many longs needs no allocation. */

/* The values first_, first_ + step_, ... */
typedef struct hone_axis {
  long first_, step_, length_;
} hone_axis;
HONE_INLINE hone_axis hone_along(long first_, long step_, long last_) {
  const hone_axis r_ = {first_, step_, (last_ - first_) * step_ + 1};
  return r_;
}
#define HONE_NO_AXIS hone_along(0, 1, 0)
HONE_INLINE unsigned long hone_index(hone_axis a_, long v_) {
  return ((unsigned long)v_ - (unsigned long)a_.first_) *
         (unsigned long)a_.step_;
}

/* A mark for each cell, and values for the last few rows. */
typedef struct hone_table {
  hone_axis x_, y_, z_; /* Rows lie along x_; columns along y_, then z_. */
  long columns_, kept_; /* A row's values are in row_ & kept_. */
  long row_, column_;   /* The current cell. */
  long *before_, *end_; /* A row's marks lie in [columns_ - before_, end_). */
  unsigned char *marks_, *values_;
  void *heap_;
  struct hone_table *spare_;
} hone_table;

/* kept_ + 1 is a power of two, or 0 for all rows. */
HONE_INLINE int hone_table_open(hone_table *t_, long *scratch_, hone_axis x_,
                                hone_axis y_, hone_axis z_, long kept_,
                                unsigned long size_) {
  const long rows_ = x_.length_;
  const long columns_ = hone_product(y_.length_, z_.length_);
  const long cells_ = hone_product(rows_, columns_);
  long longs_;
  if (cells_ > HONE_TABLE_LIMIT)
    return 0;
  longs_ =
      2 * rows_ + 1 +
      (cells_ + (kept_ < 0 ? rows_ : kept_ + 1) * columns_ * (long)size_) / 8;
  if (longs_ > HONE_TABLE_LIMIT / 8)
    return 0;
  t_->heap_ = longs_ > HONE_SCRATCH ? hone_allocate(longs_) : (void *)0;
  if (longs_ <= HONE_SCRATCH)
    __builtin_memset(scratch_, 0, (unsigned long)(16 * rows_ + cells_));
  else if (!t_->heap_)
    return 0;
  t_->x_ = x_, t_->y_ = y_, t_->z_ = z_;
  t_->columns_ = columns_, t_->kept_ = kept_;
  t_->row_ = rows_, t_->column_ = 0;
  t_->before_ = t_->heap_ ? (long *)t_->heap_ : scratch_;
  t_->end_ = t_->before_ + rows_;
  t_->marks_ = (unsigned char *)(t_->end_ + rows_);
  t_->values_ = t_->marks_ + cells_;
  return 1;
}
HONE_INLINE void hone_table_close(hone_table *t_) {
  if (t_->heap_)
    __builtin_free(t_->heap_);
}

HONE_INLINE long hone_column(const hone_table *t_, long y_, long z_) {
  return (long)hone_index(t_->y_, y_) * t_->z_.length_ +
         (long)hone_index(t_->z_, z_);
}
HONE_INLINE void hone_mark(hone_table *t_, long x_, long y_, long z_) {
  const long row_ = (long)hone_index(t_->x_, x_);
  const long column_ = hone_column(t_, y_, z_);
  t_->before_[row_] = hone_most(t_->before_[row_], t_->columns_ - column_);
  t_->end_[row_] = hone_most(t_->end_[row_], column_ + 1);
  t_->marks_[row_ * t_->columns_ + column_] = 1;
}
HONE_INLINE unsigned char *hone_cell(const hone_table *t_, long x_, long y_,
                                     long z_, unsigned long size_) {
  const long row_ = (long)hone_index(t_->x_, x_) & t_->kept_;
  return t_->values_ +
         (row_ * t_->columns_ + hone_column(t_, y_, z_)) * (long)size_;
}
/* Whether the table has this cell, before the current one and in a kept row. */
HONE_INLINE int hone_precedes(const hone_table *t_, long x_, long y_, long z_) {
  const unsigned long back_ = (unsigned long)t_->row_ - hone_index(t_->x_, x_);
  return back_ <= (unsigned long)t_->row_ &&
         back_ <= (unsigned long)t_->kept_ &&
         hone_index(t_->y_, y_) < (unsigned long)t_->y_.length_ &&
         hone_index(t_->z_, z_) < (unsigned long)t_->z_.length_ &&
         (back_ > 0 || hone_column(t_, y_, z_) < t_->column_);
}
HONE_INLINE int hone_is_filled(const hone_table *t_, long x_, long y_,
                               long z_) {
  return hone_precedes(t_, x_, y_, z_) &&
         t_->marks_[(long)hone_index(t_->x_, x_) * t_->columns_ +
                    hone_column(t_, y_, z_)];
}
/* A copy to pass to calls, so that the table itself can stay in registers. */
HONE_INLINE const hone_table *hone_spare(const hone_table *t_) {
  *t_->spare_ = *t_;
  return t_->spare_;
}

/* Loops over the marked cells, and the current cell's coordinates. */
#define HONE_MARKED_BACKWARDS(t_)                                              \
  for (t_.row_ = t_.x_.length_; t_.row_-- > 0;)                                \
    for (t_.column_ = t_.end_[t_.row_];                                        \
         t_.column_-- > t_.columns_ - t_.before_[t_.row_];)                    \
      if (t_.marks_[t_.row_ * t_.columns_ + t_.column_])
#define HONE_MARKED_FORWARDS(t_)                                               \
  for (t_.row_ = 0; t_.row_ < t_.x_.length_; ++t_.row_)                        \
    for (t_.column_ = t_.columns_ - t_.before_[t_.row_];                       \
         t_.column_ < t_.end_[t_.row_]; ++t_.column_)                          \
      if (t_.marks_[t_.row_ * t_.columns_ + t_.column_])
#define HONE_AT_X(t_) (t_.x_.first_ + t_.x_.step_ * t_.row_)
#define HONE_AT_Y(t_)                                                          \
  (t_.y_.first_ + t_.y_.step_ * (t_.column_ / t_.z_.length_))
#define HONE_AT_Z(t_)                                                          \
  (t_.z_.first_ + t_.z_.step_ * (t_.column_ % t_.z_.length_))

#endif

/* Kernel launches. Needs CUDA 10; extents of allocations need CUDA 11.3. */
#if defined(__CUDACC__) && !defined(HONE_LAUNCH_1)
#define HONE_LAUNCH_1

enum { HONE_X = 1, HONE_Y = 2, HONE_Z = 4 };

struct hone_axes {
  hone_range x, y, z;
};

/* What stands between <<< and >>>. Nothing here clears CUDA's last error, and
   a call fails only where the launch would fail too. */
struct hone_launch {
  dim3 hone_grid, hone_block;
  size_t hone_shared;
  cudaStream_t hone_stream;
  /* The values that the built-in variables take. */
  hone_axes gridDim, blockDim, blockIdx, threadIdx;

  hone_launch(dim3 grid_, dim3 block_, size_t shared_ = 0,
              cudaStream_t stream_ = 0)
      : hone_grid(grid_), hone_block(block_), hone_shared(shared_),
        hone_stream(stream_), gridDim{grid_.x, grid_.y, grid_.z},
        blockDim{block_.x, block_.y, block_.z}, blockIdx(hone_indices(grid_)),
        threadIdx(hone_indices(block_)) {}

  static hone_axes hone_indices(dim3 size_) {
    return {hone_span(0, size_.x - 1LL), hone_span(0, size_.y - 1LL),
            hone_span(0, size_.z - 1LL)};
  }
  static bool hone_within(dim3 size_, int axes_) {
    return (axes_ & HONE_X || size_.x == 1) &&
           (axes_ & HONE_Y || size_.y == 1) && (axes_ & HONE_Z || size_.z == 1);
  }
  /* Threads that differ only along an axis that the kernel ignores race. */
  bool hone_extends_only(int grid_, int block_) const {
    return hone_within(hone_grid, grid_) && hone_within(hone_block, block_);
  }

  /* Whether this launch may go to the clone in place of the original. */
  template <class F_>
  bool hone_suits(F_ *clone_,
                  typename hone_types<F_, F_>::hone_first *original_) const {
    return hone_admits((const void *)clone_, (const void *)original_);
  }
  bool hone_admits(const void *clone_, const void *original_) const {
    /* A graph would freeze the choice, while its arguments can be replaced. */
    cudaStreamCaptureStatus capture_;
    if (cudaStreamIsCapturing(hone_stream, &capture_) != cudaSuccess ||
        capture_ != cudaStreamCaptureStatusNone)
      return false;
    /* The clone may need more registers, and lacks the original's settings. */
    const hone_int threads_ = 1ULL * hone_block.x * hone_block.y * hone_block.z;
    if (threads_ <= 256 && hone_shared == 0)
      return true;
    cudaFuncAttributes a_, b_;
    return cudaFuncGetAttributes(&a_, clone_) == cudaSuccess &&
           cudaFuncGetAttributes(&b_, original_) == cudaSuccess &&
           threads_ <= a_.maxThreadsPerBlock &&
           threads_ <= b_.maxThreadsPerBlock &&
           a_.maxDynamicSharedSizeBytes == b_.maxDynamicSharedSizeBytes &&
           a_.preferredShmemCarveout == b_.preferredShmemCarveout;
  }
};

template <int I_, class T_, class... Rest_>
struct hone_nth : hone_nth<I_ - 1, Rest_...> {};
template <class T_, class... Rest_> struct hone_nth<0, T_, Rest_...> {
  typedef T_ hone_type;
};

/* One element of cudaLaunchKernel's array, as the kernel's parameter. */
template <int I_, class... All_,
          class T_ = typename hone_nth<I_, All_...>::hone_type>
T_ hone_argument(void (*)(All_...), void **all_) {
  alignas(T_) unsigned char bytes_[sizeof(T_)];
  return *(T_ *)__builtin_memcpy(bytes_, all_[I_], sizeof(T_));
}

/* The addresses of a __device__ variable. */
template <class T_> hone_range hone_symbol(const T_ &variable_) {
  void *at_;
  if (cudaGetSymbolAddress(&at_, variable_) != cudaSuccess)
    return hone_any();
  return HONE_BYTES(at_, sizeof variable_, 0);
}

/* cuPointerGetAttributes, reached without cuda.h or -lcuda. */
typedef int (*hone_query)(unsigned, const int *, void **, unsigned long long);
inline hone_query hone_find_query() {
  void *found_ = 0;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion("cuPointerGetAttributes", &found_, 11030,
                                   cudaEnableDefault);
#elif CUDART_VERSION >= 11030
  cudaGetDriverEntryPoint("cuPointerGetAttributes", &found_, cudaEnableDefault);
#endif
  return (hone_query)found_;
}
/* The allocation that holds an address, or nothing if the driver knows none.
   Asked every time, since freed addresses come back. */
inline hone_range hone_allocation_at(hone_int address_) {
  static const hone_query query_ = hone_find_query();
  const int which_[] = {11 /* RANGE_START_ADDR */, 12 /* RANGE_SIZE */};
  unsigned long long start_ = 0;
  size_t size_ = 0;
  void *answers_[] = {&start_, &size_};
  if (!query_ || query_(2, which_, answers_, address_) != 0 || size_ == 0)
    return hone_none();
  return hone_bytes(start_, size_, 0);
}
/* Cuts addresses without bounds down to the allocation that p_ points into. */
#define HONE_ALLOCATED(p_, unit_, at_)                                         \
  hone_allocated(HONE_ADDRESS(p_), HONE_BYTES(p_, unit_, at_))
inline hone_range hone_allocated(hone_range base_, hone_range bytes_) {
  if (hone_empty(bytes_) || hone_finite(bytes_) || !hone_finite(base_))
    return bytes_;
  if (base_.lo_ == 0)
    return hone_none();
  hone_range whole_ = hone_allocation_at(base_.lo_);
  if (hone_empty(whole_))
    return bytes_;
  /* The start of one allocation may be meant as the end of another. */
  if (whole_.lo_ == base_.lo_ && bytes_.lo_ < base_.lo_)
    whole_ = hone_either(whole_, hone_allocation_at(base_.lo_ - 1));
  return hone_both(bytes_, whole_);
}

#endif

#ifdef __cplusplus
}
#endif
/* clang-format on */
// hone: end
