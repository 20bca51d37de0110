// Sorts rows that fit a CPU's cache. Each work-item takes whole rows.

#define ANYCL_SHORT_ROW 64

// This is a rank sort: a key's position is the number of keys that sort before it. The loop
// vectorises, and has no branch to mispredict.
ANYCL_SORT_INLINE void anycl_sort_short_row(ANYCL_SORT_PARAMETERS, long row) {
    const int length = pass.length;
    anycl_key ordered[ANYCL_SHORT_ROW] __attribute__((aligned(64)));
    uint places[ANYCL_SHORT_ROW] __attribute__((aligned(32)));
    keys += pass.first_key + row;
    for (int k = 0; k < length; ++k) ordered[k] = anycl_ordered_bits(keys[k]) & pass.mask;
    for (int k = length; k % 8 != 0; ++k) ordered[k] = 0;
    for (int block = 0; block < length; block += 8) {
        const int8 positions = block + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
        // Clover's compiler aborts on a vload8 from private memory.
        const anycl_key8 mine = *(const anycl_key8*)(ordered + block);
        int8 before = 0;
        for (int k = 0; k < length; ++k) {
            before -= convert_int8(mine > ordered[k]) |
                      (convert_int8(mine == ordered[k]) & (positions > k));
        }
        *(int8*)(places + block) = before;
    }
    for (int k = 0; k < length; ++k) {
        keys_out[row + places[k]] = keys[k];
        if (ANYCL_VALUE_SIZE) values_out[row + places[k]] = anycl_value_at(&pass, values, row, k);
    }
}

// Radix-sorts one row, alternating between the output and this work-item's spare row.
ANYCL_SORT_INLINE void anycl_sort_row(ANYCL_SORT_PARAMETERS, long row, global anycl_key* spare_keys,
                                      global anycl_value* spare_values) {
    uint counts[ANYCL_PASSES][ANYCL_BINS];
    // An initialiser would crash Clover's compiler.
    for (uint pass_index = 0; pass_index < ANYCL_PASSES; ++pass_index) {
        for (uint bin = 0; bin < ANYCL_BINS; ++bin) counts[pass_index][bin] = 0;
    }
    global const anycl_key* from_keys = keys + pass.first_key + row;
    for (long k = 0; k < pass.length; ++k) {
        ANYCL_UNROLL
        for (uint pass_index = 0; pass_index < ANYCL_PASSES; ++pass_index)
            ++counts[pass_index][anycl_digit_for(&pass, pass_index, from_keys[k])];
    }
    // A digit that all keys share needs no pass, but one pass must fill the output.
    uint needed = 1;
    for (uint pass_index = 1; pass_index < ANYCL_PASSES; ++pass_index)
        needed |= (counts[pass_index][anycl_digit_for(&pass, pass_index, *from_keys)] < pass.length)
                  << pass_index;
    bool is_output = false;
    for (uint rest = needed; rest != 0; rest &= rest - 1) is_output = !is_output;

    const long spare_row = get_global_id(0) * pass.length;
    global const anycl_value* from_values = values;
    long from_row = row;
    for (uint pass_index = 0; pass_index < ANYCL_PASSES; ++pass_index) {
        if ((needed >> pass_index & 1) == 0) continue;
        uint* next = counts[pass_index];
        for (uint bin = 0, before = 0; bin < ANYCL_BINS; ++bin) {
            before += next[bin];
            next[bin] = before - next[bin];
        }
        global anycl_key* to_keys = is_output ? keys_out + row : spare_keys + spare_row;
        global anycl_value* to_values = is_output ? values_out : spare_values;
        const long to_row = is_output ? row : spare_row;
#define ANYCL_PUT(k, key, to)                                                         \
    {                                                                                 \
        to_keys[to] = key;                                                            \
        if (ANYCL_VALUE_SIZE)                                                         \
            to_values[to_row + to] = anycl_value_at(&pass, from_values, from_row, k); \
    }
        long k = 0;
        for (; k + ANYCL_BATCH <= pass.length; k += ANYCL_BATCH) {
            anycl_key batch[ANYCL_BATCH];
            uint to[ANYCL_BATCH];
            ANYCL_IN_BATCH batch[j] = from_keys[k + j];
            ANYCL_IN_BATCH to[j] = next[anycl_digit_for(&pass, pass_index, batch[j])]++;
            ANYCL_IN_BATCH ANYCL_PUT(k + j, batch[j], to[j])
        }
        for (; k < pass.length; ++k) {
            const uint to = next[anycl_digit_for(&pass, pass_index, from_keys[k])]++;
            ANYCL_PUT(k, from_keys[k], to)
        }
        from_keys = to_keys;
        from_values = to_values;
        from_row = to_row;
        pass.first_value = 0;
        is_output = !is_output;
    }
}

kernel void anycl_sort_rows(ANYCL_SORT_PARAMETERS, global anycl_key* spare_keys,
                            global anycl_value* spare_values) {
    const long end = pass.rows * (get_global_id(0) + 1) / get_global_size(0) * pass.length;
    for (long row = pass.rows * get_global_id(0) / get_global_size(0) * pass.length; row < end;
         row += pass.length) {
        if (pass.length <= ANYCL_SHORT_ROW) {
            anycl_sort_short_row(pass, keys, keys_out, values, values_out, row);
        } else {
            anycl_sort_row(pass, keys, keys_out, values, values_out, row, spare_keys, spare_values);
        }
    }
}
