// In the CPU variant of a reduction, a work-item takes whole splits, in loops that the compiler
// vectorises. There are no barriers.

// This stack combines partial results pairwise, like a binary counter, so that rounding errors grow
// with the logarithm of their number.
typedef struct {
    anycl_total level[48];
    long count;
} anycl_tree;

ANYCL_INLINE void anycl_tree_add(anycl_values values, anycl_tree* tree, anycl_total total) {
    int level = 0;
    for (long carry = tree->count++; carry & 1; carry >>= 1)
        total = anycl_combine(tree->level[level++], total);
    tree->level[level] = total;
}

ANYCL_INLINE anycl_total anycl_tree_total(anycl_values values, const anycl_tree* tree,
                                          anycl_total total) {
    for (int level = 0; tree->count >> level != 0; ++level) {
        if (tree->count >> level & 1) total = anycl_combine(tree->level[level], total);
    }
    return total;
}

#if ANYCL_ALONG_ROWS

#define ANYCL_LANES 32
// The length of a sequential sum bounds its rounding error, so blocks are short.
#define ANYCL_BLOCK (ANYCL_IN_LANES ? 32 * ANYCL_LANES : 128)

// Reduces up to one block of elements in one row.
ANYCL_INLINE anycl_total anycl_reduce_block(anycl_values values, anycl_cursor row,
                                            const anycl_indexer* indexer, long first, long length) {
    anycl_total total = anycl_neutral(&values);
    long done = 0;
    if (ANYCL_IN_LANES && length >= ANYCL_LANES) {
        anycl_total lanes[ANYCL_LANES];
        for (int k = 0; k < ANYCL_LANES; ++k) lanes[k] = total;
        for (; done + ANYCL_LANES <= length; done += ANYCL_LANES) {
            for (long k = 0; k < ANYCL_LANES; ++k) {
                const anycl_cursor cursor = anycl_step(row, indexer, ANYCL_INNER, done + k);
                lanes[k] = anycl_combine(
                    lanes[k], anycl_map(values, cursor, first + done + k, indexer->count));
            }
        }
        for (int k = 0; k < 8; ++k) {
            total =
                anycl_combine(total, anycl_combine(anycl_combine(lanes[k], lanes[k + 8]),
                                                   anycl_combine(lanes[k + 16], lanes[k + 24])));
        }
    }
    for (; done < length; ++done) {
        const anycl_cursor cursor = anycl_step(row, indexer, ANYCL_INNER, done);
        total = anycl_combine(total, anycl_map(values, cursor, first + done, indexer->count));
    }
    return total;
}

kernel void ANYCL_NAME(anycl_plan plan, global anycl_total* partials, ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    const long tasks = plan.outputs * plan.splits;
    const long share = (indexer.count + plan.splits - 1) / plan.splits;
    const long last_task = anycl_share(tasks, get_global_id(0) + 1, 1);
    for (long task = anycl_share(tasks, get_global_id(0), 1); task < last_task; ++task) {
        const long output = plan.splits == 1 ? task : task / plan.splits;
        const anycl_cursor start = anycl_seek(origin, &indexer, 0, ANYCL_KEPT, output);
        long index = (task - output * plan.splits) * share;
        const long end = min(index + share, indexer.count);
        anycl_tree tree;
        tree.count = 0;
        anycl_total total = anycl_neutral(&values);
        while (index < end) {
            const anycl_cursor row = anycl_seek(start, &indexer, ANYCL_KEPT, ANYCL_RANK, index);
            const long length =
                min(min(end - index, anycl_rest_of_row(&indexer, index)), (long)ANYCL_BLOCK);
            total = anycl_reduce_block(values, row, &indexer, index, length);
            index += length;
            if (index < end) anycl_tree_add(values, &tree, total);
        }
        total = anycl_tree_total(values, &tree, total);
        if (plan.splits == 1) {
            anycl_store_result(values, start, total);
        } else {
            partials[task] = total;
        }
    }
}

#else

#define ANYCL_BLOCK 128

// A work-item reduces a tile of adjacent outputs together, going down their columns.
kernel void ANYCL_NAME(anycl_plan plan, global anycl_total* partials, ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    const long row = indexer.dimension[ANYCL_INNER].size;
    const long tiles_in_row = (row + ANYCL_TILE - 1) / ANYCL_TILE;
    const long tiles = plan.outputs / row * tiles_in_row;
    const long share = (indexer.count + plan.splits - 1) / plan.splits;
    const long last_task = anycl_share(tiles * plan.splits, get_global_id(0) + 1, 1);
    for (long task = anycl_share(tiles * plan.splits, get_global_id(0), 1); task < last_task;
         ++task) {
        const long split = task / tiles;
        const long tile = task % tiles;
        const long column = tile % tiles_in_row * ANYCL_TILE;
        const long output = tile / tiles_in_row * row + column;
        const long width = min(row - column, (long)ANYCL_TILE);
        const anycl_cursor start = anycl_seek(origin, &indexer, 0, ANYCL_KEPT, output);
        anycl_total totals[ANYCL_TILE];
        anycl_total block[ANYCL_TILE];
        for (long k = 0; k < width; ++k) totals[k] = block[k] = anycl_neutral(&values);

        const long end = min((split + 1) * share, indexer.count);
        for (long index = split * share; index < end; ++index) {
            const anycl_cursor line = anycl_seek(start, &indexer, ANYCL_KEPT, ANYCL_RANK, index);
            for (long k = 0; k < width; ++k) {
                const anycl_cursor cursor = anycl_step(line, &indexer, ANYCL_INNER, k);
                block[k] = anycl_combine(block[k], anycl_map(values, cursor, index, indexer.count));
            }
            if ((index + 1) % ANYCL_BLOCK != 0 && index + 1 != end) continue;
            for (long k = 0; k < width; ++k) {
                totals[k] = anycl_combine(totals[k], block[k]);
                block[k] = anycl_neutral(&values);
            }
        }
        for (long k = 0; k < width; ++k) {
            if (plan.splits == 1) {
                anycl_store_result(values, anycl_step(start, &indexer, ANYCL_INNER, k), totals[k]);
            } else {
                partials[(output + k) * plan.splits + split] = totals[k];
            }
        }
    }
}

#endif

kernel void ANYCL_JOIN(ANYCL_NAME, _merge)(anycl_plan plan, global const anycl_total* partials,
                                           ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    const long end = anycl_share(plan.outputs, get_global_id(0) + 1, 1);
    for (long output = anycl_share(plan.outputs, get_global_id(0), 1); output < end; ++output) {
        anycl_tree tree;
        tree.count = 0;
        for (long split = 0; split < plan.splits; ++split)
            anycl_tree_add(values, &tree, partials[output * plan.splits + split]);
        anycl_store_result(values, anycl_seek(origin, &indexer, 0, ANYCL_KEPT, output),
                           anycl_tree_total(values, &tree, anycl_neutral(&values)));
    }
}
