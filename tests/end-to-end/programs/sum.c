#include <stdio.h>

#define STRIDE 1
typedef int value;

static value weight(value v) { return 2 * v; }

void accumulate(int n, const value *terms, value *total) {
  /* The store stays in the loop unless the pointers are apart. */
  for (int i = 0; i < n; i++)
    *total += weight(terms[i * STRIDE]) + 1;
}

int main(void) {
  value data[16] = {1, 2, 3, 4, 5, 6, 7, 8};
  accumulate(4, data, data + 15);
  accumulate(4, data, data + 2);
  printf("%d %d\n", (int)data[15], (int)data[2]);
  return 0;
}
