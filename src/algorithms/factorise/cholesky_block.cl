// Replaces Hermitian matrices of at most ANYCL_WIDTH rows by their Cholesky factors. Each work-item
// of a team holds one row in registers. Only the lower triangle is read or written. A pivot that is
// not positive leaves a zero on the diagonal.

ANYCL_GROUP_KERNEL void anycl_factor_hermitian(global T* memory, anycl_layout layout, long count,
                                               int order) {
    // The columns take turns with two buffers, which saves a barrier.
    local T columns[2][ANYCL_TEAMS][ANYCL_WIDTH];
    local P roots[ANYCL_TEAMS][ANYCL_WIDTH];
    const int row = anycl_member();
    const bool has_row = anycl_team_task() < count && row < order;
    const anycl_matrix matrix = anycl_matrix_of(memory, layout, anycl_team_task());

    T elements[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c)
        elements[c] = has_row && c <= row ? ANYCL_AT(matrix, row, c) : (T)0;

    // Each column is divided by the root of its pivot only at the end, off the critical path.
    P own_pivot = 1;
    ANYCL_UNROLL
    for (int j = 0; j < ANYCL_WIDTH; ++j) {
        if (j == order) break;
        local T* column = columns[j % 2][anycl_team()];
        column[row] = elements[j];
        barrier(CLK_LOCAL_MEM_FENCE);
        const P pivot = anycl_real(column[j]);
        if (j == row) own_pivot = pivot;
        if (has_row && j < row) {
            const T multiplier = elements[j] / pivot;
            ANYCL_UNROLL
            for (int c = j + 1; c < ANYCL_WIDTH; ++c)
                elements[c] -= anycl_times(multiplier, anycl_conjugate(column[c]));
        }
    }

    local P* root = roots[anycl_team()];
    root[row] = own_pivot <= 0 ? 0 : sqrt(own_pivot);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_row) return;
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c) {
        if (c < row) ANYCL_AT(matrix, row, c) = elements[c] / root[c];
    }
    ANYCL_AT(matrix, row, row) = anycl_from_real(root[row]);
}
