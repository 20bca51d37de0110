// Defines the names that code written for Random123 expects to find.
#ifndef ANYCL_RANDOM123_FEATURES_H
#define ANYCL_RANDOM123_FEATURES_H

#include <anycl/common.h>

typedef uchar uint8_t;
typedef uint uint32_t;
typedef ulong uint64_t;

#define R123_STATIC_INLINE ANYCL_HEADER_FUNCTION
#define R123_FORCE_INLINE(declaration) declaration __attribute__((always_inline))
#define R123_CUDA_DEVICE
#define R123_64BIT(number) number##UL

#endif
