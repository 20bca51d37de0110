// In the GPU variant of a reduction, a work-group takes a few outputs, with `lanes` work-items for
// each. To coalesce the loads, adjacent work-items are lanes of one output in a reduction along
// rows, and otherwise belong to different outputs.

// Leaves each output's result with its first lane. The lanes of an output are `spacing` work-items
// apart. Eight lanes merge at a time, because the barriers dominate the cost.
ANYCL_INLINE anycl_total anycl_merge_lanes(anycl_values values, local anycl_total* shared,
                                           anycl_total total, uint lane, uint lanes, uint spacing) {
    const uint item = get_local_id(0);
    while (lanes > 1) {
        const uint left = max(lanes / 8, 1u);
        if (lane >= left && lane < lanes) shared[item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        ANYCL_UNROLL
        for (uint k = 1; k < 8; ++k) {
            if (lane < left && k * left < lanes)
                total = anycl_combine(total, shared[item + k * left * spacing]);
        }
        lanes = left;
    }
    return total;
}

#define ANYCL_ACCUMULATORS 4

// Reduces this work-item's share of one output: every `step`th vector from `first` on. Several
// loads are in flight at once, and several accumulators keep the rounding error down.
ANYCL_INLINE anycl_total anycl_reduce_strided(anycl_values values, anycl_cursor origin,
                                              const anycl_indexer* indexer, anycl_index first,
                                              anycl_index step) {
    anycl_total accumulators[ANYCL_ACCUMULATORS];
    ANYCL_UNROLL
    for (int c = 0; c < ANYCL_ACCUMULATORS; ++c) accumulators[c] = anycl_neutral(&values);
    const anycl_index vector_count = indexer->count / ANYCL_VECTOR_WIDTH;
    anycl_index vector_index = first;
#if ANYCL_VECTOR_WIDTH > 1
#define ANYCL_ACCUMULATE(accumulator, index)                                             \
    {                                                                                    \
        anycl_values each[ANYCL_VECTOR_WIDTH];                                           \
        anycl_load_vectors(each, values, origin, indexer, ANYCL_KEPT, index);            \
        ANYCL_UNROLL for (int k = 0; k < ANYCL_VECTOR_WIDTH; ++k) accumulator =          \
            anycl_combine(accumulator, anycl_body(&each[k], index + k, indexer->count)); \
    }
#else
#define ANYCL_ACCUMULATE(accumulator, index) ANYCL_ACCUMULATE_ONE(accumulator, index)
#endif
#define ANYCL_ACCUMULATE_ONE(accumulator, index)                                                   \
    accumulator = anycl_combine(                                                                   \
        accumulator, anycl_map(values, anycl_seek(origin, indexer, ANYCL_KEPT, ANYCL_RANK, index), \
                               index, indexer->count));
    for (; vector_index + (ANYCL_ACCUMULATORS - 1) * step < vector_count;
         vector_index += ANYCL_ACCUMULATORS * step) {
        ANYCL_UNROLL
        for (int c = 0; c < ANYCL_ACCUMULATORS; ++c)
            ANYCL_ACCUMULATE(accumulators[c], (vector_index + c * step) * ANYCL_VECTOR_WIDTH)
    }
    for (; vector_index < vector_count; vector_index += step)
        ANYCL_ACCUMULATE(accumulators[0], vector_index * ANYCL_VECTOR_WIDTH)
    for (anycl_index rest = vector_count * ANYCL_VECTOR_WIDTH + first;
         ANYCL_VECTOR_WIDTH > 1 && rest < indexer->count; rest += step)
        ANYCL_ACCUMULATE_ONE(accumulators[1], rest)
    return anycl_combine(anycl_combine(accumulators[0], accumulators[1]),
                         anycl_combine(accumulators[2], accumulators[3]));
}

kernel void ANYCL_NAME(anycl_plan plan, global anycl_total* partials, ANYCL_PARAMETERS) {
    local anycl_total shared[ANYCL_GROUP];
    ANYCL_BEGIN;
    const uint lanes = plan.lanes;
    const uint splits = plan.splits;
    const uint width = (uint)get_local_size(0) / lanes;
    const uint item = get_local_id(0);
    const uint lane = ANYCL_ALONG_ROWS ? item & (lanes - 1) : item / width;
    const uint column = ANYCL_ALONG_ROWS ? item / lanes : item & (width - 1);
    const uint tiles = (plan.outputs + width - 1) >> (31 - clz(width));
    const uint split = (uint)anycl_group_id() / tiles;
    const anycl_index output =
        (anycl_index)((uint)anycl_group_id() - split * tiles) * width + column;

    origin = anycl_seek(origin, &indexer, 0, ANYCL_KEPT, output);
    anycl_total total = anycl_neutral(&values);
    if (output < plan.outputs)
        total =
            anycl_reduce_strided(values, origin, &indexer, split * lanes + lane, splits * lanes);
    total = anycl_merge_lanes(values, shared, total, lane, lanes, ANYCL_ALONG_ROWS ? 1 : width);
    if (lane != 0 || output >= plan.outputs) return;
    if (splits == 1) {
        anycl_store_result(values, origin, total);
    } else {
        partials[output * plan.splits + split] = total;
    }
}

kernel void ANYCL_JOIN(ANYCL_NAME, _merge)(anycl_plan plan, global const anycl_total* partials,
                                           ANYCL_PARAMETERS) {
    local anycl_total shared[ANYCL_GROUP];
    ANYCL_BEGIN;
    const uint lanes = plan.lanes;
    const uint lane = get_local_id(0) & (lanes - 1);
    const long output = anycl_global_id() >> (31 - clz(lanes));
    anycl_total total = anycl_neutral(&values);
    const uint splits = output < plan.outputs ? plan.splits : 0;
    // Several loads are in flight at once, because this kernel is latency-bound.
    for (uint first = lane; first < splits; first += 8 * lanes) {
        anycl_total each[8];
        ANYCL_UNROLL
        for (uint k = 0; k < 8; ++k) {
            const uint split = first + k * lanes;
            each[k] = split < splits ? partials[output * splits + split] : anycl_neutral(&values);
        }
        ANYCL_UNROLL
        for (uint k = 0; k < 8; ++k) total = anycl_combine(total, each[k]);
    }
    total = anycl_merge_lanes(values, shared, total, lane, lanes, 1);
    if (lane == 0 && output < plan.outputs)
        anycl_store_result(values, anycl_seek(origin, &indexer, 0, ANYCL_KEPT, output), total);
}
