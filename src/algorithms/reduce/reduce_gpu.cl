// In the GPU variant of a reduction, a work-group takes a few outputs, with `lanes` work-items for
// each. To coalesce the loads, adjacent work-items are lanes of one output in a reduction along
// rows, and otherwise belong to different outputs. The host defines:
//   ANYCL_GROUP           the largest size of a work-group
//   ANYCL_IN_FLIGHT       how many vectors a work-item loads before it needs the first
//   ANYCL_REPEATS_LOADS   whether an element may be mapped twice, which saves a loop for the tail
//   ANYCL_ITEMS           how many rows of ANYCL_FIXED_COUNT elements a work-item takes
//   ANYCL_MERGES_AT_ONCE  whether an output's last work-group merges its splits

// Intel's compiler never finishes the long chain of choices that unrolling would make.
#if ANYCL_FINDS_POSITION && defined(__INTEL_LLVM_COMPILER)
#undef ANYCL_UNROLL
#define ANYCL_UNROLL _Pragma("unroll 1")
#endif

ANYCL_INLINE anycl_total anycl_append_element(anycl_values values, anycl_total total,
                                              anycl_cursor origin, const anycl_indexer* indexer,
                                              anycl_index index) {
    const anycl_cursor cursor = anycl_seek(origin, indexer, ANYCL_KEPT, ANYCL_RANK, index);
    return anycl_append(values, total, anycl_map(values, cursor, index, indexer->count), index);
}

#if ANYCL_VECTOR_WIDTH == 1
#define anycl_append_vector anycl_append_element
#else
// Adds the vector that starts at the element `first`.
ANYCL_INLINE anycl_total anycl_append_vector(anycl_values values, anycl_total total,
                                             anycl_cursor origin, const anycl_indexer* indexer,
                                             anycl_index first) {
    anycl_values each[ANYCL_VECTOR_WIDTH];
    anycl_load_vectors(each, values, origin, indexer, ANYCL_KEPT, first);
#if ANYCL_FINDS_POSITION
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_VECTOR_WIDTH; ++k) {
        total =
            anycl_append(values, total, anycl_body(&each[k], first + k, indexer->count), first + k);
    }
    return total;
#else
    // A vector is added up on its own, which shortens the chain of rounding errors.
    anycl_term sum = anycl_body(&each[0], first, indexer->count);
    ANYCL_UNROLL
    for (int k = 1; k < ANYCL_VECTOR_WIDTH; ++k)
        sum = anycl_combine(sum, anycl_body(&each[k], first + k, indexer->count));
    return anycl_combine(total, sum);
#endif
}
#endif

// Reduces this work-item's share of one output's `count` elements: every `step`th vector from
// `first` on. The loads of ANYCL_IN_FLIGHT vectors overlap in time.
ANYCL_INLINE anycl_total anycl_reduce_strided(anycl_values values, anycl_cursor origin,
                                              const anycl_indexer* indexer, anycl_index count,
                                              anycl_index first, anycl_index step) {
    anycl_total total = anycl_empty_total(values);
    const anycl_index vectors = count / ANYCL_VECTOR_WIDTH;
    anycl_index next = first;
#if ANYCL_REPEATS_LOADS
    for (; next < vectors; next += ANYCL_IN_FLIGHT * step) {
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_IN_FLIGHT; ++k) {
            const int exists = next + k * step < vectors;
            const anycl_index taken = exists ? next + k * step : next;
            const anycl_total more =
                anycl_append_vector(values, total, origin, indexer, taken * ANYCL_VECTOR_WIDTH);
            total = exists ? more : total;
        }
    }
#else
    for (; next + (ANYCL_IN_FLIGHT - 1) * step < vectors; next += ANYCL_IN_FLIGHT * step) {
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_IN_FLIGHT; ++k) {
            total = anycl_append_vector(values, total, origin, indexer,
                                        (next + k * step) * ANYCL_VECTOR_WIDTH);
        }
    }
    for (; next < vectors; next += step)
        total = anycl_append_vector(values, total, origin, indexer, next * ANYCL_VECTOR_WIDTH);
#endif
#if ANYCL_VECTOR_WIDTH > 1
    for (anycl_index rest = vectors * ANYCL_VECTOR_WIDTH + first; rest < count; rest += step)
        total = anycl_append_element(values, total, origin, indexer, rest);
#endif
    return total;
}

#if ANYCL_FIXED_COUNT

// A work-item reduces ANYCL_ITEMS short rows alone. All loads precede the stores, so that they
// overlap in time.
ANYCL_INLINE void anycl_reduce_short_rows(anycl_values values, anycl_cursor origin,
                                          const anycl_indexer* indexer, anycl_index outputs) {
    const anycl_index group = get_local_size(0);
    const anycl_index first = (anycl_global_id() - get_local_id(0)) * ANYCL_ITEMS + get_local_id(0);
    anycl_cursor cursors[ANYCL_ITEMS];
    anycl_total totals[ANYCL_ITEMS];
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_ITEMS; ++k) {
        // Past the end the last row is reduced again, as a branch would separate the loads.
        cursors[k] =
            anycl_seek(origin, indexer, 0, ANYCL_KEPT, min(first + k * group, outputs - 1));
        totals[k] = anycl_reduce_strided(values, cursors[k], indexer, ANYCL_FIXED_COUNT, 0, 1);
    }
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_ITEMS; ++k) {
        if (first + k * group < outputs) anycl_store_result(values, cursors[k], totals[k]);
    }
}

