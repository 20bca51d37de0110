// This is the code that all kernel variants of a scan share. The first ANYCL_KEPT dimensions select
// a row, and the others are scanned. Operands are never swapped, and the neutral element is only
// ever the left operand.
//
// A long row is cut into splits and takes three kernels (reduce, then scan): NAME_totals reduces
// each split, NAME_carries scans those totals, and NAME scans each split, starting from its carry.

#define ANYCL_FLAGGED (ANYCL_SEGMENTED || ANYCL_JOINS_ROWS || !ANYCL_HAS_NEUTRAL)

typedef ANYCL_TOTAL anycl_operand;

// Totals are copied word by word, so no word may consist only of padding, which is uninitialised.
#if ANYCL_OPERAND_SIZE % 8 == 0
typedef ulong anycl_flags;
#else
typedef uint anycl_flags;
#endif

// A total is the combination of some consecutive elements.
typedef struct {
#if ANYCL_FLAGGED
    anycl_flags flags;
#endif
    anycl_operand value;
#if ANYCL_FLAGGED && ANYCL_AVOIDS_PADDING && ANYCL_OPERAND_SIZE % 4 != 0
    uchar padding[4 - ANYCL_OPERAND_SIZE % 4];
#endif
} anycl_total;

// The flags say that a segment starts at one of the total's elements, that it starts at the last of
// them, or that the total has no elements.
enum { anycl_has_start = 1, anycl_ends_in_start = 2, anycl_is_empty = 4 };

typedef struct {
    long rows;
    long length;
    long splits;
    // This is the number of elements in a split.
    long split_size;
} anycl_plan;

ANYCL_INLINE anycl_total anycl_neutral(const anycl_values* anycl_all) {
    ANYCL_NAME_VALUES
    const anycl_operand anycl_value = ANYCL_NEUTRAL;
    anycl_total anycl_result;
    anycl_result.value = anycl_value;
#if ANYCL_FLAGGED
    anycl_result.flags = ANYCL_HAS_NEUTRAL ? 0 : anycl_is_empty;
#endif
    return anycl_result;
}

ANYCL_INLINE anycl_operand anycl_combine_operands(const anycl_values* anycl_all,
                                                  anycl_operand anycl_a, anycl_operand anycl_b,
                                                  const bool across_seg_boundary) {
    ANYCL_NAME_VALUES;
    {
        anycl_operand a = anycl_a, b = anycl_b;
        return (ANYCL_COMBINE);
    }
}

ANYCL_INLINE anycl_total anycl_combine(const anycl_values* values, anycl_total a, anycl_total b) {
#if ANYCL_FLAGGED
    if (ANYCL_HAS_NEUTRAL || !(a.flags & anycl_is_empty))
        b.value = anycl_combine_operands(values, a.value, b.value, b.flags & anycl_has_start);
    b.flags |= a.flags & anycl_has_start;
#else
    b.value = anycl_combine_operands(values, a.value, b.value, false);
#endif
    return b;
}

ANYCL_INLINE anycl_operand anycl_body(anycl_values* anycl_all, const ANYCL_INDEX i,
                                      bool* anycl_starts) {
    ANYCL_NAME_VALUES
    anycl_operand anycl_result;
    {
        ANYCL_BODY;
    }
    return anycl_result;
}

ANYCL_INLINE anycl_total anycl_input(anycl_values values, anycl_cursor cursor,
                                     const anycl_indexer* indexer, anycl_index index) {
    values = anycl_load(values, cursor);
    bool starts = ANYCL_JOINS_ROWS &&
                  anycl_rest_of_row(indexer, index) == indexer->dimension[ANYCL_INNER].size;
    anycl_total total;
    total.value = anycl_body(&values, index, &starts);
#if ANYCL_FLAGGED
    total.flags = starts ? anycl_has_start | anycl_ends_in_start : 0;
#endif
    return total;
}

ANYCL_INLINE void anycl_finish(anycl_values* anycl_all, const ANYCL_INDEX i,
                               anycl_operand prev_item, anycl_operand item,
                               anycl_operand last_item) {
    ANYCL_NAME_VALUES;
    {
        ANYCL_FINISH;
    }
    ANYCL_KEEP_VALUES;
}

// The caller must have loaded `values` from `cursor`.
ANYCL_INLINE void anycl_output(anycl_values values, anycl_cursor cursor, anycl_index index,
                               anycl_total previous, anycl_total total, anycl_total last) {
#if ANYCL_FLAGGED
    if (total.flags & anycl_ends_in_start) previous = anycl_neutral(&values);
#endif
    anycl_finish(&values, index, previous.value, total.value, last.value);
    anycl_store(values, cursor);
}

// Returns the total of all elements before a split. NAME_carries must have run.
ANYCL_INLINE anycl_total anycl_carry(const anycl_values* values, anycl_plan plan,
                                     global const anycl_total* partials, long row, long split) {
    if (plan.splits == 1 || split == 0) return anycl_neutral(values);
    return partials[row * plan.splits + split - 1];
}

ANYCL_INLINE anycl_total anycl_last(const anycl_values* values, anycl_plan plan,
                                    global const anycl_total* partials) {
    if (!ANYCL_NEEDS_LAST) return anycl_neutral(values);
    return partials[plan.splits - 1];
}

#define ANYCL_SCAN_PARAMETERS anycl_plan plan, global anycl_total *partials, ANYCL_PARAMETERS
