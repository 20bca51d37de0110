// LU with partial pivoting goes from strip to strip of at most ANYCL_WIDTH columns. Each column
// needs a search of all its rows, and a launch for each would take longer than the arithmetic. So
// one team holds a whole strip in registers, with ANYCL_ROWS rows in each work-item. A second launch
// then takes the strip's effects to the other columns, with many work-groups.
//
// A strip's `moves` say how its pivoting moved rows, which count from the top of the strip. The
// first ANYCL_WIDTH say where each top row came from, and the others where each former top row went.

typedef struct {
    P size;
    int place;
} anycl_candidate;

ANYCL_GROUP_INLINE anycl_candidate anycl_better(anycl_candidate a, anycl_candidate b) {
    if (b.size > a.size || (b.size == a.size && b.place < a.place)) a = b;
    return a;
}

ANYCL_GROUP_INLINE anycl_candidate anycl_candidate_of_lane(local anycl_candidate* scratch,
                                                           anycl_candidate value, uint lane) {
    ANYCL_SHUFFLE(anycl_candidate);
}

// A barrier must separate two calls.
ANYCL_GROUP_INLINE anycl_candidate anycl_best_of_team(local anycl_candidate* scratch,
                                                      anycl_candidate best) {
    ANYCL_UNROLL_STEPS
    for (uint distance = 1; distance < min(ANYCL_TEAM, ANYCL_WARP); distance *= 2)
        best = anycl_better(best, anycl_candidate_of_lane(scratch, best, anycl_lane() ^ distance));
#if ANYCL_TEAM > ANYCL_WARP
    if (anycl_lane() == 0) scratch[anycl_warp()] = best;
    barrier(CLK_LOCAL_MEM_FENCE);
    ANYCL_UNROLL
    for (int warp = 0; warp < ANYCL_TEAM / ANYCL_WARP; ++warp)
        best = anycl_better(best, scratch[anycl_team() * (ANYCL_TEAM / ANYCL_WARP) + warp]);
#endif
    return best;
}

// This struct lives in registers. Rows stay with their work-item, and exchange only their places.
// A row that the matrix lacks has the place -1.
typedef struct {
    T elements[ANYCL_ROWS][ANYCL_WIDTH];
    int places[ANYCL_ROWS];
} anycl_own_rows;

// Eliminates one column, and returns whether two rows were exchanged for it.
ANYCL_GROUP_INLINE bool anycl_eliminate(anycl_own_rows* own, int column, local T* pivot_row,
                                        local anycl_candidate* scratch) {
    anycl_candidate best = {-1, column};
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        // A NaN becomes the pivot, so that it is never hidden behind a zero.
        const P size = anycl_size(own->elements[r][column]);
        const anycl_candidate candidate = {isnan(size) ? INFINITY : size, own->places[r]};
        if (candidate.place >= column) best = anycl_better(best, candidate);
    }
    best = anycl_best_of_team(scratch, best);

    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        if (own->places[r] == best.place) {
            ANYCL_UNROLL
            for (int c = column; c < ANYCL_WIDTH; ++c) pivot_row[c] = own->elements[r][c];
            own->places[r] = column;
        } else if (own->places[r] == column) {
            own->places[r] = best.place;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        if (own->places[r] <= column || best.size == 0) continue;
        const T multiplier = anycl_over(own->elements[r][column], pivot_row[column]);
        own->elements[r][column] = multiplier;
        ANYCL_UNROLL
        for (int c = column + 1; c < ANYCL_WIDTH; ++c)
            own->elements[r][c] -= anycl_times(multiplier, pivot_row[c]);
    }
    return best.place != column;
}

