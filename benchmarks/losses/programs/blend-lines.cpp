// Scan lines of bytes in vectors, which Clang already vectorises behind its own test.
#include <cstdint>
#include <cstdio>
#include <vector>

void blend(const std::uint8_t *over, const std::uint8_t *under, std::uint8_t *out, int width) {
  for (int x = 0; x < width; x++)
    out[x] = (over[x] + under[x] + 1) >> 1;
}

int width = 320;

int main() {
  const int height = 40;
  std::vector<std::uint8_t> sprite(width * height), screen(sprite), next(sprite);
  for (std::size_t i = 0; i < sprite.size(); i++)
    sprite[i] = i * 11;
  for (int frame = 0; frame < 200; frame++) {
    for (int y = 0; y < height; y++)
      blend(&sprite[(y + frame) % height * width], &screen[y * width], &next[y * width], width);
    screen.swap(next);
  }
  std::printf("%d %d\n", screen[99], screen[5000]);
}
