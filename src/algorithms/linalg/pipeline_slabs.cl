// Copies the slabs of a pipelined product to local memory. A slab is ANYCL_SLAB of the depth of a
// tile's lines. In local memory it consists of rows of 16-byte vectors.

#define ANYCL_GROUP (32 * ANYCL_WARPS_DOWN * ANYCL_WARPS_ACROSS)
#define ANYCL_ROWS (ANYCL_WARPS_DOWN * ANYCL_WARP_ROWS)
#define ANYCL_COLUMNS (ANYCL_WARPS_ACROSS * ANYCL_WARP_COLUMNS)
#define ANYCL_VECTOR (16 / ANYCL_ELEMENT_SIZE)

// This describes the left or the right operand. All members are known at compile time.
typedef struct {
    int lines;
    int warp_lines;
    // This tells which of the operand's strides is 1.
    bool is_dense_in_depth;
    bool is_left;
} anycl_side;

ANYCL_INLINE anycl_side anycl_side_of(bool is_left) {
    anycl_side side;
    side.lines = is_left ? ANYCL_ROWS : ANYCL_COLUMNS;
    side.warp_lines = is_left ? ANYCL_WARP_ROWS : ANYCL_WARP_COLUMNS;
    side.is_dense_in_depth = is_left ? ANYCL_LEFT_DENSE_IN_DEPTH : ANYCL_RIGHT_DENSE_IN_DEPTH;
    side.is_left = is_left;
    return side;
}
#define ANYCL_LEFT anycl_side_of(true)
#define ANYCL_RIGHT anycl_side_of(false)

// Without tensor cores, a lane loads four lines as one vector, so they must be neighbours.
ANYCL_INLINE bool anycl_is_transposed_by_copy(anycl_side side) {
    return !ANYCL_TENSOR_CORES && side.is_dense_in_depth;
}

// Whether a row in local memory is a line. Otherwise it holds all the lines at one depth.
ANYCL_INLINE bool anycl_rows_are_lines(anycl_side side) {
    return side.is_dense_in_depth && !anycl_is_transposed_by_copy(side);
}

// Returns the vectors from one row to the next. The padding spreads a column over the banks.
// ring_bytes() in pipeline_program.cpp must agree with it.
ANYCL_INLINE uint anycl_pitch(anycl_side side) {
    return (anycl_rows_are_lines(side) ? ANYCL_SLAB : side.lines) / ANYCL_VECTOR +
           anycl_is_transposed_by_copy(side);
}

ANYCL_INLINE uint anycl_slab_bytes(anycl_side side) {
    return (anycl_rows_are_lines(side) ? side.lines : ANYCL_SLAB) * anycl_pitch(side) * 16;
}

// Returns the byte offset of an element in its slab. Local memory serves 8 vectors at once, if
// their indices differ modulo 8. For tensor cores, a warp reads one vector from each of 8 rows, or
// two from each of 4, so the low bits of the index are swizzled with those of the row.
ANYCL_INLINE uint anycl_offset(anycl_side side, uint row, uint column) {
    const uint pitch = anycl_pitch(side);
    const uint offset = row * pitch * 16 + column * ANYCL_ELEMENT_SIZE;
    if (!ANYCL_TENSOR_CORES) return offset;
    const bool reads_pairs =
        ANYCL_ELEMENT_SIZE == 8 || (ANYCL_ELEMENT_SIZE == 4 && !side.is_dense_in_depth);
    const uint swizzle = (pitch < 8 ? row * pitch / 8 : row) << reads_pairs;
    return offset ^ swizzle % (pitch < 8 ? pitch : 8) * 16;
}

// Returns the offset that lies a constant number of rows and columns after `start`. The constants
// must share no bit with the row and the column of `start`. The swizzle of the sum is then the XOR
// of both swizzles, and the rest of the constant becomes the instruction's displacement.
ANYCL_INLINE uint anycl_offset_after(anycl_side side, uint start, uint rows, uint columns) {
    const uint step = anycl_offset(side, rows, columns);
    if (!ANYCL_TENSOR_CORES) return start + step;
    return (start ^ step % 128) + step / 128 * 128;
}

// This is one work-item's part in copying an operand. "Inner" is the operand's dense direction.
typedef struct {
    global const T* from;
    long outer_stride;
    uint to;
    // These count the elements from the work-item's first to the end of the block.
    int lines;
    int depth;
} anycl_copier;

// Returns the elements that one instruction copies.
ANYCL_INLINE int anycl_copy_width(anycl_side side) {
    return anycl_is_transposed_by_copy(side) ? 1 : ANYCL_VECTOR;
}

// Returns the work-items that copy neighbours in the inner direction.
ANYCL_INLINE int anycl_inner_items(anycl_side side) {
    if (anycl_is_transposed_by_copy(side)) return 8;
    return (side.is_dense_in_depth ? ANYCL_SLAB : side.lines) / ANYCL_VECTOR;
}

ANYCL_INLINE anycl_copier anycl_copier_of(anycl_side side, anycl_block block, int depth) {
    const uint inner = (uint)get_local_id(0) % anycl_inner_items(side) * anycl_copy_width(side);
    const uint outer = (uint)get_local_id(0) / anycl_inner_items(side);
    anycl_copier copier;
    copier.outer_stride = side.is_dense_in_depth ? block.line_stride : block.depth_stride;
    copier.from = block.corner + outer * copier.outer_stride + inner;
    copier.to = anycl_opaque(anycl_is_transposed_by_copy(side) ? anycl_offset(side, inner, outer)
                                                               : anycl_offset(side, outer, inner));
    copier.lines = block.lines - (side.is_dense_in_depth ? outer : inner);
    copier.depth = depth - (side.is_dense_in_depth ? inner : outer);
    return copier;
}

// Starts to copy the next slab. Unless the slab `is_whole`, what lies outside the block is not
// read, and becomes zero.
ANYCL_INLINE void anycl_copy_slab(anycl_side side, anycl_copier* copier, uint slab, bool is_whole) {
    const int width = anycl_copy_width(side);
    const int inner_step = anycl_inner_items(side) * width;
    const int outer_step = ANYCL_GROUP / anycl_inner_items(side);
    const int inner_size = side.is_dense_in_depth ? ANYCL_SLAB : side.lines;
    const int outer_size = side.is_dense_in_depth ? side.lines : ANYCL_SLAB;
    const int inner_end = side.is_dense_in_depth ? copier->depth : copier->lines;
    const int outer_end = side.is_dense_in_depth ? copier->lines : copier->depth;
    ANYCL_UNROLL
    for (int outer = 0; outer < outer_size; outer += outer_step) {
        ANYCL_UNROLL
        for (int inner = 0; inner < inner_size; inner += inner_step) {
            const uint to = slab + (anycl_is_transposed_by_copy(side)
                                        ? anycl_offset_after(side, copier->to, inner, outer)
                                        : anycl_offset_after(side, copier->to, outer, inner));
            global const T* from = copier->from + outer * copier->outer_stride + inner;
            const int valid = outer < outer_end ? clamp(inner_end - inner, 0, width) : 0;
            if (is_whole)
                anycl_copy_async(to, from, width * ANYCL_ELEMENT_SIZE);
            else
                anycl_copy_padded_async(to, from, width * ANYCL_ELEMENT_SIZE,
                                        valid * ANYCL_ELEMENT_SIZE);
        }
    }
    copier->from += ANYCL_SLAB * (side.is_dense_in_depth ? 1 : copier->outer_stride);
    copier->depth -= ANYCL_SLAB;
}
