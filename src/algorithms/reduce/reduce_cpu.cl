// In the CPU variant of a reduction, a work-item takes whole splits, in loops that the compiler
// vectorises. There are no barriers. The host defines:
//   ANYCL_BLOCK          how many terms of a row, or totals of columns, are held at once
//   ANYCL_LANES          in how many SIMD lanes a row's terms are combined: 1, 8 or 32
//   ANYCL_BUFFERS_TERMS  whether a block is mapped into an array before it is combined
//   ANYCL_FIXED_WIDTH    the number of columns if that is compiled in, or else 0
//   ANYCL_SIMD_ELEMENT   the size of the elements that a map is vectorised for, or 0 for no hint

#if ANYCL_SIMD_BYTES && ANYCL_SIMD_ELEMENT
#define ANYCL_MAP_LOOP _Pragma("clang loop vectorize_width(ANYCL_SIMD_BYTES / ANYCL_SIMD_ELEMENT)")
#else
#define ANYCL_MAP_LOOP
#endif

// This stack combines partial results pairwise, like a binary counter, so that rounding errors grow
// with the logarithm of their number.
typedef struct {
    anycl_total level[48];
    long count;
} anycl_tree;

ANYCL_INLINE void anycl_tree_add(anycl_values values, anycl_tree* tree, anycl_total total) {
    int level = 0;
    for (long carry = tree->count++; carry & 1; carry >>= 1)
        total = anycl_merge(values, tree->level[level++], total);
    tree->level[level] = total;
}

ANYCL_INLINE anycl_total anycl_tree_total(anycl_values values, const anycl_tree* tree,
                                          anycl_total total) {
    for (int level = 0; tree->count >> level != 0; ++level) {
        if (tree->count >> level & 1) total = anycl_merge(values, tree->level[level], total);
    }
    return total;
}

// Each part has an array of its own, so that loops over the terms vectorise.
typedef struct {
#define ANYCL_ARRAY_OF_PART(part, type, combine, beats, is_nan) type anycl_part##part[ANYCL_BLOCK];
    ANYCL_PARTS(ANYCL_ARRAY_OF_PART)
} anycl_terms;

ANYCL_INLINE anycl_term anycl_get_term(const anycl_terms* terms, long k) {
    anycl_term term;
#define ANYCL_GET(part, type, combine, beats, is_nan) \
    ANYCL_PART(term, part) = terms->anycl_part##part[k];
    ANYCL_PARTS(ANYCL_GET)
    return term;
}

ANYCL_INLINE void anycl_set_term(anycl_terms* terms, long k, anycl_term term) {
#define ANYCL_SET(part, type, combine, beats, is_nan) \
    terms->anycl_part##part[k] = ANYCL_PART(term, part);
    ANYCL_PARTS(ANYCL_SET)
}

#if ANYCL_ALONG_ROWS

#define ANYCL_IS_ONE_ROW (ANYCL_INNER == ANYCL_KEPT && !ANYCL_SHIFT_COUNT)

// An output's elements are taken in blocks, because the length of a sequential sum bounds its
// rounding error. A block may span several rows.
typedef struct {
    anycl_cursor output;
    long first;
    long length;
#if ANYCL_BUFFERS_TERMS
    const anycl_terms* terms;
#endif
} anycl_block;

#if ANYCL_BUFFERS_TERMS
// A loop that only maps is vectorised however long the kernel spec's body is.
ANYCL_INLINE void anycl_map_block(anycl_values values, const anycl_indexer* indexer,
                                  anycl_block block, anycl_terms* terms) {
    long done = 0;
    do {
        const long index = block.first + done;
        const anycl_cursor row = anycl_seek(block.output, indexer, ANYCL_KEPT, ANYCL_RANK, index);
        const long length = ANYCL_IS_ONE_ROW
                                ? block.length
                                : min(block.length - done, anycl_rest_of_row(indexer, index));
        ANYCL_MAP_LOOP
        for (long k = 0; k < length; ++k) {
            const anycl_cursor cursor = anycl_step(row, indexer, ANYCL_INNER, k);
            anycl_set_term(terms, done + k, anycl_map(values, cursor, index + k, indexer->count));
        }
        done += length;
    } while (done < block.length);
}
#endif

ANYCL_INLINE anycl_term anycl_term_at(anycl_values values, const anycl_indexer* indexer,
                                      anycl_block block, long k) {
#if ANYCL_BUFFERS_TERMS
    return anycl_get_term(block.terms, k);
#else
    const long index = block.first + k;
    const anycl_cursor cursor =
        ANYCL_IS_ONE_ROW ? anycl_step(block.output, indexer, ANYCL_INNER, index)
                         : anycl_seek(block.output, indexer, ANYCL_KEPT, ANYCL_RANK, index);
    return anycl_map(values, cursor, index, indexer->count);
#endif
}
#define ANYCL_TERM(k) anycl_term_at(values, indexer, block, k)

