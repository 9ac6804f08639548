// Why: a small three-way split with a dependence across parts takes hone a long time
// Expect: f=declined:call-order
#include <stdio.h>
void f(unsigned *a, int ld, int x0, int x1, int y0, int y1, int z0, int z1) {
  if (x1 <= x0 || y1 <= y0 || z1 <= z0) return;
  if (x1 - x0 <= 2 && y1 - y0 <= 2 && z1 - z0 <= 2) {
    for (int i = x0; i < x1; i++)
      for (int j = y0; j < y1; j++)
        for (int k = z0; k < z1; k++) a[i * ld + j] += a[i * ld + k] * a[k * ld + j];
    return;
  }
  if (x1 - x0 >= y1 - y0 && x1 - x0 >= z1 - z0) { int m = (x0 + x1) / 2; f(a, ld, x0, m, y0, y1, z0, z1); f(a, ld, m, x1, y0, y1, z0, z1); }
  else if (y1 - y0 >= z1 - z0) { int m = (y0 + y1) / 2; f(a, ld, x0, x1, y0, m, z0, z1); f(a, ld, x0, x1, m, y1, z0, z1); }
  else { int m = (z0 + z1) / 2; f(a, ld, x0, x1, y0, y1, z0, m); f(a, ld, x0, x1, y0, y1, m, z1); }
}
int main(void) { unsigned a[64]; for (int i = 0; i < 64; i++) a[i] = i; f(a, 8, 0, 8, 0, 8, 0, 8); printf("%u\n", a[63]); }
