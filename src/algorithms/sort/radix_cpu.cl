// This is the radix sort for CPUs. Each work-item has a long chunk of keys, and its own counters.
// `table` has an entry for each digit of each chunk: first a count, then a starting position.

#ifdef __clang__
#define ANYCL_UNLIKELY(condition) __builtin_expect(condition, 0)
#else
#define ANYCL_UNLIKELY(condition) (condition)
#endif

kernel void anycl_sort_count(anycl_pass pass, global const anycl_key* keys,
                             global anycl_position* table) {
    const anycl_chunk chunk = anycl_chunk_of(&pass, get_global_id(0));
    keys += pass.first_key + chunk.row;
    // There are four sets of counters, so that equal digits do not wait for each other's stores.
    uint sets[4][ANYCL_BINS + 16];
    // An initialiser would crash Clover's compiler.
    for (uint bin = 0; bin < ANYCL_BINS; ++bin)
        sets[0][bin] = sets[1][bin] = sets[2][bin] = sets[3][bin] = 0;
    size_t k = chunk.first;
    for (; k + ANYCL_BATCH <= chunk.end; k += ANYCL_BATCH) {
        uint digits[ANYCL_BATCH];
        ANYCL_IN_BATCH digits[j] = anycl_digit(&pass, keys[k + j]);
        ANYCL_IN_BATCH sets[j % 4][digits[j]] += 1;
    }
    for (; k < chunk.end; ++k) ++sets[0][anycl_digit(&pass, keys[k])];
    table += get_global_id(0) * ANYCL_BINS;
    for (int bin = 0; bin < ANYCL_BINS; ++bin)
        table[bin] = sets[0][bin] + sets[1][bin] + sets[2][bin] + sets[3][bin];
}

kernel void anycl_sort_starts(long chunks, global anycl_position* table) {
    table += get_global_id(0) * chunks * ANYCL_BINS;
    anycl_position before = 0;
    for (int bin = 0; bin < ANYCL_BINS; ++bin) {
        for (long entry = bin; entry < chunks * ANYCL_BINS; entry += ANYCL_BINS) {
            before += table[entry];
            table[entry] = before - table[entry];
        }
    }
}

// Keys collect in a write-combining buffer for each digit, and are stored ANYCL_ITEMS at a time.
// Storing each key at once is much slower, as 256 streams are too many for the caches and the
// prefetcher.
typedef struct {
    anycl_key keys[ANYCL_BINS * ANYCL_ITEMS];
    anycl_value values[ANYCL_VALUE_SIZE ? ANYCL_BINS * ANYCL_ITEMS : 1];
} anycl_write_buffers;

// Stores the part of a digit's buffer that belongs at the positions from `first` up to `end` in the
// row.
ANYCL_SORT_INLINE void anycl_flush(local const anycl_write_buffers* buffers, size_t digit,
                                   size_t first, size_t end, global anycl_key* keys_out,
                                   global anycl_value* values_out, long row) {
    const size_t slot = digit * ANYCL_ITEMS + first % ANYCL_ITEMS;
    for (size_t k = 0; k < end - first; ++k) keys_out[row + first + k] = buffers->keys[slot + k];
#if ANYCL_VALUE_SIZE
    for (size_t k = 0; k < end - first; ++k)
        values_out[row + first + k] = buffers->values[slot + k];
#endif
}

// Puts a key in its digit's buffer. `start` is where this chunk's first key with that digit
// belongs.
ANYCL_SORT_INLINE void anycl_buffer_key(local anycl_write_buffers* buffers, size_t digit, size_t to,
                                        anycl_key key, anycl_value value,
                                        global const anycl_position* start,
                                        global anycl_key* keys_out, global anycl_value* values_out,
                                        long row) {
    const size_t slot = digit * ANYCL_ITEMS + to % ANYCL_ITEMS;
    buffers->keys[slot] = key;
    if (ANYCL_VALUE_SIZE) buffers->values[slot] = value;
    if (ANYCL_UNLIKELY(to % ANYCL_ITEMS == ANYCL_ITEMS - 1)) {
        const size_t first = max(to + 1 - ANYCL_ITEMS, (size_t)*start);
        anycl_flush(buffers, digit, first, to + 1, keys_out, values_out, row);
    }
}

kernel void anycl_sort_scatter(ANYCL_SORT_PARAMETERS, global const anycl_position* table) {
    local anycl_write_buffers buffers;
    const anycl_chunk chunk = anycl_chunk_of(&pass, get_global_id(0));
    anycl_position next[ANYCL_BINS];
    table += get_global_id(0) * ANYCL_BINS;
    for (int bin = 0; bin < ANYCL_BINS; ++bin) next[bin] = table[bin];
    keys += pass.first_key + chunk.row;
#define ANYCL_BUFFER_KEY(k, key, digit, to)                                                 \
    anycl_buffer_key(&buffers, digit, to, key, anycl_value_at(&pass, values, chunk.row, k), \
                     table + digit, keys_out, values_out, chunk.row)

    size_t k = chunk.first;
    for (; k + ANYCL_BATCH <= chunk.end; k += ANYCL_BATCH) {
        anycl_key batch[ANYCL_BATCH];
        uint digits[ANYCL_BATCH];
        anycl_position to[ANYCL_BATCH];
        ANYCL_IN_BATCH digits[j] = anycl_digit(&pass, batch[j] = keys[k + j]);
        ANYCL_IN_BATCH to[j] = next[digits[j]]++;
        ANYCL_IN_BATCH ANYCL_BUFFER_KEY(k + j, batch[j], digits[j], to[j]);
    }
    for (; k < chunk.end; ++k) {
        const uint digit = anycl_digit(&pass, keys[k]);
        ANYCL_BUFFER_KEY(k, keys[k], digit, next[digit]++);
    }
    for (int bin = 0; bin < ANYCL_BINS; ++bin) {
        const size_t first = max(table[bin], next[bin] - next[bin] % ANYCL_ITEMS);
        anycl_flush(&buffers, bin, first, next[bin], keys_out, values_out, chunk.row);
    }
}
