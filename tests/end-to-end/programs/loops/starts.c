// Why: each thread evaluates a loop's first value, and counts in the counter's type.
#include <alloca.h>
#include <stdio.h>

enum { N = 30 };
static int a[N], starts[2] = {3, 9}, calls, *slots[N];

static int next(void) { return calls++; }
static int least(const int *p, int n) {
  int found = p[0];
  for (int i = 1; i < n; i++)
    found = p[i] < found ? p[i] : found;
  return found;
}

void from_first(int *p, int n) {
  int first = p[0];
  for (int i = p[0]; i < n; i++) // loop: parallel directive(no)
    p[i] += 3;
  for (int i = first; i < n; i++) // loop: parallel directive(yes)
    p[i] += 4;
}

int main(void) {
  from_first(a, N);
  int k = 0;
  for (int i = k++; i < N; i++) // loop: parallel directive(no)
    a[i] += 1;
  for (int i = next(); i < N; i++) // loop: parallel directive(no)
    a[i] += 2;
  for (int i = least(a, N); i < N; i++) // loop: parallel directive(no)
    a[i] += 5;
  for (int i = least(starts, 2); i < starts[1]; i++) // loop: parallel directive(yes)
    a[i] += 6;

  long sum = 0;
  for (int i = -2000000000; i < 2000000000; i += 1000000000) // loop: parallel directive(no)
    sum += 1;
  for (signed char i = -100; i < 100; i++) // loop: parallel directive(no)
    sum += 10;
  for (signed char i = -20; i < 100; i++) // loop: parallel directive(yes)
    sum += 10000;
  for (unsigned i = -6u; i != 4; i++) // loop: parallel directive(no)
    a[i + 6] += 7;
  for (unsigned i = 9; i > 0; i += -1u) // loop: parallel directive(no)
    a[i] += 8;
  void *end = a + 9;
  for (int *p = a; p < end; p++) // loop: parallel directive(no)
    *p += 9;

  for (int i = 0; i < N; i++) { // loop: parallel directive(no)
    int *slot = alloca(sizeof *slot);
    *slot = a[i];
    slots[i] = slot;
  }
  for (int i = 0; i < N; i++)
    printf("%d ", *slots[i]);
  printf("%d %d %ld\n", k, calls, sum);
}
