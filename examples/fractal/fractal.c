/* Counts the steps until each point of a window leaves the Mandelbrot set.
   Prints their sum, and on standard error the time that this took. */
#include <stdio.h>
#include <time.h>

enum { WIDTH = 900, HEIGHT = 400, LIMIT = 500 };

/* Rows take very different times, and all add to one count. */
long escape(int width, int height, double pixel, int *steps) {
  long total = 0;
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++) {
      double x = 0, y = 0;
      int step = 0;
      for (; step < LIMIT && x * x + y * y <= 4; step++) {
        double next = x * x - y * y + column * pixel - 2;
        y = 2 * x * y + row * pixel;
        x = next;
      }
      steps[row * width + column] = step;
      total += step;
    }
  return total;
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(int count, char **words) {
  static int steps[WIDTH * HEIGHT];
  (void)words;
  double start = seconds();
  long total = escape(WIDTH, HEIGHT, 2.6 * count / WIDTH, steps);
  fprintf(stderr, "seconds=%.4f\n", seconds() - start);
  printf("%ld %d\n", total, steps[WIDTH * 100 + 300]);
  return 0;
}
