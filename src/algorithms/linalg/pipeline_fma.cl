// Multiplies slabs of float32 with ordinary fused multiply-adds. A step is one element of the
// depth. The lanes of a warp form 8 rows and 4 columns.

#define ANYCL_STEPS ANYCL_SLAB
typedef float anycl_factor;
typedef float anycl_sum;
#define ANYCL_LEFT_FACTORS (ANYCL_WARP_ROWS / 8)
#define ANYCL_RIGHT_FACTORS (ANYCL_WARP_COLUMNS / 4)
// A lane has this many sums in neighbouring columns.
#define ANYCL_RUN_LENGTH 4

// Returns the row or the column, within its warp's part of the tile, of one of a lane's sums. The
// lanes are in Z-order, because local memory serves two neighbours together if they read one
// vector.
ANYCL_INLINE uint anycl_line_of_sum(anycl_side side, uint lane, int index) {
    const uint place = side.is_left ? lane / 8 * 2 + lane % 2 : lane / 2 % 4;
    return (index / 4 * (side.is_left ? 8 : 4) + place) * 4 + index % 4;
}

// Returns the offset in a slab of the first factors that this lane loads.
ANYCL_INLINE uint anycl_first_factor(anycl_side side, uint warp_line, uint lane) {
    return anycl_offset(side, 0, warp_line + anycl_line_of_sum(side, lane, 0));
}

ANYCL_INLINE void anycl_load_factors(anycl_side side, float* factors, uint slab, uint first,
                                     int step) {
    ANYCL_UNROLL
    for (int i = 0; i < (side.is_left ? ANYCL_LEFT_FACTORS : ANYCL_RIGHT_FACTORS); i += 4) {
        const float4 vector = anycl_load_float4(
            anycl_offset_after(side, slab + first, step, anycl_line_of_sum(side, 0, i)));
        factors[i] = vector.x;
        factors[i + 1] = vector.y;
        factors[i + 2] = vector.z;
        factors[i + 3] = vector.w;
    }
}

ANYCL_INLINE void anycl_multiply(float (*sums)[ANYCL_WARP_COLUMNS / 4], const float* left,
                                 const float* right) {
    ANYCL_UNROLL
    for (int j = 0; j < ANYCL_RIGHT_FACTORS; ++j) {
        ANYCL_UNROLL
        for (int n = 0; n < ANYCL_LEFT_FACTORS; ++n) {
            // Going back and forth lets the instruction reuse an operand at each turn.
            const int i = j % 2 ? ANYCL_LEFT_FACTORS - 1 - n : n;
            sums[i][j] = fma(left[i], right[j], sums[i][j]);
        }
    }
}
