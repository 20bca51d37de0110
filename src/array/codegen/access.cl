// Loads and stores the parameters of a kernel spec. StridedIndexer is the host's side of this file.
//
// The host defines lists of X(slot, type, name, size): ANYCL_ALL, and its parts ANYCL_ARRAYS,
// ANYCL_VALUES, ANYCL_POINTERS, ANYCL_ADDRESSES, ANYCL_INDEXED, ANYCL_LOADED and ANYCL_STORED.
// ANYCL_MEMBERS declares a member for each, and ANYCL_ZEROS zeroes the arrays' members. The host
// also defines what it knows of the layout:
//   ANYCL_RANK          the dimensions that are left after merging, at least one
//   ANYCL_INNER         the dimension along which neighbouring elements are handled together
//   ANYCL_CONTIGUOUS    a bit for each array that is contiguous along it
//   ANYCL_BROADCAST     a bit for each array that is broadcast along it
//   ANYCL_CHANNEL       a bit for each array that takes every nth element along it
//   ANYCL_CHANNELS      that n
//   ANYCL_SHIFTED       a bit for each array that is read with circular shifts
//   ANYCL_SHIFT_COUNT   the number of those arrays
//   ANYCL_VECTOR_WIDTH  how many consecutive elements a work-item handles together, as a vector
//   ANYCL_ALIGNED       a bit for each array whose vectors are contiguous and aligned in memory
//   ANYCL_CROSSES_ROWS  whether a vector can hold elements of more than one row
//   ANYCL_WIDE          whether indices need more than 31 bits
//   ANYCL_GATHERS       whether a CPU should gather strided elements into vectors; 0 if undefined

// A function that changes a struct parameter must be inlined, or Mesa 22 changes the caller's too.
#define ANYCL_INLINE ANYCL_FUNCTION __attribute__((always_inline))

#if ANYCL_WIDE
typedef long anycl_index;
#else
typedef uint anycl_index;
#endif

typedef struct {
    long size;
    // A multiplier in the low half and a shift in the high, which together divide by the size.
    ulong reciprocal;
    long stride[ANYCL_ARRAY_COUNT];
#if ANYCL_SHIFT_COUNT
    // Each shifted array wraps around at this position, which is the size minus its shift. The
    // array's offset includes the shift.
    long wrap[ANYCL_SHIFT_COUNT];
#endif
} anycl_dimension;

typedef struct {
    long count;
    long offset[ANYCL_ARRAY_COUNT];
    anycl_dimension dimension[ANYCL_RANK];
} anycl_indexer;

// A cursor holds one element's address in each array.
typedef struct {
    global char* at[ANYCL_ARRAY_COUNT];
} anycl_cursor;

// This struct holds what the kernel spec's code sees of one element. It lives in registers.
#define ANYCL_MEMBER(slot, type, name, size) type member##slot;
typedef struct {
    // A struct cannot be empty.
    int unused;
    ANYCL_MEMBERS
} anycl_values;

// Passing or reading a member that was never set is undefined, and LLVM 14 drops such a call. They
// are zeroed one by one, since `= {0}` becomes a memset, on which Clover and Oclgrind fail.
#define ANYCL_ZERO(slot) values.member##slot = 0;
// `{0}` would be too few values for a record that starts with a vector.
#define ANYCL_ZERO_RECORD(slot, type)             \
    {                                             \
        struct {                                  \
            int first;                            \
            type record;                          \
        } anycl_zeros = {0};                      \
        values.member##slot = anycl_zeros.record; \
    }

// A kernel's parameters end in ANYCL_PARAMETERS, and ANYCL_BEGIN declares `origin` and `values`.
#define ANYCL_ARRAY_PARAMETER(slot, type, name, size) global char *parameter##slot,
#define ANYCL_VALUE_PARAMETER(slot, type, name, size) type parameter##slot,
#define ANYCL_PARAMETERS \
    ANYCL_ARRAYS(ANYCL_ARRAY_PARAMETER) ANYCL_VALUES(ANYCL_VALUE_PARAMETER) anycl_indexer indexer
