// Sorts short rows in local memory, with a bitonic network. Ties are broken by position, so the
// sort is stable.

// A work-group takes `count` slots, of which each row takes 2^`depth`.
kernel void anycl_sort_network(ANYCL_SORT_PARAMETERS, uint depth, uint count,
                               local anycl_key* ordered, local ushort* origins) {
    const uint width = 1U << depth;
    const long first_row = anycl_group_id() * (long)(count >> depth);
    for (uint slot = get_local_id(0); slot < count; slot += get_local_size(0)) {
        const long row = first_row + (slot >> depth);
        const uint position = slot & (width - 1);
        anycl_key key = ANYCL_MAX_KEY;
        if (row < pass.rows && position < pass.length)
            key = keys[pass.first_key + row * pass.length + position];
        ordered[slot] = anycl_ordered_bits(key) & pass.mask;
        origins[slot] = position;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Two ascending runs of `run` keys are merged by comparing mirror images, then by halving the
    // distance. One loop does both, because a CPU's compiler is slow to build barriers in nested
    // loops.
    for (uint run = 1, distance = 1; run < width;) {
        for (uint pair = get_local_id(0); pair < count / 2; pair += get_local_size(0)) {
            const uint low = 2 * pair - (pair & (distance - 1));
            const uint high = low ^ (distance == run ? 2 * run - 1 : distance);
            const anycl_key low_bits = ordered[low];
            const anycl_key high_bits = ordered[high];
            const ushort low_origin = origins[low];
            const ushort high_origin = origins[high];
            if (low_bits > high_bits || (low_bits == high_bits && low_origin > high_origin)) {
                ordered[low] = high_bits;
                ordered[high] = low_bits;
                origins[low] = high_origin;
                origins[high] = low_origin;
            }
        }
        if (distance == 1) run *= 2;
        distance = distance == 1 ? run : distance / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (uint slot = get_local_id(0); slot < count; slot += get_local_size(0)) {
        const long row = first_row + (slot >> depth);
        const uint position = slot & (width - 1);
        if (row >= pass.rows || position >= pass.length) continue;
        const long start = row * pass.length;
        keys_out[start + position] = keys[pass.first_key + start + origins[slot]];
        if (ANYCL_VALUE_SIZE)
            values_out[start + position] = anycl_value_at(&pass, values, start, origins[slot]);
    }
}
