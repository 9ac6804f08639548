// Why: a nest is versioned where it stands, however its arrays are reached.
// Expect: timed=fast,original fields=fast,original,original by_value=fast globals=fast,original
// Expect: rows=fast,original gathers=fast,original checked=fast bounded=fast,original
// Expect: unread=fast sized=fast
#include "../harness.h"
#include <stdlib.h>
#include <time.h>

clock_t spent;
void timed(int n, double *y, const double *a) {
  clock_t start = clock();
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j];
  spent += clock() - start;
  puts("timed");
}

struct system {
  int n;
  double *y, *a, *x;
};

void fields(const struct system *s) {
  for (int i = 0; i < s->n; i++)
    for (int j = 0; j < s->n; j++)
      s->y[i] += s->a[i * s->n + j] * s->x[j];
}

void by_value(struct system s) {
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += s.a[i * s.n + j];
}

int size;
double *out, *in;
void globals(void) {
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      out[i] += in[i + j];
}

void rows(int n, double **c, double **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
}

void gathers(int n, const int *column, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += x[column[k]];
}

#define CHECK(test)                                                            \
  do {                                                                         \
    if (!(test)) {                                                             \
      fprintf(stderr, "%s:%d\n", __FILE__, __LINE__);                          \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

void checked(const struct system *s) {
  for (int i = 0; i < s->n; i++) {
    CHECK(s->x[i] > 0);
    for (int j = 0; j < s->n; j++)
      s->y[i] += s->a[j];
  }
}

// A store may change the bound.
struct packet {
  int length;
  unsigned char *bytes;
};
void bounded(struct packet *p) {
  for (int i = 0; i < p->length; i++)
    p->bytes[i] &= 2;
}

// Without an iteration, the original never follows the pointer.
void unread(int n, const struct system *s) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      s->y[i] += s->a[j];
}

void sized(const struct system *s) {
  const int width = 4;
  for (int i = 0; i < s->n; i++) {
    double weights[width];
    for (int w = 0; w < width; w++)
      weights[w] = s->x[w];
    for (int j = 0; j < s->n; j++)
      s->y[i] += weights[j % width] * s->a[j];
  }
}

int main(void) {
  RUN(timed(9, A, B));
  RUN(timed(9, A + 3, A));
  struct system apart = {9, A, B, C}, on_a = {9, B + 80, B, C}, on_x = {9, C + 8, B, C};
  RUN(fields(&apart));
  RUN(fields(&on_a));
  RUN(fields(&on_x));
  RUN(by_value(apart));
  RUN(size = 9, out = A, in = B, globals());
  RUN(out = B + 16, globals());
  double *c[] = {A, A + 9, A + 3}, *a[] = {B, B + 3, B + 3}, *shared[] = {A, B + 5, A + 9};
  RUN(rows(3, c, a));
  RUN(rows(3, shared, a));
  const int near[] = {3, 1, 2}, far[] = {3, 9, 2};
  RUN(gathers(3, near, A, A + 8));
  RUN(gathers(3, far, A, A + 8));
  RUN(checked(&apart));
  struct packet other = {7, (unsigned char *)A}, own = {7, (unsigned char *)&own};
  RUN(bounded(&other));
  bounded(&own);
  printf("%d\n", own.length);
  RUN(unread(0, NULL));
  RUN(unread(3, &apart));
  RUN(sized(&apart));
}