#define ANYCL_ARGUMENT(slot, type, name, size) parameter##slot,
#define ANYCL_ARGUMENTS ANYCL_ARRAYS(ANYCL_ARGUMENT) ANYCL_VALUES(ANYCL_ARGUMENT) indexer
#define ANYCL_SET_ORIGIN(slot, type, name, size) \
    origin.at[slot] = parameter##slot + indexer.offset[slot];
#define ANYCL_SET_POINTER(slot, type, name, size) values.member##slot = (type)origin.at[slot];
#define ANYCL_SET_VALUE(slot, type, name, size) values.member##slot = parameter##slot;
#define ANYCL_BEGIN      \
    anycl_cursor origin; \
    origin.at[0] = 0;    \
    anycl_values values; \
    values.unused = 0;   \
    ANYCL_ZEROS          \
    ANYCL_ARRAYS(ANYCL_SET_ORIGIN) ANYCL_POINTERS(ANYCL_SET_POINTER) ANYCL_VALUES(ANYCL_SET_VALUE)

// The kernel spec's code stands between these two, in a function that takes `anycl_values*
// anycl_all`. There it sees its own names, and none of the kernel's.
#define ANYCL_NAME_ONE(slot, type, name, size) type name = anycl_all->member##slot;
#define ANYCL_KEEP_ONE(slot, type, name, size) anycl_all->member##slot = name;
#define ANYCL_NAME_VALUES ANYCL_ALL(ANYCL_NAME_ONE)
#define ANYCL_KEEP_VALUES ANYCL_STORED(ANYCL_KEEP_ONE)

#define ANYCL_HAS(bits, slot) (slot < 32 && (bits) >> (slot & 31) & 1)

ANYCL_INLINE anycl_index anycl_quotient(anycl_index index, long divisor, ulong reciprocal) {
#if ANYCL_WIDE
    return index / divisor;
#else
    return ((uint)((ulong)index * (uint)reciprocal >> 32) + index) >> (reciprocal >> 32);
#endif
}

ANYCL_INLINE anycl_index anycl_divide_index(anycl_index index, const anycl_dimension* by) {
    return anycl_quotient(index, by->size, by->reciprocal);
}

// LLVM vectorises a loop with an unknown stride only for the case that it is 1. A bound that is
// never reached stops that guess, so that a costly body gathers its elements into vectors.
#if ANYCL_GATHERS
#define ANYCL_OPAQUE(stride) (stride < LONG_MAX / 2 ? stride : LONG_MAX / 2)
#else
#define ANYCL_OPAQUE(stride) stride
#endif

// Moves `steps` along one dimension. Shifted arrays do not wrap around here, so with shifts the
// steps must stay below anycl_rest_of_row().
ANYCL_INLINE anycl_cursor anycl_step(anycl_cursor cursor, const anycl_indexer* indexer,
                                     int dimension, long steps) {
#define ANYCL_STEP(slot, type, name, size)                                   \
    cursor.at[slot] +=                                                       \
        steps * (dimension != ANYCL_INNER            ? ANYCL_STRIDE(slot)    \
                 : ANYCL_HAS(ANYCL_CONTIGUOUS, slot) ? size                  \
                 : ANYCL_HAS(ANYCL_BROADCAST, slot)  ? 0                     \
                 : ANYCL_HAS(ANYCL_CHANNEL, slot)    ? size * ANYCL_CHANNELS \
                                                     : ANYCL_OPAQUE(ANYCL_STRIDE(slot)));
#define ANYCL_STRIDE(slot) indexer->dimension[dimension].stride[slot]
    ANYCL_INDEXED(ANYCL_STEP)
    return cursor;
}

// Moves from the start of a dimension to a position in it, and wraps the shifted arrays around.
ANYCL_INLINE anycl_cursor anycl_move_to(anycl_cursor cursor, const anycl_indexer* indexer,
                                        int dimension, long position) {
    cursor = anycl_step(cursor, indexer, dimension, position);
#if ANYCL_SHIFT_COUNT
    const anycl_dimension* along = &indexer->dimension[dimension];
    int shifted = 0;
#define ANYCL_WRAP(slot, type, name, bytes)                                                    \
    if (ANYCL_HAS(ANYCL_SHIFTED, slot)) {                                                      \
        const bool has_wrapped = (anycl_index)position >= (anycl_index)along->wrap[shifted++]; \
        cursor.at[slot] -= has_wrapped ? along->size * along->stride[slot] : 0;                \
    }
    ANYCL_INDEXED(ANYCL_WRAP)
#endif
    return cursor;
}

