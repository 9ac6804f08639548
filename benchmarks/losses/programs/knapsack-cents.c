// Twelve items and a budget in cents: a table has millions of cells, the recursion 2^12 calls.
#include <stdio.h>

int best(const int *price, const int *worth, int count, int budget) {
  if (count == 0)
    return 0;
  const int without = best(price, worth, count - 1, budget);
  if (price[count - 1] > budget)
    return without;
  const int with = worth[count - 1] + best(price, worth, count - 1, budget - price[count - 1]);
  return with > without ? with : without;
}

int main(void) {
  int price[12], worth[12];
  long sum = 0;
  for (int i = 0; i < 12; i++)
    price[i] = 4999 + i * i * 997 % 30011, worth[i] = 3 + i * 7 % 10;
  for (int budget = 100000; budget < 140000; budget += 2000)
    sum += best(price, worth, 12, budget);
  printf("%ld\n", sum);
}
