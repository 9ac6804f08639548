// A recursion over rows behind pointers, called in place, so that every part fails the guard.
#include <stdio.h>
#include <stdlib.h>

void darken(float **out, float **in, float **mask, int top, int left, int height, int width) {
  if (height == 1 && width == 1) {
    out[top][left] = in[top][left] * mask[top][left];
  } else if (height > width) {
    darken(out, in, mask, top, left, height / 2, width);
    darken(out, in, mask, top + height / 2, left, height - height / 2, width);
  } else {
    darken(out, in, mask, top, left, height, width / 2);
    darken(out, in, mask, top, left + width / 2, height, width - width / 2);
  }
}

static float **new_image(int side, float shade) {
  float **rows = malloc(side * sizeof *rows);
  for (int y = 0; y < side; y++) {
    rows[y] = malloc(side * sizeof **rows);
    for (int x = 0; x < side; x++)
      rows[y][x] = shade + (x ^ y) / 1024.0f;
  }
  return rows;
}

int main(void) {
  float **image = new_image(120, 0.8f), **mask = new_image(120, 0.5f);
  for (int pass = 0; pass < 4; pass++)
    darken(image, image, mask, 0, 0, 120, 120);
  printf("%a\n", image[31][77]);
}
