// A pick is the partial result of an argmin or argmax: a value and its index.

typedef struct {
    long at;
    ANYCL_VALUE value;
#if ANYCL_AVOIDS_PADDING && ANYCL_VALUE_SIZE < 8
    uchar padding[8 - ANYCL_VALUE_SIZE];
#endif
} anycl_pick;

ANYCL_FUNCTION anycl_pick anycl_pick_of(ANYCL_VALUE value, long at) {
    anycl_pick pick;
    pick.value = value;
    pick.at = at;
    return pick;
}

// A NaN beats any number, and the earlier of equal values wins, so the operator is commutative.
ANYCL_FUNCTION anycl_pick anycl_better(anycl_pick a, anycl_pick b) {
    const int a_wins =
        ANYCL_BEATS(a.value, b.value) | (ANYCL_IS_NAN(a.value) > ANYCL_IS_NAN(b.value));
    const int b_wins =
        ANYCL_BEATS(b.value, a.value) | (ANYCL_IS_NAN(b.value) > ANYCL_IS_NAN(a.value));
    const int takes_b = b_wins | (!a_wins & (b.at < a.at));
    return anycl_pick_of(takes_b ? b.value : a.value, takes_b ? b.at : a.at);
}
