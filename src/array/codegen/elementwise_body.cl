// This is the code that elementwise.cl and elementwise_tiles.cl share: the work on one element.

// A kernel spec whose code must not see `n` gives it another name.
#ifndef ANYCL_N
#define ANYCL_N n
#endif

ANYCL_INLINE void anycl_body(anycl_values* anycl_all, const long i, const long ANYCL_N) {
    // A block of their own lets the kernel spec's names hide `i` and `n`.
    {
        ANYCL_NAME_VALUES;
        {
            ANYCL_BODY;
        }
        ANYCL_KEEP_VALUES;
    }
}

#if ANYCL_SIMD_BYTES && ANYCL_SIMD_ELEMENT
// Left alone, LLVM tests the arrays for overlap at run time. It gives up if they are many, and
// takes its scalar loop if an output is also an input.
#define ANYCL_INDEPENDENT_LOOP                                                        \
    _Pragma("clang loop vectorize(assume_safety) interleave_count(ANYCL_INTERLEAVE)") \
        _Pragma("clang loop vectorize_width(ANYCL_SIMD_BYTES / ANYCL_SIMD_ELEMENT)")
// The function that such a loop calls is not static. LLVM would otherwise rewrite the call to drop
// unused arguments, and lose the mark of independence that the call passes on when it is inlined.
#define ANYCL_ITERATION inline __attribute__((always_inline))
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#else
#define ANYCL_INDEPENDENT_LOOP
#define ANYCL_ITERATION ANYCL_INLINE
#endif

ANYCL_ITERATION void anycl_handle(anycl_values values, anycl_cursor cursor, long index,
                                  long count) {
    values = anycl_load(values, cursor);
    anycl_body(&values, index, count);
    anycl_store(values, cursor);
}
