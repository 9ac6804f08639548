#pragma clang system_header
// What nvcc has without any header.

// nvcc declares these for host code too. Templates, so that a program's own
// overloads and those of std win.
#define HONE_HOST_PAIR(Name, Op, A, B)                                         \
  template <int = 0>                                                           \
  __attribute__((host)) inline decltype((A)0 + (B)0) Name(A __a, B __b) {      \
    return __a Op __b ? __a : __b;                                             \
  }
#define HONE_HOST(A, B)                                                        \
  HONE_HOST_PAIR(min, <, A, B) HONE_HOST_PAIR(max, >, A, B)
#define HONE_HOST_MIXED(A, B)                                                  \
  HONE_HOST(A, A) HONE_HOST(A, B) HONE_HOST(B, A) HONE_HOST(B, B)
HONE_HOST_MIXED(int, unsigned)
HONE_HOST_MIXED(long, unsigned long)
HONE_HOST_MIXED(long long, unsigned long long)
HONE_HOST_MIXED(float, double)
#undef HONE_HOST_MIXED
#undef HONE_HOST
#undef HONE_HOST_PAIR
// For nvcc this implies __device__. Clang ignores it.
#undef __managed__
#define __managed__ __attribute__((device))
