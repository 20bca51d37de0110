// Runs bytecode over the elements of arrays, whatever their layouts.
//
// A register holds ANYCL_BLOCK elements. That is one on a GPU, and on a CPU enough to amortise the
// dispatch of an instruction. instruction_set.hpp describes the instructions.

typedef struct {
    // The number of elements, and how many of them each work-item takes.
    uint count;
    uint chunk;
    uint rank;
    // The instructions come first in `words`, and the other sections start at these positions,
    // which count from the start of the struct. A scalar has two words, and a dimension one for its
    // size. An array has two words for its offset, and then a stride and a shift for each
    // dimension. The innermost dimension comes first, and offsets and strides are in bytes.
    uint scalars;
    uint sizes;
    uint layouts;
    uint words[ANYCL_TASK_WORDS - 6];
} anycl_task;

#define ANYCL_FIRST_INSTRUCTION 6
#define ANYCL_WORD(position) task->words[(position) - ANYCL_FIRST_INSTRUCTION]
#define ANYCL_LONG(position) ((ulong)ANYCL_WORD((position) + 1) << 32 | ANYCL_WORD(position))

typedef union {
    uchar of_uchar[ANYCL_BLOCK];
    ushort of_ushort[ANYCL_BLOCK];
    uint of_uint[ANYCL_BLOCK];
    int of_int[ANYCL_BLOCK];
    ulong of_ulong[ANYCL_BLOCK];
    long of_long[ANYCL_BLOCK];
    float of_float[ANYCL_BLOCK];
    ANYCL_DOUBLES
} anycl_register;

#if ANYCL_SIMD_BYTES
// A result's register is never an operand's. Unrolling would only lengthen the build.
#define ANYCL_VECTOR_LOOP \
    _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
#define ANYCL_PLAIN_LOOP \
    _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
#else
#define ANYCL_VECTOR_LOOP
#define ANYCL_PLAIN_LOOP
#endif
#define ANYCL_FOR_EACH_ELEMENT ANYCL_VECTOR_LOOP for (long k = 0; k < length; ++k)

// A copy of this struct is a vector instruction at any alignment, where PoCL's vload16() moves
// single bytes.
typedef struct {
    uchar bytes[32];
} anycl_piece;

// Moves a register's elements from `k` up to `end`, which lie `stride` bytes apart in memory.
ANYCL_INLINE void anycl_move(anycl_register* held, uint k, uint end, global char* at, long stride,
                             uint size, bool is_store) {
#if ANYCL_BLOCK > 1
    if (stride == size) {
        const uint per_piece = sizeof(anycl_piece) >> (31 - clz(size));
        ANYCL_PLAIN_LOOP
        for (; k + per_piece <= end; k += per_piece, at += sizeof(anycl_piece)) {
            anycl_piece* piece = (anycl_piece*)((uchar*)held + k * size);
            if (is_store) {
                *(global anycl_piece*)at = *piece;
            } else {
                *piece = *(global anycl_piece*)at;
            }
        }
    }
#endif
#define ANYCL_MOVE(type)                                                         \
    if (size == sizeof(type) && is_store) {                                      \
        ANYCL_PLAIN_LOOP for (; k < end; ++k, at += stride) * (global type*)at = \
            held->of_##type[k];                                                  \
    } else if (size == sizeof(type)) {                                           \
        ANYCL_PLAIN_LOOP for (; k < end; ++k, at += stride) held->of_##type[k] = \
            *(global type*)at;                                                   \
    }
    ANYCL_MOVE(uchar)
    ANYCL_MOVE(ushort)
    ANYCL_MOVE(uint)
    ANYCL_MOVE(ulong)
}

#define ANYCL_FIELD(index) \
    (instruction >> (ANYCL_OPCODE_BITS + index * ANYCL_FIELD_BITS) & ((1 << ANYCL_FIELD_BITS) - 1))
#define ANYCL_SCALAR ANYCL_LONG(task->scalars + 2 * (second << ANYCL_FIELD_BITS | first))

