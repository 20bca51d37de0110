// Folds any range of a line of terms. With ANYCL_FOLDS_BY_TREE, a long range takes few steps, as
// most of it comes from a tree of partial results. A node of that tree combines ANYCL_FAN_IN nodes
// of the level below, and the levels follow each other in memory, from the lowest.

typedef struct {
    global const char* terms;
    long term_stride;
    long count;
    global const char* nodes;
    long node_stride;
} anycl_line;

ANYCL_FUNCTION anycl_folded anycl_fold_terms(anycl_folded total, const anycl_line* line, long first,
                                             long end) {
    for (long k = first; k < end; ++k) {
        global const char* term = line->terms + k * line->term_stride;
        total = anycl_fold_term(total, *(global const anycl_unfolded*)term);
    }
    return total;
}

#if ANYCL_FOLDS_BY_TREE

ANYCL_FUNCTION anycl_folded anycl_fold_nodes(anycl_folded total, const anycl_line* line, long first,
                                             long end) {
    for (long k = first; k < end; ++k) {
        global const char* node = line->nodes + k * line->node_stride;
        total = anycl_fold_node(total, *(global const anycl_folded*)node);
    }
    return total;
}

// Each level gives the ragged ends of the range, and leaves the middle to the level above.
ANYCL_FUNCTION anycl_folded anycl_fold_range(anycl_folded total, const anycl_line* line, long first,
                                             long end) {
    if (end - first < 2 * ANYCL_FAN_IN) return anycl_fold_terms(total, line, first, end);
    long low = (first + ANYCL_FAN_IN - 1) / ANYCL_FAN_IN;
    long high = end / ANYCL_FAN_IN;
    total = anycl_fold_terms(total, line, first, low * ANYCL_FAN_IN);
    total = anycl_fold_terms(total, line, high * ANYCL_FAN_IN, end);
    long level = 0;
    for (long count = line->count / ANYCL_FAN_IN; high - low >= 2 * ANYCL_FAN_IN;
         count /= ANYCL_FAN_IN) {
        first = level + low;
        end = level + high;
        low = (low + ANYCL_FAN_IN - 1) / ANYCL_FAN_IN;
        high /= ANYCL_FAN_IN;
        total = anycl_fold_nodes(total, line, first, level + low * ANYCL_FAN_IN);
        total = anycl_fold_nodes(total, line, level + high * ANYCL_FAN_IN, end);
        level += count;
    }
    return anycl_fold_nodes(total, line, level + low, level + high);
}

#else

#define anycl_fold_range anycl_fold_terms

#endif
