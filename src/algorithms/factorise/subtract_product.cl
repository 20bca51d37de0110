// Subtracts a product of little depth from a matrix, in place. A work-group takes a square tile of
// ANYCL_WIDTH rows, and each work-item ANYCL_ROWS by ANYCL_ROWS of it. The right operand arrives
// transposed, so the columns of both run along the depth.

#define ANYCL_SIDE (ANYCL_WIDTH / ANYCL_ROWS)
// The padding avoids bank conflicts.
typedef T anycl_slab_line[ANYCL_WIDTH + 1];

// Loads a square of an operand, whose columns become the slab's lines. What it lacks is zero.
ANYCL_GROUP_INLINE void anycl_load_slab(local anycl_slab_line* slab, anycl_matrix operand,
                                        long rows, int columns, int conjugates) {
    const bool has_dense_columns = operand.row_stride == 1;
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_ROWS * ANYCL_ROWS; ++i) {
        const int at = i * ANYCL_GROUP + anycl_work_item();
        const int row = has_dense_columns ? at % ANYCL_WIDTH : at / ANYCL_WIDTH;
        const int column = has_dense_columns ? at / ANYCL_WIDTH : at % ANYCL_WIDTH;
        const T element = row < rows && column < columns ? ANYCL_AT(operand, row, column) : (T)0;
        slab[column][row] = anycl_conjugate_if(conjugates, element);
    }
}

ANYCL_GROUP_KERNEL void anycl_subtract_product(global T* targets, anycl_layout target_layout,
                                               global T* lefts, anycl_layout left_layout,
                                               global T* rights, anycl_layout right_layout,
                                               long rows, long columns, int depth,
                                               int conjugates_left, int conjugates_right) {
    local anycl_slab_line left_slab[ANYCL_WIDTH];
    local anycl_slab_line right_slab[ANYCL_WIDTH];
    const uint tiles_down = (rows + ANYCL_WIDTH - 1) / ANYCL_WIDTH;
    const uint tiles_across = (columns + ANYCL_WIDTH - 1) / ANYCL_WIDTH;
    const uint tile = anycl_group_id();
    const long top = (long)(tile % tiles_down) * ANYCL_WIDTH;
    const long start = (long)(tile / tiles_down % tiles_across) * ANYCL_WIDTH;
    const long index = tile / tiles_down / tiles_across;
    const anycl_matrix target = anycl_matrix_of(targets, target_layout, index);
    const anycl_matrix left = anycl_matrix_of(lefts, left_layout, index);
    const anycl_matrix right = anycl_matrix_of(rights, right_layout, index);
    const int down = anycl_work_item() % ANYCL_SIDE;
    const int across = anycl_work_item() / ANYCL_SIDE;

    T results[ANYCL_ROWS * ANYCL_ROWS];
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_ROWS * ANYCL_ROWS; ++i) {
        const long row = top + down + i % ANYCL_ROWS * ANYCL_SIDE;
        const long column = start + across + i / ANYCL_ROWS * ANYCL_SIDE;
        results[i] = row < rows && column < columns ? ANYCL_AT(target, row, column) : (T)0;
    }
    for (int done = 0; done < depth; done += ANYCL_WIDTH) {
        anycl_load_slab(left_slab, anycl_part_from(left, top, done), rows - top, depth - done,
                        conjugates_left);
        anycl_load_slab(right_slab, anycl_part_from(right, start, done), columns - start,
                        depth - done, conjugates_right);
        barrier(CLK_LOCAL_MEM_FENCE);
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_WIDTH; ++k) {
            ANYCL_UNROLL
            for (int i = 0; i < ANYCL_ROWS * ANYCL_ROWS; ++i) {
                results[i] =
                    anycl_less_product(results[i], left_slab[k][down + i % ANYCL_ROWS * ANYCL_SIDE],
                                       right_slab[k][across + i / ANYCL_ROWS * ANYCL_SIDE]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_ROWS * ANYCL_ROWS; ++i) {
        const long row = top + down + i % ANYCL_ROWS * ANYCL_SIDE;
        const long column = start + across + i / ANYCL_ROWS * ANYCL_SIDE;
        if (row < rows && column < columns) ANYCL_AT(target, row, column) = results[i];
    }
}
