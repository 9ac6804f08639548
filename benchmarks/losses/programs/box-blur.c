// The radius is 1 in every call, so the window unrolls and its division is by a constant.
#include <stdio.h>

static void blur(int width, int height, int radius, const unsigned *in, unsigned *out) {
  const int side = 2 * radius + 1;
  for (int y = radius; y < height - radius; y++)
    for (int x = radius; x < width - radius; x++) {
      out[y * width + x] = 0;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          out[y * width + x] += in[(y + dy) * width + x + dx];
      out[y * width + x] /= side * side;
    }
}

static unsigned image[130 * 98], spare[130 * 98];

int main(void) {
  for (int i = 0; i < 130 * 98; i++)
    image[i] = i * i >> 3;
  for (int pass = 0; pass < 10; pass++) {
    blur(130, 98, 1, image, spare);
    blur(130, 98, 1, spare, image);
  }
  printf("%d %d\n", image[3000], image[7777]);
}
