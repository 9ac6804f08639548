// Why: a region reaches its arrays through an object, as a nest does.
// Flags: -fopenmp
// Expect: by_accessor=fast by_member=fast,original on_device=declined:stale-on-host
#include "../harness.h"
#include <vector>

struct Mesh {
  std::vector<double> forces, weights;
  double &force(int i) { return forces[i]; }
  double &weight(int i) { return weights[i]; }
};

void by_accessor(Mesh &m, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      m.force(i) += m.weight(i * n + j);
}

struct Sums {
  int n;
  double *y, *a;
  void by_member() {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += a[j];
  }
};

// The device's copy of the struct may point elsewhere.
void on_device(Sums *s) {
#pragma omp target teams distribute parallel for map(s[0:1]) if (target : 0)
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 9; j++)
      s->y[i] += s->a[j];
}

int main() {
  reset();
  Mesh mesh = {{A, A + 9}, {B, B + 81}};
  by_accessor(mesh, 9);
  printf("%a\n", mesh.force(8));
  Sums apart = {9, A, B};
  RUN(apart.by_member(), on_device(&apart));
  RUN(Sums{1, A, A}.by_member());
}
