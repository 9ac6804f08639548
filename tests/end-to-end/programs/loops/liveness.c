// Why: a copy must hand back whatever is read later, and must not undo other writes.
#include <alloca.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static int a[N], b[N], seen[2];
struct State { int step; long cells[N]; } state;

static int read_before_and_after(void) {
  int t[2] = {1, 2};
  int before = t[0];
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(t)
    t[0] = a[i];
    b[i] = t[0] + 1;
  }
  return 1000 * before + t[0];
}

static void scratch_without_a_name(void) {
  int *t = alloca(2 * sizeof *t);
  for (int i = 0; i < N; i++) { // loop: serial output(t)
    t[0] = a[i];
    b[i] += t[0];
  }
}

// Copying `state` back would bring back its old cells.
void number_cells(long *cells) {
  for (int i = 0; i < N; i++) { // loop: serial output(state)
    state.step = i;
    cells[i] = state.step;
  }
}

int last_or_default(int n) {
  int t = 7;
  for (int i = 0; i < n; i++) { // loop: parallel lastprivate(t)
    t = a[i];
    b[i] += t;
  }
  return t;
}

int count_up_to(int n) {
  int i = 99;
  for (i = 3; i < n; i++) // loop: parallel
    b[i]++;
  return i;
}

static void report(void) { printf("seen %d %d\n", seen[0], seen[1]); }

static void finish(int is_last) {
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(seen)
    seen[0] = a[i];
    seen[1] = b[i];
    b[i] = seen[0] + seen[1];
  }
  if (is_last)
    exit(0);
  seen[0] = seen[1] = 0;
}

static void leave_if(int is_last) {
  if (is_last)
    exit(0);
}

static void finish_in_a_callee(int is_last) {
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(seen)
    seen[0] = a[i];
    seen[1] = b[i];
    b[i] = seen[0] - seen[1];
  }
  for (int i = 0; i < 2; i++) // loop: serial obstacle(early-exit)
    leave_if(is_last);
  seen[0] = seen[1] = 0;
}

int main(void) {
  atexit(report);
  for (int i = 0; i < N; i++) // loop: parallel
    a[i] = i * i % 23 + 5;
  printf("%d\n", read_before_and_after());
  scratch_without_a_name();
  number_cells(state.cells);
  printf("%d %d %d %d\n", last_or_default(0), last_or_default(9), count_up_to(0), count_up_to(9));
  printf("%ld %d\n", state.cells[5], b[7]);
  finish(0);
  finish_in_a_callee(1);
}
