// Bessel functions of the first kind of a complex number, in double precision:
// bessel_j_complex(n, z, &j, &j_next) gives those of the orders n and n + 1.
#ifndef ANYCL_BESSEL_J_COMPLEX_CL
#define ANYCL_BESSEL_J_COMPLEX_CL

#ifndef PYOPENCL_DEFINE_CDOUBLE
#define PYOPENCL_DEFINE_CDOUBLE
#endif
#include <pyopencl-complex.h>

#include <anycl/bessel.h>

// The functions that are named "scaled" take z below the real axis or on it, and give J exp(-iz),
// which does not overflow.

// Returns the mean of both Hankel expansions (10.17.5 and 10.17.6), which hold right of the
// imaginary axis.
ANYCL_HEADER_INLINE cdouble_t anycl_scaled_j_far(double order, cdouble_t z) {
    const bool is_left = z.real < 0;
    z.real = fabs(z.real);
    const cdouble_t inverse = cdouble_times_i(cdouble_rdivide(1, z));
    cdouble_t term = cdouble_fromreal(1);
    cdouble_t first = term;
    cdouble_t second = term;
    for (int index = 1; cdouble_abs_squared(term) > 1e-34 && index < 50; ++index) {
        term = cdouble_mul(term, cdouble_mulr(inverse, anycl_hankel_ratio(order, index)));
        first = cdouble_add(first, term);
        second = index % 2 ? cdouble_sub(second, term) : cdouble_add(second, term);
    }
    const cdouble_t phase = cdouble_new(cospi(order / 2 + 0.25), sinpi(order / 2 + 0.25));
    second = cdouble_mul(second, cdouble_exp(cdouble_rmul(2, cdouble_times_minus_i(z))));
    const cdouble_t value = cdouble_divide(
        cdouble_add(cdouble_mul(first, cdouble_conj(phase)), cdouble_mul(second, phase)),
        cdouble_sqrt(cdouble_rmul(2 * M_PI, z)));
    return is_left ? cdouble_rmul(cospi(order), cdouble_conj(value)) : value;
}

// Uses Miller's recurrence, scaled by the series for exp(iz) (10.12.1), in which nothing cancels
// here.
ANYCL_HEADER_FUNCTION void anycl_scaled_j_inwards(int order, cdouble_t z, cdouble_t pair[2]) {
    const cdouble_t inverse = cdouble_rdivide(2, z);
    cdouble_t above = cdouble_fromreal(0);
    cdouble_t here = cdouble_fromreal(1);
    cdouble_t sum = above;
    pair[0] = pair[1] = above;
    for (int at = anycl_bessel_start(order + 1, cdouble_abs(z)); at >= 0; --at) {
        if (at == order) {
            pair[0] = here;
            pair[1] = above;
        }
        sum = cdouble_add(cdouble_times_i(sum), cdouble_rmul(at == 0 ? 1 : 2, here));
        const cdouble_t next = cdouble_sub(cdouble_mul(cdouble_rmul(at, inverse), here), above);
        const double shrink = cdouble_abs_squared(next) > 0x1p800 ? 0x1p-400 : 1;
        above = cdouble_mulr(here, shrink);
        here = cdouble_mulr(next, shrink);
        sum = cdouble_mulr(sum, shrink);
        for (int k = 0; k < 2; ++k) pair[k] = cdouble_mulr(pair[k], shrink);
    }
    for (int k = 0; k < 2; ++k) pair[k] = cdouble_divide(pair[k], sum);
}

// Computes scaled J for `order`, which is not negative, and for the next order.
ANYCL_HEADER_FUNCTION void anycl_scaled_j(double order, cdouble_t z, cdouble_t pair[2]) {
    const double size = cdouble_abs(z);
    if (anycl_bessel_vanishes(order, size)) {
        pair[0] = pair[1] = cdouble_fromreal(0);
    } else if (size < ANYCL_BESSEL_NEAR) {
        pair[0] = cdouble_exp(cdouble_times_minus_i(z));
        for (int k = 1; k <= order; ++k) pair[0] = cdouble_mul(pair[0], cdouble_divider(z, 2 * k));
        pair[1] = cdouble_mul(pair[0], cdouble_divider(z, 2 * order + 2));
    } else if (size > ANYCL_BESSEL_FAR + (order + 1) * (order + 1) / 2) {
        for (int k = 0; k < 2; ++k) pair[k] = anycl_scaled_j_far(order + k, z);
    } else if (order + size <= ANYCL_BESSEL_MOST_STEPS) {
        anycl_scaled_j_inwards(order, z, pair);
    } else {
        pair[0] = pair[1] = cdouble_new(NAN, NAN);
    }
}

ANYCL_HEADER_FUNCTION void bessel_j_complex(int order, cdouble_t z, cdouble_t* j,
                                            cdouble_t* j_next) {
    const cdouble_t lower = cdouble_new(z.real, -fabs(z.imag));
    cdouble_t pair[2];
    anycl_scaled_j(order < 0 ? -(order + 1) : order, lower, pair);
    // The scale is applied in two halves, as exp(iz) overflows before J does.
    const cdouble_t root = cdouble_exp(cdouble_rmul(0.5, cdouble_times_i(lower)));
    for (int k = 0; k < 2; ++k) {
        pair[k] = cdouble_mul(cdouble_mul(pair[k], root), root);
        pair[k].imag *= -sign(z.imag);
    }
    *j = order < 0 ? cdouble_rmul(order % 2 ? -1 : 1, pair[1]) : pair[0];
    *j_next = order < 0 ? cdouble_rmul(order % 2 ? 1 : -1, pair[0]) : pair[1];
}

#endif
