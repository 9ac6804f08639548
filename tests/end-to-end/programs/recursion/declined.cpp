// Why: each kind of recursion that loops cannot stand in for gets its own reason
// Expect: depth=declined:data-steers digits=declined:data-steers pairwise=declined:tree-sum
// Expect: subtotals=declined:tree-sum announce=declined:call-order tumble=declined:call-order
// Expect: lend=declined:unsupported-recursion scoped=declined:unsupported-recursion
// Expect: remember=declined:unsupported-recursion halve=declined:no-loop-nest
// Expect: unbounded=declined:not-proved late=declined:static-local
#include "../harness.h"

struct Tree {
  Tree *left, *right;
};
static int depth(const Tree *t) { return t ? 1 + depth(t->left) + depth(t->right) : 0; }
static int digits(const char *s) { return *s >= '0' && *s <= '9' ? 1 + digits(s + 1) : 0; }

static double pairwise(const double *x, int n) {
  return n == 1 ? x[0] : pairwise(x, n / 2) + pairwise(x + n / 2, n - n / 2);
}

static void subtotals(const double *x, double *total, int n) {
  if (n <= 4) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += x[i];
    *total += sum;
    return;
  }
  subtotals(x, total, n / 2);
  subtotals(x + n / 2, total, n - n / 2);
}

static void announce(int from, int n) {
  if (n == 1) {
    printf("%d\n", from);
    return;
  }
  announce(from + n / 2, n - n / 2);
  announce(from, n / 2);
}

static void tumble(const double *x, double *total, int ld, int i, int j, int n) {
  if (n == 1) {
    *total = *total * 0.5 + x[i * ld + j];
    return;
  }
  tumble(x, total, ld, i, j, n / 2);
  tumble(x, total, ld, i, j + n / 2, n / 2);
  tumble(x, total, ld, i + n / 2, j, n / 2);
  tumble(x, total, ld, i + n / 2, j + n / 2, n / 2);
}

static void lend(double *x, double *outer, int n) {
  double own = *outer + x[n];
  if (n > 0)
    lend(x, &own, n - 1);
  *outer = own;
}

struct Noisy {
  ~Noisy() { A[0] *= 1.5; }
};
static void scoped(int n) {
  Noisy here;
  A[0] += n;
  if (n > 0)
    scoped(n - 1);
}

static void remember(double *x, int n) {
  if (n == 0)
    return;
  double old = x[0];
  x[0] += n;
  remember(x, n - 1);
  x[n] = old;
}

static void halve(double *x, int n) {
  if (n == 0)
    return;
  halve(x, n / 2);
  x[n] += x[n / 2];
}

static int unbounded(int i, int j) {
  return i <= 0 || j <= 0 ? 1 : unbounded(i - 1, j + i) + unbounded(i - 1, j) + unbounded(i, j - 1);
}

static void late(int n) {
  A[0] += 1;
  static int at;
  if (at == n)
    return;
  A[at] *= 2;
  at++;
  late(n);
}

int main() {
  Tree leaf{}, root{&leaf, &leaf};
  RUN(C[0] = depth(&root) + digits("12a") + pairwise(A, 9));
  RUN(subtotals(A, C, 19), announce(0, 5), tumble(A, C + 1, 8, 0, 0, 8), lend(A, C + 2, 4));
  RUN(scoped(4), remember(B, 5), halve(C, 20), D[0] = unbounded(2, 2), late(6));
}
