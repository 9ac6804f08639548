// Why: a directive needs -fopenmp, which gives each thread its own copy of these variables.
#include <stdio.h>

#define PRAGMA(text) _Pragma(#text)
#define PER_THREAD(name) PRAGMA(omp threadprivate(name##_now))

enum { N = 24 };
static int gain, table[4], limit, shift_now, guarded, common = 2;
#pragma omp threadprivate(gain, table, limit)
PER_THREAD(shift)
#ifdef _OPENMP
#pragma omp threadprivate(guarded)
static _Thread_local int bias;
#else
static int bias;
#endif
static int out[N];

static int amplified(int x) { return gain * x; }

static int deep(int n) { return n ? deep(n - 1) + 1 : table[2]; }

static int remembered(int x) {
  static int last;
#pragma omp threadprivate(last)
  if (x < 0)
    last = x;
  return last;
}

static int first_of(const int *values) { return values[0]; }

int main(void) {
  gain = 3, table[0] = 4, table[2] = 5, limit = 6, shift_now = 7, guarded = 8, bias = 9;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] = gain + i;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += amplified(i);
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += deep(i);
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += first_of(i % 2 ? table : table + 2);
  for (int i = 0; i < 4; i++) // loop: serial obstacle(synchronisation)
    table[i] += i;
  for (int i = 0; i < limit; i++) // loop: serial obstacle(synchronisation)
    out[i]++;
  for (int i = limit; i < N; i++) // loop: parallel directive(no)
    out[i]++;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += shift_now;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += guarded;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += bias;
  remembered(-2);
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    out[i] += remembered(i);

  const int *own = table, copy = gain;
  for (int i = 0; i < N; i++) // loop: parallel directive(yes)
    out[i] += own[i % 4] + copy + common;
  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
}
