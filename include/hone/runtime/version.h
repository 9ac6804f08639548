/* Whether a version pays, and whether this build rounds it like its original.
 */
#ifndef HONE_VERSION_2
#define HONE_VERSION_2

#include "guard.h"

#include "switches.h"

#ifdef HONE_ALWAYS
#define HONE_PAYS(...) (1 || (__VA_ARGS__))
#else
#define HONE_PAYS(...) (HONE_OPTIMISED && (__VA_ARGS__))
#endif
/* Whether to ask the guard at all. */
#define HONE_TRY(name_, ...)                                                   \
  ((HONE_ENABLED && (__VA_ARGS__)) || hone_trace(name_, 0))
#define HONE_SIZE(v_) ((unsigned long)(v_))
/* What the compiler knows of a call, it knows for the original alone. */
#define HONE_IS_KNOWN(v_) __builtin_constant_p(v_)
#define HONE_IS_KNOWN_SMALL(v_)                                                \
  (__builtin_constant_p(v_) && HONE_SIZE(v_) + 64 <= 128)

/* The least and the greatest value of element_, for each hone_at in at_. */
#define HONE_SCAN(directive_, at_, element_)                                   \
  __extension__({                                                              \
    const hone_range all_ = at_;                                               \
    const hone_int first_ = all_.lo_, count_ = all_.hi_ - all_.lo_ + 1;        \
    hone_int lo_ = HONE_FAR, hi_ = -HONE_FAR;                                  \
    directive_ for (hone_int hone_at = first_; hone_at < first_ + count_;      \
                    ++hone_at) {                                               \
      const hone_int one_ = (hone_int)(element_);                              \
      lo_ = one_ < lo_ ? one_ : lo_;                                           \
      hi_ = one_ > hi_ ? one_ : hi_;                                           \
    }                                                                          \
    hone_span(lo_, hi_);                                                       \
  })
#define HONE_VALUES(at_, element_) HONE_SCAN((void)0;, at_, element_)
/* The same for the copy of table_ that an OpenACC region would see. */
#ifdef _OPENACC
#define HONE_DEVICE_VALUES(table_, at_, element_)                              \
  HONE_SCAN(HONE_PRAGMA(acc parallel num_gangs(1) num_workers(1)               \
                            vector_length(1) copyin(table_ [first_:count_])    \
                                copy(lo_, hi_)),                               \
            at_, element_)
#else
#define HONE_DEVICE_VALUES(table_, at_, element_) HONE_VALUES(at_, element_)
#endif
#ifdef __cplusplus
template <class T_> hone_range hone_element(T_ *at_) {
  return HONE_BYTES(at_, sizeof *at_, hone_signed(0));
}
#endif

#define HONE_BODY __attribute__((__always_inline__))
/* Inlined next to its original, a version's restrict leaks into that in GCC 12.
   It would also make the function too large to be inlined itself. */
#ifdef __noinline__ /* CUDA's headers make this a macro. */
#define HONE_APART HONE_UNUSED __noinline__
#else
#define HONE_APART __attribute__((__noinline__))
#endif
/* GCC 12 may address a loop's stores from a null base, then take the function
   to store nothing, and delete its call. */
#ifdef __clang__
#define HONE_KEEP (void)0
#else
#define HONE_KEEP __asm__ __volatile__("" ::: "memory")
#endif

/* Ends Polly's view, where it would take minutes or megabytes of stack. */
#ifdef __clang__
#define HONE_NO_POLLY __asm__ __volatile__("")
#else
#define HONE_NO_POLLY (void)0
#endif

#ifdef HONE_TRACE
#define HONE_CONSTANT
#else
#define HONE_CONSTANT __attribute__((__const__))
#endif
/* Clang hoists a call out of a loop, but not an inlined choice of two. */
#ifdef __clang__
#define HONE_ONE_CALL __attribute__((noinline))
#else
#define HONE_ONE_CALL
#endif

