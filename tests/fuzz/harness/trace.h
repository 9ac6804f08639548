// Gives meaning to the functions of generators/verdicts.py.
// With TRACE they print each access, and give up on a run that leaves an array
// or takes too long.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#define FUNCTION(name)                                                         \
  unsigned name(int n, int m, unsigned *p, unsigned *q,                        \
                const signed char *restrict data)
#define DECLARATIONS                                                           \
  static unsigned G[8][8], L[8];                                               \
  unsigned sum = 0, t = 0, T[8] = {0};                                         \
  struct {                                                                     \
    unsigned v[8], x;                                                          \
  } S = {{0}};

#ifndef TRACE
#define VARIABLES DECLARATIONS
#define IN(index, size) (index)
#define SPAN(start, count, size) (start)
#define READ(place) place
#define WRITE(place, value) place = value
#define ADD(place, value) place += value
#define ENTER(loop)
#define NEXT(loop)
#define LEAVE(loop)
static void clear(unsigned *to, int count) {
  memset(to, 0, count * sizeof *to);
}
#else
static jmp_buf give_up;
static int steps;
static unsigned heap[128];
static struct {
  const char *name;
  const void *start;
  size_t size;
} variables[6];

static long within(long index, long size) {
  if (index < 0 || index >= size || ++steps > 3000)
    longjmp(give_up, 1);
  return index;
}

static unsigned *note(char use, unsigned *place) {
  for (int k = 0; k < 6; k++) {
    size_t offset = (size_t)place - (size_t)variables[k].start;
    if (offset < variables[k].size)
      printf(" %c%s%zu", use, variables[k].name, offset);
  }
  return place;
}

#define KNOW(k, x) variables[k] = (__typeof__(*variables)){#x, &x, sizeof x};
#define VARIABLES                                                              \
  DECLARATIONS KNOW(0, G) KNOW(1, L) KNOW(2, t) KNOW(3, T) KNOW(4, S)          \
      variables[5] = (__typeof__(*variables)){"p", heap, sizeof heap};
#define IN(index, size) (__typeof__(+(index)))within(index, size)
#define SPAN(start, count, size)                                               \
  within(start, size + 1 - within(count, size + 1))
#define READ(place) *note('r', &place)
#define WRITE(place, value)                                                    \
  ({                                                                           \
    unsigned v_ = value;                                                       \
    *note('w', &place) = v_;                                                   \
  })
#define ADD(place, value) *note('+', &place) += value
#define ENTER(loop) printf(" (%d", loop);
#define NEXT(loop) within(0, 1), printf(" ;%d", loop);
#define LEAVE(loop) printf(" )%d", loop);
static void clear(unsigned *to, int count) {
  while (count-- > 0)
    WRITE(to[count], 0);
}

static void run(const char *name, FUNCTION((*function))) {
  static const signed char data[2][16] = {
      {2, 0, 3, 3, 1, 0, 2, 4, 1, 1, 3, 0, 2, 2, 0, 1},
      {0, 3, 1, 0, 2, 2, 4, 1, 0, 3, 3, 1, 0, 2, 1, 4}};
  static const int sizes[][2] = {{4, 3}, {3, 4}, {2, 2}, {5, 1},
                                 {0, 3}, {3, 0}, {7, 4}, {4, 7}};
  for (volatile int k = 0; k < 8; k++) {
    printf("%s", name);
    steps = 0;
    if (!setjmp(give_up)) {
      function(sizes[k][0], sizes[k][1], heap, heap + k % 3, data[k % 2]);
      printf(" .");
    }
    printf("\n");
  }
}
#endif

static void fill(unsigned *to, int count) {
  for (int k = 0; k < count; k++)
    WRITE(to[k], k);
}

static unsigned total(unsigned *from, int count) {
  unsigned sum = 0;
  for (int k = 0; k < count; k++)
    sum += READ(from[k]);
  return sum;
}
