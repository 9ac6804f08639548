// hone: begin helpers
// format=1 at=top text=7d671c36b2
#include "hone_guard.h"
// hone: end

// hone: begin recursion ways
// format=1 entry=ways_table source=1341ce71f8 at=top text=5773ce5349
HONE_FLATTEN static int ways_can_loop(int n, int k) { return n > 0 && k >= 0 && k <= 3 && n >= k; }

static long ways_at(const hone_table *table, int n, int k) {
  long value;
  __builtin_memcpy(&value, hone_cell(table, n, k, 0, sizeof value), sizeof value);
  return value;
}

static long ways_cell(const hone_table *table, int n, int k) {
  if (k <= 0 || k >= n)
    return 1;
  return ways_at(table, n - 1, k - 1) + ways_at(table, n - 1, k);
}

static void ways_mark(hone_table *table, int n, int k) { hone_mark(table, n, k, 0); }

static void ways_demand(hone_table *table, int n, int k) {
  if (k <= 0 || k >= n)
    return;
  ways_mark(table, n - 1, k - 1);
  ways_mark(table, n - 1, k);
}

HONE_NOINLINE static int ways_table(int n, int k, long *result) {
  long scratch[HONE_SCRATCH];
  hone_table table;
  long value = 0;
  if (!ways_can_loop(n, k) || !hone_table_open(&table, scratch, hone_along(1, 1, n),
                                               hone_along(0, 1, k), HONE_NO_AXIS, 1, sizeof value))
    return 0;
  hone_mark(&table, n, k, 0);
  HONE_MARKED_BACKWARDS(table) {
    ways_demand(&table, (int)HONE_AT_X(table), (int)HONE_AT_Y(table));
  }
  HONE_MARKED_FORWARDS(table) {
    value = ways_cell(&table, (int)HONE_AT_X(table), (int)HONE_AT_Y(table));
    __builtin_memcpy(hone_cell(&table, HONE_AT_X(table), HONE_AT_Y(table), 0, sizeof value), &value,
                     sizeof value);
  }
  hone_table_close(&table);
  *result = value;
  return 1;
}
// hone: end

long ways(int n, int k) {
  /*hone:8719*/
  {
    long result;
    if (HONE_CHOOSE("ways", ways_table(n, k, &result)))
      return result;
  }
  if (k <= 0 || k >= n)
    return 1;
  return ways(n - 1, k - 1) + ways(n - 1, k);
}

// hone: begin recursion smooth
// format=1 entry=smooth_can_loop source=8cd87b8f3c text=96ff657b52
HONE_FLATTEN static int smooth_can_loop(int n, int i) {
  return n >= i && hone_fits(hone_add(hone_signed(n),
                                      hone_mul(hone_span(-1, 0), hone_span(0, (long)n + 1 - i))),
                             -32);
}

HONE_NOINLINE static void smooth_loops(int n, const double *w, double *y, int *i_state) {
  const int i_first = *i_state;
  long i_now = (long)i_first;
  i_now = n;
  for (long step = (long)n - 1; step >= i_first; step--) {
    {
      const int i = (int)(i_now - 1);
      y[i] += w[i];
    }
    i_now = i_now - 1;
  }
  *i_state = (int)i_now;
}
// hone: end

void smooth(int n, const double *w, double *y) {
  static int i = 0;
  /*hone:df53*/
  if (HONE_CHOOSE("smooth", smooth_can_loop(n, i))) {
    smooth_loops(n, w, y, &i);
    return;
  }
  if (i >= n)
    return;
  i++;
  smooth(n, w, y);
  i--;
  y[i] += w[i];
}
