// LU with partial pivoting goes from strip to strip of at most ANYCL_WIDTH columns. Each column
// needs a search of all its rows, and a launch for each would take longer than the arithmetic. So
// one team holds a whole strip in registers, with ANYCL_ROWS rows in each work-item. A second
// launch then takes the strip's effects to the other columns, with many work-groups.
//
// A strip's `moves` say how its pivoting moved rows, which count from the top of the strip. The
// first ANYCL_WIDTH say where each top row came from, and the others where each former top row
// went.

// A candidate for the pivot has its size in the high bits, and in the low ones the complement of
// its place. So the greatest is the first of those that are largest in their leading 32 bits of
// precision, and a NaN is never hidden behind a zero.
typedef ulong anycl_candidate;
#define ANYCL_PLACE_MASK 0xFFFFFUL

ANYCL_GROUP_INLINE anycl_candidate anycl_candidate_of(T element, int place) {
    const union {
        P size;
        ulong wide;
        uint narrow;
    } bits = {anycl_size(element)};
    const ulong size = sizeof(P) == 8 ? bits.wide : (ulong)bits.narrow << 32;
    return (size | ANYCL_PLACE_MASK) ^ (uint)place;
}

ANYCL_GROUP_INLINE anycl_candidate anycl_candidate_of_lane(local anycl_candidate* scratch,
                                                           anycl_candidate value, uint lane) {
    ANYCL_SHUFFLE(anycl_candidate);
}

// Returns the place of the team's best candidate. A barrier must separate two calls.
ANYCL_GROUP_INLINE int anycl_best_of_team(local anycl_candidate* scratch, anycl_candidate best) {
    ANYCL_UNROLL_STEPS
    for (uint distance = 1; distance < ANYCL_TEAM && distance < ANYCL_WARP; distance *= 2)
        best = max(best, anycl_candidate_of_lane(scratch, best, anycl_lane() ^ distance));
#if ANYCL_TEAM > ANYCL_WARP
    if (anycl_lane() == 0) scratch[anycl_warp()] = best;
    barrier(CLK_LOCAL_MEM_FENCE);
    ANYCL_UNROLL
    for (int warp = 0; warp < ANYCL_TEAM / ANYCL_WARP; ++warp)
        best = max(best, scratch[anycl_team() * (ANYCL_TEAM / ANYCL_WARP) + warp]);
#endif
    return ~best & ANYCL_PLACE_MASK;
}

// This struct lives in registers. Rows stay with their work-item, and exchange only their places.
// A row that the matrix lacks has the place -1.
typedef struct {
    T elements[ANYCL_ROWS][ANYCL_WIDTH];
    int places[ANYCL_ROWS];
} anycl_own_rows;

// Eliminates the column at the front of the registers, and rotates it to their back. It returns
// whether two rows were exchanged.
ANYCL_GROUP_INLINE bool anycl_eliminate(anycl_own_rows* own, int column, local T* pivot_row,
                                        local anycl_candidate* scratch) {
    anycl_candidate best = 0;
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const anycl_candidate candidate = anycl_candidate_of(own->elements[r][0], own->places[r]);
        best = max(best, own->places[r] >= column ? candidate : 0);
    }
    const int pivot_place = anycl_best_of_team(scratch, best);

    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int place = own->places[r];
        if (place == pivot_place) {
            ANYCL_UNROLL
            for (int c = 0; c < ANYCL_WIDTH; ++c) pivot_row[c] = own->elements[r][c];
        }
        own->places[r] = place == pivot_place ? column : place == column ? pivot_place : place;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The zeros spare the finished columns.
    T factors[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_WIDTH; ++c) {
        const T factor = pivot_row[c];
        factors[c] = c < ANYCL_WIDTH - column ? factor : (T)0;
    }
    const anycl_divisor pivot =
        anycl_divisor_of(anycl_size(factors[0]) == 0 ? anycl_from_real(1) : factors[0]);
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const bool is_below = own->places[r] > column;
        const T front = own->elements[r][0];
        const T multiplier = anycl_over(is_below ? front : (T)0, pivot);
        ANYCL_UNROLL
        for (int c = 1; c < ANYCL_WIDTH; ++c)
            own->elements[r][c - 1] =
                anycl_less_product(own->elements[r][c], multiplier, factors[c]);
        own->elements[r][ANYCL_WIDTH - 1] = is_below ? multiplier : front;
    }
    return pivot_place != column;
}

// Stores each row at its place. The `width` columns have rotated to the back of the registers.
ANYCL_GROUP_INLINE void anycl_store_rows(const anycl_own_rows* own, anycl_matrix strip, int width) {
    global T* column = &ANYCL_AT(strip, 0, width);
    ANYCL_UNROLL
    for (int c = ANYCL_WIDTH - 1; c >= 0; --c) {
        column -= strip.column_stride;
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS; ++r) {
            if (c >= ANYCL_WIDTH - width && own->places[r] >= 0)
                column[own->places[r]] = own->elements[r][c];
        }
    }
}