// Combines a block's terms into `total`, which starts as the neutral one. Most go into 32 lanes,
// what is left into 8 lanes, and the last few follow one by one.
#define ANYCL_COMBINE_IN_LANES(total, type, combine, term_at)                                    \
    {                                                                                            \
        long done = 0;                                                                           \
        if (ANYCL_LANES >= 8 && block.length >= 8) {                                             \
            type few[8];                                                                         \
            for (int k = 0; k < 8; ++k) few[k] = total;                                          \
            if (ANYCL_LANES >= 32 && block.length >= 32) {                                       \
                type many[32];                                                                   \
                for (int k = 0; k < 32; ++k) many[k] = total;                                    \
                for (; done + 32 <= block.length; done += 32) {                                  \
                    for (long k = 0; k < 32; ++k) many[k] = combine(many[k], term_at(done + k)); \
                }                                                                                \
                for (int k = 0; k < 8; ++k) {                                                    \
                    few[k] = combine(combine(many[k], many[k + 16]),                             \
                                     combine(many[k + 8], many[k + 24]));                        \
                }                                                                                \
            }                                                                                    \
            for (; done + 8 <= block.length; done += 8) {                                        \
                for (long k = 0; k < 8; ++k) few[k] = combine(few[k], term_at(done + k));        \
            }                                                                                    \
            for (int k = 0; k < 4; ++k) few[k] = combine(few[k], few[k + 4]);                    \
            total = combine(combine(few[0], few[2]), combine(few[1], few[3]));                   \
        }                                                                                        \
        for (; done < block.length; ++done) total = combine(total, term_at(done));               \
    }

ANYCL_INLINE anycl_term anycl_combine_block(anycl_values values, const anycl_indexer* indexer,
                                            anycl_block block) {
    anycl_term total = anycl_neutral(&values);
#if ANYCL_BUFFERS_TERMS
    // Each part gets a pass of its own, as lanes that hold structs would not be vectorised.
#define ANYCL_BUFFERED(k) buffer[k]
#define ANYCL_COMBINE_PART(part, type, combine, beats, is_nan)      \
    {                                                               \
        const type* buffer = block.terms->anycl_part##part;         \
        type own = ANYCL_PART(total, part);                         \
        ANYCL_COMBINE_IN_LANES(own, type, combine, ANYCL_BUFFERED); \
        ANYCL_PART(total, part) = own;                              \
    }
    ANYCL_PARTS(ANYCL_COMBINE_PART);
#else
    ANYCL_COMBINE_IN_LANES(total, anycl_term, anycl_combine, ANYCL_TERM);
#endif
    return total;
}

#if ANYCL_FINDS_POSITION
// The search for a position skips pieces of this length, in a loop without branches.
#define ANYCL_PIECE 64
#define ANYCL_LOSES(k, part, beats, is_nan) \
    ANYCL_WINS(best, ANYCL_PART(ANYCL_TERM(k), part), beats, is_nan)

// Finds the block's extreme without its position, and looks for that only if it is the best so far.
ANYCL_INLINE anycl_total anycl_search_block(anycl_values values, const anycl_indexer* indexer,
                                            anycl_block block, anycl_total total) {
    if (ANYCL_LANES == 1) {
        for (long k = 0; k < block.length; ++k)
            total = anycl_append(values, total, ANYCL_TERM(k), block.first + k);
        return total;
    }
    const anycl_term extreme = anycl_combine_block(values, indexer, block);
#define ANYCL_SEARCH(part, type, combine, beats, is_nan)                                      \
    if (ANYCL_WINS(ANYCL_PART(extreme, part), ANYCL_PART(total.term, part), beats, is_nan)) { \
        const type best = ANYCL_PART(total.term, part) = ANYCL_PART(extreme, part);           \
        long start = 0;                                                                       \
        for (; start + ANYCL_PIECE < block.length; start += ANYCL_PIECE) {                    \
            int losers = 0;                                                                   \
            for (long k = 0; k < ANYCL_PIECE; ++k)                                            \
                losers += ANYCL_LOSES(start + k, part, beats, is_nan);                        \
            if (losers < ANYCL_PIECE) break;                                                  \
        }                                                                                     \
        const int length = min(block.length - start, (long)ANYCL_PIECE);                      \
        int found = length;                                                                   \
        for (int k = 0; k < length; ++k) {                                                    \
            const int candidate = ANYCL_LOSES(start + k, part, beats, is_nan) ? length : k;   \
            found = candidate < found ? candidate : found;                                    \
        }                                                                                     \
        total.position[part] = block.first + start + found;                                   \
    }
    ANYCL_PARTS(ANYCL_SEARCH)
    return total;
}
#endif

