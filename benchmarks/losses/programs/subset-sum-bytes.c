// Which files fill a disc exactly? The capacity is past any limit on a table's size.
#include <stdio.h>

long ways(const int *sizes, int count, int space) {
  if (space == 0)
    return 1;
  if (count == 0)
    return 0;
  if (sizes[count - 1] > space)
    return ways(sizes, count - 1, space);
  return ways(sizes, count - 1, space) + ways(sizes, count - 1, space - sizes[count - 1]);
}

int main(void) {
  int sizes[18];
  for (int i = 0; i < 18; i++)
    sizes[i] = 10000000 * (3 + i * 5 % 9);
  printf("%ld\n", ways(sizes, 18, 700000000));
}
