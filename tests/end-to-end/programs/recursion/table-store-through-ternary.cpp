// Why: a store to a member of a conditional lvalue is not recorded, so the function counts as pure
// Expect: fib=declined:tree-sum
#include <cstdio>
struct Count { long n; } even, odd;
long fib(int n) {
  (n % 2 ? odd : even).n++;
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
int main() { fib(20); printf("%ld\n", odd.n); }
