// This is the code that the GPU variants of a scan share.

#undef ANYCL_CONTEXT_PARAMETER
#undef ANYCL_CONTEXT
#define ANYCL_CONTEXT_PARAMETER const anycl_values *values,
#define ANYCL_CONTEXT values,
ANYCL_DEFINE_SCANS(anycl_totals, anycl_total, anycl_combine)

// Returns this work-item's exclusive prefix, from its work-group's carry and its prefix within the
// work-group.
ANYCL_INLINE anycl_total anycl_work_item_prefix(const anycl_values* values, anycl_total carry,
                                                anycl_total in_group) {
    return anycl_work_item() == 0 ? carry : anycl_combine(values, carry, in_group);
}

#if !ANYCL_LOOKS_BACK

// Each work-group scans the totals of one row.
ANYCL_GROUP_KERNEL void ANYCL_JOIN(ANYCL_NAME, _carries)(ANYCL_SCAN_PARAMETERS) {
    local anycl_total scratch[ANYCL_SCRATCH_SIZE];
    ANYCL_BEGIN
    global anycl_total* totals = partials + anycl_group_id() * plan.splits;
    const uint splits = plan.splits;
    const anycl_total neutral = anycl_neutral(&values);
    anycl_total carry = neutral;
    for (uint round = 0; round < splits; round += ANYCL_GROUP * ANYCL_ITEMS) {
        const uint first = round + anycl_work_item() * ANYCL_ITEMS;
        anycl_total own[ANYCL_ITEMS];
        // The last total pads the end, because the neutral element may only be a left operand.
        ANYCL_UNROLL
        for (uint k = 0; k < ANYCL_ITEMS; ++k) own[k] = totals[min(first + k, splits - 1)];
        ANYCL_UNROLL
        for (uint k = 1; k < ANYCL_ITEMS; ++k) own[k] = anycl_combine(&values, own[k - 1], own[k]);
        // No work-item may store a total that another has yet to load.
        barrier(CLK_GLOBAL_MEM_FENCE);
        anycl_total all;
        const anycl_total before = anycl_work_item_prefix(
            &values, carry,
            anycl_totals_group_scan(&values, scratch, own[ANYCL_ITEMS - 1], neutral, &all));
        ANYCL_UNROLL
        for (uint k = 0; k < ANYCL_ITEMS; ++k) {
            if (first + k < splits) totals[first + k] = anycl_combine(&values, before, own[k]);
        }
        carry = anycl_combine(&values, carry, all);
    }
}

#endif
