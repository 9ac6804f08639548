/* The memory that programs work on, and its hash. */
#include "harness.h"

#include <string.h>
#include <sys/mman.h>

_Alignas(4096) char pool[POOL];

#define NAME_GLOBAL(name)                                                      \
  __asm__(".globl " #name "\n.set " #name ", pool + 3 * 32768")
_Static_assert(GLOBAL *ZONE == 3 * 32768, "see NAME_GLOBAL");
NAME_GLOBAL(g_unsigned);
NAME_GLOBAL(g_unsigned_long);
NAME_GLOBAL(g_float);
NAME_GLOBAL(g_double);

/* Present in a CUDA program, where a guard may ask for an allocation's extent.
 */
__attribute__((weak)) int cudaMallocManaged(void **, unsigned long, unsigned);

static unsigned long hash;

static long size_of(int zone) { return zone == GLOBAL ? GLOBAL_SIZE : ZONE; }

char *address_of(long at) {
  static void *allocations[POINTERS + 1];
  if (!cudaMallocManaged)
    return pool + at;
  if (!allocations[at / ZONE])
    cudaMallocManaged(&allocations[at / ZONE], ZONE, 1);
  return (char *)allocations[at / ZONE] + at % ZONE;
}

void *rows_of(const struct call *call, int pointer, long unit) {
  enum { PAGE = 4096, MARGIN = 1 << 20, ROWS = PAGE / sizeof(char *) };
  static char **tables[POINTERS];
  if (!tables[pointer]) {
    /* A row outside the table faults. */
    char *reserved = mmap(NULL, 2 * MARGIN + PAGE, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(reserved + MARGIN, PAGE, PROT_READ | PROT_WRITE);
    tables[pointer] = (char **)(reserved + MARGIN) + ROWS / 2;
  }
  const long order = (call->v[0] + call->v[1] + pointer) & 7;
  for (long row = -ROWS / 2; row < ROWS / 2; row++) {
    const long place = order == 0   ? -row
                       : order == 1 ? row ^ 5
                       : order == 2 ? row % 4
                                    : row;
    tables[pointer][row] = (char *)call->p[pointer] + place * call->v[2] * unit;
  }
  return tables[pointer];
}

/* Each float needs all its bits, so that another order of arithmetic shows. */
static const char *pattern(enum fill kind) {
  static union {
    unsigned integers[POOL / 4];
    float floats[POOL / 4];
    double doubles[POOL / 8];
  } made;
  static int made_for = -1;
  for (unsigned i = 0, x = 1; made_for != (int)kind && i < POOL / 4; i++) {
    x = x * 1664525 + 1013904223;
    if (kind == INTEGERS)
      made.integers[i] = x ^ x >> 15;
    else if (kind == FLOATS)
      made.floats[i] = (x >> 20) / 211.0f;
    else
      made.doubles[i / 2] = (x >> 20) / 211.0;
  }
  made_for = kind;
  return (const char *)&made;
}

void fill_memory(enum fill kind) {
  for (int zone = 0; zone <= GLOBAL; zone++)
    memcpy(address_of(zone * ZONE), pattern(kind) + zone * ZONE, size_of(zone));
  hash = 0;
}

static unsigned long mix(unsigned long sum, unsigned long word) {
  sum = (sum ^ word) * 0x9e3779b97f4a7c15;
  return sum ^ sum >> 29;
}

void keep(const void *result, unsigned long size) {
  for (unsigned long i = 0; i < size; i++)
    hash = mix(hash + 1, ((const unsigned char *)result)[i]);
}

unsigned long hash_memory(void) {
  for (int zone = 0; zone <= GLOBAL; zone++) {
    const char *start = address_of(zone * ZONE);
    for (long at = 0; at < size_of(zone); at += 8) {
      unsigned long word;
      memcpy(&word, start + at, 8);
      hash = mix(hash, word);
    }
  }
  return hash;
}
