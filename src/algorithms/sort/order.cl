// Compares and searches elements of the type `anycl_ordered` in NumPy's sort order.

#if ANYCL_IS_COMPLEX
// Returns a bit for each part that is NaN. Numbers are ordered by this before their parts are
// compared.
ANYCL_FUNCTION int anycl_nan_class(anycl_ordered z) { return 2 * (z.x != z.x) + (z.y != z.y); }

ANYCL_FUNCTION bool anycl_before(anycl_ordered a, anycl_ordered b) {
    if (anycl_nan_class(a) != anycl_nan_class(b)) return anycl_nan_class(a) < anycl_nan_class(b);
    return a.x < b.x || (!(a.x > b.x) && a.y < b.y);
}
#else
ANYCL_FUNCTION int anycl_nan_class(anycl_ordered x) { return ANYCL_NUMBER(x) != ANYCL_NUMBER(x); }

ANYCL_FUNCTION bool anycl_before(anycl_ordered a, anycl_ordered b) {
    return (ANYCL_NUMBER(a) < ANYCL_NUMBER(b)) | (anycl_nan_class(a) < anycl_nan_class(b));
}
#endif

// Returns how many of `count` sorted elements are less than `value`, or with `or_equal` not
// greater. The binary search is branchless, so it neither mispredicts nor diverges.
ANYCL_FUNCTION long anycl_search(global const anycl_ordered* sorted, long count,
                                 anycl_ordered value, bool or_equal) {
    long first = 0;
    for (long places = count + 1; places > 1; places -= places / 2) {
        const anycl_ordered probe = sorted[first + places / 2 - 1];
        const bool is_passed = or_equal ? !anycl_before(value, probe) : anycl_before(probe, value);
        first += is_passed ? places / 2 : 0;
    }
    return first;
}
