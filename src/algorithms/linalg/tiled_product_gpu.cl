// In the GPU variant, a square work-group of ANYCL_SIDE by ANYCL_SIDE takes a task, and each
// work-item accumulates ANYCL_ROWS by ANYCL_COLUMNS of it in registers. A slab of both operands,
// ANYCL_SIDE deep, is in local memory while the next is prefetched.

// The padding avoids bank conflicts within a column, and keeps rows aligned for vector loads.
#define ANYCL_PITCH(each) (ANYCL_SIDE * (each) + 4)

// A work-item's lines come in fours, which it reads from a slab as one vector.
ANYCL_INLINE int anycl_own_line(int place, int index, int each) {
    const int vector_width = min(each, 4);
    return (index / vector_width * ANYCL_SIDE + place) * vector_width + index % vector_width;
}

// Returns the line and the depth at which this work-item starts to fetch, so that the loads
// coalesce.
ANYCL_INLINE int2 anycl_fetch_place(int2 place, bool is_dense_in_depth) {
    return is_dense_in_depth ? place.yx : place;
}

ANYCL_INLINE void anycl_fetch(T* fetched, int each, anycl_block block, int2 at, long done,
                              long depth) {
    global const T* from =
        block.corner + at.x * block.line_stride + (done + at.y) * block.depth_stride;
    const int lines = done + at.y < depth ? block.lines - at.x : 0;
    ANYCL_UNROLL
    for (int i = 0; i < each; ++i, from += ANYCL_SIDE * block.line_stride)
        fetched[i] = i * ANYCL_SIDE < lines ? *from : 0;
}

ANYCL_INLINE void anycl_store_slab(local T* slab, int each, int2 at, const T* fetched) {
    ANYCL_UNROLL
    for (int i = 0; i < each; ++i)
        slab[at.y * ANYCL_PITCH(each) + at.x + i * ANYCL_SIDE] = fetched[i];
}

ANYCL_INLINE void anycl_multiply_slabs(T* sums, local const T* left, local const T* right,
                                       int2 place) {
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_SIDE; ++k) {
        T factors[ANYCL_COLUMNS];
        ANYCL_UNROLL
        for (int j = 0; j < ANYCL_COLUMNS; ++j)
            factors[j] =
                right[k * ANYCL_PITCH(ANYCL_COLUMNS) + anycl_own_line(place.x, j, ANYCL_COLUMNS)];
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_ROWS; ++i) {
            const T factor =
                left[k * ANYCL_PITCH(ANYCL_ROWS) + anycl_own_line(place.y, i, ANYCL_ROWS)];
            ANYCL_UNROLL
            for (int j = 0; j < ANYCL_COLUMNS; ++j)
                sums[i * ANYCL_COLUMNS + j] += factor * factors[j];
        }
    }
}

kernel __attribute__((reqd_work_group_size(ANYCL_SIDE * ANYCL_SIDE, 1, 1))) void ANYCL_NAME(
    anycl_plan plan, global T* results, ANYCL_PARAMETERS) {
    local T left[ANYCL_SIDE * ANYCL_PITCH(ANYCL_ROWS)] __attribute__((aligned(16)));
    local T right[ANYCL_SIDE * ANYCL_PITCH(ANYCL_COLUMNS)] __attribute__((aligned(16)));
    ANYCL_BEGIN
    const anycl_task task = anycl_task_of(anycl_group_id(), plan, origin, &indexer, results);
    const int2 place = (int2)(get_local_id(0) % ANYCL_SIDE, get_local_id(0) / ANYCL_SIDE);
    const int2 left_at =
        anycl_fetch_place(place, abs(plan.left.depth_stride) < abs(plan.left.line_stride));
    const int2 right_at =
        anycl_fetch_place(place, abs(plan.right.depth_stride) < abs(plan.right.line_stride));

    T sums[ANYCL_ROWS * ANYCL_COLUMNS] = {0};
    T next_left[ANYCL_ROWS];
    T next_right[ANYCL_COLUMNS];
    anycl_fetch(next_left, ANYCL_ROWS, task.left, left_at, 0, task.depth);
    anycl_fetch(next_right, ANYCL_COLUMNS, task.right, right_at, 0, task.depth);
    for (long done = 0; done < task.depth; done += ANYCL_SIDE) {
        anycl_store_slab(left, ANYCL_ROWS, left_at, next_left);
        anycl_store_slab(right, ANYCL_COLUMNS, right_at, next_right);
        barrier(CLK_LOCAL_MEM_FENCE);
        anycl_fetch(next_left, ANYCL_ROWS, task.left, left_at, done + ANYCL_SIDE, task.depth);
        anycl_fetch(next_right, ANYCL_COLUMNS, task.right, right_at, done + ANYCL_SIDE, task.depth);
        anycl_multiply_slabs(sums, left, right, place);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_ROWS; ++i) {
        const int row = anycl_own_line(place.y, i, ANYCL_ROWS);
        ANYCL_UNROLL
        for (int j = 0; j < ANYCL_COLUMNS; ++j) {
            const int column = anycl_own_line(place.x, j, ANYCL_COLUMNS);
            if (row < task.left.lines && column < task.right.lines)
                task.result[row * plan.right.lines + column] = sums[i * ANYCL_COLUMNS + j];
        }
    }
}
