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

// The first pair of words gets the product of the last, and the other way round. Two words are
// both pairs at once, so there the second multiplier and step go unused.
#define ANYCL_PHILOX(name, Word, pairs, first_factor, last_factor, first_step, last_step) \
    enum { name##_rounds = 10 };                                                          \
    ANYCL_HEADER_INLINE name##_ctr_t name##_R(uint rounds, name##_ctr_t counter,          \
                                              name##_key_t key) {                         \
        const Word factors[2] = {first_factor, last_factor};                              \
        const Word steps[2] = {first_step, last_step};                                    \
        for (uint turn = 0; turn < rounds; ++turn) {                                      \
            const name##_ctr_t before = counter;                                          \
            for (int pair = 0; pair < pairs; ++pair) {                                    \
                const int other = pairs - 1 - pair;                                       \
                counter.v[2 * pair] = mul_hi(factors[other], before.v[2 * other]) ^       \
                                      before.v[2 * pair + 1] ^ key.v[pair];               \
                counter.v[2 * pair + 1] = factors[other] * before.v[2 * other];           \
                key.v[pair] += steps[pair];                                               \
            }                                                                             \
        }                                                                                 \
        return counter;                                                                   \
    }                                                                                     \
    ANYCL_HEADER_INLINE name##_ctr_t name(name##_ctr_t counter, name##_key_t key) {       \
        return name##_R(name##_rounds, counter, key);                                     \
    }

ANYCL_GENERATOR_TYPES(philox2x32, 2x32, 1x32)
ANYCL_GENERATOR_TYPES(philox4x32, 4x32, 2x32)
ANYCL_GENERATOR_TYPES(philox2x64, 2x64, 1x64)
ANYCL_GENERATOR_TYPES(philox4x64, 4x64, 2x64)

ANYCL_PHILOX(philox2x32, uint, 1, 0xD256D193u, 0, 0x9E3779B9u, 0)
ANYCL_PHILOX(philox4x32, uint, 2, 0xD2511F53u, 0xCD9E8D57u, 0x9E3779B9u, 0xBB67AE85u)
ANYCL_PHILOX(philox2x64, ulong, 1, 0xD2B74407B1CE6E93ul, 0, 0x9E3779B97F4A7C15ul, 0)
ANYCL_PHILOX(philox4x64, ulong, 2, 0xD2E7470EE14C6C93ul, 0xCA5A826395121157ul, 0x9E3779B97F4A7C15ul,
             0xBB67AE8584CAA73Bul)

#endif
