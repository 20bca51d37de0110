// These are sin, cos and tan. Every argument takes Payne and Hanek's reduction, which multiplies it
// by just those bits of 1 / pi that matter at its size, so huge arguments need no other path.

// Returns sin(size + phase pi) for a float's size, and a phase of 0 or 1/2.
ANYCL_SIMD double simd_sine_in_double(float size, double phase) {
    const double windows[4][2] = {{ANYCL_INVERSE_PI_FROM_0},
                                  {ANYCL_INVERSE_PI_FROM_50},
                                  {ANYCL_INVERSE_PI_FROM_76},
                                  {ANYCL_INVERSE_PI_FROM_102}};
#define ANYCL_WINDOW(part)                                                   \
    (size < 0x1p76f ? (size < 0x1p50f ? windows[0][part] : windows[1][part]) \
                    : (size < 0x1p102f ? windows[2][part] : windows[3][part]))
    const double high = ANYCL_WINDOW(0);
    const double low = ANYCL_WINDOW(1);
    const double x = size;
    const double rounded = phase == 0 ? simd_fma(x, high, ANYCL_ROUNDER_double)
                                      : simd_fma(x, high, phase) + ANYCL_ROUNDER_double;
    const double half_turns = rounded - ANYCL_ROUNDER_double - phase;
    const double r = simd_fma(x, low, simd_fma(x, high, -half_turns));
    const double signed_r = as_double(as_ulong(r) ^ as_ulong(rounded) << 63);
    return signed_r * simd_sinpi_polynomial(r * r);
}

// Completes an odd function of x, given its value for |x|.
ANYCL_SIMD float simd_odd(float value, float x) {
    const float result = as_float(as_uint(value) ^ (as_uint(x) & 0x80000000));
    return simd_fabs(x) < INFINITY ? result : NAN;
}

ANYCL_SIMD float simd_sin(float x) {
    return simd_odd((float)simd_sine_in_double(simd_fabs(x), 0.0), x);
}

ANYCL_SIMD float simd_cos(float x) {
    const float result = simd_sine_in_double(simd_fabs(x), 0.5);
    return simd_fabs(x) < INFINITY ? result : NAN;
}

ANYCL_SIMD float simd_tan(float x) {
    const float size = simd_fabs(x);
    return simd_odd((float)(simd_sine_in_double(size, 0.0) / simd_sine_in_double(size, 0.5)), x);
}

// Returns the rounded sum, and adds its rounding error to `error`. This is Knuth's two-sum.
ANYCL_SIMD double simd_two_sum(double a, double b, double* error) {
    const double sum = a + b;
    const double from_b = sum - a;
    *error += (a - (sum - from_b)) + (b - from_b);
    return sum;
}

// Splits a size into quarter turns and a rest, and sets the rest's sine and cosine. The low bits of
// the result count the quarter turns.
ANYCL_SIMD ulong simd_reduce_angle(double size, double* sine, double* cosine) {
    const int exponent = (int)(as_ulong(size) >> 52) - 1023;
    const int row = exponent < 0 ? 0 : exponent >> 5 & 31;
    const double x = as_double(as_ulong(size) - ((ulong)row << 57));
    constant double* window = simd_two_over_pi[row];

    // The product's terms are at most 2^85, twice 2^32, twice 2^-21, and twice 2^-74.
    const double first = x * window[0];
    const double second = x * window[1];
    const double third = x * window[2];
    double first_error = -0.0;
    double second_error = -0.0;
    double high = simd_fma(simd_rint(first * 0.25), -4.0, first);
    high = simd_two_sum(high, simd_fma(x, window[0], -first), &first_error);
    high = simd_two_sum(high, second, &second_error);
    const double rounded = high + ANYCL_ROUNDER_double;
    high -= rounded - ANYCL_ROUNDER_double;
    double low = simd_fma(x, window[3], simd_fma(x, window[2], -third));
    high = simd_two_sum(high, first_error, &low);
    high = simd_two_sum(high, second_error, &low);
    high = simd_two_sum(high, simd_fma(x, window[1], -second), &low);
    high = simd_two_sum(high, third, &low);

    const double s = high * ANYCL_HALF_PI_double;
    const double s_low = simd_fma(
        low, ANYCL_HALF_PI_double,
        simd_fma(high, ANYCL_HALF_PI_LOW_double, simd_fma(high, ANYCL_HALF_PI_double, -s)));
    const double z = s * s;
    const double head = simd_fma(s, -0.5 * s, 1.0);
    const double head_low = simd_fma(-s, s_low, simd_fma(s, -0.5 * s, 1 - head));
    *sine = s + simd_fma(s * z, simd_sin_polynomial(z), s_low * head);
    *cosine = head + simd_fma(z * z, simd_cos_polynomial(z), head_low);
    return as_ulong(rounded);
}

// Returns sin(size + phase pi / 2).
ANYCL_SIMD double simd_sine_with_phase(double size, int phase) {
    double sine, cosine;
    const ulong quarters = simd_reduce_angle(size, &sine, &cosine) + phase;
    return as_double(as_ulong(quarters & 1 ? cosine : sine) ^ (quarters & 2) << 62);
}

ANYCL_SIMD double simd_odd(double value, double x) {
    const double result = as_double(as_ulong(value) ^ (as_ulong(x) & 1UL << 63));
    return simd_fabs(x) < ANYCL_TINY_double ? x : simd_fabs(x) < INFINITY ? result : NAN;
}

ANYCL_SIMD double simd_sin(double x) { return simd_odd(simd_sine_with_phase(simd_fabs(x), 0), x); }

ANYCL_SIMD double simd_cos(double x) {
    const double result = simd_sine_with_phase(simd_fabs(x), 1);
    return simd_fabs(x) < INFINITY ? result : NAN;
}

ANYCL_SIMD double simd_tan(double x) {
    double sine, cosine;
    const bool is_odd = simd_reduce_angle(simd_fabs(x), &sine, &cosine) & 1;
    return simd_odd((is_odd ? -cosine : sine) / (is_odd ? sine : cosine), x);
}
