/* What the parts of the harness share. */
#include "program.h"

#include <stdio.h>

/* The pool has a zone for each pointer, and the global array after them. */
enum { ZONE = 32768, GLOBAL = POINTERS, POOL = GLOBAL * ZONE + 4096 };

/* A call with its pointers as offsets in the pool. */
struct test {
  const struct program *program;
  long v[VALUES], at[POINTERS];
};

/* memory.c */
extern char pool[POOL];
char *address_of(long at);
void fill_memory(enum fill);
unsigned long hash_memory(void);

/* tracer.c */
struct trace {
  long budget; /* Loads and stores left, on any memory. */
  int is_racy; /* Two threads met at a byte that one of them wrote. */
  int shared;  /* A bit for each view that met another in that way. */
  struct use {
    long count, low, high, first_written, last_written;
  } by[POINTERS + 1];
};
extern struct trace trace;
void open_views(void);
char *view_of(int pointer, long at);
void start_trace(long budget, const long *at);
void print_touched(void);

/* main.c and probe.c */
int read_test(struct test *);
void probe(int wanted, long budget);
