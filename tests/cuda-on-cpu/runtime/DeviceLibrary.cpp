// Stand-ins for the functions that device code calls and libm lacks: __f is
// coc_f, so libdevice's __nv_f is coc_nv_f.

#include "Errors.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

/// Takes the next of printf's arguments, which are packed and naturally
/// aligned.
template <typename T> static T takeArgument(const char *&Arguments) {
  Arguments += -reinterpret_cast<uintptr_t>(Arguments) % sizeof(T);
  T Value;
  std::memcpy(&Value, Arguments, sizeof(T));
  Arguments += sizeof(T);
  return Value;
}

static void printConversion(const std::string &Conversion,
                            const char *&Arguments) {
  if (Conversion.back() == '%')
    std::putchar('%');
  else if (std::strchr("aAeEfFgG", Conversion.back()))
    std::printf(Conversion.c_str(), takeArgument<double>(Arguments));
  else if (Conversion.find_first_of("lzps") != std::string::npos)
    std::printf(Conversion.c_str(), takeArgument<int64_t>(Arguments));
  else
    std::printf(Conversion.c_str(), takeArgument<int>(Arguments));
}

extern "C" {

int coc_vprintf(const char *Format, const char *Arguments) {
  while (*Format) {
    if (*Format != '%') {
      std::putchar(*Format++);
      continue;
    }
    const char *Letter = std::strpbrk(Format + 1, "%diouxXcpsaAeEfFgG");
    if (!Letter)
      break;
    printConversion(std::string(Format, Letter + 1), Arguments);
    Format = Letter + 1;
  }
  return 0;
}

void coc_assertfail(const char *Condition) { coc::die(Condition); }

int coc_nv_min(int A, int B) { return std::min(A, B); }
int coc_nv_max(int A, int B) { return std::max(A, B); }
unsigned coc_nv_umin(unsigned A, unsigned B) { return std::min(A, B); }
unsigned coc_nv_umax(unsigned A, unsigned B) { return std::max(A, B); }
int64_t coc_nv_llmin(int64_t A, int64_t B) { return std::min(A, B); }
int64_t coc_nv_llmax(int64_t A, int64_t B) { return std::max(A, B); }
uint64_t coc_nv_ullmin(uint64_t A, uint64_t B) { return std::min(A, B); }
uint64_t coc_nv_ullmax(uint64_t A, uint64_t B) { return std::max(A, B); }

unsigned coc_nv_mul24(unsigned A, unsigned B) { return A * B; }
unsigned coc_nv_umul24(unsigned A, unsigned B) { return A * B; }
int coc_nv_popc(unsigned A) { return __builtin_popcount(A); }
int coc_nv_clz(unsigned A) { return A ? __builtin_clz(A) : 32; }

float coc_nv_fadd_rn(float A, float B) { return A + B; }
float coc_nv_fmul_rn(float A, float B) { return A * B; }
float coc_nv_rsqrtf(float A) { return 1 / std::sqrt(A); }
double coc_nv_rsqrt(double A) { return 1 / std::sqrt(A); }

float coc_nv_fast_fdividef(float A, float B) { return A / B; }
float coc_nv_fast_powf(float A, float B) { return std::pow(A, B); }
float coc_nv_fast_expf(float A) { return std::exp(A); }
float coc_nv_fast_logf(float A) { return std::log(A); }
float coc_nv_fast_sinf(float A) { return std::sin(A); }
float coc_nv_fast_cosf(float A) { return std::cos(A); }

int coc_nv_float_as_int(float A) { return __builtin_bit_cast(int, A); }
float coc_nv_int_as_float(int A) { return __builtin_bit_cast(float, A); }
unsigned coc_nv_float_as_uint(float A) {
  return __builtin_bit_cast(unsigned, A);
}
float coc_nv_uint_as_float(unsigned A) { return __builtin_bit_cast(float, A); }
int64_t coc_nv_double_as_longlong(double A) {
  return __builtin_bit_cast(int64_t, A);
}
double coc_nv_longlong_as_double(int64_t A) {
  return __builtin_bit_cast(double, A);
}

} // extern "C"
