// The check that follows each of the program's kernels. The host defines FRONT and BACK, the sizes
// of the zones in 16-byte words.
//
// A buffer comes with three numbers: the word in which its own bytes end, how many of them that
// word holds, and the four bytes that fill its zones.

uchar byte_of(uint pattern, uint position) {
    const union {
        uint whole;
        uchar bytes[4];
    } parts = {pattern};
    return parts.bytes[position % 4];
}

bool is_damaged(global const uint4* words, uint4 zones) {
    const uint4 intact = (uint4)(zones.z);
    uint4 difference = 0;
    for (uint i = get_local_id(0); i < FRONT; i += get_local_size(0))
        difference |= words[i] ^ intact;
    for (uint i = 1 + get_local_id(0); i < BACK; i += get_local_size(0))
        difference |= words[zones.x + i] ^ intact;
    global const uchar* shared_word = (global const uchar*)(words + zones.x);
    for (uint i = zones.y + get_local_id(0); i < 16; i += get_local_size(0))
        difference.x |= shared_word[i] ^ byte_of(zones.z, i);
    return (difference.x | difference.y | difference.z | difference.w) != 0;
}

/// Returns the first damaged byte in the upper half and the end of the damage in the lower, or 0.
uint repair(global uchar* word, uint start, uint size, uint pattern) {
    global uchar* zone = word + start;
    uint first = 0;
    uint end = 0;
    for (uint i = 0; i < size; ++i) {
        const uchar intact = byte_of(pattern, start + i);
        if (zone[i] == intact) continue;
        if (end == 0) first = i;
        end = i + 1;
        zone[i] = intact;
    }
    return first << 16 | end;
}

#define ZONES(n) global uint4 *words##n, uint4 zones##n

/// One work-group checks up to seven buffers, and fills in a receipt of 16 numbers: the ticket, an
/// unused one, and the damage before and after each buffer.
kernel void anycl_check_guard_zones(global uint* receipts, uint4 job, ZONES(0), ZONES(1), ZONES(2),
                                    ZONES(3), ZONES(4), ZONES(5), ZONES(6)) {
    global uint4* words[] = {words0, words1, words2, words3, words4, words5, words6};
    const uint4 zones[] = {zones0, zones1, zones2, zones3, zones4, zones5, zones6};
    global uint* receipt = receipts + 16 * job.x;
    const uint ticket = job.y;
    const uint count = job.z;

    local uint damaged;
    if (get_local_id(0) == 0) damaged = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < count; ++k) {
        if (is_damaged(words[k], zones[k])) atomic_or(&damaged, 1U << k);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;

    receipt[0] = ticket;
    for (uint i = 1; i < 16; ++i) receipt[i] = 0;
    for (uint k = 0; k < count; ++k) {
        if ((damaged >> k & 1) == 0) continue;
        const uint4 own = zones[k];
        receipt[2 + 2 * k] = repair((global uchar*)words[k], 0, 16 * FRONT, own.z);
        receipt[3 + 2 * k] =
            repair((global uchar*)(words[k] + own.x), own.y, 16 * BACK - own.y, own.z);
    }
}

/// The trial, which shows whether the device lets an overrun reach the zones.
kernel void anycl_overrun(global int* values, int count) {
    for (int i = -1; i <= count; ++i) values[i] = i;
}
