// What sm_70 added. Clang's __clang_cuda_intrinsics.h includes this by name.
#pragma once

#define __HONE_MATCH(T, Bits, Word)                                            \
  __HONE_DEVICE unsigned __match_any_sync(unsigned __mask, T __v) {            \
    return __match##Bits##_any_sync(__mask, __builtin_bit_cast(Word, __v));    \
  }                                                                            \
  __HONE_DEVICE unsigned __match_all_sync(unsigned __mask, T __v,              \
                                          int *__same) {                       \
    return __match##Bits##_all_sync(__mask, __builtin_bit_cast(Word, __v),     \
                                    __same);                                   \
  }
__HONE_MATCH(int, 32, unsigned)
__HONE_MATCH(unsigned, 32, unsigned)
__HONE_MATCH(float, 32, unsigned)
__HONE_MATCH(long, 64, long)
__HONE_MATCH(unsigned long, 64, long)
__HONE_MATCH(long long, 64, long long)
__HONE_MATCH(unsigned long long, 64, long long)
__HONE_MATCH(double, 64, long long)
__HONE_CAS(__us, unsigned short)
__device__ void __nanosleep(unsigned);
