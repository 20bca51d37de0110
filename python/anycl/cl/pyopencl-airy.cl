// The Airy functions of a real number and their derivatives, in double precision:
// airy(x, &ai, &ai_slope, &bi, &bi_slope). It returns 0, or -1 if Bi or its slope overflows.
#ifndef ANYCL_AIRY_CL
#define ANYCL_AIRY_CL

#include <pyopencl-bessel-j.cl>

#define ANYCL_ROOT_3 1.7320508075688772935

// Computes Ai, Ai', Bi and Bi' by their Maclaurin series (9.4.1 to 9.4.4). Above zero, those of Ai
// cancel.
ANYCL_HEADER_FUNCTION double4 anycl_airy_series(double x) {
    // These are the solution with f(0) = 1 and its derivative, then the one with g(0) = 0 and its
    // derivative.
    double4 term = (double4)(1, x * x / 2, x, 1) *
                   (double4)((double2)0.35502805388781723926, (double2)0.25881940379280679841);
    double4 sum = term;
    for (double power = 3; any(fabs(term) > 1e-17 * fabs(sum)); power += 3) {
        term *= x * x * x / (power * (power + (double4)(-1, 2, 1, -2)));
        sum += term;
    }
    return (double4)(sum.lo - sum.hi, ANYCL_ROOT_3 * (sum.lo + sum.hi));
}

// Computes Ai and Ai' above zero, from K (9.6.2 and 9.6.3) as an integral (10.32.9), on which the
// trapezoidal rule converges exponentially.
ANYCL_HEADER_FUNCTION double2 anycl_airy_decaying(double x, double zeta) {
    const double width = fmin(0.15, 0.5 / sqrt(zeta));
    double2 sum = 0.5;
    double weight = 1;
    for (int node = 1; weight > 1e-19; ++node) {
        const double bend = sinh(node * width / 2);
        weight = exp(-2 * zeta * bend * bend);
        sum += weight * cosh(node * width / 3 * (double2)(1, 2));
    }
    return sum * (double2)(sqrt(x), -x) * (width * exp(-zeta) * M_1_PI / ANYCL_ROOT_3);
}

// Computes all four functions at -x, from J (9.6.6 to 9.6.9).
ANYCL_HEADER_FUNCTION double4 anycl_airy_waving(double x, double zeta) {
    double third[4];
    for (int index = 0; index < 4; ++index)
        third[index] = bessel_jv((index < 2 ? index + 1 : 1 - index) / 3.0, zeta);
    return (double4)(sqrt(x) / 3 * (third[2] + third[0]), x / 3 * (third[1] - third[3]),
                     sqrt(x) / ANYCL_ROOT_3 * (third[2] - third[0]),
                     x / ANYCL_ROOT_3 * (third[1] + third[3]));
}

ANYCL_HEADER_FUNCTION int airy(double x, double* ai, double* ai_slope, double* bi,
                               double* bi_slope) {
    const double zeta = 2 * fabs(x) * sqrt(fabs(x)) / 3;
    double4 four = (double4)(0, 0, INFINITY, INFINITY);
    if (x < -2) {
        four = anycl_airy_waving(-x, zeta);
    } else if (!(x > 110)) {
        four = anycl_airy_series(x);
        if (x > 1) four.lo = anycl_airy_decaying(x, zeta);
    }
    *ai = four.s0;
    *ai_slope = four.s1;
    *bi = four.s2;
    *bi_slope = four.s3;
    return isinf(four.s3) ? -1 : 0;
}

#endif
