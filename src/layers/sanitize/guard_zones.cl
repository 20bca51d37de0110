// The check that follows each of the program's kernels. The host defines FRONT and BACK, the sizes
// of the zones in 16-byte words, and INTACT, the byte that fills them.

/// `end.x` is the word in which the buffer's own bytes end, and `end.y` how many of them it holds.
bool is_damaged(global const uint4* words, uint2 end) {
    const uint4 intact = (uint4)(INTACT * 0x01010101U);
    uint4 difference = 0;
    for (uint i = get_local_id(0); i < FRONT; i += get_local_size(0))
        difference |= words[i] ^ intact;
    for (uint i = 1 + get_local_id(0); i < BACK; i += get_local_size(0))
        difference |= words[end.x + i] ^ intact;
    global const uchar* shared_word = (global const uchar*)(words + end.x);
    for (uint i = end.y + get_local_id(0); i < 16; i += get_local_size(0))
        difference.x |= shared_word[i] ^ INTACT;
    return (difference.x | difference.y | difference.z | difference.w) != 0;
}

/// Returns the first damaged byte in the upper half and the end of the damage in the lower, or 0.
uint repair(global uchar* zone, uint size) {
    uint first = 0;
    uint end = 0;
    for (uint i = 0; i < size; ++i) {
        if (zone[i] == INTACT) continue;
        if (end == 0) first = i;
        end = i + 1;
        zone[i] = INTACT;
    }
    return first << 16 | end;
}

#define ZONES(n) global uint4 *words##n, uint2 end##n

/// One work-group checks up to seven buffers, and fills in a receipt of 16 numbers: the ticket, an
/// unused one, and the damage before and after each buffer.
kernel void anycl_check_guard_zones(global uint* receipts, uint4 job, ZONES(0), ZONES(1), ZONES(2),
                                    ZONES(3), ZONES(4), ZONES(5), ZONES(6)) {
    global uint4* words[] = {words0, words1, words2, words3, words4, words5, words6};
    const uint2 ends[] = {end0, end1, end2, end3, end4, end5, end6};
    global uint* receipt = receipts + 16 * job.x;
    const uint ticket = job.y;
    const uint count = job.z;

    local uint damaged;
    if (get_local_id(0) == 0) damaged = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < count; ++k) {
        if (is_damaged(words[k], ends[k])) atomic_or(&damaged, 1U << k);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;

    receipt[0] = ticket;
    for (uint i = 1; i < 16; ++i) receipt[i] = 0;
    for (uint k = 0; k < count; ++k) {
        if ((damaged >> k & 1) == 0) continue;
        receipt[2 + 2 * k] = repair((global uchar*)words[k], 16 * FRONT);
        receipt[3 + 2 * k] =
            repair((global uchar*)(words[k] + ends[k].x) + ends[k].y, 16 * BACK - ends[k].y);
    }
}

/// The trial, which shows whether the device lets an overrun reach the zones.
kernel void anycl_overrun(global int* values, int count) {
    for (int i = -1; i <= count; ++i) values[i] = i;
}
