// Replaces Hermitian matrices of at most ANYCL_WIDTH rows by their Cholesky factors. Each work-item
// of a team holds one row in registers. Only the lower triangle is read or written. A pivot that is
// not positive leaves a zero on the diagonal.
//
// Each column is divided by the root of its pivot before it is used. For a definite matrix, no such
// quotient exceeds the root of a diagonal element, whereas one by the pivot itself could overflow.

ANYCL_GROUP_KERNEL void anycl_factor_hermitian(global T* memory, anycl_layout layout, long count,
                                               int order) {
    // A column is stored from its diagonal on, and ends in zeros. The columns take turns with two
    // buffers, which saves a barrier.
    local T columns[2][ANYCL_TEAMS][ANYCL_WIDTH] __attribute__((aligned(16)));
    local P all_pivots[ANYCL_TEAMS][ANYCL_WIDTH];
    local P* pivots = all_pivots[anycl_team()];
    const int row = anycl_member();
    const bool has_row = anycl_team_task() < count && row < order;
    const anycl_matrix matrix = anycl_column_major(memory, layout, anycl_team_task());

    T elements[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c)
        elements[c] = has_row && c < row ? ANYCL_AT(matrix, row, c) : (T)0;
    // A row needs no other to update its diagonal, so the next pivot travels with each column.
    P diagonal = has_row ? anycl_real(ANYCL_AT(matrix, row, row)) : 1;
    if (row == 0) pivots[0] = diagonal;
    barrier(CLK_LOCAL_MEM_FENCE);

    ANYCL_ROLLED
    for (int j = 0; j < order; ++j) {
        const P root = pivots[j] <= 0 ? 0 : sqrt(pivots[j]);
        const T factor = row > j ? elements[0] / root : (T)0;
        if (has_row && row >= j)
            ANYCL_AT(matrix, row, j) = row == j ? anycl_from_real(root) : factor;
        diagonal = anycl_real(
            anycl_less_product(anycl_from_real(diagonal), factor, anycl_conjugate(factor)));
        if (row == j + 1) pivots[row] = diagonal;
        local T* column = columns[j % 2][anycl_team()];
        column[(row - j) & (ANYCL_WIDTH - 1)] = factor;
        barrier(CLK_LOCAL_MEM_FENCE);
        ANYCL_UNROLL
        for (int c = 1; c < ANYCL_WIDTH; ++c)
            elements[c - 1] = anycl_less_product(elements[c], factor, anycl_conjugate(column[c]));
    }
}
