// Sliding sums in float64 on NVIDIA's tensor cores. The windows of a tile are the elements of a
// square of SIDE rows, which is a matrix product: with s the signal from the tile's first window
// on, and t the taps,
//
//     sum[SIDE * row + column] = the sum over m of s[SIDE * row + m] * t[m - column].
//
// Neither matrix is stored. The lanes read their factors from the two vectors, in local memory.
// Each warp sums the whole square, for its share of the depth m. The products are those of the
// direct sums, and others with a zero that pads a vector.

#define SIDE 32
#define TILE (SIDE * SIDE)
#define WARPS (GROUP / 32)
// The padding of the signal's rows avoids bank conflicts.
#define PITCH (SIDE + 4)
// So much depth is summed apart and then added to the totals, which keeps rounding errors small.
#define SEGMENT (16 * BLOCK)

// Of each 8 by 8 sums, a lane has two neighbours in the row `lane / 4`.
typedef double anycl_sums_in_row[SIDE / 4];

// Copies `count` elements from `first` on, with zeros for those outside the vector.
ANYCL_INLINE void anycl_stage(local double* staged, int pitch, int count,
                              global const double* vector, long stride, long size, long first) {
    const int begin = (int)clamp(-first, 0L, (long)count);
    const int end = (int)clamp(size - first, 0L, (long)count);
    ANYCL_UNROLL for (int i = 0; i < count; i += GROUP) {
        const int at = i + get_local_id(0);
        const double element = begin <= at && at < end ? vector[(first + at) * stride] : 0;
        if (at < count) staged[at / SIDE * pitch + at % SIDE] = element;
    }
}

// Adds SIDE of the depth, given this lane's first factors.
ANYCL_INLINE void anycl_multiply_square(anycl_sums_in_row* sums, local const double* signal,
                                        local const double* taps) {
    ANYCL_UNROLL for (int m = 0; m < SIDE; m += 4) {
        ANYCL_UNROLL for (int i = 0; i < SIDE / 8; i += 2) {
            const double rows[2] = {signal[8 * i * PITCH + m], signal[8 * (i + 1) * PITCH + m]};
            ANYCL_UNROLL for (int j = 0; j < SIDE / 8; ++j) {
                const double tap = taps[m - 8 * j];
                anycl_mma(&sums[i][2 * j], &sums[i + 1][2 * j], rows, &tap);
            }
        }
    }
}

// The warps take turns, so that the order of the additions is always the same.
ANYCL_INLINE void anycl_add_to_totals(local double* totals, anycl_sums_in_row* sums) {
    const int lane = get_local_id(0) % 32;
    local double* own = totals + lane / 4 * SIDE + lane % 4 * 2;
    for (int warp = 0; warp < WARPS; ++warp) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) / 32 != warp) continue;
        ANYCL_UNROLL for (int i = 0; i < SIDE / 8; ++i) {
            ANYCL_UNROLL for (int j = 0; j < SIDE / 4; ++j) {
                own[8 * i * SIDE + j / 2 * 8 + j % 2] += sums[i][j];
            }
        }
    }
}

// Sums the taps from `begin` up to `end` for the window that starts at `position`, without padding.
ANYCL_INLINE double anycl_direct_sum(global const double* signal, global const double* taps,
                                     anycl_sliding_plan plan, long position, long begin, long end) {
    end = min(end, min(plan.taps_size, plan.signal_size - position));
    double sum = 0;
    for (long k = max(begin, max(-position, 0L)); k < end && !isnan(sum); ++k)
        sum += signal[position + k] * taps[k * plan.taps_stride];
    return sum;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void anycl_sliding_sums_mma(
    global const double* signal, global const double* taps, global double* results,
    anycl_sliding_plan plan, long groups) {
    local double staged_signal[(TILE + BLOCK) / SIDE * PITCH];
    local double staged_taps[SIDE + BLOCK];
    local double totals[TILE];
    const int item = get_local_id(0);
    const int lane = item % 32;
    const long split = anycl_group_id() / groups;
    const long window = (anycl_group_id() - split * groups) * TILE;
    const long position = plan.first + window;
    const long split_begin = split * plan.taps_per_split;
    const long split_end = min(split_begin + plan.taps_per_split, plan.taps_size + SIDE - 1);
    // Outside this depth, no window of the tile meets the signal.
    const long begin = max(split_begin, -position - TILE);
    const long end = min(split_end, plan.signal_size - position);
    signal += plan.signal_offset;
    taps += plan.taps_offset;
    for (int i = item; i < TILE; i += GROUP) totals[i] = 0;

    for (long segment = begin / SIDE * SIDE; segment < end; segment += SEGMENT) {
        anycl_sums_in_row sums[SIDE / 8] = {{0}};
        for (long m = segment; m < min(segment + SEGMENT, end); m += BLOCK) {
            barrier(CLK_LOCAL_MEM_FENCE);
            anycl_stage(staged_signal, PITCH, TILE + BLOCK, signal, 1, plan.signal_size,
                        position + m);
            anycl_stage(staged_taps, SIDE, SIDE + BLOCK, taps, plan.taps_stride, plan.taps_size,
                        m - SIDE);
            barrier(CLK_LOCAL_MEM_FENCE);
            const int squares = (int)(min((long)BLOCK, end - m) + SIDE - 1) / SIDE;
            for (int square = item / 32; square < squares; square += WARPS) {
                anycl_multiply_square(sums, staged_signal + (square + lane / 4) * PITCH + lane % 4,
                                      staged_taps + (square + 1) * SIDE + lane % 4 - lane / 4);
            }
        }
        anycl_add_to_totals(totals, sums);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // A padding zero changes a sum only if it meets an infinity or a NaN, and then makes it NaN.
    for (int i = item; i < TILE && window + i < plan.count; i += GROUP) {
        const int column = i % SIDE;
        results[split * plan.count + window + i] =
            isnan(totals[i]) ? anycl_direct_sum(signal, taps, plan, position + i,
                                                split_begin - column, split_end - column)
                             : totals[i];
    }
}
