// Why: parameters that are arrays by an alias, which may depend on template arguments.
// Expect: summed=fast,original unsized=fast,original
#include <stdio.h>

template <int N, class T> using Rows = T[2][N];
typedef int Open[];

template <int N, class T> void summed(const Rows<N, T> in, Rows<N, T> out) {
  for (int i = 0; i < N; i++)
    out[0][0] += in[1][i];
}

void unsized(const Open in, Open out) {
  for (int i = 0; i < 4; i++)
    out[0] += in[i];
}

int main() {
  int pool[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
  summed(pool + 1, pool);
  summed(pool, pool + 1);
  unsized(pool[0], pool[2]);
  unsized(pool[2], pool[2] + 1);
  printf("%d %d %d %d\n", pool[0][0], pool[1][0], pool[2][0], pool[2][1]);
}
