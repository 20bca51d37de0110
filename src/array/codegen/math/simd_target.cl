// ANYCL_SIMD_BYTES is the size of the CPU's vector registers, if the compiler is Clang and targets
// a CPU with fused multiply-adds, as PoCL's does. Otherwise it is zero. The host has defined
// ANYCL_ALLOWS_SIMD.
#if !ANYCL_ALLOWS_SIMD || !defined(__clang__) || !defined(cl_khr_fp64) || __OPENCL_C_VERSION__ < 120
#define ANYCL_SIMD_BYTES 0
#elif defined(__AVX512F__)
#define ANYCL_SIMD_BYTES 64
#elif defined(__FMA__)
#define ANYCL_SIMD_BYTES 32
#elif defined(__aarch64__)
#define ANYCL_SIMD_BYTES 16
#else
#define ANYCL_SIMD_BYTES 0
#endif

#if ANYCL_SIMD_BYTES
#define ANYCL_MATH(name) simd_##name
// A call keeps a loop from being vectorised.
#define ANYCL_INLINE_FOR_SIMD __attribute__((always_inline))
// Without this on the kernel, LLVM splits 512-bit vectors in two.
#define ANYCL_WIDEST_REGISTERS __attribute__((min_vector_width(8 * ANYCL_SIMD_BYTES)))
// A loop that stays scalar in spite of a hint is still right.
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define ANYCL_MATH(name) name
#define ANYCL_INLINE_FOR_SIMD
#define ANYCL_WIDEST_REGISTERS
#endif
