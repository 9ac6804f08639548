/* The floating types that are keywords to GCC. The C library may declare some
   of them again, in the same way. */
#pragma clang system_header

typedef float _Float32;
typedef double _Float64;
typedef double _Float32x;
typedef long double _Float64x;
#ifdef __SIZEOF_FLOAT128__
typedef __float128 _Float128;
#elif __LDBL_MANT_DIG__ == 113
typedef long double _Float128;
#endif
#if __LDBL_MANT_DIG__ == 64
typedef long double __float80;
#endif
