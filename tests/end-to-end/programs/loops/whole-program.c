// Why: with every caller in sight, exported functions and globals are judged like static ones.
// Options: --whole-program
#include <stdio.h>
#include <stdlib.h>

enum { N = 16 };
long work[2], *heap, *other;

void reverse(long *to, const long *from) {
  for (int i = 0; i < N; i++) // loop: parallel
    to[i] = from[N - 1 - i];
}

void lag(long *to, const long *from) {
  for (int i = 0; i < N - 1; i++) // loop: serial flow(to,1)
    to[i] += from[i];
}

void blend(void) {
  for (int i = 0; i < N; i++) { // loop: parallel private(work)
    work[0] = other[N - 1 - i];
    work[1] = i;
    heap[i] += work[i % 2];
  }
}

int main(void) {
  heap = malloc(N * sizeof *heap);
  other = malloc(N * sizeof *other);
  if (!heap || !other)
    return 1;
  for (int i = 0; i < N; i++) // loop: parallel
    heap[i] = i * i;
  reverse(other, heap);
  blend();
  reverse(heap, other);
  lag(heap + 1, heap);
  blend();
  for (int i = 0; i < N; i++)
    printf("%ld\n", heap[i]);
}
