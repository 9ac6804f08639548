// A filter with a finite impulse response. The input has n + taps - 1 samples.
template <class T> void fir(int n, int taps, const T *weights, const T *input, T *output) {
  for (int i = 0; i < n; ++i) {
    output[i] = 0;
    for (int k = 0; k < taps; ++k)
      output[i] += weights[k] * input[i + k];
  }
}

void filter(int n, int taps, const float *weights, const float *input, float *output) {
  fir(n, taps, weights, input, output);
}