#define ANYCL_RUN(merges) \
    ANYCL_BEGIN;          \
    anycl_reduce_short_rows(values, origin, &indexer, plan.outputs)
ANYCL_KERNELS

#else

// Merges every `step`th of an output's partial results from `first` on. Several loads are in flight
// at once, because this launch is latency-bound.
ANYCL_INLINE anycl_total anycl_merge_splits(anycl_values values, global const anycl_total* partials,
                                            uint splits, uint first, uint step) {
    anycl_total total = anycl_empty_total(values);
    for (; first < splits; first += 8 * step) {
        anycl_total each[8];
        ANYCL_UNROLL
        for (uint k = 0; k < 8; ++k) {
            const uint split = first + k * step;
            each[k] = split < splits ? partials[split] : anycl_empty_total(values);
        }
        ANYCL_UNROLL
        for (uint k = 0; k < 8; ++k) total = anycl_merge(values, total, each[k]);
    }
    return total;
}

// Leaves each output's result with its first lane. The lanes of an output are `spacing` work-items
// apart. Eight lanes merge at a time, because the barriers dominate the cost.
ANYCL_INLINE anycl_total anycl_merge_lanes(anycl_values values, local anycl_total* shared,
                                           anycl_total total, uint lane, uint lanes, uint spacing) {
    const uint item = get_local_id(0);
    while (lanes > 1) {
        const uint left = max(lanes / 8, 1u);
        if (lane >= left && lane < lanes) shared[item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < left) {
            ANYCL_UNROLL
            for (uint k = 1; k < 8; ++k) {
                if (k * left < lanes)
                    total = anycl_merge(values, total, shared[item + k * left * spacing]);
            }
        }
        lanes = left;
    }
    return total;
}

#if ANYCL_MERGES_AT_ONCE

// A work-group takes one split of one output, and counts its arrival. The last to arrive sees the
// partial results of all others through the two fences, and leaves the counter at zero again.
kernel void ANYCL_NAME(anycl_plan plan, global anycl_total* partials, global uint* arrivals,
                       ANYCL_PARAMETERS) {
    local anycl_total shared[ANYCL_GROUP];
    local int is_last;
    ANYCL_BEGIN;
    const uint lane = get_local_id(0);
    const uint splits = plan.splits;
    const uint split = (uint)anycl_group_id() / (uint)plan.outputs;
    const uint output = (uint)anycl_group_id() - split * (uint)plan.outputs;
    origin = anycl_seek(origin, &indexer, 0, ANYCL_KEPT, output);
    partials += output * plan.splits;

    anycl_total total = anycl_reduce_strided(values, origin, &indexer, indexer.count,
                                             split * ANYCL_GROUP + lane, splits * ANYCL_GROUP);
    total = anycl_merge_lanes(values, shared, total, lane, ANYCL_GROUP, 1);
    if (lane == 0) {
        partials[split] = total;
        __asm__ volatile("membar.gl;" ::: "memory");
        is_last = atomic_inc(arrivals + output) == splits - 1;
        if (is_last) __asm__ volatile("membar.gl;" ::: "memory");
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!is_last) return;

    total = anycl_merge_splits(values, partials, splits, lane, ANYCL_GROUP);
    total = anycl_merge_lanes(values, shared, total, lane, ANYCL_GROUP, 1);
    if (lane != 0) return;
    anycl_store_result(values, origin, total);
    arrivals[output] = 0;
}

#else

ANYCL_INLINE void anycl_reduce(anycl_values values, anycl_cursor origin,
                               const anycl_indexer* indexer, anycl_plan plan, int merges,
                               global anycl_total* partials, local anycl_total* shared) {
    const uint lanes = plan.lanes;
    const uint splits = plan.splits;
    const uint lane_bits = 31 - clz(lanes);
    const uint width = (uint)get_local_size(0) >> lane_bits;
    const uint width_bits = 31 - clz(width);
    const uint item = get_local_id(0);
    const int has_adjacent_lanes = ANYCL_ALONG_ROWS || merges;
    const uint lane = has_adjacent_lanes ? item & (lanes - 1) : item >> width_bits;
    const uint column = has_adjacent_lanes ? item >> lane_bits : item & (width - 1);
    const uint tiles = (plan.outputs + width - 1) >> width_bits;
    const uint split = splits == 1 ? 0 : (uint)anycl_group_id() / tiles;
    const anycl_index output =
        (anycl_index)((uint)anycl_group_id() - split * tiles) * width + column;

    origin = anycl_seek(origin, indexer, 0, ANYCL_KEPT, output);
    partials += output * plan.splits;
    anycl_total total = anycl_empty_total(values);
    if (output < plan.outputs) {
        total = merges ? anycl_merge_splits(values, partials, splits, lane, lanes)
                       : anycl_reduce_strided(values, origin, indexer, indexer->count,
                                              split * lanes + lane, splits * lanes);
    }
    total = anycl_merge_lanes(values, shared, total, lane, lanes, has_adjacent_lanes ? 1 : width);
    if (lane != 0 || output >= plan.outputs) return;
    if (splits == 1 || merges) {
        anycl_store_result(values, origin, total);
    } else {
        partials[split] = total;
    }
}

#define ANYCL_RUN(merges)                  \
    local anycl_total shared[ANYCL_GROUP]; \
    ANYCL_BEGIN;                           \
    anycl_reduce(values, origin, &indexer, plan, merges, partials, shared)
ANYCL_KERNELS

#endif
#endif
