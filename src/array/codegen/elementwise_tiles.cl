// Runs a kernel spec's body once for each element, tile by tile. A tile is a rectangle of the last
// two dimensions, which are its rows and columns. tiling.hpp says when tiles pay. The host defines:
//   ANYCL_STAGED         a bit for each array whose tiles pass through a buffer
//   ANYCL_STAGED_COUNT   the number of those arrays
//   ANYCL_TILE_ROWS      the most rows in a tile
//   ANYCL_TILE_COLUMNS   the most columns in a tile
//   ANYCL_FLAT           whether a CPU takes all rows of a tile in one loop. Only the product of
//                        the two numbers above is then a limit.

#define ANYCL_ROW_DIMENSION (ANYCL_INNER - 1)
#define ANYCL_IS_STAGED(slot) ANYCL_HAS(ANYCL_STAGED, slot)

typedef struct {
    long count;
    // The size of a whole tile.
    long rows;
    long columns;
    // The numbers of tiles along each dimension, and their reciprocals for anycl_quotient().
    long down;
    ulong down_reciprocal;
    long across;
    ulong across_reciprocal;
} anycl_tiling;

typedef struct {
    long first_row;
    long first_column;
    int rows;
    int columns;
} anycl_tile;

// Finds the tile with this number, and returns the start of its two dimensions.
ANYCL_INLINE anycl_cursor anycl_seek_tile(anycl_tile* tile, anycl_cursor origin,
                                          const anycl_indexer* indexer, const anycl_tiling* tiling,
                                          anycl_index number) {
    const anycl_index band = anycl_quotient(number, tiling->across, tiling->across_reciprocal);
    const anycl_index plane =
        ANYCL_RANK > 2 ? anycl_quotient(band, tiling->down, tiling->down_reciprocal) : 0;
    const anycl_index row = (band - plane * (anycl_index)tiling->down) * (anycl_index)tiling->rows;
    const anycl_index column =
        (number - band * (anycl_index)tiling->across) * (anycl_index)tiling->columns;
    tile->first_row = row;
    tile->first_column = column;
    tile->rows = min((anycl_index)tiling->rows,
                     (anycl_index)indexer->dimension[ANYCL_ROW_DIMENSION].size - row);
    tile->columns = min((anycl_index)tiling->columns,
                        (anycl_index)indexer->dimension[ANYCL_INNER].size - column);
    return anycl_seek(origin, indexer, 0, ANYCL_ROW_DIMENSION, plane);
}

ANYCL_INLINE anycl_cursor anycl_seek_in_tile(anycl_cursor plane, const anycl_indexer* indexer,
                                             const anycl_tile* tile, long row, long column) {
    return anycl_move_to(anycl_move_to(plane, indexer, ANYCL_INNER, tile->first_column + column),
                         indexer, ANYCL_ROW_DIMENSION, tile->first_row + row);
}
#define ANYCL_IN_TILE(row, column) anycl_seek_in_tile(plane, &indexer, &tile, row, column)
#define ANYCL_ELEMENT(slot, type, cursor) (*(global type*)(cursor).at[slot])

#if !ANYCL_GPU

#define ANYCL_DECLARE_BUFFER(slot, type, name, size) \
    type member##slot[ANYCL_IS_STAGED(slot) ? ANYCL_TILE_ROWS * ANYCL_TILE_COLUMNS : 1];
typedef struct {
    ANYCL_INDEXED(ANYCL_DECLARE_BUFFER)
} anycl_buffers;

ANYCL_ITERATION void anycl_handle_staged(anycl_values values, anycl_cursor cursor,
                                         anycl_buffers* buffers, long position) {
#define ANYCL_READ(slot, type, name, size)                     \
    if (ANYCL_IS_STAGED(slot))                                 \
        values.member##slot = buffers->member##slot[position]; \
    else                                                       \
        values.member##slot = ANYCL_ELEMENT(slot, type, cursor);
#define ANYCL_WRITE(slot, type, name, size)                    \
    if (ANYCL_IS_STAGED(slot))                                 \
        buffers->member##slot[position] = values.member##slot; \
    else                                                       \
        ANYCL_ELEMENT(slot, type, cursor) = values.member##slot;
    ANYCL_LOADED(ANYCL_READ)
    anycl_body(&values, 0, 0);
    ANYCL_STORED(ANYCL_WRITE)
}

// Vectorised, the copies would be gathers and scatters, which are slower than scalar moves.
#if ANYCL_SIMD_BYTES
#define ANYCL_SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll_count(4)")
#else
#define ANYCL_SCALAR_LOOP
#endif
// The inner loop goes down the rows, which are the longer side of a flat tile, and are neighbours
// in memory in a transposed array.
#define ANYCL_FOR_TILE(first_row)                          \
    for (long column = 0; column < tile.columns; ++column) \
    ANYCL_SCALAR_LOOP for (long row = first_row; row < tile.rows; ++row)
#define ANYCL_BUFFERED(slot) buffers.member##slot[row * pitch + column]

