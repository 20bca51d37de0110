// This is the code that both kernel variants of a reduction share. The first ANYCL_KEPT dimensions
// are the output's, and the others are reduced. Each output's elements may be split, and then a
// second kernel merges the partial results. The order of operations never depends on timing.

#define ANYCL_ALONG_ROWS (ANYCL_INNER >= ANYCL_KEPT)

typedef ANYCL_TOTAL anycl_total;

typedef struct {
    long outputs;
    long splits;
    // On a GPU, this many work-items of a work-group share an output. It is a power of two.
    long lanes;
} anycl_plan;

ANYCL_INLINE anycl_total anycl_neutral(anycl_values* anycl_all) {
    ANYCL_NAME_VALUES;
    const anycl_total anycl_result = ANYCL_NEUTRAL;
    return anycl_result;
}

ANYCL_INLINE anycl_total anycl_combine_with(anycl_values* anycl_all, anycl_total anycl_first,
                                            anycl_total anycl_second) {
    ANYCL_NAME_VALUES;
    {
        anycl_total a = anycl_first;
        anycl_total b = anycl_second;
        return ANYCL_COMBINE;
    }
}
#define anycl_combine(first, second) anycl_combine_with(&values, first, second)

ANYCL_INLINE anycl_total anycl_body(anycl_values* anycl_all, const long i, const long n) {
    anycl_total anycl_result;
    {
        ANYCL_NAME_VALUES;
        {
            ANYCL_BODY;
        }
    }
    return anycl_result;
}

ANYCL_INLINE void anycl_finish(anycl_values* anycl_all, anycl_total anycl_whole) {
    ANYCL_NAME_VALUES;
    {
        const anycl_total a = anycl_whole;
        ANYCL_FINISH;
    }
    ANYCL_KEEP_VALUES;
}

ANYCL_INLINE anycl_total anycl_map(anycl_values values, anycl_cursor cursor, long index,
                                   long count) {
    values = anycl_load(values, cursor);
    return anycl_body(&values, index, count);
}

ANYCL_INLINE void anycl_store_result(anycl_values values, anycl_cursor cursor, anycl_total whole) {
    anycl_finish(&values, whole);
    anycl_store(values, cursor);
}
