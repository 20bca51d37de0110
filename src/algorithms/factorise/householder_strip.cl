// Householder QR from strip to strip, as in lu_strip.cl. One team holds a strip of at most
// ANYCL_WIDTH columns in registers, with ANYCL_ROWS rows in each work-item. A second launch applies
// the strip's reflections to later columns, with a team for each.

// A sum over a team takes two stages, the first of which leaves this many shares.
#define ANYCL_SHARES (ANYCL_TEAM / ANYCL_WIDTH < 16 ? ANYCL_TEAM / ANYCL_WIDTH : 16)
// The padding avoids bank conflicts.
typedef T anycl_terms[ANYCL_TEAM + 1];

// Takes the first stage of `count` sums, whose terms the team's members have just stored.
ANYCL_GROUP_INLINE void anycl_gather_shares(local anycl_terms* terms, local T* shares, int count) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int member = anycl_member();
    if (member < count * ANYCL_SHARES) {
        T share = 0;
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_TEAM; i += ANYCL_SHARES)
            share += terms[member % count][i + member / count];
        shares[member] = share;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

ANYCL_GROUP_INLINE T anycl_total(local const T* shares, int count, int sum) {
    T total = 0;
    ANYCL_UNROLL
    for (int share = 0; share < ANYCL_SHARES; ++share) total += shares[share * count + sum];
    return total;
}

// The vectors v go to `vectors`, and the strip keeps R.
ANYCL_GROUP_KERNEL void anycl_reflect_strip(global T* strips, anycl_layout strip_layout,
                                            global T* vectors, anycl_layout vector_layout,
                                            global T* taus, anycl_layout tau_layout, long count,
                                            int full_height, int width) {
    local anycl_terms all_terms[ANYCL_TEAMS][ANYCL_WIDTH];
    local T all_shares[ANYCL_TEAMS][ANYCL_WIDTH * ANYCL_SHARES];
    local T all_heads[ANYCL_TEAMS][ANYCL_WIDTH];
    local T all_weights[ANYCL_TEAMS][ANYCL_WIDTH];
    local anycl_terms* terms = all_terms[anycl_team()];
    local T* shares = all_shares[anycl_team()];
    local T* heads = all_heads[anycl_team()];
    local T* weights = all_weights[anycl_team()];
    const int member = anycl_member();
    const long index = anycl_team_task();
    const int height = index < count ? full_height : 0;
    const anycl_matrix strip = anycl_column_major(strips, strip_layout, index);
    const anycl_matrix vector = anycl_column_major(vectors, vector_layout, index);
    const anycl_matrix tau = anycl_matrix_of(taus, tau_layout, index);

    T elements[ANYCL_ROWS][ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + member;
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c)
            elements[r][c] = row < height && c < width ? ANYCL_AT(strip, row, c) : (T)0;
    }

    ANYCL_ROLLED
    for (int column = 0; column < width; ++column) {
        // Only a work-item's first row can lie on or above the diagonal.
        const T front = elements[0][0];
        if (member == column) {
            ANYCL_UNROLL
            for (int c = 0; c < ANYCL_WIDTH; ++c) heads[c] = elements[0][c];
        }
        if (member <= column) elements[0][0] = 0;
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c) {
            T term = 0;
            ANYCL_UNROLL
            for (int r = 0; r < ANYCL_ROWS; ++r)
                term += anycl_times(anycl_conjugate(elements[r][0]), elements[r][c]);
            terms[c][member] = term;
        }
        anycl_gather_shares(terms, shares, ANYCL_WIDTH);
        const T dot = anycl_total(shares, ANYCL_WIDTH, member % ANYCL_WIDTH);
        const anycl_reflection reflection =
            anycl_reflection_for(heads[0], anycl_real(anycl_total(shares, ANYCL_WIDTH, 0)));
        if (member < ANYCL_WIDTH)
            weights[member] = anycl_weight_for(reflection, heads[member], dot);
        barrier(CLK_LOCAL_MEM_FENCE);

        if (member <= column && height > 0)
            ANYCL_AT(strip, member, column) = member == column ? reflection.diagonal : front;
        if (member == column && height > 0) ANYCL_AT(tau, column, 0) = reflection.tau;
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS; ++r) {
            const int row = r * ANYCL_TEAM + member;
            const T v = r == 0 && row == column ? anycl_from_real(1)
                                                : anycl_times(elements[r][0], reflection.scale);
            if (row >= column && row < height) ANYCL_AT(vector, row, column) = v;
            ANYCL_UNROLL
            for (int c = 1; c < ANYCL_WIDTH; ++c)
                elements[r][c - 1] = anycl_less_product(elements[r][c], v, weights[c]);
            elements[r][ANYCL_WIDTH - 1] = 0;
        }
    }
}

ANYCL_GROUP_INLINE void anycl_load_column(T* own, anycl_matrix matrix, int column, int height) {
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + anycl_member();
        own[r] = row < height ? ANYCL_AT(matrix, row, column) : (T)0;
    }
}

// Applies the adjoints of `width` reflections, in turn, to each of the targets' columns.
ANYCL_GROUP_KERNEL void anycl_spread_reflections(global T* targets, anycl_layout target_layout,
                                                 global T* vectors, anycl_layout vector_layout,
                                                 global T* taus, anycl_layout tau_layout,
                                                 long count, int full_height, int width,
                                                 int columns) {
    local anycl_terms terms[ANYCL_TEAMS];
    local T shares[ANYCL_TEAMS][ANYCL_SHARES];
    const long index = anycl_team_task() / columns;
    const int column = anycl_team_task() - index * columns;
    const int height = index < count ? full_height : 0;
    const anycl_matrix target = anycl_column_major(targets, target_layout, index);
    const anycl_matrix vector = anycl_column_major(vectors, vector_layout, index);
    const anycl_matrix taus_of_strip = anycl_matrix_of(taus, tau_layout, index);

    T own[ANYCL_ROWS];
    T v[ANYCL_ROWS];
    anycl_load_column(own, target, column, height);
    anycl_load_column(v, vector, 0, height);
    ANYCL_ROLLED
    for (int j = 0; j < width; ++j) {
        // These loads arrive while the team sums.
        const T tau = height > 0 ? ANYCL_AT(taus_of_strip, j, 0) : (T)0;
        T next[ANYCL_ROWS];
        anycl_load_column(next, vector, j + 1, j + 1 < width ? height : 0);
        T term = 0;
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS; ++r) term += anycl_times(anycl_conjugate(v[r]), own[r]);
        terms[anycl_team()][anycl_member()] = term;
        anycl_gather_shares(terms + anycl_team(), shares[anycl_team()], 1);
        const T weight = anycl_times(anycl_conjugate(tau), anycl_total(shares[anycl_team()], 1, 0));
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS; ++r) {
            own[r] = anycl_less_product(own[r], v[r], weight);
            v[r] = next[r];
        }
    }
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + anycl_member();
        if (row < height) ANYCL_AT(target, row, column) = own[r];
    }
}
