// Why: pointers travel as bytes, objects outgrow their types, and members stay apart.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 24 };
static int a[N];
static struct { int count; int items[]; } list = {5, {1, 2, 3, 4, 5}};
const volatile int tick = 3;

struct Particle { int id; long x, v; };
struct System { int count; struct Particle *particles; long *in, *out; };

static int integer_to_pointer(void) {
  int own[10] = {0}, *p;
  uintptr_t bits = (uintptr_t)own;
  memcpy(&p, &bits, sizeof p);
  for (int i = 1; i < 10; i++) // loop: serial alias(p,own)
    p[i] = own[i - 1] + 1;
  return own[9];
}

static int pointer_to_integer(void) {
  int own[10] = {0}, *start = own;
  uintptr_t bits;
  memcpy(&bits, &start, sizeof bits);
  int *p = (int *)bits;
  for (int i = 1; i < 10; i++) // loop: serial alias(p,own)
    p[i] = own[i - 1] + 1;
  return own[9];
}

void members(struct System *s, const struct Particle *other) {
  for (int i = 0; i < s->count; i++) // loop: parallel
    s->particles[i].id = i;
  for (int i = 1; i < s->count; i++) // loop: parallel
    s->particles[i].x = other[i - 1].v + 2;
  for (int i = 1; i < s->count; i++) // loop: serial alias(s,other)
    s->particles[i].x += other[i - 1].x;
  const long *plain = &other->x;
  for (int i = 0; i < s->count; i++) // loop: serial alias(s,plain)
    s->particles[i].x += *plain;
}

void restrict_locals(struct System *s) {
  {
    long *restrict out = s->out;
    const long *restrict in = s->in;
    for (int i = 1; i < N; i++) // loop: parallel
      out[i] = in[i - 1] + i;
  }
  long *restrict out = s->out;
  long *based = s->count ? out : s->in;
  for (int i = 1; i < N; i++) // loop: serial alias(out,based)
    out[i] += based[i - 1];
}

// Each promise holds for one iteration only.
void restrict_in_the_body(struct System *s, long *from) {
  for (int i = 1; i < N; i++) { // loop: serial
    long *restrict out = s->out;
    const long *restrict in = from;
    out[i] += in[i - 1];
  }
}

void clear_rows(int *m, int rows, int columns) {
  for (int i = 0; i < rows; i++) // loop: parallel
    memset(m + i * columns, 0, columns * sizeof *m);
  for (int i = 0; i < rows; i++) // loop: serial output(m)
    memset(m + i * columns, i, (columns + 1) * sizeof *m);
}

int main(void) {
  for (int i = 1; i < 5; i++) // loop: serial flow(list,1)
    list.items[i] += list.items[i - 1];
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    a[i] = tick + i;
  for (int i = 8; i < N; i++) // loop: serial flow(a,1)
    a[i] = a[i - 8] + a[i - 7] + a[i - 6] + a[i - 5] + a[i - 4] - a[i - 1];
  printf("%d %d %d %d\n", list.items[4], a[N - 1], integer_to_pointer(), pointer_to_integer());

  static struct Particle particles[N];
  static long in[N], out[N];
  struct System system = {N, particles, in, out};
  members(&system, particles);
  restrict_locals(&system);
  restrict_in_the_body(&system, out);
  clear_rows(a, 4, 5);
  printf("%d %ld %ld %d\n", particles[9].id, particles[N - 1].x, out[N - 1], a[10]);
}
