/* Follows the accesses of code built with
   -fsanitize-coverage=trace-loads,trace-stores.

   While probing, each pointer has a view of its own: another mapping of the
   same pool. So arrays really overlap, yet an address tells which pointer it
   came from. */
#define _GNU_SOURCE
#include "harness.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NOBODY, SEVERAL, ATOMICS, FIRST_THREAD };

static struct cell {
  char views, is_loaded, is_stored;
  int reader, writer; /* Threads since the last barrier. */
} cells[POOL];
static int touched[POOL], touched_count, thread;
static char *views[POINTERS + 1] = {[GLOBAL] = pool};
static const long *placement;
struct trace trace = {.budget =
                          LONG_MAX}; /* Constructors run before any call. */

void open_views(void) {
  const int file = memfd_create("pool", 0), access = PROT_READ | PROT_WRITE;
  if (ftruncate(file, POOL) ||
      mmap(pool, POOL, access, MAP_SHARED | MAP_FIXED, file, 0) != pool)
    abort();
  /* So far from all else that a wild subscript faults. */
  for (long k = 0; k < POINTERS; k++)
    views[k] = mmap((void *)((k + 1) * 0x123456780000), POOL, access,
                    MAP_SHARED, file, 0);
}

char *view_of(int pointer, long at) { return views[pointer] + at; }

/* With the pointers' offsets `at`, an access outside its zone gives up. */
void start_trace(long budget, const long *at) {
  while (touched_count)
    cells[touched[--touched_count]] = (struct cell){0};
  trace = (struct trace){.budget = budget};
  placement = at;
  thread = FIRST_THREAD;
}

static void touch_byte(int view, long at, int stores) {
  struct cell *cell = &cells[at];
  if (!cell->views)
    touched[touched_count++] = at;
  cell->views |= 1 << view;
  trace.is_racy |= cell->writer && cell->writer != thread;
  if (stores) {
    trace.is_racy |= cell->reader && cell->reader != thread;
    cell->is_stored = 1;
    cell->writer = thread;
  } else {
    cell->is_loaded = 1;
    cell->reader = cell->reader && cell->reader != thread ? SEVERAL : thread;
  }
  if (cell->is_stored && cell->views != 1 << view)
    trace.shared |= cell->views;
}

static void note_use(int view, long at, int size, int stores) {
  const long base = view == GLOBAL ? GLOBAL * ZONE : placement[view],
             zone = base / ZONE;
  if (at < zone * ZONE ||
      at + size > zone * ZONE + (zone == GLOBAL ? GLOBAL_SIZE : ZONE))
    raise(SIGSEGV);
  struct use *use = &trace.by[view];
  if (!use->count++)
    use->low = use->high = at;
  use->low = at < use->low ? at : use->low;
  use->high = at + size > use->high ? at + size : use->high;
  if (stores && !use->first_written)
    use->first_written = at;
  if (stores)
    use->last_written = at;
}

static void touch(const void *address, int size, int stores) {
  if (--trace.budget < 0)
    raise(SIGSEGV);
  for (int view = 0; view <= GLOBAL; view++) {
    const unsigned long at =
        (unsigned long)address - (unsigned long)views[view];
    if (!views[view] || at > (unsigned long)POOL - size)
      continue;
    if (placement)
      note_use(view, at, size, stores);
    for (int byte = 0; byte < size; byte++)
      touch_byte(view, at + byte, stores);
  }
}

#define HOOKS(size)                                                            \
  void __sanitizer_cov_load##size(void *at) { touch(at, size, 0); }            \
  void __sanitizer_cov_store##size(void *at) { touch(at, size, 1); }
HOOKS(1);
HOOKS(2);
HOOKS(4);
HOOKS(8);
HOOKS(16);

int next_thread(void) { return ++thread; }

int barrier(void) {
  for (int k = 0; k < touched_count; k++)
    cells[touched[k]].reader = cells[touched[k]].writer = NOBODY;
  return 0;
}

/* Atomics do not race with each other, as if one thread made them all. */
void add_atomically(unsigned *to, unsigned value) {
  const int own = thread;
  thread = ATOMICS;
  touch(to, sizeof *to, 1);
  *to += value;
  thread = own;
}

static int has(long at, int stores) {
  return at >= 0 && at < POOL &&
         (stores ? cells[at].is_stored : cells[at].is_loaded);
}

/* Prints " |FROM:TO ...|FROM:TO ...", the runs of bytes that were loaded and
 * stored. */
void print_touched(void) {
  for (int stores = 0; stores < 2; stores++) {
    putchar('|');
    for (int k = 0; k < touched_count; k++) {
      int from = touched[k], to = from;
      if (has(from - 1, stores))
        continue;
      while (has(to, stores))
        to++;
      if (to > from)
        printf("%d:%d ", from, to);
    }
  }
}
