/* For tables that need no marks, and for those that watch errno. */
#ifndef HONE_SWEEP_1
#define HONE_SWEEP_1

#include "budget.h"

/* Like hone_table_open, for values alone. */
HONE_INLINE int hone_sweep_open(hone_table *t_, long *scratch_, hone_axis x_,
                                hone_axis y_, hone_axis z_, long kept_,
                                unsigned long size_) {
  const long rows_ = kept_ < 0 ? x_.length_ : kept_ + 1;
  const long columns_ = hone_product(y_.length_, z_.length_);
  long longs_;
  if (hone_product(x_.length_, columns_) > HONE_TABLE_LIMIT)
    return 0;
  longs_ = 1 + rows_ * columns_ * (long)size_ / 8;
  if (longs_ > HONE_TABLE_LIMIT / 8)
    return 0;
  t_->heap_ = longs_ > HONE_SCRATCH ? hone_allocate(longs_) : (void *)0;
  if (longs_ > HONE_SCRATCH && !t_->heap_)
    return 0;
  t_->x_ = x_, t_->y_ = y_, t_->z_ = z_;
  t_->columns_ = columns_, t_->kept_ = kept_;
  t_->values_ = (unsigned char *)(t_->heap_ ? t_->heap_ : (void *)scratch_);
  return 1;
}

/* Where most cells take a few instructions, and so less than a call. */
#define HONE_SMALL_BUDGET(cells_) HONE_BUDGET((cells_) / 2)

typedef struct hone_pass {
  int complete_; /* The table has had every callee. */
  int usual_;    /* This cell's tests have had their lasting outcomes. */
  int settled_;  /* An earlier cell of this row was such. */
} hone_pass;

/* The rows of a sweep, their cells, and those up to a usual one and after. */
#define HONE_ROWS_WHILE(t_, going_)                                            \
  for (t_.row_ = 0; t_.row_ < t_.x_.length_ && (going_); ++t_.row_)
#define HONE_COLUMNS(t_)                                                       \
  for (t_.column_ = 0; t_.column_ < t_.columns_; ++t_.column_)
#define HONE_FIRST_COLUMNS(t_, p_)                                             \
  for (t_.column_ = p_.usual_ = p_.settled_ = 0;                               \
       t_.column_ < t_.columns_ && !p_.usual_ && ++p_.usual_; ++t_.column_)
#define HONE_SETTLED_COLUMNS(t_, p_)                                           \
  for (p_.settled_ = 1; t_.column_ < t_.columns_; ++t_.column_)

#define HONE_SETTLES(p_, lasting_, ...)                                        \
  hone_settles(p_, lasting_, (__VA_ARGS__) ? 1 : 0)
HONE_INLINE int hone_settles(hone_pass *p_, int lasting_, int now_) {
  if (p_->settled_)
    return lasting_;
  p_->usual_ &= now_ == lasting_;
  return now_;
}
/* Whether the table has this callee. If not, the sweep has failed. */
HONE_INLINE int hone_has(const hone_table *t_, hone_pass *p_, long x_, long y_,
                         long z_) {
  if (hone_precedes(t_, x_, y_, z_))
    return 1;
  return p_->complete_ = p_->usual_ = 0;
}
/* The same for a callee that keeps its distance through the settled columns. */
HONE_INLINE int hone_keeps(const hone_table *t_, hone_pass *p_, long x_,
                           long y_, long z_) {
  if (p_->settled_ ||
      (hone_precedes(t_, x_, y_, z_) && hone_column(t_, y_, z_) <= t_->column_))
    return 1;
  return p_->complete_ = p_->usual_ = 0;
}

/* a_ op_ b_, which wraps where that would overflow. */
#define HONE_WRAP(a_, op_, b_)                                                 \
  __extension__({                                                              \
    typedef __typeof__(a_ op_ b_) type_;                                       \
    (type_)(1UL * (type_)a_ op_(type_) b_);                                    \
  })
/* Compilers vectorise the plain form, which cannot overflow by then. */
#define HONE_SLIDE(p_, a_, op_, b_)                                            \
  (p_->settled_ ? a_ op_ b_ : HONE_WRAP(a_, op_, b_))

/* Clears errno. The second puts it back, and says whether it stayed clear. */
#if defined(__linux__) && !defined(__ANDROID__)
HONE_INLINE int hone_errno_open(void) {
  volatile int *const error_ = hone_errno();
  const int before_ = *error_;
  *error_ = 0;
  return before_;
}
HONE_INLINE int hone_errno_close(int before_) {
  volatile int *const error_ = hone_errno();
  const int after_ = *error_;
  *error_ = before_;
  return after_ == 0;
}
#else
#define hone_errno_open() 0
#define hone_errno_close(before_) ((void)(before_), 0)
#endif

#endif
