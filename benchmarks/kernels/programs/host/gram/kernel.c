/* The dot products of all pairs of n samples. */
void gram(int n, int features, const float *samples, float *dots) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      dots[i * n + j] = 0;
      for (int k = 0; k < features; k++)
        dots[i * n + j] += samples[i * features + k] * samples[j * features + k];
    }
}
