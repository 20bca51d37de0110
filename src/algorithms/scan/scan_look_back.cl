// A scan of tiles in one pass, after Merrill and Garland. Each group posts its tile's total on a
// board, adds up the posts before it as far back as one that is complete, and posts that too.
//
// OpenCL does not promise that another group makes progress. So a work-item asks for a post only
// ANYCL_SPIN_LIMIT times, and then reads that tile itself. A spin limit of zero waits for ever.

// With these bits, the tests keep some of every 32 tiles from ever posting.
#ifndef ANYCL_WITHHOLDS
#define ANYCL_WITHHOLDS 0U
#endif

// No fence reaches other groups, so each word of a post has the state beside 32 bits of the total.
#define ANYCL_WORDS ((sizeof(anycl_total) + 3) / 4)
#if ANYCL_PTX
#define ANYCL_PEEK(word) (*(word))
#define ANYCL_POKE(word, bits) (*(word) = (bits))
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ANYCL_PEEK(word) atom_add(word, 0UL)
#define ANYCL_POKE(word, bits) atom_xchg(word, bits)
#endif

// A post covers nothing, its own tile, or all from the first tile on.
enum { anycl_absent, anycl_partial, anycl_complete };

typedef struct {
    anycl_total total;
    anycl_flags state;
} anycl_post;

typedef union {
    uint words[ANYCL_WORDS];
    anycl_total total;
} anycl_pieces;

ANYCL_INLINE void anycl_publish(volatile global ulong* board, uint tile, anycl_total total,
                                uint state) {
    if (anycl_item() != 0 || (ANYCL_WITHHOLDS >> tile % 32 & 1)) return;
    anycl_pieces pieces = {{0}};
    pieces.total = total;
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_WORDS; ++k)
        ANYCL_POKE(board + tile * ANYCL_WORDS + k, upsample(state, pieces.words[k]));
}

ANYCL_INLINE anycl_post anycl_peek(volatile global ulong* board, uint tile) {
    anycl_pieces pieces;
    anycl_post post;
    ANYCL_UNROLL
    for (uint k = 0; k < ANYCL_WORDS; ++k) {
        const ulong word = ANYCL_PEEK(board + tile * ANYCL_WORDS + k);
        pieces.words[k] = (uint)word;
        post.state = k == 0 || post.state == word >> 32 ? word >> 32 : anycl_absent;
    }
    post.total = pieces.total;
    return post;
}

ANYCL_INLINE anycl_post anycl_await(anycl_values values, anycl_cursor origin,
                                    const anycl_indexer* indexer, volatile global ulong* board,
                                    uint tile) {
    anycl_post post;
    _Pragma("unroll 1") for (uint tries = 0; ANYCL_SPIN_LIMIT == 0 || tries < ANYCL_SPIN_LIMIT;
                             ++tries) {
        post = anycl_peek(board, tile);
        if (post.state != anycl_absent) return post;
    }
    post.state = anycl_partial;
    post.total = anycl_neutral(&values);
    _Pragma("unroll 1") for (uint k = 0; k < ANYCL_TILE; ++k) {
        const anycl_index index = (anycl_index)tile * ANYCL_TILE + k;
        const anycl_cursor at = anycl_seek(origin, indexer, 0, ANYCL_RANK, index);
        post.total = anycl_combine(&values, post.total, anycl_input(values, at, indexer, index));
    }
    return post;
}

ANYCL_INLINE anycl_post anycl_join(const anycl_values* values, anycl_post a, anycl_post b) {
    if (b.state == anycl_complete) return b;
    a.total = anycl_combine(values, a.total, b.total);
    return a;
}
ANYCL_DEFINE_SCANS(anycl_posts, anycl_post, anycl_join)

// All that precedes a tile. Each work-item reads one post of a window.
ANYCL_INLINE anycl_total anycl_look_back(anycl_values values, anycl_cursor origin,
                                         const anycl_indexer* indexer, volatile global ulong* board,
                                         local anycl_post* room, int tile) {
    const anycl_post start = {anycl_neutral(&values), anycl_complete};
    anycl_post known = {start.total, anycl_absent};
    for (int window = tile - ANYCL_GROUP; known.state != anycl_complete; window -= ANYCL_GROUP) {
        const int other = window + (int)anycl_item();
        anycl_post post = start;
        if (other >= 0) post = anycl_await(values, origin, indexer, board, other);
        anycl_post all;
        anycl_posts_group_scan(&values, room, post, start, &all);
        known = known.state == anycl_absent ? all : anycl_join(&values, all, known);
    }
    return known.total;
}

// The board's first word hands out the tiles, so that a tile's predecessors have all started.
ANYCL_GROUP_KERNEL void ANYCL_NAME(anycl_plan plan, volatile global ulong* board,
                                   ANYCL_PARAMETERS) {
    local anycl_total totals[ANYCL_TILE];
    local anycl_total room[ANYCL_ROOM];
    local anycl_post room_for_posts[ANYCL_ROOM];
    local uint ticket;
    ANYCL_BEGIN
    if (anycl_item() == 0) ticket = atomic_inc((volatile global uint*)board);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint number = ticket;
    const anycl_tile tile = anycl_tile_at(totals, plan, number);
    anycl_fill_tile(values, origin, &indexer, tile);
    const anycl_total neutral = anycl_neutral(&values);
    anycl_total all;
    const anycl_total in_tile = anycl_totals_group_scan(
        &values, room, anycl_own_total(&values, tile, ANYCL_ITEMS), neutral, &all);
    anycl_publish(board + 1, number, all, anycl_partial);
    const anycl_total carry =
        anycl_look_back(values, origin, &indexer, board + 1, room_for_posts, number);
    anycl_publish(board + 1, number, anycl_combine(&values, carry, all), anycl_complete);
    anycl_empty_tile(values, origin, &indexer, tile, anycl_after(&values, carry, in_tile), neutral);
}

kernel void ANYCL_JOIN(ANYCL_NAME, _clear)(global ulong* board, long words) {
    if (anycl_global_id() < words) board[anycl_global_id()] = 0;
}
