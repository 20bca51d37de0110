// All the headers for users' kernels need these macros. The headers are OpenCL C 1.1.
#ifndef ANYCL_COMMON_H
#define ANYCL_COMMON_H

// A bare `inline` leaves a call undefined if it is not inlined, and 1.1 has no `static`.
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define ANYCL_HEADER_FUNCTION static inline
#else
#define ANYCL_HEADER_FUNCTION
#endif

// A function that changes a struct parameter must be inlined, or Mesa 22 changes the caller's too.
// Its wrappers must be inlined as well, or Oclgrind cannot run what LLVM makes of them.
#define ANYCL_HEADER_INLINE ANYCL_HEADER_FUNCTION __attribute__((always_inline))

#endif
