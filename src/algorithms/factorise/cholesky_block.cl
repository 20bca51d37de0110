// Replaces Hermitian matrices of at most ANYCL_WIDTH rows by their Cholesky factors. Each work-item
// of a team holds one row in registers. Only the lower triangle is read or written. A pivot that is
// not positive leaves a zero on the diagonal.

ANYCL_GROUP_KERNEL void anycl_factor_hermitian(global T* memory, anycl_layout layout, long count,
                                               int order) {
    // Each column is stored from its diagonal on, and ends in zeros. It is divided by the root of
    // its pivot only at the end, off the critical path.
    local T all_columns[ANYCL_TEAMS][ANYCL_WIDTH * ANYCL_WIDTH + 2] __attribute__((aligned(16)));
    local anycl_divisor roots[ANYCL_TEAMS][ANYCL_WIDTH];
    local T* columns = all_columns[anycl_team()];
    const int row = anycl_member();
    const bool has_row = anycl_team_task() < count && row < order;
    const anycl_matrix matrix = anycl_column_major(memory, layout, anycl_team_task());

    T elements[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c)
        elements[c] = has_row && c <= row ? ANYCL_AT(matrix, row, c) : (T)0;

    ANYCL_ROLLED
    for (int j = 0; j < order; ++j) {
        local T* column = columns + j * ANYCL_WIDTH;
        column[(row - j) & (ANYCL_WIDTH - 1)] = row >= j ? elements[0] : (T)0;
        barrier(CLK_LOCAL_MEM_FENCE);
        const T pivot = anycl_from_real(anycl_real(column[0]));
        const T multiplier = anycl_over(elements[0], anycl_divisor_of(pivot));
        ANYCL_UNROLL
        for (int c = 1; c < ANYCL_WIDTH; ++c)
            elements[c - 1] =
                anycl_less_product(elements[c], multiplier, anycl_conjugate(column[c]));
    }

    const P pivot = has_row ? anycl_real(columns[row * ANYCL_WIDTH]) : 1;
    const T root = anycl_from_real(pivot <= 0 ? 0 : sqrt(pivot));
    roots[anycl_team()][row] = anycl_divisor_of(root);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_row) return;
    for (int c = 0; c < row; ++c) {
        ANYCL_AT(matrix, row, c) =
            anycl_over(columns[c * ANYCL_WIDTH + row - c], roots[anycl_team()][c]);
    }
    ANYCL_AT(matrix, row, row) = root;
}
