// Why: a copy stands in only for what is reached by its name, and is assigned as a whole.
#include <stdio.h>

enum { N = 30 };
static int b[N], buffer[2], total = 1, marks[2], length;
static int *const first = buffer, *const running = &total;

void count_from_the_middle(int bins[8]) {
  bins += 4;
  for (int i = 0; i < N; i++) // loop: serial flow(bins)
    bins[i % 4 - 2]++;
}

void count_in_rows(int bins[2][4]) {
  for (int i = 0; i < N; i++) // loop: parallel reduction(+:bins)
    bins[i % 2][i % 3]++;
}

static void compare(const int *p) {
  for (int i = 0; i < N; i++) { // loop: serial output(marks)
    marks[0] = i;
    b[i] += marks[0] + (p == marks);
  }
}

int main(void) {
  for (int i = 0; i < N; i++) { // loop: serial output(buffer)
    first[0] = i;
    b[i] = buffer[0];
  }
  for (int i = 0; i < 20; i++) // loop: serial flow(total,1)
    total += *running;
  compare(marks);

  struct { const int key; int value; } entry = {1, 2};
  for (int i = 0; i < N; i++) { // loop: serial output(entry)
    entry.value = i;
    b[i] += entry.value;
  }
  for (int i = 0; i < N; i++) { // loop: serial output(length)
    char text[8];
    sprintf(text, "%d%n", i, &length);
  }
  for (int i = 0; i < N; i++) { // loop: parallel
    char text[8];
    b[i] += sprintf(text, "%d\n", length);
  }

  int flat[8] = {0}, rows[2][4] = {{0}};
  count_from_the_middle(flat);
  count_in_rows(rows);
  printf("%d %d %d %d %d %d\n", b[7], total, entry.value, length, flat[2], rows[1][2]);
}
