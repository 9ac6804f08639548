// Why: each trait of a scalar, beside a loop that only seems to have it.
#include <stdio.h>

enum { N = 24 };
static long a[N], b[3 * N], grid[4][N];

static void show(const long *values, int n) {
  for (int i = 0; i < n; i++) // loop: serial obstacle(io)
    printf("%ld%c", values[i], i + 1 < n ? ' ' : '\n');
}

static void privates(void) {
  long t, last = -1, found = -1, previous = 0;
  int i, j;
  for (i = 0; i < N; i++) { // loop: parallel private(t)
    t = i * 7 % 11;
    a[i] = t * t - 30;
  }
  for (i = 0; i < 4; i++)   // loop: parallel private(j)
    for (j = 0; j < N; j++) // loop: parallel
      grid[i][j] = a[j] * i;
  for (i = 0; i < N; i++) { // loop: parallel lastprivate(last)
    last = a[i] + i;
    b[i] = last;
  }
  printf("%ld %d\n", last, i);
  for (i = 0; i < N; i++) // loop: serial output(found)
    if (a[i] > 40)
      found = i;
  for (i = 0; i < N; i++) { // loop: serial flow(previous,1)
    b[i] -= previous;
    previous = a[i];
  }
  printf("%ld\n", found);
}

static void inductions(void) {
  int k = 1, kept = 0;
  for (int i = 0; i < N; i++) { // loop: parallel induction(k,3)
    b[k] += a[i];
    k += 3;
  }
  long *out = b + 3 * N;
  for (int i = 0; i < N; i++) // loop: parallel induction(out,-1)
    *--out += i;
  for (int i = 0; i < N; i++) // loop: serial flow(kept)
    if (a[i] > 0)
      b[kept++] += 5;
  printf("%d %d %d\n", k, (int)(out - b), kept);
}

static void reductions(void) {
  long sum = 3, low = 0, high = 0, best = -99, where = -1, swing = 0;
  unsigned product = 1, all = ~0u, any = 0, odd = 0;
  int every = 1, some = 0, truncated = 0;
  double halves = 0.5; // Exact in any order.
  for (int i = 0; i < N; i++) { // loop: parallel reduction(+:sum,halves) reduction(*:product)
    if (a[i] % 2)
      sum -= a[i];
    halves += 0.5 * i;
    product *= 2 * i + 1;
  }
  for (int i = 0; i < N; i++) { // loop: parallel reduction(min:low) reduction(max:high)
    low = a[i] < low ? a[i] : low;
    if (a[i] > high)
      high = a[i];
  }
  for (int i = 0; i < N; i++) { // loop: parallel reduction(&:all) reduction(|:any) reduction(^:odd)
    all &= 0xf0u | i;
    any |= 1u << i;
    odd ^= 37u * i;
  }
  for (int i = 0; i < N; i++) { // loop: parallel reduction(&&:every) reduction(||:some)
    every = every && a[i] > -31;
    some = some || a[i] == 70;
  }
  for (int i = 0; i < N; i++) // loop: serial flow(best)
    if (a[i] > best) {
      best = a[i];
      where = i;
    }
  for (int i = 0; i < N; i++) // loop: serial flow(swing,1)
    swing = a[i] - swing;
  for (int i = 0; i < N; i++) // loop: serial flow(truncated,1)
    truncated += 0.5 * a[i];
  printf("%ld %a %u %ld %ld %x %x %x\n", sum, halves, product, low, high, all, any, odd);
  printf("%d %d %ld %ld %d\n", every, some, where, swing, truncated);
}

int main(void) {
  privates();
  inductions();
  reductions();
  show(b, 3 * N);
  show(grid[3], N);
}
