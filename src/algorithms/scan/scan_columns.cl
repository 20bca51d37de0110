// This GPU variant scans rows that are interleaved in memory, such as the columns of a matrix. Each
// work-item takes one split of one row.

// This many loads are in flight together.
#define ANYCL_BATCH 8

ANYCL_INLINE anycl_total anycl_scan_batch(anycl_values values, anycl_cursor start,
                                          const anycl_indexer* indexer, anycl_total total,
                                          anycl_index first, const uint count, bool is_final) {
    anycl_total inputs[ANYCL_BATCH];
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_BATCH; ++k) {
        const anycl_cursor at = anycl_seek(start, indexer, ANYCL_KEPT, ANYCL_RANK, first + k);
        if (k < count) inputs[k] = anycl_input(values, at, indexer, first + k);
    }
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_BATCH; ++k) {
        if (k >= count) continue;
        const anycl_cursor at = anycl_seek(start, indexer, ANYCL_KEPT, ANYCL_RANK, first + k);
        const anycl_total previous = total;
        total = anycl_combine(&values, total, inputs[k]);
        if (is_final) anycl_output(anycl_load(values, at), at, first + k, previous, total, total);
    }
    return total;
}

ANYCL_INLINE void anycl_scan_splits(anycl_values values, anycl_cursor origin,
                                    const anycl_indexer* indexer, anycl_plan plan,
                                    global anycl_total* partials, bool is_final) {
    const anycl_index task = anycl_global_id();
    const anycl_index split = task / (anycl_index)plan.rows;
    const anycl_index row = task - split * (anycl_index)plan.rows;
    if (split >= plan.splits) return;
    const anycl_cursor start = anycl_seek(origin, indexer, 0, ANYCL_KEPT, row);
    const anycl_index end = min(plan.length, (split + 1) * plan.split_size);
    anycl_total total =
        is_final ? anycl_carry(&values, plan, partials, row, split) : anycl_neutral(&values);
    anycl_index index = split * plan.split_size;
    for (; index + ANYCL_BATCH <= end; index += ANYCL_BATCH)
        total = anycl_scan_batch(values, start, indexer, total, index, ANYCL_BATCH, is_final);
    for (; index < end; ++index)
        total = anycl_scan_batch(values, start, indexer, total, index, 1, is_final);
    if (!is_final) partials[row * plan.splits + split] = total;
}

ANYCL_GROUP_KERNEL void ANYCL_NAME(ANYCL_SCAN_PARAMETERS) {
    ANYCL_BEGIN
    anycl_scan_splits(values, origin, &indexer, plan, partials, true);
}

ANYCL_GROUP_KERNEL void ANYCL_JOIN(ANYCL_NAME, _totals)(ANYCL_SCAN_PARAMETERS) {
    ANYCL_BEGIN
    anycl_scan_splits(values, origin, &indexer, plan, partials, false);
}
