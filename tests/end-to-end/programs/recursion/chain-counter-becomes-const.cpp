// Why: a counter that the loops declare const must pick the same overload
// Expect: fold=declined:unsupported-recursion
#include <stdio.h>
int kind(int &) { return 1; }
int kind(const int &) { return 2; }
int fold(int n) {
  if (n <= 0) return 0;
  return kind(n) + fold(n - 1);
}
int main() { printf("%d\n", fold(9)); }
