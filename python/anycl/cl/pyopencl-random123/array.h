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

// Defines the types of one generator, and the function that makes its key from a user's.
#define ANYCL_GENERATOR_TYPES(name, counter, key)   \
    typedef struct r123array##counter name##_ctr_t; \
    typedef struct r123array##key name##_key_t;     \
    typedef struct r123array##key name##_ukey_t;    \
    ANYCL_HEADER_FUNCTION name##_key_t name##keyinit(name##_ukey_t given) { return given; }

#endif