/* Defines name_(), which says whether a recursion's parameters are as they
 * were. */
#define HONE_HEAD(name_, a_, b_)                                               \
  static const int hone_##name_ = HONE_IS_TEXT(a_, b_);                        \
  static inline HONE_UNUSED int name_(void) { return hone_##name_; }

#define HONE_CHANGED                                                           \
  "hone: this function's type has changed; run 'hone rewrite -i'"
#ifndef __cplusplus
#define HONE_SAME_TYPE(a_, b_)                                                 \
  __builtin_types_compatible_p(__typeof__(a_), __typeof__(b_))
#define HONE_SAME_SIGNATURE(a_, b_)                                            \
  __extension__ _Static_assert(HONE_SAME_TYPE(a_, b_), HONE_CHANGED)
#else
#define HONE_SAME_TYPE(a_, ...)                                                \
  HONE_IS_TYPE(__typeof__(a_) const, __typeof__(__VA_ARGS__) const)
/* The first may be overloaded, which the second then resolves. */
template <class F_>
char hone_agree(typename hone_types<F_, F_>::hone_first *, F_ *);
long hone_agree(...);
#define HONE_SAME_SIGNATURE(...)                                               \
  static_assert(sizeof hone_agree(__VA_ARGS__) == 1, HONE_CHANGED)
/* Defines name_(), which says whether a kernel's parameters are as they were.
 */
#define HONE_PARAMETERS(name_, a_, b_)                                         \
  static inline HONE_UNUSED int name_() { return hone_same_text(a_, b_); }
template <class F_>
bool hone_is_one(F_ *a_, typename hone_types<F_, F_>::hone_first *b_) {
  return a_ == b_;
}
#endif

/* Freedoms that the build may have, and that hone's command had not. */
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) ||                 \
    defined(__RECIPROCAL_MATH__)
#define HONE_ROUNDS_STRICTLY 0
#else
#define HONE_ROUNDS_STRICTLY                                                   \
  (__FLT_EVAL_METHOD__ == 0 || __FLT_EVAL_METHOD__ == 16)
#endif
#if defined(__clang__) && defined(__NO_MATH_ERRNO__)
#define HONE_MAY_VECTORISE_MATHS 1
#else
#define HONE_MAY_VECTORISE_MATHS 0
#endif
#if defined(__x86_64__) && !defined(__FMA__) && !defined(__FMA4__) &&          \
    !defined(__AVX512F__)
#define HONE_HAS_FMA 0
#else
#define HONE_HAS_FMA 1
#endif
#ifdef __clang__
#define HONE_GCC_HAS_FMA 0
#else
#define HONE_GCC_HAS_FMA HONE_HAS_FMA
#endif
/* No macro tells whether the compiler fuses across statements, so try it. */
#define HONE_FUSES (HONE_HAS_FMA && hone_fuses())
HONE_INLINE int hone_fuses(void) {
  const volatile double hidden_ = (1 << 27) + 1;
  const double root_ = hidden_, square_ = root_ * root_;
  return square_ - (double)((1LL << 54) + (1 << 28)) == 1;
}
/* Keeps GCC from vectorising a sum of products, which would unfuse it. */
#ifdef __aarch64__
#define HONE_PIN(sum_) __extension__({ __asm__("" : "+wm"(sum_)); })
#else
#define HONE_PIN(sum_) __extension__({ __asm__("" : "+m"(sum_)); })
#endif
#define HONE_FUSES_CHAINS_ALIKE (!HONE_FUSES || hone_fuses_chains())
HONE_INLINE int hone_fuses_chains(void) {
  const volatile double root_ = (1 << 27) + 1;
  const volatile int terms_ = 1;
  double sum_ = -(double)((1LL << 54) + (1 << 28));
  for (int left_ = terms_; left_ > 0; --left_)
    sum_ += root_ * root_;
  return sum_ == 1;
}

#endif