// The blocks take long to compile, once for each array.
#if ANYCL_SIMD_BYTES && ANYCL_SIMD_ELEMENT && !ANYCL_FLAT && ANYCL_STAGED_COUNT <= 4
#define ANYCL_FILLS_IN_BLOCKS(slot, size) \
    (!ANYCL_HAS(ANYCL_SHIFTED, slot) && indexer.dimension[ANYCL_ROW_DIMENSION].stride[slot] == size)
// Transposes blocks of 8 by 8 elements in registers. Each of three rounds separates the even
// elements from the odd ones.
#define ANYCL_FILL_IN_BLOCKS(slot, type)                                              \
    typedef type anycl_line __attribute__((ext_vector_type(8), aligned(1)));          \
    for (long column = 0; column < block_columns; column += 8) {                      \
        _Pragma("nounroll") for (long row = 0; row < block_rows; row += 8) {          \
            anycl_line lines[4][8];                                                   \
            ANYCL_UNROLL for (int k = 0; k < 8; ++k) lines[0][k] =                    \
                ANYCL_ELEMENT(slot, anycl_line, ANYCL_IN_TILE(row, column + k));      \
            ANYCL_UNROLL for (int k = 0; k < 12; ++k) {                               \
                const anycl_line* pair = &lines[k / 4][k % 4 * 2];                    \
                lines[k / 4 + 1][k % 4] = (anycl_line)(pair[0].even, pair[1].even);   \
                lines[k / 4 + 1][k % 4 + 4] = (anycl_line)(pair[0].odd, pair[1].odd); \
            }                                                                         \
            ANYCL_UNROLL for (int k = 0; k < 8; ++k) *                                \
                (anycl_line*)(&ANYCL_BUFFERED(slot) + k * pitch) = lines[3][k];       \
        }                                                                             \
    }
#else
#define ANYCL_FILLS_IN_BLOCKS(slot, size) 0
#define ANYCL_FILL_IN_BLOCKS(slot, type)
#endif

// An array that is broadcast over the rows has the same flat tile again and again, and fills its
// buffer once. The corner tells its tiles apart, unless the array is shifted.
#define ANYCL_IS_FILLED(slot)                                                                    \
    (ANYCL_FLAT && !ANYCL_HAS(ANYCL_SHIFTED, slot) && corner.at[slot] == last_corner.at[slot] && \
     tile.rows <= last_rows)
#define ANYCL_FILL(slot, type, name, size)                                                    \
    if (ANYCL_IS_STAGED(slot) && !ANYCL_IS_FILLED(slot)) {                                    \
        const long block_rows = tile.rows & ~7;                                               \
        const long block_columns = ANYCL_FILLS_IN_BLOCKS(slot, size) ? tile.columns & ~7 : 0; \
        ANYCL_FILL_IN_BLOCKS(slot, type)                                                      \
        ANYCL_FOR_TILE(column < block_columns ? block_rows : 0) {                             \
            ANYCL_BUFFERED(slot) = ANYCL_ELEMENT(slot, type, ANYCL_IN_TILE(row, column));     \
        }                                                                                     \
    }
#define ANYCL_DRAIN(slot, type, name, size)                                               \
    if (ANYCL_IS_STAGED(slot)) {                                                          \
        ANYCL_FOR_TILE(0) {                                                               \
            ANYCL_ELEMENT(slot, type, ANYCL_IN_TILE(row, column)) = ANYCL_BUFFERED(slot); \
        }                                                                                 \
    }

ANYCL_WIDEST_REGISTERS kernel void ANYCL_NAME(anycl_tiling tiling, ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    anycl_buffers buffers;
    const long pitch = ANYCL_FLAT ? tiling.columns : ANYCL_TILE_COLUMNS;
    anycl_cursor last_corner = origin;
    int last_rows = 0;
    const long end = anycl_share(tiling.count, get_global_id(0) + 1, 1);
    for (long number = anycl_share(tiling.count, get_global_id(0), 1); number < end; ++number) {
        anycl_tile tile;
        const anycl_cursor plane = anycl_seek_tile(&tile, origin, &indexer, &tiling, number);
        const anycl_cursor corner = ANYCL_IN_TILE(0, 0);
        ANYCL_LOADED(ANYCL_FILL)
        last_corner = corner;
        last_rows = tile.rows;
        const long length = ANYCL_FLAT ? tile.rows * pitch : tile.columns;
        for (long row = 0; row < (ANYCL_FLAT ? 1 : tile.rows); ++row) {
            const anycl_cursor start = ANYCL_IN_TILE(row, 0);
            ANYCL_INDEPENDENT_LOOP
            for (long k = 0; k < length; ++k)
                anycl_handle_staged(values, anycl_step(start, &indexer, ANYCL_INNER, k), &buffers,
                                    row * pitch + k);
        }
        ANYCL_STORED(ANYCL_DRAIN)
    }
}

#else

// A tile has work for ANYCL_GROUP work-items, each with ANYCL_ITEMS elements. A work-group may be
// smaller, if the driver says so once it has built the kernel.
#define ANYCL_ITEMS (ANYCL_TILE_ROWS * ANYCL_TILE_COLUMNS / ANYCL_GROUP)
#define ANYCL_FOR_ITEM \
    for (uint item = get_local_id(0); item < ANYCL_GROUP; item += get_local_size(0))
