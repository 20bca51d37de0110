// Finds the keys of a few ranks in each row, one byte at a time from the most significant. A pass
// counts the next byte of those keys that start as a wanted key does, and then picks the byte at
// which the counts reach its rank. No key is moved, and the host needs no count. The host defines:
//
//   anycl_key        the unsigned integer of a key's size
//   anycl_bits       the same, but at least a uint
//   ANYCL_SIGNED     whether the keys are signed integers
//   ANYCL_INFINITY   the bits of infinity if the keys are floats, else 0
//   ANYCL_GPU        whether a work-group may have more than one work-item
//   ANYCL_ITEMS      the number of keys that a work-item handles together
//   ANYCL_MAX_RANKS  the most ranks that are wanted of a row

#define ANYCL_BINS 256
#define ANYCL_SIGN ((anycl_bits)1 << (8 * sizeof(anycl_key) - 1))
#define ANYCL_ONES (ANYCL_SIGN | (ANYCL_SIGN - 1))
#define ANYCL_NO_TABLE ANYCL_MAX_RANKS

#if ANYCL_GPU
#define ANYCL_ITEM ((uint)get_local_id(0))
#define ANYCL_GROUP ((uint)get_local_size(0))
#define ANYCL_EACH_KEY ANYCL_UNROLL for (uint k = 0; k < ANYCL_ITEMS; ++k)
#else
#define ANYCL_ITEM 0U
#define ANYCL_GROUP 1U
#define ANYCL_EACH_KEY for (uint k = 0; k < ANYCL_ITEMS; ++k)
#endif

typedef struct {
    long rows;
    long length;
    // Each row is cut into `chunks` chunks of `chunk` keys. Only the last may be shorter.
    long chunks;
    long chunk;
    long first_key;
    // So many keys are wanted of each row.
    long ranks;
    // Local memory has room for so many tables of counters. That is at least one for each rank.
    long tables;
    // This pass's byte starts at this bit.
    long shift;
} anycl_selection;

// Maps a key to an unsigned integer that sorts as the key does. All NaNs map to the highest. Unlike
// in a sort, -0 comes before +0, so that the integer tells which of them was found.
ANYCL_FUNCTION anycl_bits anycl_to_ordered(anycl_bits key) {
#if ANYCL_INFINITY
    if ((key & (ANYCL_SIGN - 1)) > ANYCL_INFINITY) return ANYCL_ONES;
    return key ^ (key & ANYCL_SIGN ? ANYCL_ONES : ANYCL_SIGN);
#else
    return ANYCL_SIGNED ? key ^ ANYCL_SIGN : key;
#endif
}

ANYCL_FUNCTION anycl_key anycl_from_ordered(anycl_bits bits) {
#if ANYCL_INFINITY
    return bits ^ (bits & ANYCL_SIGN ? ANYCL_SIGN : ANYCL_ONES);
#else
    return anycl_to_ordered(bits);
#endif
}

// A prefix is the bytes of a wanted key that earlier passes have found. Neighbouring ranks mostly
// have one prefix, and then share a table of counters.
typedef struct {
    anycl_bits distinct[ANYCL_MAX_RANKS];
    uint table_of_rank[ANYCL_MAX_RANKS];
    uint count;
    // Each counter has 2^spread copies, in the room that the sharing leaves. Keys often agree in a
    // byte, and increments of one counter wait for each other.
    uint spread;
} anycl_prefixes;

ANYCL_FUNCTION void anycl_list_prefixes(local anycl_prefixes* prefixes, const anycl_selection* pass,
                                        global const anycl_key* found) {
    uint count = 0;
    for (uint rank = 0; rank < pass->ranks; ++rank) {
        const anycl_bits prefix = found[rank];
        uint table = 0;
        while (table < count && prefixes->distinct[table] != prefix) ++table;
        if (table == count) prefixes->distinct[count++] = prefix;
        prefixes->table_of_rank[rank] = table;
    }
    prefixes->count = count;
    prefixes->spread = 31 - clz((uint)pass->tables / count);
}

