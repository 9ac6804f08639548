// Why: a callee's effects count by the element, and its `restrict` covers only one call.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 10 };
static long m[N][N], line[N + 1], totals[N];
static long scratch[N];
static volatile long port;

static void add(long *restrict to, const long *restrict from, int n) {
  for (int j = 0; j < n; j++) // loop: parallel
    to[j] += from[j];
}

static void pass_on(long *restrict to, const long *restrict from) { *to += *from; }

static void load(int i) { memcpy(scratch, m[i], sizeof scratch); }

static long weigh(void) { return scratch[0] * scratch[N - 1] + scratch[4]; }

void shift(long *to, const long *from, int n) {
  for (int i = 0; i < n; i++) // loop: serial alias(to,from)
    pass_on(to + i, from + i);
}

void visit(long (*f)(long)) {
  for (int i = 0; i < N; i++) // loop: serial obstacle(unknown-call)
    line[i] = f(line[i]);
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    m[i / N][i % N] = i * 7 % 19 - 9;
  for (int i = 0; i <= N; i++) // loop: parallel
    line[i] = abs(i - 4);
  for (int i = 0; i < N; i++) // loop: parallel
    add(m[i], line, N);
  for (int i = 1; i < N; i++) // loop: serial flow(m,1)
    add(m[i], m[i - 1], N);
  for (int i = 0; i < N; i++) // loop: serial flow(line,1)
    pass_on(&line[i + 1], &line[i]);
  for (int i = 0; i < N; i++) { // loop: parallel threadprivate(scratch)
    load(i);
    totals[i] = weigh();
  }
  shift(line + 1, line, N);
  visit(labs);
  for (int i = 0; i < N; i++) // loop: serial
    line[i] += rand() % 5;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    port = line[i];
  for (int i = 0; i < N; i++) // loop: serial obstacle(early-exit)
    if (line[i] < 0)
      abort();
  for (int i = 0; line[i] < 9; i++) // loop: serial obstacle(trip-count)
    totals[i]++;
  for (int i = 0; i < N; i++) // loop: serial obstacle(io)
    printf("%ld %ld %ld\n", totals[i], line[i], m[N - 1][i]);
}