#if ANYCL_GPU
// A GPU reads the kernel's parameters in place only if no call takes their address.
#define ANYCL_RUN_FUNCTION ANYCL_INLINE
#define ANYCL_KERNEL kernel
#else
// PoCL generates the code of a kernel's own body three times, and that of a function once.
#define ANYCL_RUN_FUNCTION ANYCL_FUNCTION __attribute__((noinline))
// The hint keeps Intel's compiler from vectorising across work-items, which takes it seconds.
#define ANYCL_KERNEL __attribute__((vec_type_hint(float16))) kernel
#endif
#define ANYCL_DECLARE_ARRAY(index) global char *array##index,
#define ANYCL_PASS_ARRAY(index) array##index,
#define ANYCL_CHOOSE_ARRAY(index) \
    case index: memory = array##index; break;

ANYCL_RUN_FUNCTION void anycl_run(ANYCL_EACH_ARRAY(ANYCL_DECLARE_ARRAY) const anycl_task* task,
                                  uint item) {
    anycl_register registers[1 << ANYCL_FIELD_BITS];
    const uint chunk_start = item * task->chunk;
    const uint chunk_end = min(task->count, chunk_start + task->chunk);
    for (uint start = chunk_start; start < chunk_end; start += ANYCL_BLOCK) {
        const uint length = ANYCL_BLOCK == 1 ? 1 : min(chunk_end - start, (uint)ANYCL_BLOCK);
        for (uint next = ANYCL_FIRST_INSTRUCTION; next < task->scalars; ++next) {
            const uint instruction = ANYCL_WORD(next);
            const uint opcode = instruction & ((1 << ANYCL_OPCODE_BITS) - 1);
            const uint result = ANYCL_FIELD(0);
            const uint first = ANYCL_FIELD(1);
            const uint second = ANYCL_FIELD(2);
            const uint third = ANYCL_FIELD(3);

            if (opcode == ANYCL_LOAD_OPCODE || opcode == ANYCL_STORE_OPCODE) {
                global char* memory = 0;
                switch (first) { ANYCL_EACH_ARRAY(ANYCL_CHOOSE_ARRAY) }
                const uint layout = task->layouts + first * (2 + 2 * task->rank);
                // Each round moves elements up to the end of a row, or to where a shift wraps
                // around.
                for (uint k = 0; k < length;) {
                    long offset = ANYCL_LONG(layout);
                    long stride = 0;
                    uint end = length;
                    uint index = start + k;
                    ANYCL_PLAIN_LOOP
                    for (uint dimension = 0; dimension < task->rank; ++dimension) {
                        const uint size = ANYCL_WORD(task->sizes + dimension);
                        const uint outer = dimension + 1 == task->rank ? 0 : index / size;
                        const uint position = index - outer * size;
                        const long step = (int)ANYCL_WORD(layout + 2 + 2 * dimension);
                        uint shifted = position + ANYCL_WORD(layout + 3 + 2 * dimension);
                        if (shifted >= size) shifted -= size;
                        offset += shifted * step;
                        index = outer;
                        if (ANYCL_BLOCK > 1 && dimension == 0) {
                            stride = step;
                            end = min(end, k + size - max(position, shifted));
                        }
                    }
                    anycl_move(&registers[result], k, end, memory + offset, stride, second,
                               opcode == ANYCL_STORE_OPCODE);
                    k = end;
                }
                continue;
            }

            switch (opcode) {
                ANYCL_BLOCK_CASES
                default:
                    ANYCL_PLAIN_LOOP
                    for (uint k = 0; k < length; ++k) {
                        switch (opcode) { ANYCL_ELEMENT_CASES }
                    }
            }
        }
    }
}

ANYCL_KERNEL void ANYCL_NAME(ANYCL_EACH_ARRAY(ANYCL_DECLARE_ARRAY) const anycl_task task) {
    anycl_run(ANYCL_EACH_ARRAY(ANYCL_PASS_ARRAY) & task, anycl_global_id());
}
