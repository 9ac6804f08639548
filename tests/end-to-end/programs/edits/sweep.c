#include <stdio.h>

static int better(int a, int b) { return a > b ? a : b; }

int work(const int *weight, int n, int room) {
  if (n == 0)
    return room - 1;
  int without = work(weight, n - 1, room);
  if (weight[n - 1] > room)
    return without;
  return better(without, 6 + work(weight, n - 1, room - weight[n - 1]));
}

int main(void) {
  const int weight[] = {4, 2, 6, 2, 4, 2};
  printf("%d\n", work(weight, 6, 12));
}
