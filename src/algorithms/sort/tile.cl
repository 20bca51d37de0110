// These functions let a GPU's work-group scatter one tile of keys by one radix digit.
//
// The tile is first sorted in local memory, so that the stores of keys with one digit coalesce.
// Each warp has a contiguous part of the tile, and each of the first ANYCL_BINS work-items also
// does the sums for one digit.

#define ANYCL_TILE (ANYCL_GROUP * ANYCL_ITEMS)
#define ANYCL_EACH_ITEM ANYCL_UNROLL for (uint k = 0; k < ANYCL_ITEMS; ++k)

typedef struct {
    union {
        anycl_key keys[ANYCL_TILE];
        anycl_value values[ANYCL_TILE];
    } sorted;
    // For each digit, this offset turns a slot of `sorted` into a position in the row.
    anycl_position shifts[ANYCL_BINS];
    // These hold a warp's count of each digit, and later the slot for its next key with that digit.
    uint slots[ANYCL_WARPS][ANYCL_BINS];
    uint scratch[ANYCL_SCRATCH_SIZE];
#if !ANYCL_PTX && !ANYCL_SUB_GROUPS
    uint peers[ANYCL_WARPS][ANYCL_BINS];
#endif
} anycl_shared;

// This is one work-item's part of a tile.
typedef struct {
    long row;
    anycl_position first;
    uint length;
    anycl_key keys[ANYCL_ITEMS];
    anycl_value values[ANYCL_ITEMS];
    uint slots[ANYCL_ITEMS];
    // The tile has `count` keys with this work-item's digit, and the first goes to the slot
    // `start`.
    uint count;
    uint start;
} anycl_tile;

ANYCL_SORT_INLINE uint anycl_striped_index(uint k) {
    return (anycl_warp() * ANYCL_ITEMS + k) * ANYCL_WARP + anycl_lane();
}

// Loads the first tile of `chunk`, and counts its digits. Only the last tile of a row is partial,
// and the keys that pad it sort last.
ANYCL_SORT_INLINE void anycl_load_tile(anycl_tile* tile, local anycl_shared* shared,
                                       const anycl_pass* pass, global const anycl_key* keys,
                                       anycl_chunk chunk) {
    tile->row = chunk.row;
    tile->first = chunk.first;
    tile->length = min(chunk.end - chunk.first, (anycl_position)ANYCL_TILE);
    keys += pass->first_key + chunk.row + chunk.first + anycl_striped_index(0);
    if (tile->length == ANYCL_TILE) {
        ANYCL_EACH_ITEM tile->keys[k] = keys[k * ANYCL_WARP];
    } else {
        ANYCL_EACH_ITEM tile->keys[k] =
            anycl_striped_index(k) < tile->length ? keys[k * ANYCL_WARP] : ANYCL_MAX_KEY;
    }
    ANYCL_UNROLL
    for (uint bin = 0; bin < ANYCL_BINS; bin += ANYCL_WARP) {
        shared->slots[anycl_warp()][bin + anycl_lane()] = 0;
#if !ANYCL_PTX && !ANYCL_SUB_GROUPS
        shared->peers[anycl_warp()][bin + anycl_lane()] = 0;
#endif
    }
    anycl_warp_barrier();
    ANYCL_EACH_ITEM atomic_inc(&shared->slots[anycl_warp()][anycl_digit(pass, tile->keys[k])]);
    barrier(CLK_LOCAL_MEM_FENCE);
    tile->count = 0;
    if (anycl_work_item() < ANYCL_BINS) {
        ANYCL_UNROLL
        for (uint warp = 0; warp < ANYCL_WARPS; ++warp)
            tile->count += shared->slots[warp][anycl_work_item()];
    }
}

