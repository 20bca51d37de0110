// This file precedes every kernel of the engine, all of which are OpenCL C 1.1. The host has
// defined ANYCL_LAUNCH_BITS and ANYCL_HIDES_WIDENING.

#if defined(cl_khr_fp64) && (!defined(__OPENCL_C_VERSION__) || __OPENCL_C_VERSION__ < 200)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define ANYCL_FUNCTION static inline
#else
#define ANYCL_FUNCTION
#endif

#define ANYCL_JOIN_NOW(first, second) first##second
#define ANYCL_JOIN(first, second) ANYCL_JOIN_NOW(first, second)
#define ANYCL_UNROLL _Pragma("unroll")

// Converts an int to a long.
#if ANYCL_HIDES_WIDENING
ANYCL_FUNCTION long anycl_widen(int value) { return upsample(value >> 31, (uint)value); }
#else
#define anycl_widen(value) ((long)(value))
#endif

// Names a type of `count` bytes that one instruction can load or store.
#define ANYCL_BYTES(count) ANYCL_JOIN(ANYCL_BYTES_, count)
#define ANYCL_BYTES_1 uchar
#define ANYCL_BYTES_2 ushort
#define ANYCL_BYTES_4 uint
#define ANYCL_BYTES_8 uint2
#define ANYCL_BYTES_16 uint4

// A range of more than 2^ANYCL_LAUNCH_BITS work-items takes several launches. Each launch has its
// index as its global offset in the second dimension, because NVIDIA's driver takes a large offset
// for a negative one.
#if __OPENCL_VERSION__ >= 110
#define ANYCL_ITEMS_BEFORE ((ulong)get_global_offset(1) << ANYCL_LAUNCH_BITS)
#else
#define ANYCL_ITEMS_BEFORE 0UL
#endif
#define anycl_global_id() ((size_t)(ANYCL_ITEMS_BEFORE + get_global_id(0)))
// This relies on the work-group size being a power of two.
#define anycl_group_id() \
    ((size_t)(ANYCL_ITEMS_BEFORE >> (31 - clz((uint)get_local_size(0)))) + get_group_id(0))