// Reduces the elements of one output from `first` up to `end`.
ANYCL_INLINE anycl_total anycl_reduce_range(anycl_values values, const anycl_indexer* indexer,
                                            anycl_cursor output, long first, long end) {
    anycl_tree tree;
    tree.count = 0;
    anycl_total total = anycl_empty_total(values);
    anycl_block block;
    block.output = output;
    for (block.first = first; block.first < end; block.first += ANYCL_BLOCK) {
        block.length = min(end - block.first, (long)ANYCL_BLOCK);
#if ANYCL_BUFFERS_TERMS
        anycl_terms terms;
        anycl_map_block(values, indexer, block, &terms);
        block.terms = &terms;
#endif
#if ANYCL_FINDS_POSITION
        total = anycl_search_block(values, indexer, block, total);
#else
        total = anycl_combine_block(values, indexer, block);
        if (block.first + ANYCL_BLOCK < end) anycl_tree_add(values, &tree, total);
#endif
    }
    return anycl_tree_total(values, &tree, total);
}

#if ANYCL_FIXED_COUNT

// Short rows are never split, and the step from one output to the next must be cheap.
ANYCL_INLINE void anycl_reduce(long item, long items, anycl_values values, anycl_cursor origin,
                               const anycl_indexer* indexer, anycl_plan plan,
                               global anycl_total* partials) {
    const anycl_dimension* line = &indexer->dimension[ANYCL_KEPT - 1];
    const long end = anycl_share_of(plan.outputs, item + 1, items, 1);
    for (long output = anycl_share_of(plan.outputs, item, items, 1); output < end;) {
        anycl_cursor cursor = anycl_seek(origin, indexer, 0, ANYCL_KEPT, output);
        const long end_of_line = min(end, (anycl_divide_index(output, line) + 1) * line->size);
        do {
            anycl_store_result(values, cursor,
                               anycl_reduce_range(values, indexer, cursor, 0, ANYCL_FIXED_COUNT));
            cursor = anycl_step(cursor, indexer, ANYCL_KEPT - 1, 1);
        } while (++output < end_of_line);
    }
}

#else

ANYCL_INLINE void anycl_reduce(long item, long items, anycl_values values, anycl_cursor origin,
                               const anycl_indexer* indexer, anycl_plan plan,
                               global anycl_total* partials) {
    const long tasks = plan.outputs * plan.splits;
    const long share = (indexer->count + plan.splits - 1) / plan.splits;
    const long last_task = anycl_share_of(tasks, item + 1, items, 1);
    for (long task = anycl_share_of(tasks, item, items, 1); task < last_task; ++task) {
        const long output = plan.splits == 1 ? task : task / plan.splits;
        const anycl_cursor start = anycl_seek(origin, indexer, 0, ANYCL_KEPT, output);
        const long first = (task - output * plan.splits) * share;
        const anycl_total total =
            anycl_reduce_range(values, indexer, start, first, min(first + share, indexer->count));
        if (plan.splits == 1) {
            anycl_store_result(values, start, total);
        } else {
            partials[task] = total;
        }
    }
}

#endif
#else

// A tile holds the totals of up to ANYCL_BLOCK adjacent outputs.
#if ANYCL_FINDS_POSITION
typedef struct {
    anycl_position positions[ANYCL_PART_COUNT][ANYCL_BLOCK];
    anycl_terms terms;
} anycl_tile;

ANYCL_INLINE anycl_total anycl_get_total(const anycl_tile* tile, long k) {
    anycl_total total;
    total.term = anycl_get_term(&tile->terms, k);
#define ANYCL_GET_POSITION(part, type, combine, beats, is_nan) \
    total.position[part] = tile->positions[part][k];
    ANYCL_PARTS(ANYCL_GET_POSITION)
    return total;
}

ANYCL_INLINE void anycl_set_total(anycl_tile* tile, long k, anycl_total total) {
    anycl_set_term(&tile->terms, k, total.term);
#define ANYCL_SET_POSITION(part, type, combine, beats, is_nan) \
    tile->positions[part][k] = total.position[part];
    ANYCL_PARTS(ANYCL_SET_POSITION)
}
#else
typedef anycl_terms anycl_tile;
#define anycl_get_total anycl_get_term
#define anycl_set_total anycl_set_term
#endif

