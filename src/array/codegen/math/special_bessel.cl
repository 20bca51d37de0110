// The Bessel functions of the orders 0 and 1. Near zero each is a polynomial and its terms in
// log(x) and 1 / x. Far from zero it is a polynomial in 1 / x times its leading behaviour.

VECTORIZABLE T F(i0_near)(T x) { return 1 + x * x * F(i0_near_polynomial)(x * x); }

VECTORIZABLE T F(i1_near)(T x) { return x * (0.5f + x * x * F(i1_near_polynomial)(x * x)); }

VECTORIZABLE T F(i0e_far)(T x) { return F(i0_far_polynomial)(1 / fabs(x)) / sqrt(fabs(x)); }

VECTORIZABLE T F(i1e_far)(T x) {
    return copysign(F(i1_far_polynomial)(1 / fabs(x)) / sqrt(fabs(x)), x);
}

// Returns factor * exp(|x|), which may be finite where exp(|x|) is not.
VECTORIZABLE T F(times_exp_of_size)(T factor, T x) {
    const T root = ANYCL_MATH(exp)(fabs(x) / 2);
    return root * factor * root;
}

VECTORIZABLE T F(i0)(T x) {
    return fabs(x) <= 8 ? F(i0_near)(x) : F(times_exp_of_size)(F(i0e_far)(x), x);
}

VECTORIZABLE T F(i1)(T x) {
    return fabs(x) <= 8 ? F(i1_near)(x) : F(times_exp_of_size)(F(i1e_far)(x), x);
}

VECTORIZABLE T F(i0e)(T x) {
    return fabs(x) <= 8 ? F(i0_near)(x) * ANYCL_MATH(exp)(-fabs(x)) : F(i0e_far)(x);
}

VECTORIZABLE T F(i1e)(T x) {
    return fabs(x) <= 8 ? F(i1_near)(x) * ANYCL_MATH(exp)(-fabs(x)) : F(i1e_far)(x);
}

VECTORIZABLE T F(k0_near)(T x) {
    return F(k0_near_polynomial)(x * x) - ANYCL_MATH(log)(x) * F(i0_near)(x);
}

VECTORIZABLE T F(k1_near)(T x) {
    if (x == 0) return INFINITY;
    return x * F(k1_near_polynomial)(x * x) + ANYCL_MATH(log)(x) * F(i1_near)(x) + 1 / x;
}

VECTORIZABLE T F(k0e_far)(T x) { return F(k0_far_polynomial)(1 / (x + 1)) / sqrt(x); }

VECTORIZABLE T F(k1e_far)(T x) { return F(k1_far_polynomial)(1 / (x + 1)) / sqrt(x); }

VECTORIZABLE T F(k0)(T x) { return x <= 1 ? F(k0_near)(x) : F(k0e_far)(x) * ANYCL_MATH(exp)(-x); }

VECTORIZABLE T F(k1)(T x) { return x <= 1 ? F(k1_near)(x) : F(k1e_far)(x) * ANYCL_MATH(exp)(-x); }

VECTORIZABLE T F(k0e)(T x) { return x <= 1 ? F(k0_near)(x) * ANYCL_MATH(exp)(x) : F(k0e_far)(x); }

VECTORIZABLE T F(k1e)(T x) { return x <= 1 ? F(k1_near)(x) * ANYCL_MATH(exp)(x) : F(k1e_far)(x); }

// Returns sqrt(2 / (pi x)) (p cos(x - pi / 4) - q sin(x - pi / 4)). Subtracting the phase from a
// large x would lose digits, so the amplitudes are rotated instead.
VECTORIZABLE T F(bessel_wave)(T x, T p, T q) {
    const T wave = (p + q) * ANYCL_MATH(cos)(x) + (p - q) * ANYCL_MATH(sin)(x);
    return wave * (CONSTANT(M_2_SQRTPI) / 2) / sqrt(x);
}

// Returns J0 or Y0 far from zero. Y lags J by a quarter of a turn.
VECTORIZABLE T F(far_order_0)(T x, bool is_y) {
    const T u = 1 / x;
    const T p = F(p0_polynomial)(u * u);
    const T q = u * F(q0_polynomial)(u * u);
    return F(bessel_wave)(x, is_y ? q : p, is_y ? -p : q);
}

// Returns J1 or Y1 far from zero. They lag the order 0 by a quarter of a turn.
VECTORIZABLE T F(far_order_1)(T x, bool is_y) {
    const T u = 1 / x;
    const T p = F(p1_polynomial)(u * u);
    const T q = u * F(q1_polynomial)(u * u);
    return F(bessel_wave)(x, is_y ? -p : q, is_y ? -q : -p);
}

VECTORIZABLE T F(j0_near)(T x) { return 1 + x * x * F(j0_near_polynomial)(x * x); }

VECTORIZABLE T F(j1_near)(T x) { return x * (0.5f + x * x * F(j1_near_polynomial)(x * x)); }

VECTORIZABLE T F(j0)(T x) { return fabs(x) <= 6 ? F(j0_near)(x) : F(far_order_0)(fabs(x), false); }

VECTORIZABLE T F(j1)(T x) {
    return fabs(x) <= 6 ? F(j1_near)(x) : copysign((T)1, x) * F(far_order_1)(fabs(x), false);
}

VECTORIZABLE T F(y0)(T x) {
    if (x > 6) return F(far_order_0)(x, true);
    return F(y0_near_polynomial)(x * x) + CONSTANT(M_2_PI) * ANYCL_MATH(log)(x) * F(j0_near)(x);
}

VECTORIZABLE T F(y1)(T x) {
    if (x > 6) return F(far_order_1)(x, true);
    if (x == 0) return -INFINITY;
    const T singular = ANYCL_MATH(log)(x) * F(j1_near)(x) - 1 / x;
    return x * F(y1_near_polynomial)(x * x) + CONSTANT(M_2_PI) * singular;
}
