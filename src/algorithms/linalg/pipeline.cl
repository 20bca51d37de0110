// The pipelined product, for NVIDIA's GPUs. A work-group takes a task, and each of its warps sums
// ANYCL_WARP_ROWS by ANYCL_WARP_COLUMNS of the tile in registers. Local memory is a ring of
// ANYCL_STAGES stages, each with a slab of both operands. While the warps multiply one stage, the
// others are being copied, and the factors of the next step are being loaded.

#define ANYCL_STAGE_BYTES (anycl_slab_bytes(ANYCL_LEFT) + anycl_slab_bytes(ANYCL_RIGHT))
// A stage is refilled in the step that frees it, or else in the next, which needs fewer registers.
#define ANYCL_REFILLS_AT_ONCE ANYCL_TENSOR_CORES
// This many stages are filled before the first is multiplied.
#define ANYCL_AHEAD (ANYCL_STAGES - !ANYCL_REFILLS_AT_ONCE)
#define ANYCL_ROLLED _Pragma("unroll 1")

// This struct lives in registers.
typedef struct {
    anycl_row_of_sums sums[ANYCL_WARP_ROWS / 8];
    anycl_factor left[ANYCL_LEFT_FACTORS];
    anycl_factor right[ANYCL_RIGHT_FACTORS];
    anycl_copier left_copier;
    anycl_copier right_copier;
    uint left_first;
    uint right_first;
    // These are the byte offsets of the stage that is being multiplied, and of the one before it.
    uint stage;
    uint free_stage;
} anycl_pipeline;

ANYCL_INLINE void anycl_copy_stage(anycl_pipeline* pipeline, uint stage, bool is_whole) {
    anycl_copy_slab(ANYCL_LEFT, &pipeline->left_copier, stage, is_whole);
    anycl_copy_slab(ANYCL_RIGHT, &pipeline->right_copier, stage + anycl_slab_bytes(ANYCL_LEFT),
                    is_whole);
    anycl_commit_copies();
}

ANYCL_INLINE void anycl_load_step(const anycl_pipeline* pipeline, uint ring, anycl_factor* left,
                                  anycl_factor* right, int step) {
    const uint stage = ring + pipeline->stage;
    anycl_load_factors(ANYCL_LEFT, left, stage, pipeline->left_first, step);
    anycl_load_factors(ANYCL_RIGHT, right, stage + anycl_slab_bytes(ANYCL_LEFT),
                       pipeline->right_first, step);
}

// Multiplies one stage, and refills one. `is_whole` describes the slabs that are copied.
ANYCL_INLINE void anycl_advance(anycl_pipeline* pipeline, uint ring, bool is_whole) {
    ANYCL_UNROLL
    for (int step = 0; step < ANYCL_STEPS; ++step) {
        if (step == ANYCL_STEPS - 1) {
            // After the barrier, the next stage is complete and no warp reads this one any more.
            ANYCL_AWAIT_COPIES(ANYCL_STAGES - 2);
            barrier(CLK_LOCAL_MEM_FENCE);
            pipeline->free_stage = pipeline->stage;
            pipeline->stage += ANYCL_STAGE_BYTES;
            if (pipeline->stage == ANYCL_STAGES * ANYCL_STAGE_BYTES) pipeline->stage = 0;
        }
        anycl_factor left[ANYCL_LEFT_FACTORS];
        anycl_factor right[ANYCL_RIGHT_FACTORS];
        anycl_load_step(pipeline, ring, left, right, (step + 1) % ANYCL_STEPS);
        if (step == (ANYCL_REFILLS_AT_ONCE ? ANYCL_STEPS - 1 : 0))
            anycl_copy_stage(pipeline, ring + pipeline->free_stage, is_whole);
        anycl_multiply(pipeline->sums, pipeline->left, pipeline->right);
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_LEFT_FACTORS; ++i) pipeline->left[i] = left[i];
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_RIGHT_FACTORS; ++i) pipeline->right[i] = right[i];
    }
}

