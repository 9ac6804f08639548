#include <stdio.h>

void work(int n, int m, const int a[][m], int *y) {
  for (int i = 0; i < n; i++)
    *y += a[i][1];
}

int main(void) {
  int a[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, y = 0;
  work(3, 4, (void *)a, &y);
  printf("%d\n", y);
}
