// The Threefry generators of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3", under the names of their library Random123. For each of 2x32, 4x32, 2x64 and 4x64:
//
//   threefry4x32_ctr_t bits = threefry4x32(counter, key);      // twenty rounds
//   threefry4x32_ctr_t bits = threefry4x32_R(rounds, counter, key);
//
// A key has as many words as a counter.
#ifndef ANYCL_THREEFRY_CL
#define ANYCL_THREEFRY_CL

#include <pyopencl-random123/array.h>

#include <anycl/ciphers.h>

ANYCL_GENERATOR(threefry2x32, ANYCL_THREEFRY_ENCIPHER, 2, 2, 32, 20)
ANYCL_GENERATOR(threefry4x32, ANYCL_THREEFRY_ENCIPHER, 4, 4, 32, 20)
ANYCL_GENERATOR(threefry2x64, ANYCL_THREEFRY_ENCIPHER, 2, 2, 64, 20)
ANYCL_GENERATOR(threefry4x64, ANYCL_THREEFRY_ENCIPHER, 4, 4, 64, 20)

#endif
