// Householder QR of a panel of at most ANYCL_WIDTH columns, which is too tall for one work-group's
// registers. `parts` work-groups share its rows, so each step needs a launch. Step s applies
// reflection s - 1, and in the same pass gathers the numbers that decide reflection s.

#define ANYCL_SHARES (ANYCL_GROUP / ANYCL_WIDTH)

ANYCL_GROUP_INLINE T anycl_sum_of_shares(local const T* shares, int column) {
    T sum = 0;
    ANYCL_UNROLL
    for (int share = 0; share < ANYCL_SHARES; ++share) sum += shares[share * ANYCL_WIDTH + column];
    return sum;
}

// The vectors v go to `vectors`, which the host has zeroed, and the panel keeps R. For each panel,
// `sums` has two buffers, with which the steps take turns. Each holds a row of dot products for
// each part, and then the diagonal's row.
ANYCL_GROUP_KERNEL void anycl_reflect_panel(global T* panels, anycl_layout panel_layout,
                                            global T* vectors, anycl_layout vector_layout,
                                            global T* taus, anycl_layout tau_layout, global T* sums,
                                            long height, int width, int parts, int step) {
    // The padding avoids bank conflicts.
    local T tile[ANYCL_WIDTH][ANYCL_GROUP + 1];
    local T shares[ANYCL_GROUP];
    local T weights[ANYCL_WIDTH];
    const int item = anycl_work_item();
    const int column = item % ANYCL_WIDTH;
    const int share = item / ANYCL_WIDTH;
    const long index = anycl_group_id() / parts;
    const int part = anycl_group_id() % parts;
    const anycl_matrix panel = anycl_column_major(panels, panel_layout, index);
    const anycl_matrix vector = anycl_column_major(vectors, vector_layout, index);
    const anycl_matrix tau = anycl_matrix_of(taus, tau_layout, index);
    global const T* gathered = sums + (index * 2 + step % 2) * (parts + 1) * ANYCL_WIDTH;
    global T* gathering = sums + (index * 2 + 1 - step % 2) * (parts + 1) * ANYCL_WIDTH;

    const int done = step - 1;
    const T head = step > 0 ? gathered[parts * ANYCL_WIDTH + done] : (T)0;
    const T beside_head = step > 0 ? gathered[parts * ANYCL_WIDTH + column] : (T)0;
    T dot = 0;
    for (int i = share; i < (step > 0 ? parts : 0); i += ANYCL_SHARES)
        dot += gathered[i * ANYCL_WIDTH + column];
    shares[item] = dot;
    barrier(CLK_LOCAL_MEM_FENCE);
    const anycl_reflection reflection =
        anycl_reflection_for(head, anycl_real(anycl_sum_of_shares(shares, max(done, 0))));
    if (share == 0)
        weights[column] =
            anycl_weight_for(reflection, beside_head, anycl_sum_of_shares(shares, column));
    barrier(CLK_LOCAL_MEM_FENCE);

    dot = 0;
    for (long top = part * ANYCL_GROUP; top < height; top += parts * ANYCL_GROUP) {
        const long row = top + item;
        const bool has_row = row + 1 >= step && row < height;
        T elements[ANYCL_WIDTH];
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c)
            elements[c] = has_row && c >= step && c < width ? ANYCL_AT(panel, row, c) : (T)0;
        if (has_row && step > 0) {
            const T v = row == done ? anycl_from_real(1)
                                    : anycl_times(ANYCL_AT(panel, row, done), reflection.scale);
            ANYCL_AT(vector, row, done) = v;
            if (row == done) {
                ANYCL_AT(panel, row, done) = reflection.diagonal;
                ANYCL_AT(tau, row, 0) = reflection.tau;
            }
            ANYCL_UNROLL
            for (int c = 0; c < ANYCL_WIDTH; ++c) {
                if (c >= step && c < width)
                    ANYCL_AT(panel, row, c) = elements[c] -= anycl_times(v, weights[c]);
            }
        }
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c) {
            tile[c][item] = row > step ? elements[c] : (T)0;
            if (row == step) gathering[parts * ANYCL_WIDTH + c] = elements[c];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        T dot_of_tile = 0;
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_WIDTH; ++i) {
            const int at = share * ANYCL_WIDTH + i;
            dot_of_tile +=
                anycl_times(anycl_conjugate(tile[step % ANYCL_WIDTH][at]), tile[column][at]);
        }
        dot += dot_of_tile;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    shares[item] = dot;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (share == 0) gathering[part * ANYCL_WIDTH + column] = anycl_sum_of_shares(shares, column);
}
