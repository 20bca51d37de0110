// This is a radix sort of one row that reads the keys once in each pass (Adinets and Merrill,
// "Onesweep").
//
// One kernel counts all digits beforehand. In a pass, each tile publishes its count of each digit,
// and adds up its predecessors' counts until it meets an inclusive prefix (decoupled look-back).
// OpenCL does not guarantee that a predecessor is running, so after ANYCL_SPIN_LIMIT polls a
// work-item counts that tile's keys itself. Nothing can hang, but the sort is quick only where
// work-groups start in order.

// `tile_status` starts as zeros. It holds where each digit starts in each pass, and then a status
// for each digit of each tile.

// A status has its state in the two high bits, so that no memory fence is needed. Every status ends
// a pass as INCLUSIVE_PREFIX, which the next pass reads as INVALID, so none has to be cleared.
enum { ANYCL_INVALID, ANYCL_AGGREGATE, ANYCL_INCLUSIVE_PREFIX };
#define ANYCL_COUNT_MASK 0x3FFFFFFFU

ANYCL_SORT_INLINE void anycl_publish_status(global uint* status, uint pass_index, uint state,
                                            uint number) {
    const uint word = (2 * pass_index + state) << 30 | (number & ANYCL_COUNT_MASK);
#if ANYCL_PTX
    *(volatile global uint*)status = word;
#else
    atomic_xchg(status, word);
#endif
}

ANYCL_SORT_INLINE uint anycl_read_status(global uint* status, uint pass_index) {
#if ANYCL_PTX
    return *(volatile global uint*)status ^ pass_index << 31;
#else
    return atomic_or(status, 0) ^ pass_index << 31;
#endif
}

// Returns the position that follows all earlier tiles' keys with this work-item's digit.
ANYCL_SORT_INLINE uint anycl_look_back(const anycl_pass* pass, global const anycl_key* keys,
                                       global const uint* starts, global uint* statuses,
                                       uint pass_index, int tile) {
    uint sum = 0;
    for (int spins = 0; tile > 0;) {
        if (spins++ == ANYCL_SPIN_LIMIT) {
            global const anycl_key* late = keys + pass->first_key + --tile * ANYCL_TILE;
            _Pragma("unroll 1") for (uint k = 0; k < ANYCL_TILE; ++k) sum +=
                anycl_digit(pass, late[k]) == anycl_work_item();
            spins = 0;
            continue;
        }
        // Several reads are in flight at once, because a read takes longer than the interval
        // between tiles.
        uint seen[ANYCL_LOOK_BACK_WINDOW];
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_LOOK_BACK_WINDOW; ++k)
            seen[k] = anycl_read_status(statuses + max(tile - 1 - k, 0) * ANYCL_BINS, pass_index);
        uint state = ANYCL_AGGREGATE;
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_LOOK_BACK_WINDOW; ++k) {
            if (state != ANYCL_AGGREGATE || tile == 0) continue;
            state = seen[k] >> 30;
            if (state == ANYCL_INVALID) continue;
            sum += seen[k] & ANYCL_COUNT_MASK;
            spins = 0;
            --tile;
        }
        if (state == ANYCL_INCLUSIVE_PREFIX) return sum;
    }
    return sum + starts[anycl_work_item()];
}

ANYCL_GROUP_KERNEL void anycl_sort_count(anycl_pass pass, global const anycl_key* keys,
                                         global uint* tile_status) {
    local uint counts[ANYCL_PASSES][ANYCL_BINS];
    for (uint pass_index = 0; pass_index < ANYCL_PASSES && anycl_work_item() < ANYCL_BINS;
         ++pass_index)
        counts[pass_index][anycl_work_item()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    keys += pass.first_key;
    const uint end = pass.length;
    for (uint first = anycl_group_id() * ANYCL_TILE + anycl_work_item(); first < end;
         first += get_num_groups(0) * ANYCL_TILE) {
        anycl_key loaded[ANYCL_ITEMS];
        ANYCL_EACH_ITEM loaded[k] = keys[min(first + k * ANYCL_GROUP, end - 1)];
        ANYCL_EACH_ITEM {
            if (first + k * ANYCL_GROUP >= end) break;
            ANYCL_UNROLL
            for (uint pass_index = 0; pass_index < ANYCL_PASSES; ++pass_index)
                atomic_inc(&counts[pass_index][anycl_digit_for(&pass, pass_index, loaded[k])]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint pass_index = 0; pass_index < ANYCL_PASSES && anycl_work_item() < ANYCL_BINS;
         ++pass_index)
        atomic_add(&tile_status[pass_index * ANYCL_BINS + anycl_work_item()],
                   counts[pass_index][anycl_work_item()]);
}

ANYCL_GROUP_KERNEL void anycl_sort_scatter(ANYCL_SORT_PARAMETERS, global uint* tile_status) {
    local anycl_shared shared;
    const uint pass_index = (uint)pass.shift / ANYCL_BITS;
    const uint number = anycl_group_id();
    const anycl_chunk chunk = {0, number * ANYCL_TILE, pass.length};
    global uint* statuses = tile_status + ANYCL_PASSES * ANYCL_BINS + anycl_work_item();
    const bool has_digit = anycl_work_item() < ANYCL_BINS;

    anycl_tile tile;
    anycl_load_tile(&tile, &shared, &pass, keys, chunk);
    if (has_digit)
        anycl_publish_status(statuses + number * ANYCL_BINS, pass_index, ANYCL_AGGREGATE,
                             tile.count);
    anycl_sort_tile(&tile, &shared, &pass, values);
    uint position = 0;
    if (has_digit) {
        position = anycl_look_back(&pass, keys, tile_status + pass_index * ANYCL_BINS, statuses,
                                   pass_index, number);
        anycl_publish_status(statuses + number * ANYCL_BINS, pass_index, ANYCL_INCLUSIVE_PREFIX,
                             position + tile.count);
    }
    anycl_store_tile(&tile, &shared, &pass, keys_out, values_out, position);
}