// Returns the task of a work-group. Work-groups go down the columns of a band of ANYCL_BAND rows of
// tiles, so that those which run together share their operands in the L2 cache.
ANYCL_INLINE uint anycl_task_number(uint group, uint rows, uint columns) {
    const uint tile = group % (rows * columns);
    const uint first_row = tile / columns / ANYCL_BAND * ANYCL_BAND;
    const uint height = min(rows - first_row, (uint)ANYCL_BAND);
    const uint in_band = tile - first_row * columns;
    return group - in_band + in_band % height * columns + in_band / height;
}

kernel __attribute__((reqd_work_group_size(ANYCL_GROUP, 1, 1))) void ANYCL_NAME(anycl_plan plan,
                                                                                global T* results,
                                                                                ANYCL_PARAMETERS) {
    local uint4 memory[ANYCL_RING_BYTES / 16] __attribute__((aligned(128)));
    const uint ring = (size_t)memory;
    ANYCL_BEGIN
    const uint number = anycl_task_number(anycl_group_id(), plan.left.tiles, plan.right.tiles);
    const anycl_task task = anycl_task_of(number, plan, origin, &indexer, results);
    const int depth = task.depth;
    const uint lane = (uint)get_local_id(0) % 32;
    const uint warp = (uint)get_local_id(0) / 32;
    const uint warp_row = warp / ANYCL_WARPS_ACROSS * ANYCL_WARP_ROWS;
    const uint warp_column = warp % ANYCL_WARPS_ACROSS * ANYCL_WARP_COLUMNS;

    anycl_pipeline pipeline;
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WARP_ROWS / 8; ++i) {
        ANYCL_UNROLL
        for (int j = 0; j < ANYCL_WARP_COLUMNS / 4; ++j) pipeline.sums[i][j] = 0;
    }
    pipeline.left_copier = anycl_copier_of(ANYCL_LEFT, task.left, depth);
    pipeline.right_copier = anycl_copier_of(ANYCL_RIGHT, task.right, depth);
    pipeline.left_first = anycl_opaque(anycl_first_factor(ANYCL_LEFT, warp_row, lane));
    pipeline.right_first = anycl_opaque(anycl_first_factor(ANYCL_RIGHT, warp_column, lane));
    pipeline.stage = 0;
    pipeline.free_stage = (ANYCL_STAGES - 1) * ANYCL_STAGE_BYTES;

    ANYCL_UNROLL
    for (int stage = 0; stage < ANYCL_AHEAD; ++stage)
        anycl_copy_stage(&pipeline, ring + stage * ANYCL_STAGE_BYTES, false);
    ANYCL_AWAIT_COPIES(ANYCL_AHEAD - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    anycl_load_step(&pipeline, ring, pipeline.left, pipeline.right, 0);

    // Copies need no bounds while a whole tile has whole slabs left.
    const bool is_whole = task.left.lines == ANYCL_ROWS && task.right.lines == ANYCL_COLUMNS;
    int rest = depth;
    ANYCL_ROLLED
    for (; is_whole && rest >= (ANYCL_AHEAD + 1) * ANYCL_SLAB; rest -= ANYCL_SLAB)
        anycl_advance(&pipeline, ring, true);
    ANYCL_ROLLED
    for (; rest > 0; rest -= ANYCL_SLAB) anycl_advance(&pipeline, ring, false);
    ANYCL_AWAIT_COPIES(0);

    anycl_part part;
    part.results = (global char*)results;
    part.pitch = plan.right.lines;
    part.first = task.result - results + warp_row * part.pitch + warp_column;
    part.rows = task.left.lines - (int)warp_row;
    part.columns = task.right.lines - (int)warp_column;
    // The partial sums of float16 stay in float32.
    const bool rounds = ANYCL_ELEMENT_SIZE == 2 && plan.splits == 1;
    anycl_store_sums(part, pipeline.sums, lane, memory, is_whole, rounds);
}
