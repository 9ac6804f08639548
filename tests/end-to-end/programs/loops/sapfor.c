// Why: the examples of section 4 of N. Kataev, "Application of the LLVM Compiler Infrastructure
// to the Program Analysis in SAPFOR", as loops.
#include <stdio.h>

enum { N = 9 };
struct Pair {
  float x, y;
};
static struct Pair left[N], right[N];

// Listing 1.1: one pointer is aimed at two restrict parameters in turn.
void reset(struct Pair *restrict a, struct Pair *restrict b, int n) {
  struct Pair *p;
  for (int i = 0; i < n; i++) { // loop: parallel private(p)
    p = &a[i];
    p->x = i;
    p->y = 1;
    p = &b[n - 1 - i];
    p->x = 2;
    p->y = i;
  }
}

// One member is private and the other shared, so the structure is firstprivate.
static void scale(float factor) {
  struct Pair s = {0, factor};
  for (int i = 0; i < N; i++) { // loop: parallel firstprivate(s)
    s.x = left[i].x + 1;
    left[i].y = s.x * s.y;
  }
}

// Locations that share a node conflict only in a loop that accesses both.
void mix(struct Pair *a, struct Pair *b, int n) {
  for (int i = 0; i < n; i++) // loop: serial alias(a,b)
    a[i].x += b[i].x;
  for (int i = 0; i < n; i++) // loop: parallel
    a[i].x *= 2;
}

int main(void) {
  reset(left, right, N);
  scale(3);
  mix(left + 1, left, N - 1);
  for (int i = 0; i < N; i++)
    printf("%a %a %a %a\n", left[i].x, left[i].y, right[i].x, right[i].y);
}
