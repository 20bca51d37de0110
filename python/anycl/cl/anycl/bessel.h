// The Bessel functions share this code. Numbers such as 10.17.3 are those of formulas in NIST's
// Digital Library of Mathematical Functions.
#ifndef ANYCL_BESSEL_H
#define ANYCL_BESSEL_H

#include <anycl/common.h>
#include <anycl/double.h>

// From this argument on, Hankel's expansion of a low order reaches full precision.
#define ANYCL_BESSEL_FAR 25.0
// Below this argument, the first term of a series has full precision.
#define ANYCL_BESSEL_NEAR 1e-9
// A recurrence takes a step for each order. Where more are needed, the result is NaN.
#define ANYCL_BESSEL_MOST_STEPS 1e6
#define ANYCL_EULER_GAMMA 0.57721566490153286061

// Returns an even order from which to recur downwards: J is negligible there, beside J of `order`.
ANYCL_HEADER_FUNCTION int anycl_bessel_start(double order, double size) {
    return 2 * (int)((fmax(order, size) + 12 * cbrt(size)) / 2) + 8;
}

// Whether J of this order is below the smallest double, by 10.14.4.
ANYCL_HEADER_FUNCTION bool anycl_bessel_vanishes(double order, double size) {
    return order > 2 * size && order * log(2 * order / (M_E * size)) > 750;
}

// Returns the ratio of term `index` of Hankel's expansion to the one before, times the argument
// (10.17.1).
ANYCL_HEADER_FUNCTION double anycl_hankel_ratio(double order, int index) {
    return (4 * order * order - (2 * index - 1) * (2 * index - 1)) / (8 * index);
}

// Computes J and Y far from zero (10.17.3 and 10.17.4).
ANYCL_HEADER_FUNCTION double2 anycl_bessel_far(double order, double x) {
    double2 term = (double2)(1, 0);
    double2 sum = term;
    for (int index = 1; fabs(term.x) + fabs(term.y) > 1e-17 && index < 50; ++index) {
        term = (double2)(-term.y, term.x) * (anycl_hankel_ratio(order, index) / x);
        sum += term;
    }
    // Subtracting the phase from a large x would lose digits, so the sum is rotated twice.
    const double phase = order / 2 + 0.25;
    sum = sum * cospi(phase) - (double2)(-sum.y, sum.x) * sinpi(phase);
    return (sum * cos(x) + (double2)(-sum.y, sum.x) * sin(x)) * sqrt(M_2_PI / x);
}

// Computes J0, J1, Y0 and Y1 for x from 0 to ANYCL_BESSEL_FAR, by Miller's recurrence, scaled by
// 10.12.4, and Neumann's series (10.23.17) with its derivative.
ANYCL_HEADER_FUNCTION double4 anycl_bessel_01(double x) {
    const double logarithm = log(x) - M_LN2 + ANYCL_EULER_GAMMA;
    if (!(x >= ANYCL_BESSEL_NEAR))
        return (double4)(1 + 0 * x, x / 2, M_2_PI * logarithm, -M_2_PI / x);
    double odd = 0;
    double even = 1;
    double scale = 0;
    double2 neumann = 0;
    for (int half_order = anycl_bessel_start(1, x) / 2; half_order > 0; --half_order) {
        const double below = 4 * half_order / x * even - odd;
        scale += 2 * even;
        neumann = -neumann - (double2)(-2 * even, below - odd) / half_order;
        odd = below;
        even = (4 * half_order - 2) / x * odd - even;
    }
    const double2 first = (double2)(even, odd);
    return (double4)(first, M_2_PI * (logarithm * first + neumann - (double2)(0, even / x))) /
           (scale + even);
}

#endif
