// Householder QR of panels of at most ANYCL_WIDTH columns, and any height. The reflection for a
// column, and what it does to the later ones, follow from two rows of numbers: the column's dot
// products with the later columns below the diagonal, and the diagonal's own row. So step s applies
// reflection s - 1, and in the same pass gathers those numbers for column s.
//
// `parts` teams share a panel's rows. Each step then needs a launch of its own, which finds the
// teams' partial dot products in `sums`. A team that has a panel to itself takes all steps at once.
//
// The host has scaled the columns, so that no sum of squares overflows.

#define ANYCL_SHARES (ANYCL_TEAM / ANYCL_WIDTH)

// This is I - tau v v^H. It turns the column into `diagonal`, followed by zeros. The vector v starts
// with a one, and its rest is the column's times `scale`.
typedef struct {
    T tau;
    T scale;
    T diagonal;
} anycl_reflection;

ANYCL_GROUP_INLINE anycl_reflection anycl_reflection_for(T head, P squares_below) {
    // A sum this small has lost digits to underflow. Its terms are far below the rounding errors of
    // the scaled column, and count as zeros.
    const bool is_reduced = squares_below < ANYCL_TINY;
    anycl_reflection reflection = {(T)0, (T)0, head};
    if (is_reduced && anycl_imag(head) == 0) return reflection;
    const P modulus = anycl_modulus(head);
    const P length = is_reduced ? modulus : sqrt(modulus * modulus + squares_below);
    const P diagonal = -copysign(length, anycl_real(head));
    reflection.diagonal = anycl_from_real(diagonal);
    reflection.tau = (reflection.diagonal - head) / diagonal;
    if (!is_reduced) reflection.scale = anycl_over(anycl_from_real(1), head - reflection.diagonal);
    return reflection;
}

ANYCL_GROUP_INLINE T anycl_sum_of_shares(local const T* shares, int column) {
    T sum = 0;
    ANYCL_UNROLL
    for (int share = 0; share < ANYCL_SHARES; ++share) sum += shares[share * ANYCL_WIDTH + column];
    return sum;
}

// The vectors v go to `vectors`, which the host has zeroed, and the panel keeps R. For each panel,
// `sums` has two buffers, with which the steps take turns. Each holds a row for each part, and then
// the diagonal's row.
ANYCL_GROUP_KERNEL void anycl_reflect(global T* panels, anycl_layout panel_layout,
                                      global T* vectors, anycl_layout vector_layout, global T* taus,
                                      anycl_layout tau_layout, global T* sums, long count,
                                      long height, int width, int parts, int first_step,
                                      int end_step) {
    // The padding avoids bank conflicts.
    local T tiles[ANYCL_TEAMS][ANYCL_WIDTH][ANYCL_TEAM + 1];
    local T all_shares[ANYCL_TEAMS][ANYCL_TEAM];
    local T all_weights[ANYCL_TEAMS][ANYCL_WIDTH];
    const int team = anycl_team();
    local T* shares = all_shares[team];
    local T* weights = all_weights[team];
    const int member = anycl_member();
    const int column = member % ANYCL_WIDTH;
    const int share = member / ANYCL_WIDTH;
    const long index = anycl_team_task() / parts;
    const int part = anycl_team_task() % parts;
    const bool has_panel = index < count;
    const anycl_matrix panel = anycl_matrix_of(panels, panel_layout, index);
    const anycl_matrix vector = anycl_matrix_of(vectors, vector_layout, index);
    const anycl_matrix tau = anycl_matrix_of(taus, tau_layout, index);

    for (int step = first_step; step < end_step; ++step) {
        const int done = step - 1;
        const bool reflects = has_panel && step > 0;
        global const T* gathered = sums + (index * 2 + step % 2) * (parts + 1) * ANYCL_WIDTH;
        global T* gathering = sums + (index * 2 + 1 - step % 2) * (parts + 1) * ANYCL_WIDTH;
        const T head = reflects ? gathered[parts * ANYCL_WIDTH + done] : (T)0;
        const T beside = reflects ? gathered[parts * ANYCL_WIDTH + column] : (T)0;
        T dot = 0;
        _Pragma("unroll 8") for (int i = share; i < (reflects ? parts : 0); i += ANYCL_SHARES) {
            dot += gathered[i * ANYCL_WIDTH + column];
        }
        shares[member] = dot;
        barrier(CLK_LOCAL_MEM_FENCE);
        const anycl_reflection reflection =
            anycl_reflection_for(head, anycl_real(anycl_sum_of_shares(shares, max(done, 0))));
        if (share == 0) {
            const T below =
                anycl_times(anycl_conjugate(reflection.scale), anycl_sum_of_shares(shares, column));
            weights[column] = anycl_times(anycl_conjugate(reflection.tau), beside + below);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        dot = 0;
        for (long top = 0; top < height; top += parts * ANYCL_TEAM) {
            const long row = top + part * ANYCL_TEAM + member;
            const bool has_row = has_panel && row >= done && row < height;
            T elements[ANYCL_WIDTH];
            ANYCL_UNROLL
            for (int c = 0; c < ANYCL_WIDTH; ++c)
                elements[c] = has_row && c >= step && c < width ? ANYCL_AT(panel, row, c) : (T)0;
            if (has_row && reflects) {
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
                tiles[team][c][member] = row > step ? elements[c] : (T)0;
                if (has_panel && row == step) gathering[parts * ANYCL_WIDTH + c] = elements[c];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            local const T* next = &tiles[team][step % ANYCL_WIDTH][share * ANYCL_WIDTH];
            local const T* later = &tiles[team][column][share * ANYCL_WIDTH];
            T dot_of_tile = 0;
            ANYCL_UNROLL
            for (int i = 0; i < ANYCL_WIDTH; ++i)
                dot_of_tile += anycl_times(anycl_conjugate(next[i]), later[i]);
            dot += dot_of_tile;
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        shares[member] = dot;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_panel && share == 0)
            gathering[part * ANYCL_WIDTH + column] = anycl_sum_of_shares(shares, column);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
