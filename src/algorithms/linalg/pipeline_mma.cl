// Multiplies slabs on tensor cores, in float16, TF32 or float64. A step is 32 bytes of the depth.
// Of each 8 lines, a lane holds ANYCL_WORDS factors of line `lane / 4`, in the layout of mma.sync.

#define ANYCL_STEP_DEPTH (32 / ANYCL_ELEMENT_SIZE)
#define ANYCL_STEPS (ANYCL_SLAB / ANYCL_STEP_DEPTH)
#if ANYCL_ELEMENT_SIZE == 8
typedef double anycl_factor;
typedef double anycl_sum;
#define ANYCL_WORDS 1
#else
typedef uint anycl_factor;
typedef float anycl_sum;
#define ANYCL_WORDS 2
#endif
#define ANYCL_LEFT_FACTORS (ANYCL_WARP_ROWS / 8 * ANYCL_WORDS)
#define ANYCL_RIGHT_FACTORS (ANYCL_WARP_COLUMNS / 8 * ANYCL_WORDS)
// A lane has this many sums in neighbouring columns.
#define ANYCL_RUN_LENGTH 2

// Returns the row or the column, within its warp's part of the tile, of one of a lane's sums.
ANYCL_INLINE uint anycl_line_of_sum(anycl_side side, uint lane, int index) {
    return side.is_left ? index * 8 + lane / 4 : index / 2 * 8 + lane % 4 * 2 + index % 2;
}

// ldmatrix moves rows of 16 bytes, and can transpose only 16-bit elements.
ANYCL_INLINE bool anycl_uses_ldmatrix(anycl_side side) {
    return ANYCL_ELEMENT_SIZE == 2 || (ANYCL_ELEMENT_SIZE == 4 && side.is_dense_in_depth);
}

// Returns the offset in a slab of the first factors that this lane loads.
ANYCL_INLINE uint anycl_first_factor(anycl_side side, uint warp_line, uint lane) {
    if (!anycl_uses_ldmatrix(side)) {
        return side.is_dense_in_depth ? anycl_offset(side, warp_line + lane / 4, lane % 4)
                                      : anycl_offset(side, lane % 4, warp_line + lane / 4);
    }
    // The four matrices come in the order in which mma.sync needs their registers.
    const uint line = warp_line + (side.is_left ? lane / 8 % 2 : lane / 16) * 8;
    const uint depth = (side.is_left ? lane / 16 : lane / 8 % 2) * ANYCL_VECTOR;
    return side.is_dense_in_depth ? anycl_offset(side, line + lane % 8, depth)
                                  : anycl_offset(side, depth + lane % 8, line);
}

ANYCL_INLINE uint anycl_factor_at(anycl_side side, uint first, int line, int depth) {
    return side.is_dense_in_depth ? anycl_offset_after(side, first, line, depth)
                                  : anycl_offset_after(side, first, depth, line);
}

ANYCL_INLINE void anycl_load_factors(anycl_side side, anycl_factor* factors, uint slab, uint first,
                                     int step) {
    const int depth = step * ANYCL_STEP_DEPTH;
    const int count = side.warp_lines / 8 * ANYCL_WORDS;
    if (anycl_uses_ldmatrix(side)) {
        ANYCL_UNROLL
        for (int i = 0; i < count; i += 4) {
            const uint4 words = anycl_load_matrices(
                slab + anycl_factor_at(side, first, i * 4, depth), !side.is_dense_in_depth);
            factors[i] = words.x;
            factors[i + 1] = side.is_left ? words.z : words.y;
            factors[i + 2] = side.is_left ? words.y : words.z;
            factors[i + 3] = words.w;
        }
    } else {
        ANYCL_UNROLL
        for (int i = 0; i < count; ++i) {
            const uint offset =
                anycl_factor_at(side, first, i / ANYCL_WORDS * 8, depth + i % ANYCL_WORDS * 4);
            factors[i] = anycl_load_factor(slab + offset);
        }
    }
#if ANYCL_ELEMENT_SIZE == 4
    // The tensor cores would truncate, which biases the sums and turns some NaNs into infinities.
    ANYCL_UNROLL
    for (int i = 0; i < count; ++i) factors[i] = anycl_round_to_tf32(factors[i]);
#endif
}

ANYCL_INLINE void anycl_multiply(anycl_sum (*sums)[ANYCL_WARP_COLUMNS / 4],
                                 const anycl_factor* left, const anycl_factor* right) {
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WARP_ROWS / 8; i += 2) {
        ANYCL_UNROLL
        for (int n = 0; n < ANYCL_WARP_COLUMNS / 8; ++n) {
            // Going back and forth lets the instruction reuse an operand at each turn.
            const int j = i / 2 % 2 ? ANYCL_WARP_COLUMNS / 8 - 1 - n : n;
            anycl_mma(&sums[i][2 * j], &sums[i + 1][2 * j], left + i * ANYCL_WORDS,
                      right + j * ANYCL_WORDS);
        }
    }
}
