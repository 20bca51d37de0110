// This is the code that both kernel variants of a reduction share. The first ANYCL_KEPT dimensions
// are the output's, and the others are reduced. Each output's elements may be split, and then a
// second launch merges the partial results.
//
// The order in which an output's elements are combined depends only on the plan and on their
// indices. It never depends on timing, or on where one dimension ends and the next begins.
//
// The kernel spec's body maps an element to a *term*. A kernel that makes several reductions has a
// *part* of the term for each. The host defines:
//   ANYCL_PARTS           a list of X(part, type, combine, beats, is_nan), for a built-in spec
//   ANYCL_PART_COUNT      the length of that list
//   ANYCL_FINDS_POSITION  whether a result is the index of the term that beats all others
//   ANYCL_FIXED_COUNT     the length of the rows if that is compiled in, or else 0

#define ANYCL_ALONG_ROWS (ANYCL_INNER >= ANYCL_KEPT)

typedef ANYCL_TOTAL anycl_term;

#ifndef ANYCL_PARTS
#define ANYCL_PARTS(ANYCL_EACH) ANYCL_EACH(0, anycl_term, , , )
#endif
#if ANYCL_PART_COUNT == 1
#define ANYCL_PART(term, part) term
#else
#define ANYCL_PART(term, part) term.anycl_part##part
#endif

typedef struct {
    long outputs;
    long splits;
    // On a GPU, this many work-items of a work-group share an output. It is a power of two.
    long lanes;
    // On a CPU, a work-item reduces this many columns together.
    long tile;
    // This is nonzero in the launch that merges the partial results.
    long merges;
} anycl_plan;

ANYCL_INLINE anycl_term anycl_neutral(anycl_values* anycl_all) {
    ANYCL_NAME_VALUES;
    const anycl_term anycl_result = ANYCL_NEUTRAL;
    return anycl_result;
}

ANYCL_INLINE anycl_term anycl_combine_with(anycl_values* anycl_all, anycl_term anycl_first,
                                           anycl_term anycl_second) {
    ANYCL_NAME_VALUES;
    {
        anycl_term a = anycl_first;
        anycl_term b = anycl_second;
        return ANYCL_COMBINE;
    }
}
#define anycl_combine(first, second) anycl_combine_with(&values, first, second)

ANYCL_INLINE anycl_term anycl_body(anycl_values* anycl_all, const long i, const long n) {
    anycl_term anycl_result;
    {
        ANYCL_NAME_VALUES;
        {
            ANYCL_BODY;
        }
    }
    return anycl_result;
}

ANYCL_INLINE anycl_term anycl_map(anycl_values values, anycl_cursor cursor, long index,
                                  long count) {
    values = anycl_load(values, cursor);
    return anycl_body(&values, index, count);
}

// A total is a partial result. anycl_append() adds a term whose index is greater than all that the
// total has seen, and anycl_merge() joins any two totals.
#if ANYCL_FINDS_POSITION

#if ANYCL_AVOIDS_PADDING
typedef long anycl_position;
#else
typedef anycl_index anycl_position;
#endif

typedef struct {
    anycl_position position[ANYCL_PART_COUNT];
    anycl_term term;
#if ANYCL_AVOIDS_PADDING && ANYCL_TERM_SIZE < 8
    uchar padding[8 - ANYCL_TERM_SIZE];
#endif
} anycl_total;

// A NaN beats any number.
#define ANYCL_WINS(first, second, beats, is_nan) \
    (beats(first, second) | (is_nan(first) > is_nan(second)))

// If no term ever beats the neutral one, then all are equal to it, and the answer is 0.
ANYCL_INLINE anycl_total anycl_empty_total(anycl_values values) {
    anycl_total total;
    total.term = anycl_neutral(&values);
#define ANYCL_CLEAR(part, type, combine, beats, is_nan) total.position[part] = 0;
    ANYCL_PARTS(ANYCL_CLEAR)
    return total;
}

ANYCL_INLINE anycl_total anycl_append(anycl_values values, anycl_total total, anycl_term term,
                                      anycl_position index) {
#define ANYCL_APPEND(part, type, combine, beats, is_nan)                          \
    {                                                                             \
        const type best = ANYCL_PART(total.term, part);                           \
        const int wins = ANYCL_WINS(ANYCL_PART(term, part), best, beats, is_nan); \
        ANYCL_PART(total.term, part) = wins ? ANYCL_PART(term, part) : best;      \
        total.position[part] = wins ? index : total.position[part];               \
    }
    ANYCL_PARTS(ANYCL_APPEND)
    return total;
}

// The earlier of equal terms wins, so this is commutative.
ANYCL_INLINE anycl_total anycl_merge(anycl_values values, anycl_total total, anycl_total other) {
#define ANYCL_MERGE(part, type, combine, beats, is_nan)                            \
    {                                                                              \
        const type best = ANYCL_PART(total.term, part);                            \
        const type rival = ANYCL_PART(other.term, part);                           \
        const int wins = ANYCL_WINS(rival, best, beats, is_nan) |                  \
                         (!ANYCL_WINS(best, rival, beats, is_nan) &                \
                          (other.position[part] < total.position[part]));          \
        ANYCL_PART(total.term, part) = wins ? rival : best;                        \
        total.position[part] = wins ? other.position[part] : total.position[part]; \
    }
    ANYCL_PARTS(ANYCL_MERGE)
    return total;
}

#else

typedef anycl_term anycl_total;
#define anycl_empty_total(values) anycl_neutral(&values)
#define anycl_append(values, total, term, index) anycl_combine_with(&values, total, term)
#define anycl_merge(values, total, other) anycl_combine_with(&values, total, other)

#endif

ANYCL_INLINE void anycl_finish(anycl_values* anycl_all, anycl_total anycl_whole) {
    ANYCL_NAME_VALUES;
    {
        const anycl_total a = anycl_whole;
        ANYCL_FINISH;
    }
    ANYCL_KEEP_VALUES;
}

ANYCL_INLINE void anycl_store_result(anycl_values values, anycl_cursor cursor, anycl_total whole) {
    anycl_finish(&values, whole);
    anycl_store(values, cursor);
}

// One kernel makes both launches, as a driver may compile each kernel on its own. A user's
// reduction has a kernel for each, which PyOpenCL's interface exposes.
#if ANYCL_HAS_MERGE_KERNEL
#define ANYCL_KERNELS                                                                          \
    kernel void ANYCL_NAME(anycl_plan plan, global anycl_total* partials, ANYCL_PARAMETERS) {  \
        ANYCL_RUN(0);                                                                          \
    }                                                                                          \
    kernel void ANYCL_JOIN(ANYCL_NAME, _merge)(anycl_plan plan, global anycl_total * partials, \
                                               ANYCL_PARAMETERS) {                             \
        ANYCL_RUN(1);                                                                          \
    }
#else
#define ANYCL_KERNELS                                                                            \
    ANYCL_WIDEST_REGISTERS kernel void ANYCL_NAME(anycl_plan plan, global anycl_total* partials, \
                                                  ANYCL_PARAMETERS) {                            \
        ANYCL_RUN(!ANYCL_FIXED_COUNT && plan.merges);                                            \
    }
#endif
