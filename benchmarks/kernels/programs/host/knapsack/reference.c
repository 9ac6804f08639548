/* Two rows of the table, on the stack, so that the update vectorises. */
static inline void offer(int weight, int value, int room, const int *restrict old,
                         int *restrict best) {
  int at = 0;
  for (; at < weight && at <= room; at++)
    best[at] = old[at];
  for (; at <= room; at++) {
    int with = value + old[at - weight];
    best[at] = with > old[at] ? with : old[at];
  }
}

int knapsack(const int *weight, const int *value, int n, int room) {
  int rows[2][room + 1];
  for (int at = 0; at <= room; at++)
    rows[0][at] = 0;
  for (int item = 0; item < n; item++)
    offer(weight[item], value[item], room, rows[item % 2], rows[(item + 1) % 2]);
  return rows[n % 2][room];
}
