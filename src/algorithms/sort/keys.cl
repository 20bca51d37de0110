// This is the code that all sorting kernels share. Keys are moved as bits, so a device need not
// support their type. The host defines:
//
//   ANYCL_KEY_SIZE     the size of a key in bytes
//   ANYCL_SIGNED       whether the keys are signed integers
//   ANYCL_INFINITY     the bits of infinity if the keys are floats, else 0
//   ANYCL_VALUE_SIZE   the size of the values that move with the keys, or 0
//   ANYCL_BITS         the bits in a radix digit
//   ANYCL_ITEMS        the number of keys that a work-item handles together
//   ANYCL_WIDE         whether positions in a row need more than 31 bits

#define ANYCL_SORT_INLINE ANYCL_FUNCTION __attribute__((always_inline))
#define ANYCL_BINS (1 << ANYCL_BITS)
#define ANYCL_PASSES ((8 * ANYCL_KEY_SIZE + ANYCL_BITS - 1) / ANYCL_BITS)

#define ANYCL_WORD_0 uchar
#define ANYCL_WORD_1 uchar
#define ANYCL_WORD_2 ushort
#define ANYCL_WORD_4 uint
#define ANYCL_WORD_8 ulong
typedef ANYCL_JOIN(ANYCL_WORD_, ANYCL_KEY_SIZE) anycl_key;
typedef ANYCL_JOIN(ANYCL_JOIN(ANYCL_WORD_, ANYCL_KEY_SIZE), 8) anycl_key8;
typedef ANYCL_JOIN(ANYCL_WORD_, ANYCL_VALUE_SIZE) anycl_value;
#if ANYCL_WIDE
typedef ulong anycl_position;
#else
typedef uint anycl_position;
#endif

#define ANYCL_SIGN ((anycl_key)1 << (8 * ANYCL_KEY_SIZE - 1))
// No key sorts after this one, by any digit.
#define ANYCL_MAX_KEY ((anycl_key)(ANYCL_SIGNED ? ANYCL_SIGN - 1 : ~0UL))

// A CPU may stall each load until it knows the addresses of all earlier stores. So the CPU kernels
// load a batch of keys, then find all their destinations, and then store them.
#define ANYCL_BATCH 8
#define ANYCL_IN_BATCH ANYCL_UNROLL for (int j = 0; j < ANYCL_BATCH; ++j)

typedef struct {
    long rows;
    long length;
    // Each row is cut into `chunks` chunks of `chunk` keys. Only the last may be shorter.
    long chunks;
    long chunk;
    long first_key;
    // This is negative if the values are the keys' positions in their rows.
    long first_value;
    // The mask selects which of a key's ordered bits are sorted by.
    ulong mask;
    // This pass's digit starts at this bit.
    long shift;
} anycl_pass;

#define ANYCL_SORT_PARAMETERS                                                                    \
    anycl_pass pass, global const anycl_key *restrict keys, global anycl_key *restrict keys_out, \
        global const anycl_value *restrict values, global anycl_value *restrict values_out

// Maps a key to an unsigned integer that sorts as the key does. Both zeros map to one integer, and
// all NaNs to the highest.
ANYCL_SORT_INLINE anycl_key anycl_ordered_bits(anycl_key key) {
#if ANYCL_INFINITY
    const anycl_key size = key & (ANYCL_SIGN - 1);
    return size > ANYCL_INFINITY ? ANYCL_MAX_KEY : key > ANYCL_SIGN ? -key : size | ANYCL_SIGN;
#else
    return ANYCL_SIGNED ? key ^ ANYCL_SIGN : key;
#endif
}

ANYCL_SORT_INLINE uint anycl_digit(const anycl_pass* pass, anycl_key key) {
    const uint shift = pass->shift;
    return (uint)(anycl_ordered_bits(key) >> shift) &
           ((uint)(pass->mask >> shift) & (ANYCL_BINS - 1));
}

// Returns the key's digit for any pass, counted from 0.
ANYCL_SORT_INLINE uint anycl_digit_for(const anycl_pass* pass, uint pass_index, anycl_key key) {
    return (anycl_key)(anycl_ordered_bits(key) & pass->mask) >> pass_index * ANYCL_BITS &
           (ANYCL_BINS - 1);
}

// `row` is the offset of the row's first element.
ANYCL_SORT_INLINE anycl_value anycl_value_at(const anycl_pass* pass,
                                             global const anycl_value* values, long row,
                                             anycl_position position) {
    if (!ANYCL_VALUE_SIZE) return 0;
    return pass->first_value < 0 ? position : values[pass->first_value + row + position];
}

typedef struct {
    // This is the offset of the first element of the chunk's row.
    long row;
    anycl_position first;
    anycl_position end;
} anycl_chunk;

ANYCL_SORT_INLINE anycl_chunk anycl_chunk_of(const anycl_pass* pass, uint number) {
    const uint row = number / (uint)pass->chunks;
    const long first = (number - row * (uint)pass->chunks) * pass->chunk;
    const anycl_chunk chunk = {row * pass->length, first, min(first + pass->chunk, pass->length)};
    return chunk;
}