// Moves to the element with this index among the dimensions from `first` up to `end`. The cursor
// must be at the start of each of them.
ANYCL_INLINE anycl_cursor anycl_seek(anycl_cursor cursor, const anycl_indexer* indexer, int first,
                                     int end, anycl_index index) {
    ANYCL_UNROLL
    for (int dimension = ANYCL_RANK - 1; dimension > 0; --dimension) {
        if (dimension <= first || dimension >= end) continue;
        const anycl_index outer = anycl_divide_index(index, &indexer->dimension[dimension]);
        cursor = anycl_move_to(cursor, indexer, dimension,
                               index - outer * (anycl_index)indexer->dimension[dimension].size);
        index = outer;
    }
    return first < end ? anycl_move_to(cursor, indexer, first, index) : cursor;
}

// Returns how many elements anycl_step() can reach along ANYCL_INNER, from the one with this index
// on. They end with the row, or earlier where a shifted array wraps around.
ANYCL_INLINE long anycl_rest_of_row(const anycl_indexer* indexer, anycl_index index) {
    const anycl_dimension* row = &indexer->dimension[ANYCL_INNER];
    const long position = index - anycl_divide_index(index, row) * row->size;
    long end = row->size;
#if ANYCL_SHIFT_COUNT
    ANYCL_UNROLL
    for (int shifted = 0; shifted < ANYCL_SHIFT_COUNT; ++shifted)
        end = position < row->wrap[shifted] && row->wrap[shifted] < end ? row->wrap[shifted] : end;
#endif
    // Under Clover, llvmpipe's idle lanes also run loops, and would otherwise never advance.
    return max(1L, end - position);
}

ANYCL_INLINE anycl_values anycl_load(anycl_values values, anycl_cursor cursor) {
#define ANYCL_LOAD(slot, type, name, size) values.member##slot = *(global type*)cursor.at[slot];
#define ANYCL_LOCATE(slot, type, name, size) values.member##slot = cursor.at[slot];
    ANYCL_LOADED(ANYCL_LOAD)
    ANYCL_ADDRESSES(ANYCL_LOCATE)
    return values;
}

ANYCL_INLINE void anycl_store(anycl_values values, anycl_cursor cursor) {
#define ANYCL_STORE(slot, type, name, size) *(global type*)cursor.at[slot] = values.member##slot;
    ANYCL_STORED(ANYCL_STORE)
}

// A vector is the ANYCL_VECTOR_WIDTH elements from `index` on, among the dimensions from `first` to
// ANYCL_INNER. The index must be a multiple of the width, and all of the elements must exist.
ANYCL_INLINE void anycl_seek_vector(anycl_cursor* cursors, anycl_cursor origin,
                                    const anycl_indexer* indexer, int first, anycl_index index) {
    const anycl_dimension* inner = &indexer->dimension[ANYCL_INNER];
    const anycl_index row = first < ANYCL_INNER ? anycl_divide_index(index, inner) : 0;
    const long position = index - row * (anycl_index)inner->size;
    const anycl_cursor start = anycl_seek(origin, indexer, first, ANYCL_INNER, row);
    ANYCL_UNROLL
    for (int k = 0; k < ANYCL_VECTOR_WIDTH; ++k) {
#if ANYCL_CROSSES_ROWS
        cursors[k] = anycl_seek(origin, indexer, first, ANYCL_INNER + 1, index + k);
#else
        cursors[k] = anycl_move_to(start, indexer, ANYCL_INNER, position + k);
#endif
    }
}

#if ANYCL_VECTOR_WIDTH > 1
// The alignment lets the compiler move up to 16 bytes with one instruction.
#define ANYCL_ALIGNMENT(slot, size)                               \
    (!ANYCL_HAS(ANYCL_ALIGNED, slot)  ? 1                         \
     : size * ANYCL_VECTOR_WIDTH < 16 ? size * ANYCL_VECTOR_WIDTH \
                                      : 16)
