// Why: these reductions would change more than rounding, and their neighbours would not.
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 12 };
double plain[N], gaps[N], lows[N], factors[N], peak;
float weights[N];
int flags[N];

static void identities(double given, int choice) {
  double top = -INFINITY;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    if (lows[i] > top)
      top = lows[i];
  double first = gaps[4];
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    if (plain[i] < first)
      first = plain[i];
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    given = fmin(given, -lows[i]);
  printf("%a %d %a\n", top, isnan(first) != 0, given);

  top = choice ? -DBL_MAX : choice;
  for (int i = 0; i < N; i++) // loop: parallel directive(yes) reduction(max:top)
    top = fmax(top, lows[i]);
  printf("%a\n", top);
  for (int i = 0; i < 3; i++)   // loop: parallel directive(yes) reduction(max:top)
    for (int j = 0; j < 4; j++) // loop: parallel directive(yes) reduction(max:top)
      top = gaps[4 * i + j] > top ? gaps[4 * i + j] : top;
  double least = -INFINITY;
  for (int i = 0; i < N; i++) // loop: parallel directive(yes) reduction(min:least)
    least = fmin(plain[i], least);
  printf("%a %a\n", top, least);

  double again = 0;
  for (int i = 0; i < 2; i++) {
    for (int j = 0; j < N; j++) // loop: serial obstacle(reduction)
      again = fmax(again, lows[j]);
    printf("%a\n", again);
    again = lows[i];
  }
}

static void forget(void) { peak = -INFINITY; }

static void in_memory(void) {
  peak = 0;
  for (int i = 0; i < N; i++) // loop: parallel directive(yes) reduction(max:peak)
    peak = fmax(peak, gaps[i]);
  printf("%a\n", peak);
  peak = 0;
  forget();
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    peak = fmax(peak, lows[i]);
  printf("%a\n", peak);
  for (int i = 0; i < N; i++) // loop: parallel directive(yes)
    lows[i] = fmax(lows[i], plain[i]);
}

static void not_a_number(void) {
  double low = 99, high = 0;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    low = low < gaps[i] ? low : gaps[i];
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    high = gaps[i] <= high ? high : gaps[i];
  printf("%a %a\n", low, high);
}

static void regrouped(float step) {
  double product = 0x1p-900;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    product *= factors[i];
  double grows = 3, shrinks = 1, tiny = 0x1p-1000;
  for (int i = 0; i < N; i++) { // loop: parallel directive(yes) reduction(*:grows,shrinks)
    grows *= -2;
    shrinks = 0.5 * shrinks;
  }
  for (int i = 0; i < 6; i++) // loop: serial obstacle(reduction)
    tiny *= 0x1p300;
  printf("%a %a %a\n", grows, shrinks, tiny);
  float count = 0x1p24f, elapsed = count, hits = count, mass = 0;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    count++;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    elapsed = elapsed + step / 2;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    hits += plain[i] > 2;
  double wide = 0x1p24;
  for (int i = 0; i < N; i++) { // loop: parallel directive(yes) reduction(+:wide,mass)
    float weight = weights[i];
    wide += 1;
    mass += step * weight;
  }
  printf("%a %a %a %a %a %a\n", product, count, elapsed, hits, wide, mass);
}

static void truth(int given, bool known) {
  int compared = given > 1;
  for (int i = 0; i < N; i++) // loop: serial obstacle(reduction)
    if (flags[i])
      given = given || plain[i] > 3;
  for (int i = 0; i < N; i++) { // loop: parallel reduction(&&:compared) reduction(||:known)
    compared = compared && plain[i] >= 0;
    known = known || flags[i];
  }
  printf("%d %d %d\n", given, compared, known);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    plain[i] = weights[i] = i % 5;
    gaps[i] = i == 4 ? NAN : 20 - i;
    lows[i] = -INFINITY;
    factors[i] = i % 3 == 0 ? 0x1p400 : 0x1p-100;
  }
  identities(INFINITY, 1);
  in_memory();
  not_a_number();
  regrouped(2);
  truth(7, false);
}