// Numbers a work-item's elements so that neighbouring work-items go along a side of this length.
#define ANYCL_ALONG(side, k) ((long)(item % (side)) + (k) * ANYCL_GROUP % (side))
#define ANYCL_OVER(side, k) ((long)(item / (side)) + (k) * ANYCL_GROUP / (side))
#define ANYCL_FOR_ELEMENTS(row_of_k, column_of_k, statement)               \
    ANYCL_UNROLL for (uint k = 0; k < ANYCL_ITEMS; ++k) {                  \
        const long row = row_of_k;                                         \
        const long column = column_of_k;                                   \
        if ((int)row < tile.rows && (int)column < tile.columns) statement; \
    }

// The padding puts the elements of a column in different banks.
#define ANYCL_PITCH (ANYCL_TILE_COLUMNS + (ANYCL_TILE_ROWS < 32 ? 32 / ANYCL_TILE_ROWS : 1))
#define ANYCL_DECLARE_BUFFER(slot, type, name, size) \
    local type buffer##slot[ANYCL_IS_STAGED(slot) ? ANYCL_TILE_ROWS * ANYCL_PITCH : 1];
#define ANYCL_BUFFERED(slot) buffer##slot[(int)row * ANYCL_PITCH + (int)column]

// Neighbouring work-items copy a staged array down the rows, where it is contiguous. All loads
// precede the stores, so that they overlap in time.
#define ANYCL_DOWN_ROWS(statement) \
    ANYCL_FOR_ELEMENTS(ANYCL_ALONG(ANYCL_TILE_ROWS, k), ANYCL_OVER(ANYCL_TILE_ROWS, k), statement)
#define ANYCL_FILL(slot, type, name, size)                                               \
    if (ANYCL_IS_STAGED(slot)) {                                                         \
        type held[ANYCL_ITEMS];                                                          \
        ANYCL_DOWN_ROWS(held[k] = ANYCL_ELEMENT(slot, type, ANYCL_IN_TILE(row, column))) \
        ANYCL_DOWN_ROWS(ANYCL_BUFFERED(slot) = held[k])                                  \
    }
#define ANYCL_DRAIN(slot, type, name, size)                                     \
    if (ANYCL_IS_STAGED(slot)) {                                                \
        ANYCL_DOWN_ROWS(ANYCL_ELEMENT(slot, type, ANYCL_IN_TILE(row, column)) = \
                            ANYCL_BUFFERED(slot))                               \
    }

// The body runs along the rows.
#define ANYCL_FOR_ROW_ELEMENT(statement)                                                      \
    ANYCL_FOR_ELEMENTS(ANYCL_OVER(ANYCL_TILE_COLUMNS, k), ANYCL_ALONG(ANYCL_TILE_COLUMNS, k), \
                       statement)
#define ANYCL_READ(slot, type, name, size)           \
    if (ANYCL_IS_STAGED(slot))                       \
        each[k].member##slot = ANYCL_BUFFERED(slot); \
    else                                             \
        each[k].member##slot = ANYCL_ELEMENT(slot, type, cursor);
#define ANYCL_WRITE(slot, type, name, size)          \
    if (ANYCL_IS_STAGED(slot))                       \
        ANYCL_BUFFERED(slot) = each[k].member##slot; \
    else                                             \
        ANYCL_ELEMENT(slot, type, cursor) = each[k].member##slot;
#define ANYCL_STAGED_BIT(slot, type, name, size) || ANYCL_IS_STAGED(slot)

kernel void ANYCL_NAME(anycl_tiling tiling, ANYCL_PARAMETERS) {
    ANYCL_INDEXED(ANYCL_DECLARE_BUFFER)
    ANYCL_BEGIN;
    anycl_tile tile;
    const anycl_cursor plane = anycl_seek_tile(&tile, origin, &indexer, &tiling, anycl_group_id());
#if 0 ANYCL_LOADED(ANYCL_STAGED_BIT)
    ANYCL_FOR_ITEM {
        ANYCL_LOADED(ANYCL_FILL)
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    ANYCL_FOR_ITEM {
        anycl_values each[ANYCL_ITEMS];
        ANYCL_FOR_ROW_ELEMENT({
            const anycl_cursor cursor = ANYCL_IN_TILE(row, column);
            each[k] = values;
            ANYCL_LOADED(ANYCL_READ)
        })
        ANYCL_FOR_ROW_ELEMENT({
            const anycl_cursor cursor = ANYCL_IN_TILE(row, column);
            anycl_body(&each[k], 0, 0);
            ANYCL_STORED(ANYCL_WRITE)
        })
    }
#if 0 ANYCL_STORED(ANYCL_STAGED_BIT)
    barrier(CLK_LOCAL_MEM_FENCE);
    ANYCL_FOR_ITEM {
        ANYCL_STORED(ANYCL_DRAIN)
    }
#endif
}

#endif