// Counts a tile of keys, or if it is not full its first `length` keys.
ANYCL_FUNCTION __attribute__((always_inline)) void anycl_count_tile(
    const anycl_selection* pass, global const anycl_key* keys, bool is_full, uint length,
    local const anycl_prefixes* prefixes, local uint* counters) {
    const uint shift = pass->shift;
    const anycl_bits known = ANYCL_ONES << shift << 8;
    anycl_bits bits[ANYCL_ITEMS];
    uint tables[ANYCL_ITEMS];
    ANYCL_EACH_KEY {
        const uint position = k * ANYCL_GROUP + ANYCL_ITEM;
        bits[k] = anycl_to_ordered(keys[is_full ? position : min(position, length - 1)]);
        tables[k] = ANYCL_NO_TABLE;
    }
    for (uint table = 0; table < prefixes->count; ++table) {
        const anycl_bits prefix = prefixes->distinct[table];
        ANYCL_EACH_KEY tables[k] = (bits[k] & known) == prefix ? table : tables[k];
    }

    const uint spread = prefixes->spread;
#define ANYCL_IS_COUNTED(k) \
    (tables[k] != ANYCL_NO_TABLE && (is_full || k * ANYCL_GROUP + ANYCL_ITEM < length))
#define ANYCL_COUNTER(k, copy)                                                    \
    ((tables[k] * ANYCL_BINS + (uint)(bits[k] >> shift) % ANYCL_BINS) << spread | \
     ((copy) & ((1U << spread) - 1)))
#if ANYCL_GPU
    ANYCL_EACH_KEY {
        if (ANYCL_IS_COUNTED(k)) atomic_inc(counters + ANYCL_COUNTER(k, ANYCL_ITEM));
    }
#else
    // A branch for each key would be mispredicted, so the other keys go to spare counters.
    const uint spare = pass->tables * ANYCL_BINS;
    uint counted = 0;
    ANYCL_EACH_KEY counted += ANYCL_IS_COUNTED(k);
    if (counted == 0) return;
    uint chosen[ANYCL_ITEMS];
    ANYCL_EACH_KEY chosen[k] = ANYCL_IS_COUNTED(k) ? ANYCL_COUNTER(k, k) : spare + k;
    ANYCL_EACH_KEY counters[chosen[k]] += 1;
#endif
}

// A work-group counts one chunk, and adds its counts to those of each rank of its row.
kernel void anycl_select_count(anycl_selection pass, global const anycl_key* keys,
                               global const anycl_key* found, global uint* counts,
                               local uint* counters) {
    local anycl_prefixes prefixes;
    const long row = anycl_group_id() / pass.chunks;
    if (ANYCL_ITEM == 0) anycl_list_prefixes(&prefixes, &pass, found + row * pass.ranks);
    for (uint k = ANYCL_ITEM; k < pass.tables * ANYCL_BINS + ANYCL_ITEMS; k += ANYCL_GROUP)
        counters[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const long first = (anycl_group_id() - row * pass.chunks) * pass.chunk;
    const uint tile = ANYCL_GROUP * ANYCL_ITEMS;
    uint left = min(pass.chunk, pass.length - first);
    keys += pass.first_key + row * pass.length + first;
    for (; left >= tile; left -= tile, keys += tile)
        anycl_count_tile(&pass, keys, true, tile, &prefixes, counters);
    if (left > 0) anycl_count_tile(&pass, keys, false, left, &prefixes, counters);
    barrier(CLK_LOCAL_MEM_FENCE);

    counts += row * pass.ranks * ANYCL_BINS;
    for (uint k = ANYCL_ITEM; k < pass.ranks * ANYCL_BINS; k += ANYCL_GROUP) {
        const uint counter = prefixes.table_of_rank[k / ANYCL_BINS] * ANYCL_BINS + k % ANYCL_BINS;
        uint total = 0;
        for (uint copy = 0; copy < 1U << prefixes.spread; ++copy)
            total += counters[counter << prefixes.spread | copy];
        if (total != 0) atomic_add(counts + k, total);
    }
}

// A work-item extends one prefix by a byte. Its rank then counts among the keys with that prefix.
kernel void anycl_select_pick(anycl_selection pass, global anycl_key* found, global uint* ranks,
                              global uint* counts) {
    const long wanted = anycl_global_id();
    if (wanted >= pass.rows * pass.ranks) return;
    counts += wanted * ANYCL_BINS;
    const uint rank = ranks[wanted];
    uint byte = 0;
    uint passed = 0;
    // The loop has no exit, so that a GPU's loads overlap.
    for (uint bin = 0, total = 0; bin < ANYCL_BINS; ++bin) {
        total += counts[bin];
        byte += total <= rank;
        passed = total <= rank ? total : passed;
    }
    for (uint bin = 0; bin < ANYCL_BINS; ++bin) counts[bin] = 0;
    ranks[wanted] = rank - passed;
    const anycl_bits prefix = found[wanted] | (anycl_bits)byte << pass.shift;
    found[wanted] = pass.shift > 0 ? prefix : anycl_from_ordered(prefix);
}
