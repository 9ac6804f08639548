// Why: a member whose calls may reach another object or function, or whose text cannot name one
// Flags: -DNDEBUG
// Expect: other=declined:data-steers open=declined:unsupported-declaration
// Expect: spelled=declined:macro-definition checked=declined:unsupported-recursion
// Expect: steered=declined:unsupported-recursion counts=declined:tree-sum
// Expect: tally=declined:unsupported-declaration
#include "../harness.h"

#include <cassert>

#define UNIT (unit + 1)

struct Node {
  const Node *next;
  long unit, calls;
  virtual ~Node() {}

  long other(int n) const { return n < 2 ? unit : next->other(n - 1) + other(n - 2); }
  virtual long open(int n) const { return n < 2 ? unit : open(n - 1) + open(n - 2); }
  long spelled(int n) const { return n < 2 ? UNIT : spelled(n - 1) + spelled(n - 2); }
  long checked(int n) const {
    assert(unit > 0);
    return n < 2 ? 1 : checked(n - 1) + checked(n - 2);
  }
  int last(int n) const { return n - 1; }
  void steered(double *x, int i, int n) const {
    if (i >= last(n))
      return;
    steered(x, i + 1, n);
    x[i] += x[i + 1];
  }
  long counts(int n) {
    calls++;
    return n < 2 ? 1 : counts(n - 1) + counts(n - 2);
  }
  void tally(double *x) {
    static int at = 0;
    if (at >= 20)
      return;
    x[at] += 1;
    at++;
    tally(x);
  }
};

struct Shifted : Node {
  long open(int n) const override { return n == 3 ? 100 : Node::open(n); }
};

int main() {
  Shifted a, b;
  a.next = &b, a.unit = 1, a.calls = 0, b.next = &a, b.unit = 5;
  RUN(C[0] = a.other(9), C[1] = a.open(9), C[2] = a.spelled(9), C[3] = a.checked(9));
  RUN(a.steered(A, 0, 9), C[0] = a.counts(9), C[1] = a.calls, a.tally(B));
}