// So many rows are added one by one before their sum joins the total.
#define ANYCL_CHAIN 128

// Reduces one split of `width` adjacent outputs together, going down their columns.
ANYCL_INLINE void anycl_reduce_columns(anycl_values values, anycl_cursor start,
                                       const anycl_indexer* indexer, long width, long first,
                                       long end, anycl_tile* totals) {
    anycl_tile chains;
    for (long k = 0; k < width; ++k) {
        anycl_set_total(totals, k, anycl_empty_total(values));
        anycl_set_total(&chains, k, anycl_empty_total(values));
    }
    for (long index = first; index < end; ++index) {
        const anycl_cursor line = anycl_seek(start, indexer, ANYCL_KEPT, ANYCL_RANK, index);
        ANYCL_MAP_LOOP
        for (long k = 0; k < width; ++k) {
            const anycl_term term =
                anycl_map(values, anycl_step(line, indexer, ANYCL_INNER, k), index, indexer->count);
            anycl_set_total(&chains, k,
                            anycl_append(values, anycl_get_total(&chains, k), term, index));
        }
        if ((index + 1) % ANYCL_CHAIN != 0 && index + 1 != end) continue;
        for (long k = 0; k < width; ++k) {
            anycl_set_total(
                totals, k,
                anycl_merge(values, anycl_get_total(totals, k), anycl_get_total(&chains, k)));
            anycl_set_total(&chains, k, anycl_empty_total(values));
        }
    }
}

// A task is one split of a tile, which has `plan.tile` outputs and may span several rows.
ANYCL_INLINE void anycl_reduce(long item, long items, anycl_values values, anycl_cursor origin,
                               const anycl_indexer* indexer, anycl_plan plan,
                               global anycl_total* partials) {
    const long tiles = (plan.outputs + plan.tile - 1) / plan.tile;
    const long share = (indexer->count + plan.splits - 1) / plan.splits;
    const long last_task = anycl_share_of(tiles * plan.splits, item + 1, items, 1);
    for (long task = anycl_share_of(tiles * plan.splits, item, items, 1); task < last_task;
         ++task) {
        const long split = task / tiles;
        const long end_of_split = min((split + 1) * share, indexer->count);
        long output = task % tiles * plan.tile;
        const long end_of_tile = min(output + plan.tile, plan.outputs);
        do {
            const long width = ANYCL_FIXED_WIDTH
                                   ? ANYCL_FIXED_WIDTH
                                   : min(end_of_tile - output, anycl_rest_of_row(indexer, output));
            const anycl_cursor start = anycl_seek(origin, indexer, 0, ANYCL_KEPT, output);
            anycl_tile totals;
            anycl_reduce_columns(values, start, indexer, width, split * share, end_of_split,
                                 &totals);
            for (long k = 0; k < width; ++k) {
                const anycl_total total = anycl_get_total(&totals, k);
                if (plan.splits == 1) {
                    anycl_store_result(values, anycl_step(start, indexer, ANYCL_INNER, k), total);
                } else {
                    partials[(output + k) * plan.splits + split] = total;
                }
            }
            output += width;
        } while (output < end_of_tile);
    }
}

#endif

ANYCL_INLINE void anycl_merge_splits(long item, long items, anycl_values values,
                                     anycl_cursor origin, const anycl_indexer* indexer,
                                     anycl_plan plan, global const anycl_total* partials) {
    const long end = anycl_share_of(plan.outputs, item + 1, items, 1);
    for (long output = anycl_share_of(plan.outputs, item, items, 1); output < end; ++output) {
        anycl_tree tree;
        tree.count = 0;
        for (long split = 0; split < plan.splits; ++split)
            anycl_tree_add(values, &tree, partials[output * plan.splits + split]);
        anycl_store_result(values, anycl_seek(origin, indexer, 0, ANYCL_KEPT, output),
                           anycl_tree_total(values, &tree, anycl_empty_total(values)));
    }
}

ANYCL_KERNEL_BODY void anycl_run(long item, long items, bool merges, anycl_plan plan,
                                 global anycl_total* partials, ANYCL_PARAMETERS) {
    ANYCL_BEGIN;
    if (merges)
        anycl_merge_splits(item, items, values, origin, &indexer, plan, partials);
    else
        anycl_reduce(item, items, values, origin, &indexer, plan, partials);
}

#define ANYCL_RUN(merges) \
    anycl_run(get_global_id(0), get_global_size(0), merges, plan, partials, ANYCL_ARGUMENTS)
ANYCL_KERNELS
