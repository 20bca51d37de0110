// The ciphers of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
// They use no vector types, as those would keep a CPU's compiler from vectorising the loop around.

#define ANYCL_INLINE ANYCL_FUNCTION __attribute__((always_inline))

typedef struct {
    uint word[4];
} anycl_block;

ANYCL_INLINE anycl_block anycl_philox(anycl_block block, anycl_block key) {
    ANYCL_UNROLL
    for (uint turn = 0; turn < 10; ++turn) {
        const ulong first = (ulong)block.word[0] * 0xD2511F53u;
        const ulong second = (ulong)block.word[2] * 0xCD9E8D57u;
        block.word[0] = (uint)(second >> 32) ^ block.word[1] ^ (key.word[0] + turn * 0x9E3779B9u);
        block.word[1] = (uint)second;
        block.word[2] = (uint)(first >> 32) ^ block.word[3] ^ (key.word[1] + turn * 0xBB67AE85u);
        block.word[3] = (uint)first;
    }
    return block;
}

constant uint anycl_distances[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                       {6, 20},  {17, 11}, {25, 10}, {18, 20}};

ANYCL_INLINE void anycl_mix(uint* sum, uint* turned, uint distance) {
    *sum += *turned;
#ifdef __SPIR__
    // LLVM makes a funnel shift of the other form, which is no part of SPIR, and Oclgrind lacks it.
    *turned = rotate(*turned, distance) ^ *sum;
#else
    *turned = (*turned << distance | *turned >> (32 - distance)) ^ *sum;
#endif
}

ANYCL_INLINE anycl_block anycl_threefry(anycl_block block, anycl_block key) {
    const uint keys[5] = {key.word[0], key.word[1], key.word[2], key.word[3],
                          key.word[0] ^ key.word[1] ^ key.word[2] ^ key.word[3] ^ 0x1BD11BDAu};
    ANYCL_UNROLL
    for (int turn = 0; turn <= 20; ++turn) {
        if (turn % 4 == 0) {
            ANYCL_UNROLL
            for (int k = 0; k < 4; ++k) block.word[k] += keys[(turn / 4 + k) % 5];
            block.word[3] += turn / 4;
        }
        if (turn == 20) break;
        anycl_mix(&block.word[0], &block.word[turn % 2 ? 3 : 1], anycl_distances[turn % 8][0]);
        anycl_mix(&block.word[2], &block.word[turn % 2 ? 1 : 3], anycl_distances[turn % 8][1]);
    }
    return block;
}
