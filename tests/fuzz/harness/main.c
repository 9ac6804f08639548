/* Runs the programs of one file. Each line of the input is a call: NAME
   VALUES... OFFSETS...

   program probe WANTED BUDGET   prints calls that are well defined; see probe.c
   program                       prints for each call NAME PATHS
   HASH|LOADED|STORED */
#define _GNU_SOURCE
#include "harness.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAST = 1, ORIGINAL = 2, RACY = 4 };
static int paths;

int read_test(struct test *test) {
  char name[32];
  if (scanf("%31s", name) != 1)
    return 0;
  for (test->program = programs; strcmp(test->program->name, name);)
    test->program++;
  for (int k = 0; k < VALUES + POINTERS; k++)
    if (scanf("%ld", k < VALUES ? &test->v[k] : &test->at[k - VALUES]) != 1)
      return 0;
  return scanf("%*[^\n]") != EOF;
}

/* Stands in for standard error, where -DHONE_TRACE prints. */
static ssize_t note_path(void *cookie, const char *text, size_t size) {
  paths |= memmem(text, size, " fast\n", 6) ? FAST : 0;
  paths |= memmem(text, size, " original\n", 10) ? ORIGINAL : 0;
  return size;
}

static void replay(const struct test *test) {
  struct call call;
  memcpy(call.v, test->v, sizeof call.v);
  for (int k = 0; k < POINTERS; k++)
    call.p[k] = address_of(test->at[k]);
  fill_memory(test->program->fill);
  start_trace(LONG_MAX, NULL);
  paths = 0;
  test->program->run(&call);
  fflush(stderr);
  printf("%s %d %lx", test->program->name, paths | (trace.is_racy ? RACY : 0),
         hash_memory());
  print_touched();
  putchar('\n');
}

static void finish_output(int signal) {
  fflush(stdout);
  _exit(signal);
}

/* In a process of its own, so that a crash or an endless loop ends only this
 * program. */
static void replay_all(const struct test *tests, int count) {
  fflush(stdout);
  if (fork() == 0) {
    const int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS,
                           SIGFPE, SIGABRT, SIGXCPU};
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (int k = 0; k < 7; k++)
      sigaction(signals[k],
                &(struct sigaction){.sa_handler = finish_output,
                                    .sa_flags = SA_ONSTACK},
                NULL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){5, 6});
    for (int k = 0; k < count; k++)
      replay(&tests[k]);
    finish_output(0);
  }
  wait(NULL);
}

int main(int count, char **arguments) {
  if (count == 4) {
    probe(atoi(arguments[2]), atol(arguments[3]));
    return 0;
  }
  static struct test tests[4096];
  int size = 0;
  stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = note_path});
  setlinebuf(stderr);
  for (struct test next; read_test(&next); tests[size++] = next)
    if (size && next.program != tests[0].program) {
      replay_all(tests, size);
      size = 0;
    }
  replay_all(tests, size);
  return 0;
}
