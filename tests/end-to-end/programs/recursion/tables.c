// Why: recurrences become tables, and a cell that the recursion skips is never computed
// Expect: fibonacci=both choose=fast common=fast knapsack=fast skips=fast chain_cost=fast
#include "../harness.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

static unsigned long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static double choose(int n, int k) {
  if (k == 0 || k == n)
    return 1;
  return 0.5 * choose(n - 1, k - 1) + 0.7 * choose(n - 1, k);
}

static int common(const char *a, const char *b, int m, int n) {
  if (m == 0 || n == 0)
    return 0;
  if (a[m - 1] == b[n - 1])
    return 1 + common(a, b, m - 1, n - 1);
  return MAX(common(a, b, m - 1, n), common(a, b, m, n - 1));
}

static int knapsack(const int *weight, const int *worth, int n, int room) {
  if (n == 0 || room == 0)
    return 0;
  if (weight[n - 1] > room)
    return knapsack(weight, worth, n - 1, room);
  int with = worth[n - 1] + knapsack(weight, worth, n - 1, room - weight[n - 1]);
  int without = knapsack(weight, worth, n - 1, room);
  return with > without ? with : without;
}

static int skips(const int *divisor, int n) {
  if (n < 4)
    return n;
  return (skips(divisor, n - 2) + skips(divisor, n - 4) + 50) / divisor[n];
}

static int chain_cost(const int *size, int i, int j) {
  if (i == j)
    return 0;
  int best = 1 << 30;
  for (int k = i; k < j; k++) {
    int cost = chain_cost(size, i, k) + chain_cost(size, k + 1, j) + size[i - 1] * size[k] * size[j];
    if (cost < best)
      best = cost;
  }
  return best;
}

int main(void) {
  const int weight[] = {3, 0, -2, 4, 1, 5, 2, 7}, worth[] = {4, 1, -3, 5, 2, 9, 2, 8};
  const int divisor[] = {0, 0, 0, 0, 2, 0, 3, 0, 1, 0, 2, 0, 5};
  for (int n = 0; n < 9; n++) {
    RUN(C[0] = fibonacci(2 * n - 1));
    RUN(C[0] = choose(n + 3, n / 2));
    RUN(C[0] = common("abcabbac", "cbabacab", n, 8 - n / 2));
    RUN(C[0] = knapsack(weight, worth, n, 9));
    RUN(C[0] = skips(divisor, n % 7 * 2));
    RUN(C[0] = chain_cost(worth, 1, n % 7 + 1));
  }
}
