#ifndef TOTAL_H
#define TOTAL_H
static inline void total(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++)
    *y += x[i];
}
#endif
