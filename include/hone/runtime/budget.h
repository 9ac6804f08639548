/* Keeps a recursion's loops and tables from costing more than they gain. */
#ifndef HONE_BUDGET_2
#define HONE_BUDGET_2

#include "loops.h"

#include "version.h"

/* The calls that a recursion makes before it gets a table of so many cells. */
#ifdef HONE_ALWAYS
#define HONE_BUDGET(cells_) ((void)(cells_), -1L)
#else
#define HONE_BUDGET(cells_) ((long)(cells_) + 32)
#endif
/* All that a small call pays. It follows from the next test. */
#define HONE_IS_DEEP(bits_) __builtin_expect((bits_) > 13, 0)
/* Whether the table fits, and 2 to the power of bits_ calls would cost more. */
HONE_INLINE int hone_may_repeat(unsigned long bits_, unsigned long cells_,
                                unsigned long size_) {
  return (bits_ > 40 || 1UL << bits_ > 32 * cells_ + 8192) &&
         cells_ <= HONE_TABLE_LIMIT / size_;
}
/* Whether a recursion with so many steps along one axis makes many calls. */
HONE_INLINE int hone_is_tall(unsigned long steps_, unsigned long depth_) {
  return steps_ > 4 || (steps_ == 4 && depth_ > 24) ||
         (steps_ == 3 && depth_ > 200);
}
/* Makes a call, or leaves the function once the budget is spent. */
#define HONE_SPEND(budget_, ...)                                               \
  __extension__({                                                              \
    __typeof__(__VA_ARGS__) const value_ = --*budget_ < 0 ? 0 : __VA_ARGS__;   \
    if (*budget_ < 0)                                                          \
      return 0;                                                                \
    value_;                                                                    \
  })

#endif
