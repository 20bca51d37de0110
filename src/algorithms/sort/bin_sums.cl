// Counts the numbers below `bins`, or sums their weights. Larger numbers are ignored.

#if ANYCL_GPU

// Few devices have 64-bit atomics, so the carry is added to the high word separately.
ANYCL_FUNCTION void anycl_add_to(global ulong* total, uint count) {
    global uint* words = (global uint*)total;
#ifdef __ENDIAN_LITTLE__
    const int low = 0;
#else
    const int low = 1;
#endif
    if (atomic_add(words + low, count) > ~count) atomic_inc(words + 1 - low);
}

// A work-group counts the first `local_bins` bins in local memory. `totals` must start as zeros.
kernel void anycl_sum_by_bin(global const anycl_number* numbers, long first, long count, ulong bins,
                             global ulong* totals, uint local_bins, local uint* counts) {
    for (uint bin = get_local_id(0); bin < local_bins; bin += get_local_size(0)) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const long step = get_global_size(0);
    for (long index = get_global_id(0); index < count; index += 4 * step) {
        ulong loaded[4];
        ANYCL_UNROLL
        for (int k = 0; k < 4; ++k)
            loaded[k] = index + k * step < count ? numbers[first + index + k * step] : bins;
        ANYCL_UNROLL
        for (int k = 0; k < 4; ++k) {
            if (loaded[k] < local_bins) {
                atomic_inc(counts + loaded[k]);
            } else if (loaded[k] < bins) {
                anycl_add_to(totals + loaded[k], 1);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < local_bins; bin += get_local_size(0)) {
        if (counts[bin] != 0) anycl_add_to(totals + bin, counts[bin]);
    }
}

#else

// Each work-item fills its own row of `totals`.
kernel void anycl_sum_by_bin(global const anycl_number* numbers, long first, long count, ulong bins,
                             global anycl_total* totals, long row,
                             global const anycl_total* weights, long first_weight) {
    totals += get_global_id(0) * row;
    for (ulong bin = 0; bin < bins; ++bin) totals[bin] = 0;
    const long end = count * (get_global_id(0) + 1) / get_global_size(0);
    for (long index = count * get_global_id(0) / get_global_size(0); index < end; ++index) {
        const ulong bin = numbers[first + index];
        if (bin < bins) totals[bin] += ANYCL_WEIGHTED ? weights[first_weight + index] : 1;
    }
}

#endif
