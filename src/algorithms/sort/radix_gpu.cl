// This is the radix sort for any GPU. Each pass counts the digits of each chunk, scans the counts,
// and scatters, so it reads the keys twice. No work-group ever waits for another.

ANYCL_GROUP_KERNEL void anycl_sort_count(anycl_pass pass, global const anycl_key* keys,
                                         global anycl_position* table) {
    local uint counts[ANYCL_BINS];
    const anycl_chunk chunk = anycl_chunk_of(&pass, anycl_group_id());
    if (anycl_work_item() < ANYCL_BINS) counts[anycl_work_item()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    keys += pass.first_key + chunk.row;
    for (anycl_position first = chunk.first + anycl_work_item(); first < chunk.end;
         first += ANYCL_TILE) {
        anycl_key loaded[ANYCL_ITEMS];
        ANYCL_EACH_ITEM loaded[k] = keys[min(first + k * ANYCL_GROUP, chunk.end - 1)];
        ANYCL_EACH_ITEM {
            if (first + k * ANYCL_GROUP < chunk.end)
                atomic_inc(&counts[anycl_digit(&pass, loaded[k])]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (anycl_work_item() < ANYCL_BINS)
        table[anycl_group_id() * ANYCL_BINS + anycl_work_item()] = counts[anycl_work_item()];
}

ANYCL_GROUP_KERNEL void anycl_sort_scatter(ANYCL_SORT_PARAMETERS,
                                           global const anycl_position* table) {
    local anycl_shared shared;
    anycl_position position = table[anycl_group_id() * ANYCL_BINS + anycl_work_item() % ANYCL_BINS];
    anycl_chunk chunk = anycl_chunk_of(&pass, anycl_group_id());
    do {
        anycl_tile tile;
        anycl_load_tile(&tile, &shared, &pass, keys, chunk);
        anycl_sort_tile(&tile, &shared, &pass, values);
        anycl_store_tile(&tile, &shared, &pass, keys_out, values_out, position);
        position += tile.count;
        chunk.first += ANYCL_TILE;
    } while (chunk.first < chunk.end);
}
