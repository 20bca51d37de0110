// Fills contiguous memory with numbers of type T, ANYCL_BATCH of them from each block of the
// cipher ANYCL_CIPHER. ANYCL_DRAW names the function that makes them.

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    T number[ANYCL_BATCH];
} anycl_batch;

typedef struct {
    T shift;
    T scale;
    T highest;
} anycl_law;

typedef struct {
    ulong counter[2];
    anycl_block key;
} anycl_state;

ANYCL_INLINE ulong anycl_long_word(anycl_block block, int index) {
    return (ulong)block.word[2 * index + 1] << 32 | block.word[2 * index];
}

#if ANYCL_REAL

// A multiple of the type's precision in [0, 1). The conversion is exact.
ANYCL_INLINE T anycl_fraction(anycl_block block, int index) {
    if (sizeof(T) == 4) return (int)(block.word[index] >> 8) * 0x1p-24f;
    return (long)(anycl_long_word(block, index) >> 11) * (T)0x1p-53f;
}

// Only fma() rounds in the same way under every compiler.
ANYCL_INLINE T anycl_uniform(anycl_block block, int index, anycl_law law) {
    const T number = fma(anycl_fraction(block, index), law.scale, law.shift);
    return number < law.highest ? number : law.highest;
}

// Box and Muller's transform, which gives a pair of numbers for a pair of words.
ANYCL_INLINE T anycl_normal(anycl_block block, int index, anycl_law law) {
    // It is never zero, and small values keep all their bits, as they make the tails.
    const T chance = sizeof(T) == 4 ? (block.word[index & ~1] | 1) * 0x1p-32f
                                    : (anycl_long_word(block, 0) | 1) * (T)0x1p-64f;
    const T angle = 2 * anycl_fraction(block, index | 1);
    return law.shift +
           law.scale * sqrt(-2 * log(chance)) * (index & 1 ? sinpi(angle) : cospi(angle));
}

#else

ANYCL_INLINE T anycl_bits(anycl_block block, int index, anycl_law law) { return block.word[index]; }

// The whole part of the scale times a fraction of twice its width. A scale of zero has wrapped.
ANYCL_INLINE T anycl_integer(anycl_block block, int index, anycl_law law) {
    const T low = sizeof(T) == 4 ? block.word[2 * index] : anycl_long_word(block, 0);
    const T high = sizeof(T) == 4 ? block.word[2 * index + 1] : anycl_long_word(block, 1);
    const T middle = high * law.scale;
    const T carry = middle + mul_hi(low, law.scale) < middle;
    return law.shift + (law.scale == 0 ? high : mul_hi(high, law.scale) + carry);
}

#endif

ANYCL_INLINE anycl_batch anycl_draw(anycl_state state, anycl_law law, ulong index) {
    const ulong low = state.counter[0] + index;
    const ulong high = state.counter[1] + (low < index);
    const anycl_block counter = {{(uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32)}};
    const anycl_block block = ANYCL_CIPHER(counter, state.key);
    anycl_batch batch;
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_BATCH; ++k) batch.number[k] = ANYCL_DRAW(block, k, law);
    return batch;
}

ANYCL_INLINE void anycl_put_some(global T* out, anycl_batch batch, long count) {
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_BATCH; ++k) {
        if (k < count) out[k] = batch.number[k];
    }
}

kernel void anycl_random(global T* out, long start, long count, anycl_state state, anycl_law law) {
    out += start;
    const long item = get_global_id(0);
#if ANYCL_GPU
    typedef ANYCL_BYTES(ANYCL_BATCH_BYTES) vector;
    union {
        anycl_batch batch;
        vector whole;
    } drawn = {anycl_draw(state, law, item)};
    out += item * ANYCL_BATCH;
    count -= item * ANYCL_BATCH;
    if (count >= ANYCL_BATCH && (size_t)out % sizeof(vector) == 0) {
        *(global vector*)out = drawn.whole;
    } else {
        anycl_put_some(out, drawn.batch, count);
    }
#else
    const long items = get_global_size(0);
    const long whole = count / ANYCL_BATCH;
    const long end = whole * (item + 1) / items;
    for (long index = whole * item / items; index < end; ++index)
        anycl_put_some(out + index * ANYCL_BATCH, anycl_draw(state, law, index), ANYCL_BATCH);
    if (item == 0 && count % ANYCL_BATCH != 0)
        anycl_put_some(out + whole * ANYCL_BATCH, anycl_draw(state, law, whole),
                       count % ANYCL_BATCH);
#endif
}
