// Why: a subscript of a conditional lvalue of array type is recorded as neither a read nor a write of that element
// Expect: f=declined:call-order
#include <cstdio>
int A[64], B[64];
void f(bool first, int lo, int hi) {
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { (first ? A : B)[lo + 1] = (first ? A : B)[lo] + 1; return; }
  int m = lo + (hi - lo) / 2;
  f(first, m, hi); f(first, lo, m);
}
int main() { f(true, 0, 16); printf("%d\n", A[16]); }
