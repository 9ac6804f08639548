#include "tiled-product.h"

void product(int m, int n, int k, const double *a, const double *b, double *c, int pitch) {
  tiled_product(m, n, k, a, b, c, pitch);
}
