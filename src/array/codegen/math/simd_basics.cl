// The simd_*.cl files are the math functions of the CPU variant. A driver's own functions have
// branches, which keep the compiler from vectorising the loop that calls them. These have none:
// they compute every case and select the result. They use only IEEE operations, so an element's
// bits do not depend on its neighbours or on the vector width. docs/arrays.md lists their errors.

#define ANYCL_SIMD static inline __attribute__((always_inline, overloadable))

// The compiler's built-ins are single instructions, which a driver's functions need not be.
#define ANYCL_FROM_BUILT_IN(name, built_in)                          \
    ANYCL_SIMD float simd_##name(float x) { return built_in##f(x); } \
    ANYCL_SIMD double simd_##name(double x) { return built_in(x); }
ANYCL_FROM_BUILT_IN(fabs, __builtin_fabs)
ANYCL_FROM_BUILT_IN(sqrt, __builtin_sqrt)
ANYCL_FROM_BUILT_IN(floor, __builtin_floor)
ANYCL_FROM_BUILT_IN(ceil, __builtin_ceil)
ANYCL_FROM_BUILT_IN(trunc, __builtin_trunc)
ANYCL_FROM_BUILT_IN(rint, __builtin_rint)
ANYCL_SIMD float simd_fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
ANYCL_SIMD double simd_fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
ANYCL_SIMD float simd_copysign(float x, float sign) { return __builtin_copysignf(x, sign); }
ANYCL_SIMD double simd_copysign(double x, double sign) { return __builtin_copysign(x, sign); }

ANYCL_SIMD uint simd_bits(float x) { return as_uint(x); }
ANYCL_SIMD ulong simd_bits(double x) { return as_ulong(x); }
ANYCL_SIMD float simd_from_bits(uint bits) { return as_float(bits); }
ANYCL_SIMD double simd_from_bits(ulong bits) { return as_double(bits); }

#define ANYCL_FRACTION_BITS_float 23
#define ANYCL_FRACTION_BITS_double 52
#define ANYCL_BIAS_float 127
#define ANYCL_BIAS_double 1023
// Adding this rounds a number to an integer, which the low bits of the sum then hold.
#define ANYCL_ROUNDER_float 0x1.8p23f
#define ANYCL_ROUNDER_double 0x1.8p52
// Below this size, a function x + O(x^2) rounds to x.
#define ANYCL_TINY_float 0x1p-25f
#define ANYCL_TINY_double 0x1p-54
#define ANYCL_SMALLEST_NORMAL_float 0x1p-126f
#define ANYCL_SMALLEST_NORMAL_double 0x1p-1022
// exp(x) is zero below the negative of this, and infinite above it.
#define ANYCL_EXP_LIMIT_float 105.0f
#define ANYCL_EXP_LIMIT_double 747.0
// sinh(x) is infinite from here on, while exp(x) / 4 is still finite.
#define ANYCL_SINH_LIMIT_float 89.5f
#define ANYCL_SINH_LIMIT_double 710.5
// hypot() divides numbers above this by its square, so that their squares stay finite.
#define ANYCL_LARGE_float 0x1p45f
#define ANYCL_LARGE_double 0x1p350