#define ANYCL_DECLARE_VECTOR(slot, type, name, size)                       \
    typedef struct __attribute__((aligned(ANYCL_ALIGNMENT(slot, size)))) { \
        type element[ANYCL_VECTOR_WIDTH];                                  \
    } anycl_lanes_of##slot;
ANYCL_INDEXED(ANYCL_DECLARE_VECTOR)

#define ANYCL_EACH_LANE ANYCL_UNROLL for (int k = 0; k < ANYCL_VECTOR_WIDTH; ++k)
#define ANYCL_LOAD_LANES(slot, type, name, size)                                               \
    if (ANYCL_HAS(ANYCL_ALIGNED, slot)) {                                                      \
        const anycl_lanes_of##slot lanes = *(global anycl_lanes_of##slot*)cursors[0].at[slot]; \
        ANYCL_EACH_LANE each[k].member##slot = lanes.element[k];                               \
    } else {                                                                                   \
        ANYCL_EACH_LANE each[k].member##slot = *(global type*)cursors[k].at[slot];             \
    }
#define ANYCL_LOCATE_LANES(slot, type, name, size) \
    ANYCL_EACH_LANE each[k].member##slot = cursors[k].at[slot];
#define ANYCL_STORE_LANES(slot, type, name, size)                                 \
    if (ANYCL_HAS(ANYCL_ALIGNED, slot)) {                                         \
        anycl_lanes_of##slot lanes;                                               \
        ANYCL_EACH_LANE lanes.element[k] = each[k].member##slot;                  \
        *(global anycl_lanes_of##slot*)cursors[0].at[slot] = lanes;               \
    } else {                                                                      \
        ANYCL_EACH_LANE*(global type*)cursors[k].at[slot] = each[k].member##slot; \
    }
#endif

// Fills `each` with the vector that anycl_seek_vector() describes, whatever the arrays' layouts.
ANYCL_INLINE void anycl_load_vectors(anycl_values* each, anycl_values values, anycl_cursor origin,
                                     const anycl_indexer* indexer, int first, anycl_index index) {
    anycl_cursor cursors[ANYCL_VECTOR_WIDTH];
    anycl_seek_vector(cursors, origin, indexer, first, index);
#if ANYCL_VECTOR_WIDTH > 1
    ANYCL_EACH_LANE each[k] = values;
    ANYCL_LOADED(ANYCL_LOAD_LANES)
    ANYCL_ADDRESSES(ANYCL_LOCATE_LANES)
#else
    each[0] = anycl_load(values, cursors[0]);
#endif
}

ANYCL_INLINE void anycl_store_vectors(const anycl_values* each, anycl_cursor origin,
                                      const anycl_indexer* indexer, int first, anycl_index index) {
    anycl_cursor cursors[ANYCL_VECTOR_WIDTH];
    anycl_seek_vector(cursors, origin, indexer, first, index);
#if ANYCL_VECTOR_WIDTH > 1
    ANYCL_STORED(ANYCL_STORE_LANES);
#else
    anycl_store(each[0], cursors[0]);
#endif
}

// Returns where a CPU work-item's chunk of `count` elements starts. It ends at the next one's
// start.
ANYCL_INLINE long anycl_share_of(long count, long item, long items, long granule) {
    const long granules = (count + granule - 1) / granule;
    return min(count, granules * item / items * granule);
}
ANYCL_INLINE long anycl_share(long count, long item, long granule) {
    return anycl_share_of(count, item, get_global_size(0), granule);
}

// This marks the function that does a CPU kernel's work. PoCL generates the code of a kernel's own
// body three times, and that of a function once. It inlines any function that calls
// get_global_id(), so the kernel passes its work-item and their number.
#if ANYCL_SIMD_BYTES
#define ANYCL_KERNEL_BODY ANYCL_WIDEST_REGISTERS ANYCL_FUNCTION __attribute__((noinline))
#else
#define ANYCL_KERNEL_BODY ANYCL_INLINE
#endif
