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

// The distances by which each pair of words is rotated, for eight rounds.
constant uchar threefry2x32_distances[8][1] = {{13}, {15}, {26}, {6}, {17}, {29}, {16}, {24}};
constant uchar threefry2x64_distances[8][1] = {{16}, {42}, {12}, {31}, {16}, {32}, {24}, {21}};
constant uchar threefry4x32_distances[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                               {6, 20},  {17, 11}, {25, 10}, {18, 20}};
constant uchar threefry4x64_distances[8][2] = {{14, 16}, {52, 57}, {23, 40}, {5, 37},
                                               {25, 33}, {46, 12}, {58, 22}, {32, 32}};

// Only an unrolled loop keeps the words in registers, and a call of rotate() can prevent that. But
// LLVM makes a funnel shift of the other form, which is no part of SPIR, and Oclgrind lacks it.
#ifdef __SPIR__
#define ANYCL_ROTATE rotate
#else
#define ANYCL_ROTATE(word, distance) (word << distance | word >> (8 * sizeof word - distance))
#endif

// The pairs swap partners in odd rounds, and the key is added after every fourth.
#define ANYCL_THREEFRY(name, Word, words, parity)                                     \
    enum { name##_rounds = 20 };                                                      \
    ANYCL_HEADER_INLINE name##_ctr_t name##_R(uint rounds, name##_ctr_t counter,      \
                                              name##_key_t key) {                     \
        Word keys[words + 1];                                                         \
        keys[words] = parity;                                                         \
        for (int word = 0; word < words; ++word) {                                    \
            keys[word] = key.v[word];                                                 \
            keys[words] ^= key.v[word];                                               \
            counter.v[word] += key.v[word];                                           \
        }                                                                             \
        _Pragma("unroll 20") for (uint turn = 0; turn < rounds; ++turn) {             \
            for (int pair = 0; pair < words / 2; ++pair) {                            \
                const int partner = (2 * pair + 1 + 2 * (turn % 2)) % words;          \
                counter.v[2 * pair] += counter.v[partner];                            \
                const uint distance = name##_distances[turn % 8][pair];               \
                const Word turned = ANYCL_ROTATE(counter.v[partner], (Word)distance); \
                counter.v[partner] = counter.v[2 * pair] ^ turned;                    \
            }                                                                         \
            if (turn % 4 != 3) continue;                                              \
            for (int word = 0; word < words; ++word)                                  \
                counter.v[word] += keys[(turn / 4 + 1 + word) % (words + 1)];         \
            counter.v[words - 1] += turn / 4 + 1;                                     \
        }                                                                             \
        return counter;                                                               \
    }                                                                                 \
    ANYCL_HEADER_INLINE name##_ctr_t name(name##_ctr_t counter, name##_key_t key) {   \
        return name##_R(name##_rounds, counter, key);                                 \
    }

ANYCL_GENERATOR_TYPES(threefry2x32, 2x32, 2x32)
ANYCL_GENERATOR_TYPES(threefry4x32, 4x32, 4x32)
ANYCL_GENERATOR_TYPES(threefry2x64, 2x64, 2x64)
ANYCL_GENERATOR_TYPES(threefry4x64, 4x64, 4x64)

ANYCL_THREEFRY(threefry2x32, uint, 2, 0x1BD11BDAu)
ANYCL_THREEFRY(threefry4x32, uint, 4, 0x1BD11BDAu)
ANYCL_THREEFRY(threefry2x64, ulong, 2, 0x1BD11BDAA9FC1A22ul)
ANYCL_THREEFRY(threefry4x64, ulong, 4, 0x1BD11BDAA9FC1A22ul)

#endif
