// The kin of the error function: its scaled complement, its inverses, and the normal distribution.

// Returns exp(scale * x^2) without the error of rounding x^2. `scale` is a power of two.
VECTORIZABLE T F(exp_of_square)(T x, T scale) {
    const T size = fabs(x) > 64 ? 64 : x;
    const T square = size * size;
    const T rest = ANYCL_MATH(fma)(size, size, -square);
    return ANYCL_MATH(exp)(scale * square) * (1 + scale * rest);
}

VECTORIZABLE T F(erfcx_of_size)(T x) {
    return 1 / (1 + fabs(x) * F(erfcx_polynomial)(3 / (fabs(x) + 3)));
}

VECTORIZABLE T F(erfcx)(T x) {
    const T right = F(erfcx_of_size)(x);
    return x < 0 ? 2 * F(exp_of_square)(x, 1) - right : right;
}

// Returns the normal distribution's tail beyond |x|, times exp(x^2 / 2).
VECTORIZABLE T F(scaled_normal_tail)(T x) { return F(erfcx_of_size)(x * CONSTANT(M_SQRT1_2)) / 2; }

VECTORIZABLE T F(ndtr)(T x) {
    const T tail = F(scaled_normal_tail)(x) * F(exp_of_square)(x, -0.5f);
    return x < 0 ? tail : 1 - tail;
}

VECTORIZABLE T F(log_ndtr)(T x) {
    const T scaled_tail = F(scaled_normal_tail)(x);
    if (x < 0) return ANYCL_MATH(log)(scaled_tail) - x / 2 * x;
    return ANYCL_MATH(log1p)(-scaled_tail * F(exp_of_square)(x, -0.5f));
}

// Returns erfinv(x). `complement` is 1 - |x|, which the caller may know more precisely.
VECTORIZABLE T F(inverse_error_function)(T x, T complement) {
    const bool is_central = complement > 0x1p-10f;
    const T w = -ANYCL_MATH(log)(is_central ? complement * (2 - complement) : complement);
    if (is_central) return x * F(erfinv_centre_polynomial)(w);
    const T size = w == INFINITY ? w : sqrt(w) * F(erfcinv_tail_polynomial)(ANYCL_MATH(log)(w));
    return copysign(size, x);
}

VECTORIZABLE T F(erfinv)(T x) { return F(inverse_error_function)(x, 1 - fabs(x)); }

VECTORIZABLE T F(erfcinv)(T y) { return F(inverse_error_function)(1 - y, y < 1 ? y : 2 - y); }

VECTORIZABLE T F(ndtri)(T p) {
    return CONSTANT(M_SQRT2) * F(inverse_error_function)(2 * p - 1, 2 * (p < 0.5f ? p : 1 - p));
}
