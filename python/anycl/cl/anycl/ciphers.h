// The Philox and Threefry ciphers of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as
// easy as 1, 2, 3". The headers in pyopencl-random123 and the array engine's kernels share them.
//
// Each cipher is a macro that enciphers the array `counter` in place, so a literal `rounds` gives a
// loop of constant length. `counter` has `words` words of `bits` bits: 2 or 4 words, of 32 or 64.
// Vector types are avoided, because they keep a CPU's compiler from vectorising the caller's loop.
#ifndef ANYCL_CIPHERS_H
#define ANYCL_CIPHERS_H

#define ANYCL_CIPHER_WORD_32 uint
#define ANYCL_CIPHER_WORD_64 ulong

// These declare `high` and `low`, the halves of a product. For 32 bits a GPU gets both from one
// widening multiplication.
#define ANYCL_MULTIPLY_WIDE_32(a, b, high, low)   \
    const ulong anycl_product = (ulong)(a) * (b); \
    const uint high = anycl_product >> 32, low = anycl_product
#define ANYCL_MULTIPLY_WIDE_64(a, b, high, low) const ulong high = mul_hi(a, b), low = (a) * (b)

// Each pair of words has a multiplier, and a Weyl increment for its word of the key. They are
// not in arrays, whose initialisers would crash Clover's compiler.
#define ANYCL_PHILOX_MULTIPLIER_2x32(pair) 0xD256D193u
#define ANYCL_PHILOX_MULTIPLIER_4x32(pair) (pair == 0 ? 0xD2511F53u : 0xCD9E8D57u)
#define ANYCL_PHILOX_MULTIPLIER_2x64(pair) 0xD2B74407B1CE6E93ul
#define ANYCL_PHILOX_MULTIPLIER_4x64(pair) (pair == 0 ? 0xD2E7470EE14C6C93ul : 0xCA5A826395121157ul)
#define ANYCL_PHILOX_INCREMENT_32(pair) (pair == 0 ? 0x9E3779B9u : 0xBB67AE85u)
#define ANYCL_PHILOX_INCREMENT_64(pair) (pair == 0 ? 0x9E3779B97F4A7C15ul : 0xBB67AE8584CAA73Bul)

// The key has half as many words as the counter. The first pair of words gets the product of the
// last, and the other way round. The macro is one `for` statement, so a pragma can unroll it.
#define ANYCL_PHILOX_ENCIPHER(words, bits, rounds, counter, key)                                 \
    for (uint round_index = 0; round_index < rounds; ++round_index) {                            \
        typedef ANYCL_CIPHER_WORD_##bits anycl_word;                                             \
        const anycl_word anycl_first = counter[0], anycl_last = counter[words - 2];              \
        _Pragma("unroll") for (int pair = 0; pair < words / 2; ++pair) {                         \
            const int other = words / 2 - 1 - pair;                                              \
            ANYCL_MULTIPLY_WIDE_##bits(other == 0 ? anycl_first : anycl_last,                    \
                                       ANYCL_PHILOX_MULTIPLIER_##words##x##bits(other),          \
                                       anycl_high, anycl_low);                                   \
            counter[2 * pair] = anycl_high ^ counter[2 * pair + 1] ^                             \
                                (key[pair] + round_index * ANYCL_PHILOX_INCREMENT_##bits(pair)); \
            counter[2 * pair + 1] = anycl_low;                                                   \
        }                                                                                        \
    }

// Threefry rotates each pair of words by these distances, which repeat after eight rounds.
constant uchar threefry2x32_distances[8][1] = {{13}, {15}, {26}, {6}, {17}, {29}, {16}, {24}};
constant uchar threefry2x64_distances[8][1] = {{16}, {42}, {12}, {31}, {16}, {32}, {24}, {21}};
constant uchar threefry4x32_distances[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                               {6, 20},  {17, 11}, {25, 10}, {18, 20}};
constant uchar threefry4x64_distances[8][2] = {{14, 16}, {52, 57}, {23, 40}, {5, 37},
                                               {25, 33}, {46, 12}, {58, 22}, {32, 32}};
#define ANYCL_THREEFRY_PARITY_32 0x1BD11BDAu
#define ANYCL_THREEFRY_PARITY_64 0x1BD11BDAA9FC1A22ul

// Only an unrolled loop keeps the words in registers, and a call of rotate() can prevent that. But
// LLVM turns the two shifts into a funnel shift, which is not part of SPIR and which Oclgrind
// lacks.
#ifdef __SPIR__
#define ANYCL_ROTATE rotate
#else
#define ANYCL_ROTATE(word, distance) (word << distance | word >> (8 * sizeof word - distance))
#endif

// The key has as many words as the counter. The pairs swap partners in odd rounds, and the key is
// injected at the start and after every fourth round.
#define ANYCL_THREEFRY_ENCIPHER(words, bits, rounds, counter, key)                               \
    {                                                                                            \
        typedef ANYCL_CIPHER_WORD_##bits anycl_word;                                             \
        anycl_word keys[words + 1];                                                              \
        keys[words] = ANYCL_THREEFRY_PARITY_##bits;                                              \
        _Pragma("unroll") for (int word = 0; word < words; ++word) {                             \
            keys[word] = key[word];                                                              \
            keys[words] ^= key[word];                                                            \
            counter[word] += key[word];                                                          \
        }                                                                                        \
        _Pragma("unroll 20") for (uint round_index = 0; round_index < rounds; ++round_index) {   \
            _Pragma("unroll") for (int pair = 0; pair < words / 2; ++pair) {                     \
                const int partner = (2 * pair + 1 + 2 * (round_index % 2)) % words;              \
                counter[2 * pair] += counter[partner];                                           \
                const anycl_word distance =                                                      \
                    threefry##words##x##bits##_distances[round_index % 8][pair];                 \
                counter[partner] = counter[2 * pair] ^ ANYCL_ROTATE(counter[partner], distance); \
            }                                                                                    \
            if (round_index % 4 != 3) continue;                                                  \
            _Pragma("unroll") for (int word = 0; word < words; ++word) {                         \
                counter[word] += keys[(round_index / 4 + 1 + word) % (words + 1)];               \
            }                                                                                    \
            counter[words - 1] += round_index / 4 + 1;                                           \
        }                                                                                        \
    }

#endif
