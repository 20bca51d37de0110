// The counters and keys of Random123's generators are arrays of `count` words of `bits` bits.
#ifndef ANYCL_RANDOM123_ARRAY_H
#define ANYCL_RANDOM123_ARRAY_H

#include <pyopencl-random123/openclfeatures.h>

#define ANYCL_WORDS(count, bits)       \
    struct r123array##count##x##bits { \
        uint##bits##_t v[count];       \
    }
ANYCL_WORDS(1, 32);
ANYCL_WORDS(2, 32);
ANYCL_WORDS(4, 32);
ANYCL_WORDS(8, 32);
ANYCL_WORDS(1, 64);
ANYCL_WORDS(2, 64);
ANYCL_WORDS(4, 64);
ANYCL_WORDS(16, 8);

// Defines one generator's types and functions. `encipher` is a macro of anycl/ciphers.h.
#define ANYCL_GENERATOR(name, encipher, words, key_words, bits, default_rounds)             \
    typedef struct r123array##words##x##bits name##_ctr_t;                                  \
    typedef struct r123array##key_words##x##bits name##_key_t;                              \
    typedef struct r123array##key_words##x##bits name##_ukey_t;                             \
    enum { name##_rounds = default_rounds };                                                \
    ANYCL_HEADER_FUNCTION name##_key_t name##keyinit(name##_ukey_t given) { return given; } \
    ANYCL_HEADER_INLINE name##_ctr_t name##_R(uint rounds, name##_ctr_t counter,            \
                                              name##_key_t key) {                           \
        encipher(words, bits, rounds, counter.v, key.v);                                    \
        return counter;                                                                     \
    }                                                                                       \
    ANYCL_HEADER_INLINE name##_ctr_t name(name##_ctr_t counter, name##_key_t key) {         \
        encipher(words, bits, default_rounds, counter.v, key.v);                            \
        return counter;                                                                     \
    }

#endif
