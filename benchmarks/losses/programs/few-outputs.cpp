// A layer with fewer outputs than lanes, whose guard buys nothing.
#include <cstdio>
#include <vector>

struct Layer {
  std::vector<float> weights, out;
  __attribute__((noinline)) void apply(const std::vector<float> &in) {
    for (std::size_t row = 0; row < out.size(); ++row) {
      float sum = 0;
      for (std::size_t k = 0; k < in.size(); ++k)
        sum += weights[row * in.size() + k] * in[k];
      out[row] = sum;
    }
  }
};

int main() {
  std::vector<float> in(600, 0.5f);
  Layer layer{std::vector<float>(3 * 600, 0.25f), std::vector<float>(3)};
  for (int pass = 0; pass < 400; pass++) {
    layer.apply(in);
    in[pass] = layer.out[pass % 3] / 99;
  }
  std::printf("%a\n", layer.out[1]);
}
