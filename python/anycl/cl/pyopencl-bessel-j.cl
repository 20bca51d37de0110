// Bessel functions of the first kind of a real number, in double precision: bessel_j0(x),
// bessel_j1(x), bessel_jn(n, x), and bessel_jv(v, x) for any real order.
#ifndef ANYCL_BESSEL_J_CL
#define ANYCL_BESSEL_J_CL

#include <anycl/bessel.h>

ANYCL_HEADER_FUNCTION double bessel_j0(double x) {
    if (isinf(x)) return 0;
    return fabs(x) > ANYCL_BESSEL_FAR ? anycl_bessel_far(0, fabs(x)).x
                                      : anycl_bessel_01(fabs(x)).s0;
}

ANYCL_HEADER_FUNCTION double bessel_j1(double x) {
    if (isinf(x)) return 0;
    return sign(x) * (fabs(x) > ANYCL_BESSEL_FAR ? anycl_bessel_far(1, fabs(x)).x
                                                 : anycl_bessel_01(fabs(x)).s1);
}

// Computes J of the order `base + steps` from those of `base` and `base + 1`. The recurrence is
// stable while the order is below x.
ANYCL_HEADER_FUNCTION double anycl_bessel_j_outwards(double base, int steps, double x) {
    double here = anycl_bessel_far(base, x).x;
    double above = anycl_bessel_far(base + 1, x).x;
    for (int at = 0; at < steps; ++at) {
        const double next = 2 * (base + at + 1) / x * above - here;
        here = above;
        above = next;
    }
    for (int at = 0; at > steps && !isinf(here); --at) {
        const double next = 2 * (base + at) / x * here - above;
        above = here;
        here = next;
    }
    return here;
}

// Computes the same by Miller's recurrence down from a high order, scaled by 10.23.15.
ANYCL_HEADER_FUNCTION double anycl_bessel_j_inwards(double base, int steps, double x) {
    double above = 0;
    double here = 1;
    double wanted = 0;
    double sum = 0;
    for (int at = anycl_bessel_start(steps, x); at >= min(steps, 0); --at) {
        if (at == steps) wanted = here;
        if (at > 0 && at % 2 == 0)
            sum = sum * ((base + at / 2) / (at / 2 + 1)) + (base + at) * here;
        if (at == 0) sum += here;
        const double next = 2 * (base + at) / x * here - above;
        const double shrink = fabs(next) > 0x1p500 ? 0x1p-500 : 1;
        above = here * shrink;
        here = next * shrink;
        wanted *= shrink;
        sum *= shrink;
    }
    return wanted * (base == 0 ? 1 : pow(x / 2, base) / tgamma(base + 1)) / sum;
}

ANYCL_HEADER_FUNCTION double bessel_jv(double order, double x) {
    const double base = order - floor(order);
    if (isnan(base) || isnan(x) || (base != 0 && x < 0)) return NAN;
    const bool flips = base == 0 && (order < 0) != (x < 0) && fmod(order, 2) != 0;
    if (base == 0) order = fabs(order);
    x = fabs(x);

    double value = NAN;
    if (isinf(x) || anycl_bessel_vanishes(order, x)) {
        value = 0;
    } else if (x < ANYCL_BESSEL_NEAR) {
        value = pow(x / 2, order) / tgamma(order + 1);
    } else if (x > ANYCL_BESSEL_FAR + order * order / 2) {
        value = anycl_bessel_far(order, x).x;
    } else if (fabs(order) <= ANYCL_BESSEL_MOST_STEPS) {
        value = x > ANYCL_BESSEL_FAR && order < x ? anycl_bessel_j_outwards(base, floor(order), x)
                                                  : anycl_bessel_j_inwards(base, floor(order), x);
    }
    return flips ? -value : value;
}

ANYCL_HEADER_FUNCTION double bessel_jn(int order, double x) { return bessel_jv(order, x); }

#endif
