#include "bench.h"

int knapsack(const int *weight, const int *value, int n, int room);

int main(void) {
  int n = 21, room = 250;
  INTS(weight, n, 40);
  INTS(value, n, 100);
  INTS(result, 1, 1);
  for (int item = 0; item < n; item++)
    weight[item]++;
  while (again())
    *result = knapsack(weight, value, n, room);
}
