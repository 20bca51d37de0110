// Bessel functions of the second kind of a real number, in double precision: bessel_y0(x),
// bessel_y1(x) and bessel_yn(n, x). They are NaN below zero.
#ifndef ANYCL_BESSEL_Y_CL
#define ANYCL_BESSEL_Y_CL

#include <pyopencl-bessel-j.cl>

ANYCL_HEADER_FUNCTION double bessel_yn(int order, double x) {
    if (!(x >= 0)) return NAN;
    if (isinf(x)) return 0;
    const double steps = fabs((double)order);
    const double mirror = order < 0 && order % 2 != 0 ? -1 : 1;
    if (x > ANYCL_BESSEL_FAR + steps * steps / 2) return mirror * anycl_bessel_far(steps, x).y;

    // Y grows with the order, so the recurrence upwards is stable.
    double2 pair = x > ANYCL_BESSEL_FAR
                       ? (double2)(anycl_bessel_far(0, x).y, anycl_bessel_far(1, x).y)
                       : anycl_bessel_01(fabs(x)).hi;
    for (int at = 1; at <= steps && !isinf(pair.x); ++at) {
        if (at > ANYCL_BESSEL_MOST_STEPS) return NAN;
        pair = (double2)(pair.y, 2 * at / x * pair.y - pair.x);
    }
    return mirror * pair.x;
}

ANYCL_HEADER_FUNCTION double bessel_y0(double x) { return bessel_yn(0, x); }
ANYCL_HEADER_FUNCTION double bessel_y1(double x) { return bessel_yn(1, x); }

#endif
