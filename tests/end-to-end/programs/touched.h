/* Calls a function with many sizes and overlaps. For each call it prints a hash
   of the arrays, and which elements were loaded and which were stored. Needs
   Clang's -fsanitize-coverage=func,trace-loads,trace-stores. */
#include <stdio.h>
#include <string.h>

#define UNTRACED __attribute__((no_sanitize("coverage")))
enum { SIZE = 6 * REACH };
static unsigned pool[SIZE];
static char loaded[SIZE], stored[SIZE];

UNTRACED static void touch(char *marks, const unsigned *at) {
  if (at >= pool && at < pool + SIZE)
    marks[at - pool] = 1;
}
UNTRACED void __sanitizer_cov_load4(unsigned *at) { touch(loaded, at); }
UNTRACED void __sanitizer_cov_store4(unsigned *at) { touch(stored, at); }
UNTRACED void __sanitizer_cov_load1(void *at) {}
UNTRACED void __sanitizer_cov_store1(void *at) {}
UNTRACED void __sanitizer_cov_load8(void *at) {}
UNTRACED void __sanitizer_cov_store8(void *at) {}
UNTRACED void __sanitizer_cov_load16(void *at) {}
UNTRACED void __sanitizer_cov_store16(void *at) {}

UNTRACED static void list(const char *marks) {
  printf("|");
  for (const char *at = marks; (at = memchr(at, 1, marks + SIZE - at)); at++)
    printf(" %d", (int)(at - marks));
}

typedef void region_type(int, int, unsigned *, unsigned *, unsigned *);

UNTRACED static void exercise(const char *name, region_type *region) {
  static const int sizes[][2] = {{5, 3}, {2, 6}, {1, 1}, {0, 4}, {3, 0}};
  static const int starts[][2] = {
      {2 * REACH, 4 * REACH}, {0, 4 * REACH}, {2 * REACH, 3}, {5, 9}, {4 * REACH, 4 * REACH + 1}};
  for (int size = 0; size < 5; size++)
    for (int start = 0; start < 5; start++) {
      unsigned hash = 0, *a = pool + REACH;
      for (unsigned i = 0; i < SIZE; i++)
        pool[i] = i * 2654435761u >> 7;
      memset(loaded, 0, SIZE);
      memset(stored, 0, SIZE);
      region(sizes[size][0], sizes[size][1], a, a + starts[start][0], a + starts[start][1]);
      for (int i = 0; i < SIZE; i++)
        hash = hash * 31 + pool[i];
      printf("%s %d %d %u", name, size, start, hash);
      list(stored);
      list(loaded);
      printf("\n");
    }
}
