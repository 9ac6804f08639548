/* The greatest value of a choice among the first n items that weighs at most `room`. */
int knapsack(const int *weight, const int *value, int n, int room) {
  if (n == 0 || room == 0)
    return 0;
  int without = knapsack(weight, value, n - 1, room);
  if (weight[n - 1] > room)
    return without;
  int with = value[n - 1] + knapsack(weight, value, n - 1, room - weight[n - 1]);
  return with > without ? with : without;
}
