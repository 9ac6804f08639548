// CUDA's complex numbers. Their arithmetic touches no memory; it may round
// differently.
#pragma once
#include <hone_cuda_language.h>
#include <math.h>

#define __HONE_COMPLEX(C, Vector, T, F)                                        \
  typedef Vector C;                                                            \
  __HONE_BOTH C make_##C(T __x, T __y) { return make_##Vector(__x, __y); }     \
  __HONE_BOTH T cuCreal##F(C __a) { return __a.x; }                            \
  __HONE_BOTH T cuCimag##F(C __a) { return __a.y; }                            \
  __HONE_BOTH T cuCabs##F(C __a) { return hypot##F(__a.x, __a.y); }            \
  __HONE_BOTH C cuConj##F(C __a) { return make_##C(__a.x, -__a.y); }           \
  __HONE_BOTH C cuCadd##F(C __a, C __b) {                                      \
    return make_##C(__a.x + __b.x, __a.y + __b.y);                             \
  }                                                                            \
  __HONE_BOTH C cuCsub##F(C __a, C __b) {                                      \
    return make_##C(__a.x - __b.x, __a.y - __b.y);                             \
  }                                                                            \
  __HONE_BOTH C cuCmul##F(C __a, C __b) {                                      \
    return make_##C(__a.x * __b.x - __a.y * __b.y,                             \
                    __a.x * __b.y + __a.y * __b.x);                            \
  }                                                                            \
  __HONE_BOTH C cuCdiv##F(C __a, C __b) {                                      \
    T __n = __b.x * __b.x + __b.y * __b.y;                                     \
    return cuCmul##F(__a, make_##C(__b.x / __n, -__b.y / __n));                \
  }                                                                            \
  __HONE_BOTH C cuCfma##F(C __a, C __b, C __c) {                               \
    return cuCadd##F(cuCmul##F(__a, __b), __c);                                \
  }
__HONE_COMPLEX(cuFloatComplex, float2, float, f)
__HONE_COMPLEX(cuDoubleComplex, double2, double, )

typedef cuFloatComplex cuComplex;
__HONE_BOTH cuComplex make_cuComplex(float __x, float __y) {
  return make_float2(__x, __y);
}
__HONE_BOTH cuDoubleComplex cuComplexFloatToDouble(cuComplex __a) {
  return make_double2(__a.x, __a.y);
}
__HONE_BOTH cuComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return make_float2((float)__a.x, (float)__a.y);
}
