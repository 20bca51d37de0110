// The CPU variant follows Goto's algorithm. For each slab of the depth, a work-item packs the left
// operand into strips that stay in the L2 cache, and the right operand into one panel at a time,
// which stays in L1. A strip times a panel is ANYCL_ROWS rows of two vectors, which stay in
// registers.

#define ANYCL_COLUMNS (2 * ANYCL_LANES)
typedef ANYCL_JOIN(T, ANYCL_LANES) anycl_vector;

// Packs `width` lines from `first` on, so that they are interleaved. Missing lines are zero.
ANYCL_INLINE void anycl_pack(global T* restrict to, int width, anycl_block block, int first,
                             int depth) {
    global const T* restrict from = block.corner + first * block.line_stride;
    const int lines = block.lines - first;
#define ANYCL_PACK_EACH(element)                                      \
    for (int k = 0; k < depth; ++k, from += block.depth_stride) {     \
        ANYCL_UNROLL for (int i = 0; i < width; ++i)* to++ = element; \
    }
    if (lines < width) {
        ANYCL_PACK_EACH(i < lines ? from[i * block.line_stride] : 0)
    } else if (block.line_stride == 1) {
        ANYCL_PACK_EACH(from[i])
    } else {
        ANYCL_PACK_EACH(from[i * block.line_stride])
    }
}

// This vector needs no alignment. It replaces vload and vstore, on which Clover's compiler crashes.
typedef struct __attribute__((packed)) {
    anycl_vector vector;
} anycl_unaligned;

ANYCL_INLINE void anycl_store_sums(global T* to, anycl_vector sum, int count, bool adds) {
    if (count >= ANYCL_LANES) {
        global anycl_unaligned* whole = (global anycl_unaligned*)to;
        whole->vector = adds ? sum + whole->vector : sum;
        return;
    }
    union {
        anycl_vector vector;
        T lanes[ANYCL_LANES];
    } part;
    part.vector = sum;
    for (int j = 0; j < count; ++j) to[j] = adds ? to[j] + part.lanes[j] : part.lanes[j];
}

ANYCL_INLINE void anycl_micro_kernel(global const T* strip, global const anycl_vector* panel,
                                     int depth, global T* result, long stride, int rows,
                                     int columns, bool adds) {
    anycl_vector sums[ANYCL_ROWS][2];
    ANYCL_UNROLL for (int i = 0; i < ANYCL_ROWS; ++i) sums[i][0] = sums[i][1] = 0;
    for (int k = 0; k < depth; ++k, strip += ANYCL_ROWS, panel += 2) {
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_ROWS; ++i) {
            sums[i][0] += strip[i] * panel[0];
            sums[i][1] += strip[i] * panel[1];
        }
    }
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_ROWS; ++i, result += stride) {
        const int count = i < rows ? columns : 0;
        anycl_store_sums(result, sums[i][0], count, adds);
        anycl_store_sums(result + ANYCL_LANES, sums[i][1], count - ANYCL_LANES, adds);
    }
}

// Adds up this work-item's share of the partial results of a split depth.
ANYCL_INLINE void anycl_add_splits(long item, long items, global T* results, global const T* parts,
                                   long products, long size, long splits) {
    const long end = anycl_share_of(products * size, item + 1, items, 1);
    for (long i = anycl_share_of(products * size, item, items, 1); i < end;) {
        const long product = i / size;
        const long stop = max(i + 1, min(end, (product + 1) * size));
        for (; i < stop; ++i) {
            global const T* part = parts + product * (splits - 1) * size + i;
            T sum = 0;
            for (long split = 0; split < splits; ++split) sum += part[split * size];
            results[i] = sum;
        }
    }
}

// If `adds_splits` is set, `workspace` holds the results of an earlier launch.
ANYCL_KERNEL_BODY void anycl_run(long item, long items, anycl_plan plan, global T* results,
                                 global T* workspace, int adds_splits, ANYCL_PARAMETERS) {
    if (adds_splits) {
        anycl_add_splits(item, items, results, workspace, indexer.count,
                         plan.left.lines * plan.right.lines, plan.splits);
        return;
    }
    ANYCL_BEGIN
    global T* panel = workspace + item * ANYCL_SLAB * (ANYCL_COLUMNS + plan.left.tile);
    global T* strips = panel + ANYCL_SLAB * ANYCL_COLUMNS;
    const long end = anycl_share_of(plan.tasks, item + 1, items, 1);
    for (long number = anycl_share_of(plan.tasks, item, items, 1); number < end; ++number) {
        anycl_task task = anycl_task_of(number, plan, origin, &indexer, results);
        for (long done = 0; done < task.depth; done += ANYCL_SLAB) {
            const int depth = min(task.depth - done, (long)ANYCL_SLAB);
            for (int row = 0; row < task.left.lines; row += ANYCL_ROWS)
                anycl_pack(strips + row * depth, ANYCL_ROWS, task.left, row, depth);
            for (int column = 0; column < task.right.lines; column += ANYCL_COLUMNS) {
                anycl_pack(panel, ANYCL_COLUMNS, task.right, column, depth);
                for (int row = 0; row < task.left.lines; row += ANYCL_ROWS) {
                    anycl_micro_kernel(strips + row * depth, (global anycl_vector*)panel, depth,
                                       task.result + row * plan.right.lines + column,
                                       plan.right.lines, task.left.lines - row,
                                       task.right.lines - column, done > 0);
                }
            }
            task.left.corner += ANYCL_SLAB * task.left.depth_stride;
            task.right.corner += ANYCL_SLAB * task.right.depth_stride;
        }
    }
}

kernel void ANYCL_NAME(anycl_plan plan, global T* results, global T* workspace, int adds_splits,
                       ANYCL_PARAMETERS) {
    anycl_run(get_global_id(0), get_global_size(0), plan, results, workspace, adds_splits,
              ANYCL_ARGUMENTS);
}
