// Why: Clang refuses to flatten a table whose cells are compiled for another target.
// Expect: best=fast
#include <stdio.h>

__attribute__((target("popcnt"))) int best(const int *weight, const int *value, int n, int room) {
  if (n == 0 || room == 0)
    return 0;
  int without = best(weight, value, n - 1, room);
  if (weight[n - 1] > room)
    return without;
  int with = value[n - 1] + best(weight, value, n - 1, room - weight[n - 1]);
  return with > without ? with : without;
}

int main(void) {
  const int weight[] = {3, -9, 4, 7, -2, 5, -30, 6, 1, -4, 8, 2};
  const int value[] = {5, -7, 6, 9, -1, 8, -40, 7, 2, -6, 11, 3};
  for (int room = 0; room < 30; room++)
    printf("%d\n", best(weight, value, 12, room));
}
