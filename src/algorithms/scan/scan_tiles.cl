// In this GPU variant, each work-group scans one tile of consecutive elements. Several rows are
// treated as the segments of one. A warp accesses global memory in a striped arrangement, but a
// work-item scans ANYCL_ITEMS consecutive elements, so the tile is transposed through local memory.
// An odd ANYCL_ITEMS avoids bank conflicts.

#define ANYCL_TILE (ANYCL_GROUP * ANYCL_ITEMS)
// The loads for this many outputs are in flight together.
#define ANYCL_BATCH 4

typedef struct {
    local anycl_total* totals;
    anycl_index first;
    uint count;
} anycl_tile;

ANYCL_INLINE anycl_tile anycl_tile_at(local anycl_total* totals, anycl_plan plan, uint number) {
    const long first = number * plan.split_size;
    const anycl_tile tile = {totals, first, min(plan.split_size, plan.length - first)};
    return tile;
}

ANYCL_INLINE uint anycl_striped_index(uint k) {
    return (anycl_warp() * ANYCL_ITEMS + k) * ANYCL_WARP + anycl_lane();
}

// The last element pads a partial tile, because loads without branches overlap in time.
ANYCL_INLINE void anycl_load_tile(anycl_values values, anycl_cursor origin,
                                  const anycl_indexer* indexer, anycl_tile tile) {
    anycl_total inputs[ANYCL_ITEMS];
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_ITEMS; ++k) {
        const anycl_index index = tile.first + min(anycl_striped_index(k), tile.count - 1);
        inputs[k] =
            anycl_input(values, anycl_seek(origin, indexer, 0, ANYCL_RANK, index), indexer, index);
    }
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_ITEMS; ++k) tile.totals[anycl_striped_index(k)] = inputs[k];
    // In an in-place scan, no output may be stored before all of the tile's inputs are loaded.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Combines the first `count` of this work-item's elements.
ANYCL_INLINE anycl_total anycl_reduce_items(const anycl_values* values, anycl_tile tile,
                                            uint count) {
    local const anycl_total* own = tile.totals + anycl_work_item() * ANYCL_ITEMS;
    anycl_total total = own[0];
    ANYCL_UNROLL
    for (uint k = 1; k < ANYCL_ITEMS; ++k) {
        if (k < count) total = anycl_combine(values, total, own[k]);
    }
    return total;
}

// Scans the tile and stores its outputs. `before` is this work-item's exclusive prefix.
ANYCL_INLINE void anycl_store_tile(anycl_values values, anycl_cursor origin,
                                   const anycl_indexer* indexer, anycl_tile tile,
                                   anycl_total before, anycl_total last) {
    local anycl_total* own = tile.totals + anycl_work_item() * ANYCL_ITEMS;
    anycl_total total = before;
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_ITEMS; ++k) own[k] = total = anycl_combine(&values, total, own[k]);
    anycl_warp_barrier();

    ANYCL_UNROLL
    for (uint batch = 0; batch < ANYCL_ITEMS; batch += ANYCL_BATCH) {
        anycl_values each[ANYCL_BATCH];
        ANYCL_UNROLL
        for (uint k = 0; k < ANYCL_BATCH; ++k) {
            const uint slot = anycl_striped_index(batch + k);
            if (batch + k >= ANYCL_ITEMS || slot >= tile.count) continue;
            each[k] =
                anycl_load(values, anycl_seek(origin, indexer, 0, ANYCL_RANK, tile.first + slot));
        }
        ANYCL_UNROLL
        for (uint k = 0; k < ANYCL_BATCH; ++k) {
            const uint slot = anycl_striped_index(batch + k);
            if (batch + k >= ANYCL_ITEMS || slot >= tile.count) continue;
            const bool leads_warp = batch + k == 0 && anycl_lane() == 0;
            anycl_output(each[k], anycl_seek(origin, indexer, 0, ANYCL_RANK, tile.first + slot),
                         tile.first + slot, leads_warp ? before : tile.totals[slot - 1],
                         tile.totals[slot], last);
        }
    }
}

#if !ANYCL_LOOKS_BACK

ANYCL_GROUP_KERNEL void ANYCL_JOIN(ANYCL_NAME, _totals)(ANYCL_SCAN_PARAMETERS) {
    local anycl_total totals[ANYCL_TILE];
    local anycl_total scratch[ANYCL_SCRATCH_SIZE];
    ANYCL_BEGIN
    const anycl_tile tile = anycl_tile_at(totals, plan, anycl_group_id());
    anycl_load_tile(values, origin, &indexer, tile);
    const anycl_total own =
        anycl_reduce_items(&values, tile, tile.count - anycl_work_item() * ANYCL_ITEMS);
    anycl_total all;
    const anycl_total before =
        anycl_totals_group_scan(&values, scratch, own, anycl_neutral(&values), &all);
    if (anycl_work_item() == (tile.count - 1) / ANYCL_ITEMS)
        partials[anycl_group_id()] = anycl_combine(&values, before, own);
}

ANYCL_GROUP_KERNEL void ANYCL_NAME(ANYCL_SCAN_PARAMETERS) {
    local anycl_total totals[ANYCL_TILE];
    local anycl_total scratch[ANYCL_SCRATCH_SIZE];
    ANYCL_BEGIN
    const anycl_tile tile = anycl_tile_at(totals, plan, anycl_group_id());
    const anycl_total carry = anycl_carry(&values, plan, partials, 0, anycl_group_id());
    anycl_load_tile(values, origin, &indexer, tile);
    anycl_total all;
    const anycl_total in_tile =
        anycl_totals_group_scan(&values, scratch, anycl_reduce_items(&values, tile, ANYCL_ITEMS),
                                anycl_neutral(&values), &all);
    anycl_store_tile(values, origin, &indexer, tile,
                     anycl_work_item_prefix(&values, carry, in_tile),
                     anycl_last(&values, plan, partials));
}

#endif
