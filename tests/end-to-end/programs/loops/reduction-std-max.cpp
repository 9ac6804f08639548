// Why: std::min and std::max return their first argument if either is a NaN.
#include <algorithm>
#include <cmath>
#include <cstdio>

double values[9] = {7, 1, 8, 2, NAN, 3, 5, 4, 6};

int main() {
  double skips = 0, takes = 0;
  for (int i = 0; i < 9; i++) // loop: parallel reduction(max:skips)
    skips = std::max(skips, values[i]);
  for (int i = 0; i < 9; i++) // loop: serial obstacle(reduction)
    takes = std::max(values[i], takes);
  std::printf("%a %a\n", skips, takes);
}
