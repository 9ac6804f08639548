#include "tiled-product.h"

void gemm(int n, const double *a, const double *b, double *c) {
  tiled_product(n, n, n, a, b, c, n);
}
