/* Finds calls that are well defined, with arrays that only just overlap or only
   just do not.

   A call is given up if a sanitizer traps, if it leaves its arrays, takes too
   long, or makes a NaN, whose bits are the compiler's choice. */
#include "harness.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

static sigjmp_buf given_up;
static long step_budget;

static void give_up(int signal) { siglongjmp(given_up, signal); }

static int finishes(const struct test *test) {
  struct call call;
  for (int k = 0; k < VALUES; k++)
    call.v[k] = test->v[k];
  for (int k = 0; k < POINTERS; k++)
    call.p[k] = view_of(k, test->at[k]);
  fill_memory(test->program->fill);
  feclearexcept(FE_INVALID);
  if (sigsetjmp(given_up, 0))
    return 0;
  start_trace(step_budget, test->at);
  test->program->run(&call);
  return !fetestexcept(FE_INVALID);
}

static void print(const struct test *test) {
  printf("%s", test->program->name);
  for (int k = 0; k < VALUES; k++)
    printf(" %ld", test->v[k]);
  for (int k = 0; k < POINTERS; k++)
    printf(" %ld", test->at[k]);
  printf(" %d %d\n", trace.shared, trace.is_racy);
}

/* Moves one pointer so that its byte `from` comes to lie on `to`. */
static void try_moving(struct test test, int pointer, long from, long to) {
  const long at = test.at[pointer] + to - from,
             unit = test.program->units[pointer];
  if (at < 0 || at / ZONE != to / ZONE || at >= GLOBAL * ZONE + GLOBAL_SIZE)
    return;
  test.at[pointer] = at - at % unit;
  if (finishes(&test))
    print(&test);
}

static void try_overlaps(const struct test *test, const struct trace *apart,
                         int fixed, int moved) {
  const struct use x = apart->by[fixed], y = apart->by[moved];
  const long unit = test->program->units[moved], start = test->at[moved];
  const long base = fixed == GLOBAL ? GLOBAL * ZONE : test->at[fixed];
  const long written = rand() % 2 ? x.first_written : x.last_written;
  try_moving(*test, moved, y.high - 1, x.low + unit - 1);
  try_moving(*test, moved, y.low, x.high - 1);
  if (rand() % 2)
    try_moving(*test, moved, y.high, x.low);
  else
    try_moving(*test, moved, y.low, x.high + unit - 1);
  try_moving(*test, moved, start,
             base + (rand() % 2 ? 0 : rand() % 7 - 3) * unit);
  if (written)
    try_moving(*test, moved, y.low + rand() % (y.high - y.low) / unit * unit,
               written);
}

/* Tries up to two pairs of arrays of which one is written. */
static void try_pairs(const struct test *test, const struct trace apart) {
  const int count = (POINTERS + 1) * POINTERS, first = rand() % count;
  for (int k = 0, left = 2; k < count && left; k++) {
    const int pair = (first + 5 * k) % count, fixed = pair / POINTERS,
              moved = pair % POINTERS;
    const struct use x = apart.by[fixed], y = apart.by[moved];
    if (fixed != moved && x.count && y.count &&
        (x.first_written || y.first_written)) {
      try_overlaps(test, &apart, fixed, moved);
      left--;
    }
  }
}

/* Reads calls with their arrays apart. Of each program it uses the first
 * `wanted` that finish. */
void probe(int wanted, long budget) {
  static char stack[1 << 16];
  const struct sigaction action = {.sa_handler = give_up,
                                   .sa_flags = SA_NODEFER | SA_ONSTACK};
  const int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (int k = 0; k < 5; k++)
    sigaction(signals[k], &action, NULL);
  open_views();
  step_budget = budget;

  const struct program *current = NULL;
  int found = 0, idle = 0, lone = 0;
  for (struct test test; read_test(&test);) {
    if (test.program != current) {
      current = test.program, found = idle = lone = 0;
      srand(
          1); /* A program gets the same calls when it is alone in its file. */
    }
    if (found == wanted || !finishes(&test) || trace.is_racy)
      continue;
    int arrays = 0;
    for (int k = 0; k <= GLOBAL; k++)
      arrays += trace.by[k].count > 0;
    /* Calls that cannot overlap matter, but must not crowd out the rest. */
    if (arrays == 0 ? ++idle > wanted / 2 : arrays == 1 && ++lone > 2 * wanted)
      continue;
    found += arrays >= 2;
    print(&test);
    try_pairs(&test, trace);
  }
}
