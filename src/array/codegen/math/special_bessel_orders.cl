// The Bessel function J of any real order, by the methods of pyopencl-bessel-j.cl, which has them
// for double alone. Numbers such as 10.17.3 are those of formulas in NIST's Digital Library of
// Mathematical Functions.

// This is Hankel's expansion 10.17.3, for x above 25 + order^2 / 2.
ANYCL_FUNCTION T F(jv_far)(T order, T x) {
    T p = 1;
    T q = 0;
    T term = 1;
    for (int k = 1; fabs(term) > EPSILON / 8 && k < 50; k += 2) {
        term *= (2 * order - (2 * k - 1)) / x * (2 * order + (2 * k - 1)) / (8 * k);
        q += term;
        term *= ((2 * k + 1) - 2 * order) / x * (2 * order + (2 * k + 1)) / (8 * k + 8);
        p += term;
    }
    const T cosine = F(cos_of_pi_times)(order / 2);
    const T sine = F(sin_of_pi_times)(order / 2);
    return F(bessel_wave)(x, p * cosine + q * sine, q * cosine - p * sine);
}

// Recurs from the orders `base` and `base + 1` to `base + steps`, which is stable while the order
// is below x.
ANYCL_FUNCTION T F(jv_outwards)(T base, int steps, T x) {
    T here = F(jv_far)(base, x);
    T above = F(jv_far)(base + 1, x);
    for (int at = 0; at < steps; ++at) {
        const T next = 2 * (base + (at + 1)) / x * above - here;
        here = above;
        above = next;
    }
    for (int at = 0; at > steps; --at) {
        const T next = isinf(here) ? -here : 2 * (base + at) / x * here - above;
        above = here;
        here = next;
    }
    return here;
}

// Gives the same by Miller's recurrence down from an order where J is negligible. The sum 10.23.15
// gives the scale.
ANYCL_FUNCTION T F(jv_inwards)(T base, int steps, T x) {
    T above = 0;
    T here = 1;
    T wanted = 0;
    T sum = 0;
    for (int at = (int)(fmax((T)steps, x) + 12 * cbrt(x)) + 8; at >= min(steps, 0); --at) {
        if (at == steps) wanted = here;
        if (at > 0 && at % 2 == 0)
            sum = sum * ((base + at / 2) / (at / 2 + 1)) + (base + at) * here;
        if (at == 0) sum += here;
        const T next = 2 * (base + at) / x * here - above;
        const T shrink = fabs(next) > 0x1p40f ? 0x1p-40f : 1;
        above = here * shrink;
        here = next * shrink;
        wanted *= shrink;
        sum *= shrink;
    }
    return wanted / sum * (base == 0 ? 1 : pow(x / 2, base) / tgamma(base + 1));
}

ANYCL_FUNCTION T F(jv_of_size)(T order, T x) {
    // By 10.14.4, J is below the smallest double here.
    if (order > 2 * x && order * (log(2 * order) - log(x) - 1) > 750) return 0;
    if (x * x < EPSILON) return pow(x / 2, order) * F(rgamma)(order + 1);
    if (x > 25 + order * order / 2) return F(jv_far)(order, x);
    // A recurrence takes a step for each order.
    if (fabs(order) > 50000) return NAN;
    const T whole = floor(order);
    return x > 25 && order < x ? F(jv_outwards)(order - whole, (int)whole, x)
                               : F(jv_inwards)(order - whole, (int)whole, x);
}

ANYCL_FUNCTION T F(jv)(T order, T x) {
    const bool is_whole = F(is_whole)(order);
    if (!isfinite(order) || !isfinite(x) || (x < 0 && !is_whole)) return NAN;
    const T value = F(jv_of_size)(is_whole ? fabs(order) : order, fabs(x));
    return is_whole && F(is_odd)(order) && (order < 0) != (x < 0) ? -value : value;
}
