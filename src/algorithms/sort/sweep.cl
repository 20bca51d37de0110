// A radix sort of one row that reads the keys once in each pass (Adinets and Merrill, "Onesweep").
//
// One kernel counts all digits beforehand. In a pass, each tile reports its count of each digit,
// and adds up its predecessors' reports until it meets one that gives a position. OpenCL does not
// promise that a predecessor is running, so after ANYCL_SPIN_LIMIT looks a work-item counts that
// tile's keys itself. Nothing can hang, but it is quick only where groups start in their order.

// `ledger` starts as zeros. It holds where each digit starts in each pass, and then a report on
// each digit of each tile.

// A report has its state in the two high bits, so that no fence is needed. Every report ends a
// pass as PLACED, which the next pass reads as MISSING: none has to be cleared.
enum { ANYCL_MISSING, ANYCL_COUNTED, ANYCL_PLACED };
#define ANYCL_NUMBER 0x3FFFFFFFU

ANYCL_STEP void anycl_report(global uint* report, uint round, uint state, uint number) {
    const uint word = (2 * round + state) << 30 | (number & ANYCL_NUMBER);
#if ANYCL_PTX
    *(volatile global uint*)report = word;
#else
    atomic_xchg(report, word);
#endif
}

ANYCL_STEP uint anycl_read_report(global uint* report, uint round) {
#if ANYCL_PTX
    return *(volatile global uint*)report ^ round << 31;
#else
    return atomic_or(report, 0) ^ round << 31;
#endif
}

// The position after the keys of this work-item's digit in all tiles before this one.
ANYCL_STEP uint anycl_look_back(const anycl_pass* pass, global const anycl_key* keys,
                                global const uint* starts, global uint* reports, uint round,
                                int tile) {
    uint sum = 0;
    for (int looks = 0; tile > 0;) {
        if (looks++ == ANYCL_SPIN_LIMIT) {
            global const anycl_key* late = keys + pass->first_key + --tile * ANYCL_TILE;
            _Pragma("unroll 1") for (uint k = 0; k < ANYCL_TILE; ++k) sum +=
                anycl_digit(pass, late[k]) == anycl_item();
            looks = 0;
            continue;
        }
        // Several reads are in flight at once, as each takes longer than a new tile does to come.
        uint seen[ANYCL_LOOKS];
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_LOOKS; ++k)
            seen[k] = anycl_read_report(reports + max(tile - 1 - k, 0) * ANYCL_BINS, round);
        uint state = ANYCL_COUNTED;
        ANYCL_UNROLL
        for (int k = 0; k < ANYCL_LOOKS; ++k) {
            if (state != ANYCL_COUNTED || tile == 0) continue;
            state = seen[k] >> 30;
            if (state == ANYCL_MISSING) continue;
            sum += seen[k] & ANYCL_NUMBER;
            looks = 0;
            --tile;
        }
        if (state == ANYCL_PLACED) return sum;
    }
    return sum + starts[anycl_item()];
}

ANYCL_GROUP_KERNEL void anycl_sort_count(anycl_pass pass, global const anycl_key* keys,
                                         global uint* ledger) {
    local uint counts[ANYCL_PASSES][ANYCL_BINS];
    for (uint round = 0; round < ANYCL_PASSES && anycl_item() < ANYCL_BINS; ++round)
        counts[round][anycl_item()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    keys += pass.first_key;
    const uint end = pass.length;
    for (uint first = anycl_group_id() * ANYCL_TILE + anycl_item(); first < end;
         first += get_num_groups(0) * ANYCL_TILE) {
        anycl_key loaded[ANYCL_ITEMS];
        ANYCL_EACH_ITEM loaded[k] = keys[min(first + k * ANYCL_GROUP, end - 1)];
        ANYCL_EACH_ITEM {
            if (first + k * ANYCL_GROUP >= end) break;
            ANYCL_UNROLL
            for (uint round = 0; round < ANYCL_PASSES; ++round)
                atomic_inc(&counts[round][anycl_digit_for(&pass, round, loaded[k])]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint round = 0; round < ANYCL_PASSES && anycl_item() < ANYCL_BINS; ++round)
        atomic_add(&ledger[round * ANYCL_BINS + anycl_item()], counts[round][anycl_item()]);
}

ANYCL_GROUP_KERNEL void anycl_sort_scatter(ANYCL_SORTED, global uint* ledger) {
    local anycl_shared shared;
    const uint round = (uint)pass.shift / ANYCL_BITS;
    const uint number = anycl_group_id();
    const anycl_chunk chunk = {0, number * ANYCL_TILE, pass.length};
    global uint* reports = ledger + ANYCL_PASSES * ANYCL_BINS + anycl_item();
    const bool has_digit = anycl_item() < ANYCL_BINS;

    anycl_tile tile;
    anycl_load_tile(&tile, &shared, &pass, keys, chunk);
    if (has_digit) anycl_report(reports + number * ANYCL_BINS, round, ANYCL_COUNTED, tile.count);
    anycl_sort_tile(&tile, &shared, &pass, values);
    uint position = 0;
    if (has_digit) {
        position =
            anycl_look_back(&pass, keys, ledger + round * ANYCL_BINS, reports, round, number);
        anycl_report(reports + number * ANYCL_BINS, round, ANYCL_PLACED, position + tile.count);
    }
    anycl_store_tile(&tile, &shared, &pass, keys_out, values_out, position);
}
