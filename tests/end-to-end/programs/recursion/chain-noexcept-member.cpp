// Why: an exception that reaches a noexcept function of the cycle must terminate, not propagate
// Expect: first=declined:unsupported-recursion
#include <exception>
#include <stdio.h>
#include <stdlib.h>
int out[1];
void check(int n) { if (n == 3) throw 1; }
static void second(int n) noexcept;
void first(int n) { if (n <= 0) return; second(n - 1); out[0]++; }
static void second(int n) noexcept { check(n); first(n); }
int main() {
  std::set_terminate([] { puts("terminate"); exit(0); });
  try { first(9); } catch (int) { puts("caught"); }
}
