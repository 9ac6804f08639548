// Why: the recursive call is an rvalue, and the variable that replaces it must pick the same overload
// Expect: fold=declined:unsupported-recursion
#include <stdio.h>
int pick(int &&x) { return x + 1; }
int pick(const int &x) { return x + 100; }
int fold(int n) {
  if (n <= 0) return 0;
  return pick(fold(n - 1));
}
int main() { printf("%d\n", fold(9)); }
