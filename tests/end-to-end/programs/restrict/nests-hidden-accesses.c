// Why: the nest reaches memory in a way that its text does not show, or that a guard cannot spell.
// Rebuild: -Wl,--no-as-needed -lm
// Expect: in_register=fast digraphs=declined:unsupported-region
#include "../harness.h"
#include <errno.h>
#include <math.h>
#include <string.h>

struct system {
  int n, *counts;
  double *y, *x;
};

void copies(struct system *s) {
  for (int i = 0; i < s->n; i++)
    for (int k = 0; k < s->n; k++) {
      double term;
      memcpy(&term, &s->x[k], sizeof term);
      s->y[i] += term;
    }
}

void counts(int n, struct system *s) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < s->n; k++)
      s->counts[i] += sqrt(s->x[k] - 9) > 1;
}

static int first(int *calls) { return ++*calls < 0 ? 0 : 0; }
void counts_calls(struct system *s) {
  for (int i = 0; i < s->n; i++) {
    int calls = 0;
    for (int k = 0; k < s->n; k++)
      s->y[first(&calls)] += s->x[k];
    s->y[1] += calls;
  }
}

void in_register(register struct system s) {
  for (int i = 0; i < s.n; i++)
    for (int k = 0; k < s.n; k++)
      s.y[i] += s.x[k];
}

void digraphs(struct system s) {
  for (int i = 0; i < s.n; i++)
    for (int k = 0; k < s.n; k++) <%
      s.y[i] += s.x[k];
    %>
}

int main(void) {
  struct system in_place = {9, &errno, A, A}, apart = {9, NULL, A, B};
  RUN(copies(&in_place), counts_calls(&apart), in_register(apart), digraphs(apart));
  reset(), errno = 0;
  counts(1, &in_place);
  printf("%d\n", errno);
}
