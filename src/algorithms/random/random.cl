// Fills contiguous memory with random numbers of type T, ANYCL_BATCH of them from each block of the
// cipher ANYCL_CIPHER. ANYCL_DRAW names the distribution's function.

typedef struct {
    T number[ANYCL_BATCH];
} anycl_batch;

typedef struct {
    ulong counter[2];
    anycl_block key;
} anycl_state;

ANYCL_INLINE anycl_batch anycl_draw(anycl_state state, anycl_parameters parameters, ulong index) {
    const ulong low = state.counter[0] + index;
    const ulong high = state.counter[1] + (low < index);
    const anycl_block counter = {{(uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32)}};
    const anycl_block block = ANYCL_CIPHER(counter, state.key);
    anycl_batch batch;
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_BATCH; ++k) batch.number[k] = ANYCL_DRAW(block, k, parameters);
    return batch;
}

ANYCL_INLINE void anycl_store_batch(global T* out, anycl_batch batch, long count) {
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_BATCH; ++k) {
        if (k < count) out[k] = batch.number[k];
    }
}

kernel void ANYCL_NAME(global T* out, long start, long count, anycl_state state,
                       anycl_parameters parameters) {
    out += start;
    const long item = anycl_global_id();
#if ANYCL_GPU
    typedef ANYCL_BYTES(ANYCL_BATCH_BYTES) vector;
    union {
        anycl_batch batch;
        vector whole;
    } drawn = {anycl_draw(state, parameters, item)};
    out += item * ANYCL_BATCH;
    count -= item * ANYCL_BATCH;
    if (count >= ANYCL_BATCH && (size_t)out % sizeof(vector) == 0) {
        *(global vector*)out = drawn.whole;
    } else {
        anycl_store_batch(out, drawn.batch, count);
    }
#else
    const long items = get_global_size(0);
    const long whole = count / ANYCL_BATCH;
    const long end = whole * (item + 1) / items;
    for (long index = whole * item / items; index < end; ++index)
        anycl_store_batch(out + index * ANYCL_BATCH, anycl_draw(state, parameters, index),
                          ANYCL_BATCH);
    if (item == 0 && count % ANYCL_BATCH != 0)
        anycl_store_batch(out + whole * ANYCL_BATCH, anycl_draw(state, parameters, whole),
                          count % ANYCL_BATCH);
#endif
}
