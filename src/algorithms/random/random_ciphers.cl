// Instantiates the engine's two ciphers, Philox4x32-10 and Threefry4x32-20.

#include <anycl/ciphers.h>

#define ANYCL_INLINE ANYCL_FUNCTION __attribute__((always_inline))

typedef struct {
    uint word[4];
} anycl_block;

ANYCL_INLINE anycl_block anycl_philox(anycl_block block, anycl_block key) {
    ANYCL_UNROLL
    ANYCL_PHILOX_ENCIPHER(4, 32, 10, block.word, key.word)
    return block;
}

ANYCL_INLINE anycl_block anycl_threefry(anycl_block block, anycl_block key) {
    ANYCL_THREEFRY_ENCIPHER(4, 32, 20, block.word, key.word)
    return block;
}
