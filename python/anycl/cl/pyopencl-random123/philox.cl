// The Philox generators of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3", under the names of their library Random123. For each of 2x32, 4x32, 2x64 and 4x64:
//
//   philox4x32_ctr_t bits = philox4x32(counter, key);      // ten rounds
//   philox4x32_ctr_t bits = philox4x32_R(rounds, counter, key);
//
// A key has half as many words as a counter.
#ifndef ANYCL_PHILOX_CL
#define ANYCL_PHILOX_CL

#include <pyopencl-random123/array.h>

#include <anycl/ciphers.h>

ANYCL_GENERATOR(philox2x32, ANYCL_PHILOX_ENCIPHER, 2, 1, 32, 10)
ANYCL_GENERATOR(philox4x32, ANYCL_PHILOX_ENCIPHER, 4, 2, 32, 10)
ANYCL_GENERATOR(philox2x64, ANYCL_PHILOX_ENCIPHER, 2, 1, 64, 10)
ANYCL_GENERATOR(philox4x64, ANYCL_PHILOX_ENCIPHER, 4, 2, 64, 10)

#endif
