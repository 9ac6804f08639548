// Why: with other -D values a name may find a declaration that hone's parse skipped.
// Each call is apart without WIDE, and all but the last overlap with it.
// Rebuild: -DWIDE
// Expect: by_overload=original by_class=original by_function=original by_alias=original
// Expect: by_using=original in_macro=original unrelated=fast
#include <cstdio>

namespace one { int get() { return 1; } int take() { return 1; } }
namespace four { int get() { return 4; } int take() { return 4; } }

int step(long) { return 1; }
#ifdef WIDE
int step(int) { return 4; }
#endif

template <class T> struct Traits { static const int value = 1; };
#ifdef WIDE
template <> struct Traits<int> { static const int value = 4; };
#endif

template <class T> int width() { return 1; }
#ifdef WIDE
template <> int width<int>() { return 4; }
#endif

#ifdef WIDE
namespace chosen = four;
using four::take;
#else
namespace chosen = one;
using one::take;
#endif

int unit() { return 1; }
#ifdef WIDE
int twice() { return 2 * unit(); }
#endif

#define SUM(stride) for (int i = 0; i < 2; i++) *out += in[i * (stride)]
#define STEP step(0)
void by_overload(const int *in, int *out) { SUM(step(0)); }
void by_class(const int *in, int *out) { SUM(Traits<int>::value); }
void by_function(const int *in, int *out) { SUM(width<int>()); }
void by_alias(const int *in, int *out) { SUM(chosen::get()); }
void by_using(const int *in, int *out) { SUM(take()); }
void in_macro(const int *in, int *out) { SUM(STEP); }
void unrelated(const int *in, int *out) { SUM(unit()); }

int main() {
  int pool[8] = {1, 2, 3, 4, 5};
  void (*all[])(const int *, int *) = {by_overload, by_class, by_function, by_alias,
                                       by_using,    in_macro, unrelated};
  for (auto each : all)
    each(pool, pool + 4);
  std::printf("%d\n", pool[4]);
}
