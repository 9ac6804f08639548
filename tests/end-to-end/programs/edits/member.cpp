#include <cstdio>

struct Lattice {
  long edge;
  long work(int n, int k) const;
};

long Lattice::work(int n, int k) const {
  if (k <= 0 || k >= n)
    return edge;
  return work(n - 1, k - 1) + work(n - 1, k);
}

struct Blocked : Lattice {
  Blocked() { edge = 2; }
  long work(int n, int k) const { return n == 9 ? 0 : Lattice::work(n, k); }
};

int main() { std::printf("%ld\n", Blocked().work(16, 7)); }
