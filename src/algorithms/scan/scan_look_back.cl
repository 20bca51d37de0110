// This is the single-pass scan with decoupled look-back of Merrill and Garland. Each work-group
// publishes its tile's aggregate in `tile_status`, combines the statuses of earlier tiles back to
// one that has an inclusive prefix, and then publishes its own inclusive prefix.
//
// OpenCL does not guarantee that another work-group makes progress. So a work-item polls a status
// only ANYCL_SPIN_LIMIT times, and then reduces that tile itself. A spin limit of zero waits for
// ever.

// Tests set this mask, which has a bit for each of every 32 tiles that must never publish a status.
#ifndef ANYCL_SILENT_TILES
#define ANYCL_SILENT_TILES 0U
#endif

// No memory fence reaches other work-groups, so each 64-bit word of a status holds the state beside
// 32 bits of the total.
#define ANYCL_WORDS ((sizeof(anycl_total) + 3) / 4)
// Statuses lie ANYCL_STATUS_STRIDE words apart, so that polling one does not hold up the store of
// its neighbour.
#if ANYCL_PTX
#define ANYCL_LOAD_WORD(word) (*(word))
#define ANYCL_STORE_WORD(word, bits) (*(word) = (bits))
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ANYCL_LOAD_WORD(word) atom_add(word, 0UL)
#define ANYCL_STORE_WORD(word, bits) atom_xchg(word, bits)
#endif

// A status covers nothing, its own tile, or all tiles up to and including its own.
enum { anycl_invalid, anycl_aggregate, anycl_inclusive_prefix };

typedef struct {
    anycl_total total;
    anycl_flags state;
} anycl_status;

typedef union {
    uint words[ANYCL_WORDS];
    anycl_total total;
} anycl_total_words;

ANYCL_INLINE void anycl_publish_status(volatile global ulong* tile_status, uint tile,
                                       anycl_total total, uint state) {
    if (anycl_work_item() != 0 || (ANYCL_SILENT_TILES >> tile % 32 & 1)) return;
    anycl_total_words pieces = {{0}};
    pieces.total = total;
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_WORDS; ++k)
        ANYCL_STORE_WORD(tile_status + (size_t)tile * ANYCL_STATUS_STRIDE + k,
                         upsample(state, pieces.words[k]));
}

ANYCL_INLINE anycl_status anycl_read_status(volatile global ulong* tile_status, uint tile) {
    // Without the zeros, PoCL 3.0 loses a total of several members.
    anycl_total_words pieces = {{0}};
    anycl_status status;
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_WORDS; ++k) {
        const ulong word = ANYCL_LOAD_WORD(tile_status + (size_t)tile * ANYCL_STATUS_STRIDE + k);
        pieces.words[k] = (uint)word;
        status.state = k == 0 || status.state == word >> 32 ? word >> 32 : anycl_invalid;
    }
    status.total = pieces.total;
    return status;
}

ANYCL_INLINE anycl_status anycl_await_status(anycl_values values, anycl_cursor origin,
                                             const anycl_indexer* indexer,
                                             volatile global ulong* tile_status, uint tile) {
    anycl_status status;
    _Pragma("unroll 1") for (uint spins = 0; ANYCL_SPIN_LIMIT == 0 || spins < ANYCL_SPIN_LIMIT;
                             ++spins) {
        status = anycl_read_status(tile_status, tile);
        if (status.state != anycl_invalid) return status;
    }
    status.state = anycl_aggregate;
    status.total = anycl_neutral(&values);
    _Pragma("unroll 1") for (uint k = 0; k < ANYCL_TILE; ++k) {
        const anycl_index index = (anycl_index)tile * ANYCL_TILE + k;
        const anycl_cursor at = anycl_seek(origin, indexer, 0, ANYCL_RANK, index);
        status.total =
            anycl_combine(&values, status.total, anycl_input(values, at, indexer, index));
    }
    return status;
}