// Factors the `width` columns from `first` on. The first strip initialises the permutations and
// their signs, and the others update them.
ANYCL_GROUP_KERNEL void anycl_factor_strip(global T* memory, anycl_layout layout, long count,
                                           int order, int first, int width,
                                           global int* permutations, global int* signs,
                                           global int* moves) {
    local anycl_candidate scratch[ANYCL_SCRATCH_SIZE];
    // The columns take turns with two buffers, which saves a barrier.
    local T pivot_rows[2][ANYCL_TEAMS][ANYCL_WIDTH];
    const long index = anycl_team_task();
    const int height = index < count ? order - first : 0;
    const anycl_matrix strip =
        anycl_part_from(anycl_matrix_of(memory, layout, index), first, first);

    anycl_own_rows own;
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + anycl_member();
        own.places[r] = row < height ? row : -1;
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c)
            own.elements[r][c] = row < height && c < width ? ANYCL_AT(strip, row, c) : (T)0;
    }

    int sign = 1;
    ANYCL_UNROLL
    for (int column = 0; column < ANYCL_WIDTH; ++column) {
        if (column == width) break;
        if (anycl_eliminate(&own, column, pivot_rows[column % 2][anycl_team()], scratch))
            sign = -sign;
    }

    global int* permutation = permutations + index * order + first;
    int origins[ANYCL_ROWS];
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + anycl_member();
        origins[r] = first > 0 && row < height ? permutation[row] : row;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + anycl_member();
        const int place = own.places[r];
        if (place < 0) continue;
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c) {
            if (c < width) ANYCL_AT(strip, place, c) = own.elements[r][c];
        }
        permutation[place] = origins[r];
        if (row == 0) signs[index] = first > 0 ? signs[index] * sign : sign;
        if (width == order) continue;
        if (place < width) moves[index * 2 * ANYCL_WIDTH + place] = row;
        if (row < width) moves[(index * 2 + 1) * ANYCL_WIDTH + row] = place;
    }
}

// Subtracts the strip's multipliers, times the finished top of a column, from the rest of it.
ANYCL_GROUP_INLINE void anycl_update_below(anycl_matrix column, anycl_matrix strip, int height,
                                           int width, local const T* top) {
    T updated[ANYCL_ROWS];
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        // No load depends on a condition of its row, so all of them can be in flight together.
        const int row = min(r * ANYCL_GROUP + (int)anycl_work_item(), height - 1);
        updated[r] = 0;
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_WIDTH; ++c)
            updated[r] += anycl_times(c < width ? ANYCL_AT(strip, row, c) : (T)0, top[c]);
    }
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_GROUP + anycl_work_item();
        updated[r] = row >= width && row < height ? ANYCL_AT(column, row, 0) - updated[r] : (T)0;
    }
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_GROUP + anycl_work_item();
        if (row >= width && row < height) ANYCL_AT(column, row, 0) = updated[r];
    }
}

// Moves the rows of all other columns as the strip's have moved, and applies the strip's
// eliminations to the next `updates` columns. Each of those has a work-group, and the rest share.
ANYCL_GROUP_KERNEL void anycl_spread_strip(global T* memory, anycl_layout layout, int groups,
                                           int order, int first, int width, int updates,
                                           global const int* moves) {
    local T top[ANYCL_WIDTH];
    const long index = anycl_group_id() / groups;
    const int group = anycl_group_id() % groups;
    const int item = anycl_work_item();
    const int row = item % ANYCL_WIDTH;
    const bool is_updated = group < updates;
    const int other = (group - updates) * (ANYCL_GROUP / ANYCL_WIDTH) + item / ANYCL_WIDTH;
    const int number =
        is_updated ? first + width + group : other + (other < first ? 0 : width + updates);
    const bool has_row = is_updated ? item < width : row < width && number < order;
    const anycl_matrix matrix = anycl_matrix_of(memory, layout, index);
    const anycl_matrix strip = anycl_part_from(matrix, first, first);
    const anycl_matrix column = anycl_part_from(matrix, first, number);

    T multipliers[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c)
        multipliers[c] = is_updated && has_row && c < row ? ANYCL_AT(strip, row, c) : (T)0;
    const int source = has_row ? moves[index * 2 * ANYCL_WIDTH + row] : 0;
    const int target = has_row ? moves[(index * 2 + 1) * ANYCL_WIDTH + row] : 0;
    T arriving = has_row ? ANYCL_AT(column, source, 0) : (T)0;
    const T leaving = target >= width ? ANYCL_AT(column, row, 0) : (T)0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (target >= width) ANYCL_AT(column, target, 0) = leaving;
    barrier(CLK_GLOBAL_MEM_FENCE);

    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c) {
        if (!is_updated) break;
        if (item == c) top[c] = arriving;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_row && c < row) arriving -= anycl_times(multipliers[c], top[c]);
    }
    if (has_row) ANYCL_AT(column, row, 0) = arriving;
    if (is_updated) anycl_update_below(column, strip, order - first, width, top);
}
