#include "bench.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/* A batch is long beside the clock's cost, and short enough that some run undisturbed. */
#define BATCH_SECONDS 0.0004
#define TOTAL_SECONDS 0.02

static struct array {
  unsigned char *now, *initial;
  size_t bytes;
} arrays[16];
static int watched;

void watch(void *array, size_t bytes) {
  if (!array || watched == sizeof arrays / sizeof *arrays)
    abort();
  arrays[watched++] = (struct array){memset(array, 0, bytes), NULL, bytes};
}

static unsigned draw(void) {
  static unsigned long long state;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

void fill_doubles(double *array, size_t count) {
  for (size_t at = 0; at < count; at++)
    array[at] = 0.5 + draw() / 4294967297.0;
}

void fill_floats(float *array, size_t count) {
  for (size_t at = 0; at < count; at++)
    array[at] = 0.5 + draw() / 4294967297.0;
}

void fill_ints(int *array, size_t count, int limit) {
  for (size_t at = 0; at < count; at++)
    array[at] = draw() % limit;
}

void fill_pattern(int rows, int longest, int *start, int *column) {
  int at = start[0] = 0;
  for (int row = 0; row < rows; row++) {
    for (int left = 1 + draw() % longest, next = row; left > 0; left--)
      column[at++] = (next += 1 + draw() % 16) % rows;
    start[row + 1] = at;
  }
}

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

static void save(void) {
  for (struct array *a = arrays; a < arrays + watched; a++)
    a->initial = memcpy(malloc(a->bytes), a->now, a->bytes);
}

/* Also forgets the arrays that are only read, so that restoring leaves the caches alone. */
static void print_hash(void) {
  unsigned long long hash = 0;
  for (struct array *a = arrays; a < arrays + watched; a++)
    if (memcmp(a->now, a->initial, a->bytes) == 0)
      a->bytes = 0;
    else
      for (size_t at = 0; at < a->bytes; at++)
        hash = (hash ^ a->now[at]) * 1099511628211u + 1;
  printf("%016llx\n", hash);
}

/* Keeps repeated updates from drifting into infinities or subnormals. */
static void restore(void) {
  for (struct array *a = arrays; a < arrays + watched; a++)
    memcpy(a->now, a->initial, a->bytes);
}

int again(void) {
  static long batches, batch = 1, left;
  static double started, spent, best = 1e9;
  if (left-- > 0)
    return 1;

  double seconds = cpu_seconds() - started;
  if (batches == 0) {
    save();
  } else if (batches == 1) {
    print_hash();
  } else {
    spent += seconds;
    if (seconds / batch < best)
      best = seconds / batch;
    if (spent > TOTAL_SECONDS) {
      fprintf(stderr, "seconds=%.6g\n", best);
      return 0;
    }
    if (seconds < BATCH_SECONDS)
      batch *= 2;
  }
  restore();
  batches++;
  left = batch - 1;
  started = cpu_seconds();
  return 1;
}
