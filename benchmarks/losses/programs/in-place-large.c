// The guard fails on large grids: one sweep of Jacobi's method, then the same code as Gauss-Seidel.
#include <stdio.h>

static void relax(int rows, int columns, const double *old, const double *source, double *next) {
  for (int i = 1; i < rows - 1; i++)
    for (int j = 1; j < columns - 1; j++) {
      const int at = i * columns + j;
      next[at] = 0.25 * (old[at - 1] + old[at + 1] + old[at - columns] + old[at + columns] +
                         source[at]);
    }
}

static double grid[128 * 128], heat[128 * 128], cold[128 * 128];

int main(void) {
  for (int i = 0; i < 128 * 128; i++)
    heat[i] = i % 29, cold[i] = -(i % 13);
  relax(128, 128, heat, cold, grid);
  for (int sweep = 0; sweep < 15; sweep++) {
    relax(128, 128, grid, heat, grid);
    relax(128, 128, grid, cold, grid);
  }
  printf("%a\n", grid[64 * 128 + 64]);
}
