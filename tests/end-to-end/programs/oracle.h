/* Runs a function's twin, which records the indices that it reads, and then
   asks the guard about an `out` that points at the lowest and the highest. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

enum { REACH = 1 << 20 };
static unsigned pool[2 * REACH + 1];
static long lowest, highest, budget;
static sigjmp_buf given_up;

/* The sanitizer traps where the function is undefined. */
static void give_up(int signal) { siglongjmp(given_up, 1 + signal); }

static void record(long index) {
  if (index < -REACH || index > REACH)
    give_up(0);
  lowest = index < lowest ? index : lowest;
  highest = index > highest ? index : highest;
}

static void tick(void) {
  if (--budget < 0)
    give_up(0);
}

typedef void twin_type(long, long, long);
typedef int guard_type(long, long, long, const unsigned *, unsigned *);

static int finishes(twin_type *twin, long a, long b, long c) {
  lowest = REACH, highest = -REACH, budget = 2000;
  if (sigsetjmp(given_up, 0))
    return 0;
  twin(a, b, c);
  return 1;
}

/* Prints the first overlap that the guard misses. */
static void judge(const char *name, twin_type *twin, guard_type *guard) {
  static const long values[] = {0, 1, 2, 3, 7, -1, -2, -6, 127, 255};
  struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_NODEFER};
  unsigned *in = pool + REACH;
  sigaction(SIGILL, &action, NULL);
  sigaction(SIGTRAP, &action, NULL);
  for (int i = 0; i < 1000; i++) {
    long a = values[i % 10], b = values[i / 10 % 10], c = values[i / 100];
    if (!finishes(twin, a, b, c) || lowest > highest)
      continue;
    if (guard(a, b, c, in, in + lowest) || guard(a, b, c, in, in + highest)) {
      printf("wrong %s(%ld, %ld, %ld) reads %ld to %ld\n", name, a, b, c, lowest, highest);
      return;
    }
  }
}