// Factors the `width` columns from `first` on. The first strip initialises the permutations and
// their signs, and the others update them.
ANYCL_GROUP_KERNEL void anycl_factor_strip(global T* memory, anycl_layout layout, long count,
                                           int order, int first, int width,
                                           global int* permutations, global int* signs,
                                           global int* moves) {
    local anycl_candidate scratch[ANYCL_SCRATCH_SIZE];
    // The columns take turns with two buffers, which saves a barrier.
    local T pivot_rows[2][ANYCL_TEAMS][ANYCL_WIDTH] __attribute__((aligned(16)));
    const long index = anycl_team_task();
    const int height = index < count ? order - first : 0;
    const anycl_matrix strip =
        anycl_part_from(anycl_column_major(memory, layout, index), first, first);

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
    ANYCL_ROLLED
    for (int column = 0; column < width; ++column) {
        if (anycl_eliminate(&own, column, pivot_rows[column % 2][anycl_team()], scratch))
            sign = -sign;
    }

    barrier(CLK_GLOBAL_MEM_FENCE);
    anycl_store_rows(&own, strip, width);

    global int* permutation = permutations + index * order + first;
    int origins[ANYCL_ROWS];
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const int row = r * ANYCL_TEAM + anycl_member();
        origins[r] = first > 0 && row < height ? permutation[row] : row;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (height == 0) return;

    global int* sources = moves + index * 2 * ANYCL_WIDTH;
    const uint recorded = width < order ? width : 0;
    ANYCL_UNROLL
    for (int r = 0; r < ANYCL_ROWS; ++r) {
        const uint place = own.places[r];
        if (own.places[r] >= 0) permutation[place] = origins[r];
        if (place < recorded) sources[place] = r * ANYCL_TEAM + anycl_member();
    }
    if (anycl_member() < recorded) sources[ANYCL_WIDTH + anycl_member()] = own.places[0];
    if (anycl_member() == 0) signs[index] = first > 0 ? signs[index] * sign : sign;
}

#define ANYCL_ROWS_IN_FLIGHT (ANYCL_ROWS < 16 ? ANYCL_ROWS : 16)

// Subtracts the multipliers of a strip of full width, times the finished top of a column, from the
// rest of that column. In place of a row that the matrix lacks, a work-item loads its first again,
// because loads under a condition would wait for each other.
ANYCL_GROUP_INLINE void anycl_update_below(anycl_matrix column, anycl_matrix strip, int height,
                                           local const T* top) {
    ANYCL_ROLLED
    for (int first = ANYCL_WIDTH + anycl_work_item(); first < height;
         first += ANYCL_ROWS_IN_FLIGHT * ANYCL_GROUP) {
        T updated[ANYCL_ROWS_IN_FLIGHT];
        T multipliers[ANYCL_ROWS_IN_FLIGHT][ANYCL_WIDTH];
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS_IN_FLIGHT; ++r) {
            const int row = first + r * ANYCL_GROUP < height ? first + r * ANYCL_GROUP : first;
            updated[r] = ANYCL_AT(column, row, 0);
            ANYCL_UNROLL
            for (int c = 0; c < ANYCL_WIDTH; ++c) multipliers[r][c] = ANYCL_AT(strip, row, c);
        }
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS_IN_FLIGHT; ++r) {
            ANYCL_UNROLL
            for (int c = 0; c < ANYCL_WIDTH; ++c)
                updated[r] = anycl_less_product(updated[r], multipliers[r][c], top[c]);
        }
        ANYCL_UNROLL
        for (int r = 0; r < ANYCL_ROWS_IN_FLIGHT; ++r) {
            const int row = first + r * ANYCL_GROUP;
            if (row < height) ANYCL_AT(column, row, 0) = updated[r];
        }
    }
}

// Moves the rows of all other columns as the strip's have moved, and applies the strip's
// eliminations to the next `updates` columns. Each of those has a work-group, and the rest share.
// Only a strip of full width has such columns.
ANYCL_GROUP_KERNEL void anycl_spread_strip(global T* memory, anycl_layout layout, int groups,
                                           int order, int first, int width, int updates,
                                           global const int* moves) {
    local T multipliers[ANYCL_WIDTH][ANYCL_WIDTH];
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
    const anycl_matrix matrix = anycl_column_major(memory, layout, index);
    const anycl_matrix strip = anycl_part_from(matrix, first, first);
    const anycl_matrix column = anycl_part_from(matrix, first, number);

    for (int c = item / ANYCL_WIDTH; is_updated && c < row && row < width;
         c += ANYCL_GROUP / ANYCL_WIDTH)
        multipliers[c][row] = ANYCL_AT(strip, row, c);
    const int source = has_row ? moves[index * 2 * ANYCL_WIDTH + row] : 0;
    const int target = has_row ? moves[(index * 2 + 1) * ANYCL_WIDTH + row] : 0;
    T arriving = has_row ? ANYCL_AT(column, source, 0) : (T)0;
    const T leaving = target >= width ? ANYCL_AT(column, row, 0) : (T)0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (target >= width) ANYCL_AT(column, target, 0) = leaving;
    barrier(CLK_GLOBAL_MEM_FENCE);

    ANYCL_ROLLED
    for (int c = 0; c < (is_updated ? ANYCL_WIDTH : 0); ++c) {
        if (item == c) top[c] = arriving;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_row && c < row)
            arriving = anycl_less_product(arriving, multipliers[c][row], top[c]);
    }
    if (has_row) ANYCL_AT(column, row, 0) = arriving;
    if (is_updated) anycl_update_below(column, strip, order - first, top);
}
