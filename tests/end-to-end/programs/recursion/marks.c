// Why: a table keeps its marks if a cell that no call reaches would trap or read out of bounds
// Rebuild: -fsanitize=address,undefined -fno-sanitize-recover=all
// Expect: by_room=fast late=fast divides=fast shifts=fast indirect=fast helped=fast
// Expect: converts=fast hidden=fast stops=fast ends=fast
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define ADD(a, b) ((a) + (b))

static int by_room(const int *w, const int *v, int n, int room) {
  if (n == 0)
    return v[room];
  int x = by_room(w, v, n - 1, room);
  return w[n - 1] > room ? x : x + by_room(w, v, n - 1, room - w[n - 1]);
}

/* The entry's room does not read what a smaller one does. */
static int late(const int *w, const int *v, int n, int room) {
  if (n == 0)
    return 1;
  if (room == 1)
    return v[n];
  int x = late(w, v, n - 1, room);
  return w[n - 1] > room ? x : x + late(w, v, n - 1, room - w[n - 1]);
}

static int divides(const int *w, int n, int room) {
  if (n == 0)
    return 100 / (room - 1);
  int x = divides(w, n - 1, room);
  return w[n - 1] > room ? x : x + divides(w, n - 1, room - w[n - 1]);
}

static int shifts(const int *w, int n, int room) {
  if (n == 0)
    return 3 << (room == 1 ? 40 : 1);
  int x = shifts(w, n - 1, room);
  return w[n - 1] > room ? x : x + shifts(w, n - 1, room - w[n - 1]);
}

static int indirect(const int *w, const int *v, int n, int room) {
  if (n == 0)
    return room;
  int x = indirect(w, v, n - 1, room);
  return w[n - 1] > room ? x : v[x % 2] + indirect(w, v, n - 1, room - w[n - 1]);
}

static int sum(int a, int b) { return a + b; }
static int helped(const int *w, int n, int room) {
  if (n == 0)
    return room == 1 ? INT_MAX : 1;
  int x = helped(w, n - 1, room);
  return w[n - 1] > room ? x : sum(x, helped(w, n - 1, room - w[n - 1]));
}

static int converts(const int *w, int n, int room) {
  if (n == 0)
    return (int)(room == 1 ? 1e30 : 2.5);
  int x = converts(w, n - 1, room);
  return w[n - 1] > room ? x : x + converts(w, n - 1, room - w[n - 1]);
}

static int hidden(const int *w, int n, int room) {
  if (n == 0)
    return room == 1 ? INT_MAX : 1;
  int x = hidden(w, n - 1, room);
  return w[n - 1] > room ? x : ADD(x, hidden(w, n - 1, room - w[n - 1]));
}

/* Data may end it before the first rows. */
static int stops(const int *w, const int *v, int n, int room) {
  if (n == 0 || w[n - 1] == 6)
    return 1;
  int x = stops(w, v, n - 1, room) + v[2 * n];
  return w[n - 1] > room ? x : x + stops(w, v, n - 1, room - w[n - 1]);
}

/* No call reaches the corner. */
static int ends(const int *v, int m, int n) {
  if (m == 0 || n == 0)
    return v[2 * (m + n - 1)];
  return ends(v, m - 1, n) + ends(v, m, n - 1);
}

void __asan_poison_memory_region(void const volatile *, size_t);

int main(void) {
  const int w[] = {4, 2, 6, 2, 4, 2};
  int *v = calloc(64, sizeof(int)), *short_v = calloc(1, sizeof(int));
  printf("%d %d\n", by_room(w, v, 6, 12), late(w, NULL, 6, 12));
  printf("%d %d %d\n", divides(w, 6, 12), shifts(w, 6, 12), indirect(w, short_v, 6, 12));
  printf("%d %d %d\n", helped(w, 6, 12), converts(w, 6, 12), hidden(w, 6, 12));
  printf("%d\n", ends(v, 4, 5));
  __asan_poison_memory_region(v, 6 * sizeof(int));
  printf("%d\n", stops(w, v, 6, 12));
  free(short_v), free(v);
}
