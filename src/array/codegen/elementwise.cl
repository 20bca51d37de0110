// Runs a kernel spec's body once for each element, in any order. The host defines:
//   ANYCL_ITEMS         how many elements a GPU's work-item takes
//   ANYCL_GRANULE       the number of elements at whose multiples a CPU's chunks start
//   ANYCL_SIMD_ELEMENT  the size of the elements that fill a CPU's vector, or 0 to give no hint
//   ANYCL_INTERLEAVE    how many vectors an iteration of a CPU's loop takes

#if !ANYCL_GPU

// The CPU variant gives each work-item a long chunk, in a loop that the compiler vectorises.
ANYCL_KERNEL_BODY void anycl_run(long item, long items, ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    const long end = anycl_share_of(indexer.count, item + 1, items, ANYCL_GRANULE);
    for (long index = anycl_share_of(indexer.count, item, items, ANYCL_GRANULE); index < end;) {
        const anycl_cursor row = anycl_seek(origin, &indexer, 0, ANYCL_RANK, index);
        const long length = min(end - index, anycl_rest_of_row(&indexer, index));
        ANYCL_INDEPENDENT_LOOP
        for (long k = 0; k < length; ++k)
            anycl_handle(values, anycl_step(row, &indexer, ANYCL_INNER, k), index + k,
                         indexer.count);
        index += length;
    }
}

kernel void ANYCL_NAME(ANYCL_PARAMETERS) {
    anycl_run(get_global_id(0), get_global_size(0), ANYCL_ARGUMENTS);
}

#elif ANYCL_VECTOR_WIDTH > 1

// This GPU variant gives each work-item one vector. The last vector may be partial.
kernel void ANYCL_NAME(ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    const anycl_index first = anycl_global_id() * ANYCL_VECTOR_WIDTH;
    if (first >= indexer.count) return;
    if ((ANYCL_RANK == 1 || ANYCL_CROSSES_ROWS) && first + ANYCL_VECTOR_WIDTH > indexer.count) {
        for (anycl_index index = first; index < indexer.count; ++index)
            anycl_handle(values, anycl_seek(origin, &indexer, 0, ANYCL_RANK, index), index,
                         indexer.count);
        return;
    }
    anycl_values each[ANYCL_VECTOR_WIDTH];
    anycl_load_vectors(each, values, origin, &indexer, 0, first);
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_VECTOR_WIDTH; ++k) anycl_body(&each[k], first + k, indexer.count);
    anycl_store_vectors(each, origin, &indexer, 0, first);
}

#else

// This GPU variant gives each work-item a few elements. All loads precede the stores, so that they
// overlap in time.
kernel void ANYCL_NAME(ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    const anycl_index group = get_local_size(0);
    const anycl_index first = (anycl_global_id() - get_local_id(0)) * ANYCL_ITEMS + get_local_id(0);
    anycl_cursor cursors[ANYCL_ITEMS];
    anycl_values each[ANYCL_ITEMS];
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_ITEMS; ++k) {
        cursors[k] = anycl_seek(origin, &indexer, 0, ANYCL_RANK, first + k * group);
        if (first + k * group < (anycl_index)indexer.count)
            each[k] = anycl_load(values, cursors[k]);
    }
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_ITEMS; ++k) {
        if (first + k * group >= (anycl_index)indexer.count) return;
        anycl_body(&each[k], first + k * group, indexer.count);
        anycl_store(each[k], cursors[k]);
    }
}

#endif
