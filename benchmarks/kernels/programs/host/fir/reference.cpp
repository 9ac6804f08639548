// A block of outputs stays in vector registers while the taps pass over it.
template <int Width>
static void block(int taps, const float *weights, const float *input, float *output) {
  float sum[Width] = {};
  for (int k = 0; k < taps; ++k)
    for (int i = 0; i < Width; ++i)
      sum[i] += weights[k] * input[i + k];
  for (int i = 0; i < Width; ++i)
    output[i] = sum[i];
}

void filter(int n, int taps, const float *weights, const float *input, float *output) {
  int i = 0;
  for (; i + 48 <= n; i += 48)
    block<48>(taps, weights, input + i, output + i);
  for (; i < n; ++i)
    block<1>(taps, weights, input + i, output + i);
}
