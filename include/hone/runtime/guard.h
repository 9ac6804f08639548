/* Overlap tests, and tests that this build is one that hone's proof covers. */
#ifndef HONE_GUARD_1
#define HONE_GUARD_1

#include "ranges.h"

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

/* Keeps GCC from looking into a table's functions from their callers. */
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
/* Asked while parsing: later, a variable may have a known value here. */
#ifdef __cplusplus
#define HONE_IS_CONSTANT(x_)                                                   \
  HONE_IS_TYPE(char[__builtin_constant_p(x_) ? 1 : 2], char[1])
#else
#define HONE_IS_CONSTANT(x_)                                                   \
  __builtin_choose_expr(__builtin_constant_p(x_), 1, 0)
#endif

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
