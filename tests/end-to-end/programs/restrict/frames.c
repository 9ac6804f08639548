// Why: a version above the function and a new head for its body do not suit every definition,
// and a function may be named like a field of the block's header.
// Expect: pragma=rewritten hidden_pragma=rewritten
// Expect: label=rewritten defines=rewritten
// Expect: own_address=rewritten own_size=rewritten
// Expect: hands_out=both digraphs=declined:unsupported-region
// Expect: spliced=rewritten at=fast format=fast source=fast looks_up=fast
#include <stdio.h>

#define SUM for (int i = 0; i < n; i++) *out += in[i]
#define UNFUSED _Pragma("STDC FP_CONTRACT OFF")

void pragma(int n, const float *in, float *out) {
#pragma STDC FP_CONTRACT OFF
  SUM;
}

void hidden_pragma(int n, const float *in, float *out) {
  UNFUSED
  SUM;
}

void label(int n, const float *in, float *out) {
  __label__ done;
  if (!in)
    goto done;
  SUM;
done:;
}

enum status { DONE } defines(int n, const float *in, float *out) {
  SUM;
  return DONE;
}

void *own_address(int n, const float *in, float *out) {
  SUM;
  return (void *)own_address;
}

int own_size(int n, const float *in, float *out) {
  SUM;
  return sizeof own_size(0, 0, 0);
}

const int *hands_out(int n, const float *in, float *out) {
  static const int table[] = {1, 2};
  SUM;
  return table;
}

int looks_up(int n, const float *in, float *out) {
  static const int table[] = {1, 2};
  SUM;
  return table[n & 1];
}

void digraphs(int n, const float *in, float *out) <% SUM; %>

void spli\
ced(int n, const float *in, float *out) { SUM; }

void at(int n, const float *in, float *out) { SUM; }
void format(int n, const float *in, float *out) { SUM; }
void source(int n, const float *in, float *out) { SUM; }

int main(void) {
  float in[2] = {1, 2}, out = 0;
  at(2, in, &out), format(2, in, &out), source(2, in, &out), looks_up(2, in, &out);
  printf("%d\n", hands_out(2, in, &out) == hands_out(2, in, in));
  printf("%g\n", out);
  return 0;
}
