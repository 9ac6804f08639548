// A small OpenMP region whose guard always fails: each record's total is stored in the record.
#include <stdio.h>

void total(int records, int fields, int pitch, const long *values, long *totals) {
#pragma omp parallel for
  for (int i = 0; i < records; i++)
    for (int j = 0; j < fields; j++)
      totals[i * pitch] += values[i * pitch + j];
}

int records = 12, fields = 5;
static long table[12 * 6];

int main(void) {
  for (int day = 0; day < 4000; day++) {
    table[day % 12 * 6 + day % 5] += day;
    total(records, fields, fields + 1, table, table + fields);
  }
  printf("%ld %ld\n", table[5], table[71]);
}
