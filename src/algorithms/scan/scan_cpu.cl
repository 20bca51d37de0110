// In the CPU variant of a scan, each work-item scans whole splits sequentially.

#if ANYCL_INNER >= ANYCL_KEPT

ANYCL_INLINE void anycl_scan_splits(anycl_values values, anycl_cursor origin,
                                    const anycl_indexer* indexer, anycl_plan plan,
                                    global anycl_total* partials, bool is_final) {
    const long tasks = plan.rows * plan.splits;
    const long last_task = anycl_share(tasks, get_global_id(0) + 1, 1);
    const anycl_total neutral = anycl_neutral(&values);
    const anycl_total last = is_final ? anycl_last(&values, plan, partials) : neutral;
    for (long task = anycl_share(tasks, get_global_id(0), 1); task < last_task; ++task) {
        const long row = plan.splits == 1 ? task : task / plan.splits;
        const long split = task - row * plan.splits;
        const anycl_cursor start = anycl_seek(origin, indexer, 0, ANYCL_KEPT, row);
        const long end = min(plan.length, (split + 1) * plan.split_size);
        anycl_total total = is_final ? anycl_carry(&values, plan, partials, row, split) : neutral;
        for (long index = split * plan.split_size; index < end;) {
            const anycl_cursor line = anycl_seek(start, indexer, ANYCL_KEPT, ANYCL_RANK, index);
            const long length = min(end - index, anycl_rest_of_row(indexer, index));
            for (long k = 0; k < length; ++k) {
                const anycl_cursor at = anycl_step(line, indexer, ANYCL_INNER, k);
                const anycl_total previous = total;
                total = anycl_combine(&values, total, anycl_input(values, at, indexer, index + k));
                if (is_final)
                    anycl_output(anycl_load(values, at), at, index + k, previous, total, last);
            }
            index += length;
        }
        if (!is_final) partials[task] = total;
    }
}

#else

// The rows are interleaved in memory, so up to ANYCL_ITEMS adjacent rows advance together.
ANYCL_INLINE void anycl_scan_splits(anycl_values values, anycl_cursor origin,
                                    const anycl_indexer* indexer, anycl_plan plan,
                                    global anycl_total* partials, bool is_final) {
    const long tasks = plan.rows * plan.splits;
    const long last_task = anycl_share(tasks, get_global_id(0) + 1, 1);
    const anycl_total neutral = anycl_neutral(&values);
    anycl_total totals[ANYCL_ITEMS];
    for (long task = anycl_share(tasks, get_global_id(0), 1); task < last_task;) {
        const long split = plan.splits == 1 ? 0 : task / plan.rows;
        const long row = task - split * plan.rows;
        const long width =
            min(min(last_task - task, (long)ANYCL_ITEMS), anycl_rest_of_row(indexer, row));
        const anycl_cursor start = anycl_seek(origin, indexer, 0, ANYCL_KEPT, row);
        for (long k = 0; k < width; ++k)
            totals[k] = is_final ? anycl_carry(&values, plan, partials, row + k, split) : neutral;
        const long end = min(plan.length, (split + 1) * plan.split_size);
        for (long index = split * plan.split_size; index < end; ++index) {
            const anycl_cursor line = anycl_seek(start, indexer, ANYCL_KEPT, ANYCL_RANK, index);
            for (long k = 0; k < width; ++k) {
                const anycl_cursor at = anycl_step(line, indexer, ANYCL_INNER, k);
                const anycl_total previous = totals[k];
                totals[k] =
                    anycl_combine(&values, previous, anycl_input(values, at, indexer, index));
                if (is_final)
                    anycl_output(anycl_load(values, at), at, index, previous, totals[k], neutral);
            }
        }
        for (long k = 0; k < width && !is_final; ++k)
            partials[(row + k) * plan.splits + split] = totals[k];
        task += width;
    }
}

#endif

kernel void ANYCL_NAME(ANYCL_SCAN_PARAMETERS) {
    ANYCL_BEGIN
    anycl_scan_splits(values, origin, &indexer, plan, partials, true);
}

kernel void ANYCL_JOIN(ANYCL_NAME, _totals)(ANYCL_SCAN_PARAMETERS) {
    ANYCL_BEGIN
    anycl_scan_splits(values, origin, &indexer, plan, partials, false);
}

kernel void ANYCL_JOIN(ANYCL_NAME, _carries)(ANYCL_SCAN_PARAMETERS) {
    ANYCL_BEGIN
    for (long row = 0; row < plan.rows; ++row) {
        global anycl_total* totals = partials + row * plan.splits;
        for (long split = 1; split < plan.splits; ++split)
            totals[split] = anycl_combine(&values, totals[split - 1], totals[split]);
    }
}
