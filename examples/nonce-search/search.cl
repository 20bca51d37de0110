// The double SHA-256 (FIPS 180-4) of a block header, for one nonce in each lane of a work-item.
// It is OpenCL C 1.1. Scalars become Words by explicit casts, as some compilers demand.

#ifdef VECTORS
typedef uint2 Word;
#define LANES 2
#define LANE_NUMBERS ((uint2)(0, 1))
#else
typedef uint Word;
#define LANES 1
#define LANE_NUMBERS 0
#endif

typedef struct {
    /// The hash's state after the header's first 64 bytes.
    uint midstate[8];
    /// The 12 bytes between those and the nonce.
    uint tail[3];
    /// The most significant word comes first.
    uint target[8];
} Job;

constant uint initial_state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                  0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

constant uint round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

#define RIGHT(x, bits) rotate(x, (Word)(32 - (bits)))

Word swap_bytes(Word x) {
    const Word odd = (Word)(0xff00ff00);
    return (RIGHT(x, 8) & odd) | (RIGHT(x, 24) & ~odd);
}

/// Adds a block to the state. `w` then serves as the schedule's last 16 words.
void compress(Word* state, Word* w) {
    Word a = state[0], b = state[1], c = state[2], d = state[3];
    Word e = state[4], f = state[5], g = state[6], h = state[7];
#pragma unroll
    for (int t = 0; t < 64; ++t) {
        if (t >= 16) {
            const Word far = w[(t - 15) & 15], near = w[(t - 2) & 15];
            w[t & 15] += (RIGHT(far, 7) ^ RIGHT(far, 18) ^ (far >> 3)) + w[(t - 7) & 15] +
                         (RIGHT(near, 17) ^ RIGHT(near, 19) ^ (near >> 10));
        }
        const Word t1 = h + (RIGHT(e, 6) ^ RIGHT(e, 11) ^ RIGHT(e, 25)) + ((e & f) ^ (~e & g)) +
                        (Word)(round_constants[t]) + w[t & 15];
        const Word t2 = (RIGHT(a, 2) ^ RIGHT(a, 13) ^ RIGHT(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

/// Ends a message of `bytes`, of which `words` lie in this block.
void pad(Word* w, int words, uint bytes) {
    w[words] = (Word)(0x80000000);
    for (int i = words + 1; i < 15; ++i) w[i] = (Word)(0);
    w[15] = (Word)(8 * bytes);
}

/// Any of several hits may win this race, so the host searches again below the winner. atomic_min
/// would spare that, but OpenCL 1.0 lacks it and some builds of Mesa's Clover crash on it.
void note_hit(volatile global uint* hit, uint offset) {
    if (offset < *hit) *hit = offset;
}

/// Leaves in `hit` the offset from `first` of a nonce that meets the target, if there is one. The
/// launch may be larger than `count` needs.
kernel void search(constant Job* job, uint first, uint count, global uint* hit) {
    const uint offset = (uint)get_global_id(0) * LANES;
    if (offset >= count) return;

    Word state[8], w[16];
    for (int i = 0; i < 8; ++i) state[i] = (Word)(job->midstate[i]);
    for (int i = 0; i < 3; ++i) w[i] = (Word)(job->tail[i]);
    w[3] = swap_bytes((Word)(first + offset) + LANE_NUMBERS);
    pad(w, 4, 80);
    compress(state, w);

    for (int i = 0; i < 8; ++i) w[i] = state[i], state[i] = (Word)(initial_state[i]);
    pad(w, 8, 32);
    compress(state, w);

    // The digest counts as a little-endian number, so the last word that differs decides.
    Word meets = (Word)(1);
    for (int i = 0; i < 8; ++i) {
        const Word word = swap_bytes(state[i]), limit = (Word)(job->target[7 - i]);
        meets = word == limit ? meets : word < limit ? (Word)(1) : (Word)(0);
    }
#ifdef VECTORS
    if (meets.x) note_hit(hit, offset);
    if (meets.y && offset + 1 < count) note_hit(hit, offset + 1);
#else
    if (meets) note_hit(hit, offset);
#endif
}
