// Stores the sums of a pipelined product. A lane holds runs of ANYCL_RUN_LENGTH neighbouring sums.

typedef anycl_sum anycl_row_of_sums[ANYCL_WARP_COLUMNS / 4];

// This is a warp's part of the results, which may reach past their last row and column.
typedef struct {
    global char* results;
    // This is the index of the part's first element.
    long first;
    long pitch;
    int rows;
    int columns;
} anycl_part;

// Stores the first `count` of ANYCL_RUN_LENGTH neighbouring sums. If `is_whole`, they are an
// aligned vector.
ANYCL_INLINE void anycl_store_run(global char* results, long at, const anycl_sum* sums, int count,
                                  bool is_whole, bool rounds) {
#if ANYCL_ELEMENT_SIZE == 2
    if (rounds) {
        global ushort* to = (global ushort*)results + at;
        const uint pair = anycl_round_to_halves(sums[0], sums[1]);
        if (is_whole) *(global uint*)to = pair;
        if (!is_whole && count > 0) to[0] = pair;
        if (!is_whole && count > 1) to[1] = pair >> 16;
        return;
    }
#endif
    global anycl_sum* to = (global anycl_sum*)results + at;
    if (is_whole) {
#if ANYCL_RUN_LENGTH == 4
        // The addition frees the compiler from keeping the sums in consecutive registers, whose
        // banks would conflict with those of the factors.
        *(global float4*)to = (float4)(sums[0], sums[1], sums[2], sums[3]) + 0.0f;
#elif ANYCL_ELEMENT_SIZE == 8
        *(global double2*)to = (double2)(sums[0], sums[1]);
#else
        *(global float2*)to = (float2)(sums[0], sums[1]);
#endif
        return;
    }
    ANYCL_UNROLL
    for (int j = 0; j < ANYCL_RUN_LENGTH; ++j) {
        if (j < count) to[j] = sums[j];
    }
}

ANYCL_INLINE void anycl_store_runs(anycl_part part, const anycl_row_of_sums* sums, uint lane,
                                   bool is_whole, bool rounds) {
    const int first_row = anycl_line_of_sum(ANYCL_LEFT, lane, 0);
    const int first_column = anycl_line_of_sum(ANYCL_RIGHT, lane, 0);
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WARP_ROWS / 8; ++i) {
        const int row = first_row + anycl_line_of_sum(ANYCL_LEFT, 0, i);
        const long start = part.first + row * part.pitch + first_column;
        const int columns = row < part.rows ? part.columns - first_column : 0;
        ANYCL_UNROLL
        for (int j = 0; j < ANYCL_WARP_COLUMNS / 4; j += ANYCL_RUN_LENGTH) {
            const int column = anycl_line_of_sum(ANYCL_RIGHT, 0, j);
            anycl_store_run(part.results, start + column, &sums[i][j], columns - column, is_whole,
                            rounds);
        }
    }
}

#if ANYCL_ELEMENT_SIZE == 2
// A warp's runs of float16 would fill only half of each 32-byte sector that they touch. So they
// pass through local memory, whose rows have a vector of padding, and leave in whole cache lines.
ANYCL_INLINE void anycl_store_halves(anycl_part part, const anycl_row_of_sums* sums, uint lane,
                                     local uint4* ring) {
    const int vectors = ANYCL_WARP_COLUMNS / 8;
    local uint4* staged = ring + (uint)get_local_id(0) / 32 * ANYCL_WARP_ROWS * (vectors + 1);
    local uint* pairs = (local uint*)(staged + lane / 4 * (vectors + 1)) + lane % 4;
    barrier(CLK_LOCAL_MEM_FENCE);
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WARP_ROWS / 8; ++i) {
        ANYCL_UNROLL
        for (int j = 0; j < vectors; ++j) {
            pairs[(i * 8 * (vectors + 1) + j) * 4] =
                anycl_round_to_halves(sums[i][2 * j], sums[i][2 * j + 1]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint row = lane / vectors;
    local const uint4* from = staged + row * (vectors + 1) + lane % vectors;
    global ushort* to =
        (global ushort*)part.results + part.first + row * part.pitch + lane % vectors * 8;
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WARP_ROWS; i += 32 / vectors)
        *(global uint4*)(to + i * part.pitch) = from[i * (vectors + 1)];
}
#endif

// The whole work-group must call this, after its last copy to the ring. If `rounds` is set, the
// results are float16.
ANYCL_INLINE void anycl_store_sums(anycl_part part, const anycl_row_of_sums* sums, uint lane,
                                   local uint4* ring, bool is_whole_tile, bool rounds) {
    const bool is_aligned = is_whole_tile && (size_t)part.results % 16 == 0;
#if ANYCL_ELEMENT_SIZE == 2
    if (rounds && is_aligned && part.pitch % 8 == 0) {
        anycl_store_halves(part, sums, lane, ring);
        return;
    }
#endif
    // Each call is compiled for its constants.
    const bool has_vectors = is_aligned && part.pitch % ANYCL_RUN_LENGTH == 0;
    if (has_vectors && rounds)
        anycl_store_runs(part, sums, lane, true, true);
    else if (has_vectors)
        anycl_store_runs(part, sums, lane, true, false);
    else if (rounds)
        anycl_store_runs(part, sums, lane, false, true);
    else
        anycl_store_runs(part, sums, lane, false, false);
}
