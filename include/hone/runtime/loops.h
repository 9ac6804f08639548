/* For the loops and tables that stand in for a recursion. */
#ifndef HONE_LOOPS_1
#define HONE_LOOPS_1

#include "guard.h"

/* Keeps a table, whose frame is large, out of the recursive function. */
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

/* Blocks of format 1 hide the length of their rows from Polly. */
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