ANYCL_INLINE anycl_status anycl_combine_statuses(const anycl_values* values, anycl_status a,
                                                 anycl_status b) {
    if (b.state == anycl_inclusive_prefix) return b;
    a.total = anycl_combine(values, a.total, b.total);
    return a;
}
ANYCL_DEFINE_SCANS(anycl_statuses, anycl_status, anycl_combine_statuses)

// With PTX, one warp looks back alone, which takes no barriers and polls less.
#define ANYCL_WINDOW (ANYCL_PTX ? ANYCL_WARP : ANYCL_GROUP)

// Returns a tile's exclusive prefix. Each work-item of the window reads one status.
ANYCL_INLINE anycl_total anycl_look_back(anycl_values values, anycl_cursor origin,
                                         const anycl_indexer* indexer,
                                         volatile global ulong* tile_status,
                                         local anycl_status* scratch, int tile) {
    const anycl_status start = {anycl_neutral(&values), anycl_inclusive_prefix};
    anycl_status known = {start.total, anycl_invalid};
#if ANYCL_PTX
    if (anycl_warp() > 0) known.state = anycl_inclusive_prefix;
#endif
    for (int window = tile - ANYCL_WINDOW; known.state != anycl_inclusive_prefix;
         window -= ANYCL_WINDOW) {
        const int other = window + (int)anycl_work_item();
        anycl_status status = start;
        if (other >= 0) status = anycl_await_status(values, origin, indexer, tile_status, other);
        anycl_status all;
#if ANYCL_PTX
        all = anycl_statuses_shuffle(scratch, anycl_statuses_warp_scan(&values, scratch, status),
                                     ANYCL_WARP - 1);
#else
        anycl_statuses_group_scan(&values, scratch, status, start, &all);
#endif
        known = known.state == anycl_invalid ? all : anycl_combine_statuses(&values, all, known);
    }
#if ANYCL_PTX
    if (anycl_work_item() == 0) scratch[0] = known;
    barrier(CLK_LOCAL_MEM_FENCE);
    known = scratch[0];
#endif
    return known.total;
}

// The first word of `tile_status` is a counter that assigns the tiles, so that a tile's
// predecessors have all started.
ANYCL_GROUP_KERNEL void ANYCL_NAME(anycl_plan plan, volatile global ulong* tile_status,
                                   ANYCL_PARAMETERS) {
    local anycl_total totals[ANYCL_TILE];
    local anycl_total scratch[ANYCL_SCRATCH_SIZE];
    local anycl_status status_scratch[ANYCL_SCRATCH_SIZE];
    local uint claimed_tile;
    ANYCL_BEGIN
    if (anycl_work_item() == 0) claimed_tile = atomic_inc((volatile global uint*)tile_status);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint number = claimed_tile;
    volatile global ulong* statuses = tile_status + ANYCL_STATUS_STRIDE;
    const anycl_tile tile = anycl_tile_at(totals, plan, number);
    anycl_load_tile(values, origin, &indexer, tile);
    const anycl_total neutral = anycl_neutral(&values);
    anycl_total all;
    const anycl_total in_tile = anycl_totals_group_scan(
        &values, scratch, anycl_reduce_items(&values, tile, ANYCL_ITEMS), neutral, &all);
    anycl_publish_status(statuses, number, all, anycl_aggregate);
    const anycl_total carry =
        anycl_look_back(values, origin, &indexer, statuses, status_scratch, number);
    anycl_publish_status(statuses, number, anycl_combine(&values, carry, all),
                         anycl_inclusive_prefix);
    anycl_store_tile(values, origin, &indexer, tile,
                     anycl_work_item_prefix(&values, carry, in_tile), neutral);
}

kernel void ANYCL_JOIN(ANYCL_NAME, _clear)(global ulong* tile_status, long words) {
    if (anycl_global_id() < words) tile_status[anycl_global_id()] = 0;
}
