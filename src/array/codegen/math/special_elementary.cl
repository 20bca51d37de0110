// The special functions that are a few elementary ones, arranged so that nothing cancels or
// overflows. linked_math.hpp explains the form of the special_*.cl files.

VECTORIZABLE T F(expit)(T x) {
    const T small = ANYCL_MATH(exp)(-fabs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

VECTORIZABLE T F(logit)(T p) {
    if (p < 0.25f) return ANYCL_MATH(log)(p / (1 - p));
    return ANYCL_MATH(log1p)((2 * p - 1) / (1 - p));
}

VECTORIZABLE T F(log_expit)(T x) {
    const T softening = ANYCL_MATH(log1p)(ANYCL_MATH(exp)(-fabs(x)));
    return x < 0 ? x - softening : -softening;
}

VECTORIZABLE T F(exprel)(T x) {
    return fabs(x) < EPSILON ? 1 : x == INFINITY ? x : ANYCL_MATH(expm1)(x) / x;
}

VECTORIZABLE T F(cosm1)(T x) {
    const T sine = ANYCL_MATH(sin)(x / 2);
    return 0 - 2 * sine * sine;
}

VECTORIZABLE T F(xlogy)(T x, T y) { return x == 0 && y == y ? 0 : x * ANYCL_MATH(log)(y); }

VECTORIZABLE T F(xlog1py)(T x, T y) { return x == 0 && y == y ? 0 : x * ANYCL_MATH(log1p)(y); }

VECTORIZABLE T F(entr)(T x) { return x < 0 ? -INFINITY : x == 0 ? 0 : -x * ANYCL_MATH(log)(x); }

// Returns log(x / y) for positive numbers, also where the quotient is near 1 or out of range.
VECTORIZABLE T F(log_quotient)(T x, T y) {
    const T larger = x > y ? x : y;
    const T smaller = x > y ? y : x;
    const T excess = (larger - smaller) / smaller;
    if (excess == INFINITY) return ANYCL_MATH(log)(x) - ANYCL_MATH(log)(y);
    return copysign(ANYCL_MATH(log1p)(excess), x - y);
}

VECTORIZABLE T F(rel_entr)(T x, T y) {
    if (x != x || y != y) return NAN;
    if (x > 0 && y > 0) return x * F(log_quotient)(x, y);
    return x == 0 && y >= 0 ? 0 : INFINITY;
}

VECTORIZABLE T F(kl_div)(T x, T y) {
    const T entropy = F(rel_entr)(x, y);
    return x < 0 || y <= 0 ? entropy : entropy + (y - x);
}

VECTORIZABLE T F(huber)(T delta, T r) {
    if (delta < 0) return INFINITY;
    return fabs(r) <= delta ? r / 2 * r : delta * (fabs(r) - delta / 2);
}

VECTORIZABLE T F(pseudo_huber)(T delta, T r) {
    if (delta < 0) return INFINITY;
    if (delta == 0 || r == 0) return 0;
    const T ratio = fabs(r) / delta;
    const T slope = ratio == INFINITY ? 1 : ratio / (1 + ANYCL_MATH(hypot)((T)1, ratio));
    return delta * slope * fabs(r);
}

VECTORIZABLE T F(boxcox_of_log)(T logarithm, T lambda) {
    const T exponent = lambda * logarithm;
    return lambda == 0 || fabs(exponent) < EPSILON ? logarithm
                                                   : ANYCL_MATH(expm1)(exponent) / lambda;
}

VECTORIZABLE T F(boxcox)(T x, T lambda) { return F(boxcox_of_log)(ANYCL_MATH(log)(x), lambda); }

VECTORIZABLE T F(boxcox1p)(T x, T lambda) { return F(boxcox_of_log)(ANYCL_MATH(log1p)(x), lambda); }

VECTORIZABLE T F(log_of_inv_boxcox)(T y, T lambda) {
    const T product = lambda * y;
    return lambda == 0 || fabs(product) < EPSILON ? y : ANYCL_MATH(log1p)(product) / lambda;
}

VECTORIZABLE T F(inv_boxcox)(T y, T lambda) {
    return ANYCL_MATH(exp)(F(log_of_inv_boxcox)(y, lambda));
}

VECTORIZABLE T F(inv_boxcox1p)(T y, T lambda) {
    return ANYCL_MATH(expm1)(F(log_of_inv_boxcox)(y, lambda));
}

// The argument is reduced exactly, which some drivers' sinpi() does not do.
VECTORIZABLE T F(sin_of_pi_times)(T x) {
    const T whole = ANYCL_MATH(rint)(x);
    const T sine = ANYCL_MATH(sin)(CONSTANT(M_PI) * (x - whole));
    return ANYCL_MATH(rint)(whole / 2) == whole / 2 ? sine : -sine;
}

VECTORIZABLE T F(cos_of_pi_times)(T x) {
    return F(sin_of_pi_times)(0.5f - fabs(x - 2 * ANYCL_MATH(rint)(x / 2)));
}
