// Hankel functions of the first kind of a complex number, in double precision:
// hankel_01_complex(z, &h0, &h1, 1) gives those of the orders 0 and 1. With 0 as the last argument,
// both are divided by exp(iz). The negative real axis belongs to the upper half-plane.
#ifndef ANYCL_HANKEL_COMPLEX_CL
#define ANYCL_HANKEL_COMPLEX_CL

#include <pyopencl-bessel-j-complex.cl>

// Computes J + iY by the power series (10.2.2 and 10.8.1), inside the unit circle.
ANYCL_HEADER_FUNCTION void anycl_hankel_series(cdouble_t z, cdouble_t pair[2]) {
    const cdouble_t logarithm = cdouble_addr(cdouble_log(z), ANYCL_EULER_GAMMA - M_LN2);
    const cdouble_t factor = cdouble_radd(1, cdouble_rmul(M_2_PI, cdouble_times_i(logarithm)));
    const cdouble_t square = cdouble_rmul(-0.25, cdouble_mul(z, z));
    cdouble_t term = cdouble_fromreal(1);
    double harmonic = 0;
    pair[0] = pair[1] = cdouble_fromreal(0);
    for (int k = 1; k <= 10; ++k) {
        pair[0] =
            cdouble_fma(term, cdouble_sub(factor, cdouble_new(0, M_2_PI * harmonic)), pair[0]);
        pair[1] = cdouble_fma(cdouble_divider(term, 2 * k),
                              cdouble_sub(factor, cdouble_new(0, M_2_PI * (harmonic + 0.5 / k))),
                              pair[1]);
        harmonic += 1.0 / k;
        term = cdouble_mul(term, cdouble_divider(square, k * k));
    }
    pair[1] = cdouble_fma(z, pair[1], cdouble_divide(cdouble_new(0, -M_2_PI), z));
}

// Computes H exp(-iz) in the upper half-plane. For the order n it is a multiple of Hankel's
// integral of exp(-s^2) s^2n (1 + i s^2 / 2z)^(n - 1/2) over all s. The branch points are at least
// sqrt|z| from the real axis, which sets the width at which the trapezoidal rule is exact to
// rounding.
ANYCL_HEADER_FUNCTION void anycl_scaled_hankel_upper(cdouble_t z, cdouble_t pair[2]) {
    const double width = fmin(0.45, 0.15 * sqrt(cdouble_abs(z)));
    const cdouble_t slope = cdouble_divide(cdouble_new(0, 0.5), z);
    pair[0] = pair[1] = cdouble_fromreal(0);
    for (double node = ceil(6.5 / width); node > 0; --node) {
        const double square = (node - 0.5) * width * (node - 0.5) * width;
        const double weight = exp(-square);
        const cdouble_t root = cdouble_sqrt(cdouble_radd(1, cdouble_rmul(square, slope)));
        pair[0] = cdouble_add(pair[0],
                              cdouble_rmul(weight / cdouble_abs_squared(root), cdouble_conj(root)));
        pair[1] = cdouble_add(pair[1], cdouble_rmul(2 * weight * square, root));
    }
    const cdouble_t factor =
        cdouble_divide(cdouble_new(M_2_PI * width, -M_2_PI * width), cdouble_sqrt(z));
    pair[0] = cdouble_mul(factor, pair[0]);
    pair[1] = cdouble_mul(cdouble_times_minus_i(factor), pair[1]);
}

ANYCL_HEADER_FUNCTION void anycl_scaled_hankel(cdouble_t z, cdouble_t pair[2]) {
    anycl_scaled_hankel_upper(cdouble_new(z.real, fabs(z.imag)), pair);
    if (z.imag >= 0) return;
    // Below the real axis, H is 2J minus the function of the second kind, which is the mirror
    // image.
    cdouble_t bessel[2];
    anycl_scaled_j(0, z, bessel);
    const cdouble_t decay = cdouble_exp(cdouble_rmul(2, cdouble_times_minus_i(z)));
    for (int k = 0; k < 2; ++k)
        pair[k] =
            cdouble_sub(cdouble_rmul(2, bessel[k]), cdouble_mul(cdouble_conj(pair[k]), decay));
}

ANYCL_HEADER_INLINE void hankel_01_complex(cdouble_t z, cdouble_t* h0, cdouble_t* h1,
                                           int with_exponential) {
    if (z.imag == 0) z.imag = 0;
    cdouble_t pair[2];
    int power = with_exponential ? 1 : 0;
    if (cdouble_abs(z) > 1) {
        anycl_scaled_hankel(z, pair);
    } else {
        anycl_hankel_series(z, pair);
        --power;
    }
    const cdouble_t factor = cdouble_exp(cdouble_rmul(power, cdouble_times_i(z)));
    *h0 = cdouble_mul(pair[0], factor);
    *h1 = cdouble_mul(pair[1], factor);
}

#endif
