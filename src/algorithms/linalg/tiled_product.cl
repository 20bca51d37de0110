// This is the code that all kernels of a matrix product share. The strided indexer finds
// the first element of each matrix in a batch. A task is one tile of one result. If there are too
// few tiles to fill the device, the depth is split as well (split-K), and a second launch adds up
// the partial results.

// The right operand is viewed transposed, so that both operands consist of lines that run along the
// depth, which BLAS calls K. Strides are in elements.
typedef struct {
    long lines;
    long line_stride;
    long depth_stride;
    long tile;
    long tiles;
} anycl_operand;

typedef struct {
    anycl_operand left;
    anycl_operand right;
    long depth;
    long split_depth;
    long splits;
    long tasks;
} anycl_plan;

// A block is the part of an operand that one task reads.
typedef struct {
    global const T* corner;
    long line_stride;
    long depth_stride;
    int lines;
} anycl_block;

typedef struct {
    anycl_block left;
    anycl_block right;
    long depth;
    global T* result;
} anycl_task;

ANYCL_INLINE anycl_block anycl_block_at(global char* matrix, anycl_operand operand, long line,
                                        long depth) {
    const anycl_block block = {
        (global const T*)matrix + line * operand.line_stride + depth * operand.depth_stride,
        operand.line_stride, operand.depth_stride, (int)min(operand.tile, operand.lines - line)};
    return block;
}

ANYCL_INLINE anycl_task anycl_task_of(uint number, anycl_plan plan, anycl_cursor origin,
                                      const anycl_indexer* indexer, global T* results) {
    const long column = number % (uint)plan.right.tiles * plan.right.tile;
    number /= (uint)plan.right.tiles;
    const long row = number % (uint)plan.left.tiles * plan.left.tile;
    number /= (uint)plan.left.tiles;
    const long depth = number % (uint)plan.splits * plan.split_depth;
    const anycl_cursor product =
        anycl_seek(origin, indexer, 0, ANYCL_RANK, number / (uint)plan.splits);
    const anycl_task task = {
        anycl_block_at(product.at[0], plan.left, row, depth),
        anycl_block_at(product.at[1], plan.right, column, depth),
        min(plan.split_depth, plan.depth - depth),
        results + (number * plan.left.lines + row) * plan.right.lines + column};
    return task;
}
