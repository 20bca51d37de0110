// These kernels use the result of an LU factorisation.

// Each work-item copies one element. Row i of a result is row `permutation[i]` of its source.
kernel void anycl_permute_rows(global T* results, long size, long rows, long columns,
                               global T* memory, anycl_layout layout,
                               global const int* permutations) {
    const long at = anycl_global_id();
    if (at >= size) return;
    const long line = at / columns;
    const anycl_matrix source = anycl_matrix_of(memory, layout, line / rows);
    results[at] = ANYCL_AT(source, permutations[line], at - line * columns);
}

// Moves a number's power of two into `exponent`. Zeros, infinities and NaN stay as they are.
ANYCL_GROUP_INLINE T anycl_fraction_of(T number, int* exponent) {
    const P larger = fmax(fabs(anycl_real(number)), fabs(anycl_imag(number)));
    const int power = larger > 0 && isfinite(larger) ? ilogb(larger) : 0;
    *exponent += power;
    return ldexp(number, -power);
}

// Each work-item multiplies one diagonal. The exponent is kept apart, so that only a determinant
// which is itself out of range overflows, and its logarithm never does.
kernel void anycl_determinant(global T* memory, anycl_layout layout, long count, int order,
                              global const int* permutation_signs, global T* determinants,
                              global T* signs, global P* logarithms) {
    const long index = anycl_global_id();
    if (index >= count) return;
    const anycl_matrix factors = anycl_matrix_of(memory, layout, index);
    T product = anycl_from_real(permutation_signs[index]);
    int exponent = 0;
    bool is_singular = false;
    for (int first = 0; first < order; first += ANYCL_WIDTH) {
        T pivots[ANYCL_WIDTH];
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_WIDTH; ++i) {
            pivots[i] =
                first + i < order ? ANYCL_AT(factors, first + i, first + i) : anycl_from_real(1);
        }
        ANYCL_UNROLL
        for (int i = 0; i < ANYCL_WIDTH; ++i) {
            is_singular |= anycl_size(pivots[i]) == 0;
            product = anycl_times(product, anycl_fraction_of(pivots[i], &exponent));
        }
        product = anycl_fraction_of(product, &exponent);
    }
    const P modulus = anycl_modulus(product);
    determinants[index] = is_singular ? (T)0 : ldexp(product, exponent);
#if ANYCL_IS_COMPLEX
    signs[index] = is_singular ? (T)0 : product / modulus;
#else
    signs[index] = is_singular ? 0 : copysign((P)1, product);
#endif
    // The two terms would cancel for a determinant just below one.
    logarithms[index] = is_singular      ? -INFINITY
                        : exponent == -1 ? log(modulus / 2)
                                         : log(modulus) + exponent * log((P)2);
}
