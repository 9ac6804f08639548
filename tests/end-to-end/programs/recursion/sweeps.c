// Why: tables without marks; a cell that no call reaches overflows, misses, or ends a short array
// Rebuild: -fsanitize=address,undefined -fno-sanitize-recover=all
// Expect: distance=both knapsack=both picks=both coins=fast paths=fast catalan=both ahead=both
// Expect: sums=fast narrow=fast
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

static int least(int a, int b) { return a < b ? a : b; }

static int distance(const int *a, const int *b, int m, int n) {
  if (m == 0)
    return n;
  if (n == 0)
    return m;
  int replace = distance(a, b, m - 1, n - 1) + (a[m - 1] != b[n - 1]);
  return least(replace, least(distance(a, b, m - 1, n), distance(a, b, m, n - 1)) + 1);
}

static int knapsack(const int *weight, const int *worth, int n, int room) {
  if (n <= 0 || room <= 0)
    return 0;
  if (weight[n - 1] > room)
    return knapsack(weight, worth, n - 1, room);
  else
    return MAX(worth[n - 1] + knapsack(weight, worth, n - 1, room - weight[n - 1]),
               knapsack(weight, worth, n - 1, room));
}

/* Only a room of 1 overflows, and even weights lead from an even room to no odd one. */
static int picks(const int *weight, int n, int room) {
  if (n == 0)
    return room == 1 ? INT_MAX : 1;
  int count = picks(weight, n - 1, room);
  if (room >= weight[n - 1])
    count = count + least(INT_MAX, picks(weight, n - 1, room - weight[n - 1]));
  return count;
}

static long coins(const int *coin, int n, int sum) {
  if (sum == 0)
    return 1;
  if (n == 0)
    return 0;
  if (coin[n - 1] > sum)
    return coins(coin, n - 1, sum);
  return coins(coin, n - 1, sum) + coins(coin, n, sum - coin[n - 1]);
}

static long paths(int down, int across) {
  return down == 0 || across == 0 ? 1 : paths(down - 1, across) + paths(down, across - 1);
}

static double catalan(int n) {
  if (n == 0)
    return 1;
  double sum = 0;
  for (int k = 0; k < n; k++)
    sum += catalan(k) * catalan(n - 1 - k) / 3;
  return sum;
}

static int ahead(const int *a, int m, int n, int i, int j) {
  if (i == m)
    return n - j;
  if (j == n)
    return m - i;
  return (ahead(a, m, n, i + 1, j) + 2 * ahead(a, m, n, i, j + 1) + ahead(a, m, n, i + 1, j + 1) +
          a[i] * a[j]) % 1009;
}

/* Its callees lie outside the table. */
static int sums(const int *item, int n, int left) {
  if (left < 0)
    return 0;
  if (n == 0)
    return left == 0;
  return sums(item, n - 1, left) + sums(item, n - 1, left - item[n - 1]);
}

static unsigned narrow(const unsigned *weight, unsigned n, unsigned room) {
  if (n == 0)
    return room;
  if (weight[n - 1] > room)
    return narrow(weight, n - 1, room) * 3;
  return narrow(weight, n - 1, room) - 5 * narrow(weight, n - 1, room - weight[n - 1]);
}

static int *exactly(int n, const int *from) {
  return (int *)memcpy(malloc(n * sizeof(int) + !n), from, n * sizeof(int));
}

int main(void) {
  const int weights[] = {4, 2, 0, 6, 2, -2, 8, 4}, worths[] = {4, 1, -3, 5, 2, 9, 2, 8};
  const int kinds[] = {3, 1, 7, 2, 5, 11, 4, 30}, heavy[] = {INT_MAX, 50, 99};
  const unsigned sizes[] = {3, 0, 4000000000u, 2, 5, 1, 7, 2};
  for (int n = 0; n <= 8; n++) {
    int *weight = exactly(n, weights), *worth = exactly(n, worths), *kind = exactly(n, kinds);
    printf("%d %ld %a\n", distance(kind, worth, n, n / 2), paths(n + 1, 5), catalan(n));
    printf("%d\n", ahead(kind, n, n, n / 4, 0));
    for (int room = 0; room < 24; room += 2)
      printf("%d %d %ld %d %u\n", knapsack(weight, worth, n, room - 1), picks(weight, n, room),
             coins(kind, n, room), sums(kind, n, room), narrow(sizes, n, room));
    free(weight), free(worth), free(kind);
  }
  /* Nothing fits, so no worth is read. */
  printf("%d %d\n", knapsack(heavy, NULL, 3, 20), picks(weights, 2, -3));
}