// Returns the slot for this lane's key, among the next keys of its warp. The last of the lanes that
// share a digit reserves the slots for them all.
ANYCL_SORT_INLINE uint anycl_rank_key(local anycl_shared* shared, uint digit) {
    local uint* next = &shared->slots[anycl_warp()][digit];
#if ANYCL_PTX || ANYCL_SUB_GROUPS
    const uint peers = anycl_match_any(digit, ANYCL_BITS);
    const uint before = anycl_popcount(peers & anycl_lower_lanes_mask());
    const uint last = 31 - clz(peers);
    uint first = 0;
    if (anycl_lane() == last) first = atomic_add(next, before + 1);
    return anycl_shuffle_word(first, last) + before;
#else
    local uint* alike = &shared->peers[anycl_warp()][digit];
    atomic_or(alike, 1U << anycl_lane());
    anycl_warp_barrier();
    const uint peers = *alike;
    const uint slot = *next + anycl_popcount(peers & anycl_lower_lanes_mask());
    anycl_warp_barrier();
    if (anycl_lane() == 31 - clz(peers)) {
        *next = slot + 1;
        *alike = 0;
    }
    anycl_warp_barrier();
    return slot;
#endif
}

ANYCL_SORT_INLINE void anycl_sort_tile(anycl_tile* tile, local anycl_shared* shared,
                                       const anycl_pass* pass, global const anycl_value* values) {
    uint all;
    tile->start = anycl_uint_group_scan(shared->scratch, tile->count, 0, &all);
    if (anycl_work_item() < ANYCL_BINS) {
        uint slot = tile->start;
        ANYCL_UNROLL
        for (uint warp = 0; warp < ANYCL_WARPS; ++warp) {
            const uint count = shared->slots[warp][anycl_work_item()];
            shared->slots[warp][anycl_work_item()] = slot;
            slot += count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ANYCL_UNROLL_STEPS
    for (uint k = 0; k < ANYCL_ITEMS; ++k) {
        tile->slots[k] = anycl_rank_key(shared, anycl_digit(pass, tile->keys[k]));
        shared->sorted.keys[tile->slots[k]] = tile->keys[k];
    }
#if ANYCL_VALUE_SIZE
    ANYCL_EACH_ITEM {
        const uint place = min(anycl_striped_index(k), tile->length - 1);
        tile->values[k] = anycl_value_at(pass, values, tile->row, tile->first + place);
    }
#endif
}

// `position` is where in the row the tile's first key with this work-item's digit belongs.
ANYCL_SORT_INLINE void anycl_store_tile(const anycl_tile* tile, local anycl_shared* shared,
                                        const anycl_pass* pass, global anycl_key* keys_out,
                                        global anycl_value* values_out, anycl_position position) {
    if (anycl_work_item() < ANYCL_BINS) shared->shifts[anycl_work_item()] = position - tile->start;
    barrier(CLK_LOCAL_MEM_FENCE);
    anycl_position positions[ANYCL_ITEMS];
    keys_out += tile->row;
    ANYCL_EACH_ITEM {
        const uint slot = k * ANYCL_GROUP + anycl_work_item();
        const anycl_key key = shared->sorted.keys[slot];
        positions[k] = shared->shifts[anycl_digit(pass, key)] + slot;
        if (slot < tile->length) keys_out[positions[k]] = key;
    }
#if ANYCL_VALUE_SIZE
    barrier(CLK_LOCAL_MEM_FENCE);
    ANYCL_EACH_ITEM shared->sorted.values[tile->slots[k]] = tile->values[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    values_out += tile->row;
    ANYCL_EACH_ITEM {
        const uint slot = k * ANYCL_GROUP + anycl_work_item();
        if (slot < tile->length) values_out[positions[k]] = shared->sorted.values[slot];
    }
#endif
}

ANYCL_DEFINE_SCANS(anycl_position, anycl_position, ANYCL_PLUS)

// Turns each chunk's count of each digit into the position of its first such key. Each work-group
// takes one row.
ANYCL_GROUP_KERNEL void anycl_sort_starts(long chunks, global anycl_position* table) {
    local anycl_position scratch[ANYCL_SCRATCH_SIZE];
    const uint entries = anycl_work_item() < ANYCL_BINS ? chunks : 0;
    table += anycl_group_id() * chunks * ANYCL_BINS + anycl_work_item();
    anycl_position count = 0;
    _Pragma("unroll 16") for (uint k = 0; k < entries; ++k) count += table[k * ANYCL_BINS];
    anycl_position all;
    anycl_position before = anycl_position_group_scan(scratch, count, 0, &all);
    _Pragma("unroll 16") for (uint k = 0; k < entries; ++k) {
        count = table[k * ANYCL_BINS];
        table[k * ANYCL_BINS] = before;
        before += count;
    }
}
