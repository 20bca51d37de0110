// These are the exponentials, logarithms, powers and hyperbolic functions for a real type T. U and
// S are the unsigned and signed integers of its size, and K(NAME) is T's version of a constant.

// NaN passes through.
ANYCL_SIMD T simd_clamp(T x, T lowest, T highest) {
    x = x < lowest ? lowest : x;
    return x > highest ? highest : x;
}

// Returns 2^n, where the low bits of the argument hold n.
ANYCL_SIMD T simd_power_of_two(U n) { return simd_from_bits((n + K(BIAS)) << K(FRACTION_BITS)); }

// Multiplies by 2^n, where `rounded` is n + K(ROUNDER). Two factors reach the subnormal numbers.
ANYCL_SIMD T simd_scale(T x, T rounded) {
    const U first = simd_bits(rounded) >> 1;
    return x * simd_power_of_two(first) * simd_power_of_two(simd_bits(rounded) - first);
}

// Returns exp(r) for |r| up to log(2) / 2.
ANYCL_SIMD T simd_exp_near_zero(T r) {
    return simd_fma(simd_fma(simd_exp_polynomial(r), r, (T)1), r, (T)1);
}

ANYCL_SIMD T simd_exp(T x) {
    const T limited = simd_clamp(x, -K(EXP_LIMIT), K(EXP_LIMIT));
    const T rounded = simd_fma(limited, K(LOG2_E), K(ROUNDER));
    const T n = rounded - K(ROUNDER);
    const T r = simd_fma(n, -K(LN2_LOW), simd_fma(n, -K(LN2), limited));
    return simd_scale(simd_exp_near_zero(r), rounded);
}

ANYCL_SIMD T simd_exp2(T x) {
    const T limited = simd_clamp(x, -K(EXP_LIMIT) * K(LOG2_E), K(EXP_LIMIT) * K(LOG2_E));
    const T rounded = limited + K(ROUNDER);
    const T fraction = limited - (rounded - K(ROUNDER));
    const T r = simd_fma(fraction, K(LN2), fraction * K(LN2_LOW));
    return simd_scale(simd_exp_near_zero(r), rounded);
}

// Returns exp(high + low) - 1 - high, for a sum of size up to log(2) / 2.
ANYCL_SIMD T simd_exp_tail(T high, T low) {
    const T r = high + low;
    return simd_fma(r * r, simd_exp_polynomial(r), low);
}

// Returns (exp(x) - 1) / 4, which stays finite for as long as sinh(x) does.
ANYCL_SIMD T simd_quarter_expm1(T x) {
    const T limited = simd_clamp(x, (T)-40, K(SINH_LIMIT));
    const T rounded = simd_fma(limited, K(LOG2_E), K(ROUNDER));
    const T n = rounded - K(ROUNDER);
    const T high = simd_fma(n, -K(LN2), limited);
    const T scale = simd_power_of_two(simd_bits(rounded) - 2);
    return simd_fma(scale, simd_exp_tail(high, n * -K(LN2_LOW)),
                    simd_fma(scale, high, scale - 0.25f));
}

ANYCL_SIMD T simd_expm1(T x) {
    const T result = 4 * simd_quarter_expm1(x);
    return simd_fabs(x) >= K(TINY) ? result : x;
}

ANYCL_SIMD T simd_sinh(T x) {
    const T quarter = simd_quarter_expm1(simd_fabs(x));
    const T size = simd_fma(quarter / (quarter + 0.25f), (T)0.5f, 2 * quarter);
    return simd_fabs(x) >= K(TINY) ? simd_copysign(size, x) : x;
}

// With e = expm1(|x|), this is 1 + e^2 / (2 e + 2).
ANYCL_SIMD T simd_cosh(T x) {
    const T quarter = simd_quarter_expm1(simd_fabs(x));
    const T result = simd_fma(quarter / (quarter + 0.25f), 2 * quarter, (T)1);
    return x == x ? result : x;
}

ANYCL_SIMD T simd_tanh(T x) {
    const T twice = 2 * simd_fabs(x);
    const T quarter = simd_quarter_expm1(twice < 40 ? twice : 40);
    const T size = quarter / (quarter + 0.5f);
    return simd_fabs(x) >= K(TINY) ? simd_copysign(size, x) : x;
}

// Returns f and sets the exponent, such that a positive x is 2^exponent (1 + f), where 1 + f lies
// between the square roots of 1/2 and 2.
ANYCL_SIMD T simd_split_exponent(T x, T* exponent) {
    const bool is_subnormal = x < K(SMALLEST_NORMAL);
    const U bits = simd_bits(is_subnormal ? x * 0x1p64f : x);
    const S whole = (S)(bits - simd_bits((T)0.70710678)) >> K(FRACTION_BITS);
    *exponent = (T)(int)whole - (is_subnormal ? (T)64 : (T)0);
    return simd_from_bits(bits - ((U)whole << K(FRACTION_BITS))) - 1;
}

// Returns log(1 + f) - f.
ANYCL_SIMD T simd_log_tail(T f) {
#if K(FRACTION_BITS) == 23
    return f * f * simd_log_polynomial(f);
#else
    // log(1 + f) is 2 atanh(s), and 2 s is f - s f.
    const T s = f / (2 + f);
    const T z = s * s;
    return s * simd_fma(z, simd_fma(z, simd_atanh_polynomial(z), K(TWO_THIRDS)), -f);
#endif
}

// Returns the result if x is positive and finite, and otherwise any logarithm of x.
ANYCL_SIMD T simd_log_or_limit(T x, T result) {
    result = x < INFINITY ? result : x;
    result = x < 0 ? NAN : result;
    return x == 0 ? -INFINITY : result;
}

ANYCL_SIMD T simd_log_plus(T x, T correction) {
    T exponent;
    const T f = simd_split_exponent(x, &exponent);
    const T low = simd_fma(exponent, K(LN2_LOW), simd_log_tail(f) + correction);
    return simd_log_or_limit(x, simd_fma(exponent, K(LN2), f + low));
}

// Adding -0 changes no number, so the compiler drops the addition.
ANYCL_SIMD T simd_log(T x) { return simd_log_plus(x, (T)-0.0f); }

ANYCL_SIMD T simd_log1p(T x) {
    const T sum = 1 + x;
    const T result = simd_log_plus(sum, (x - (sum - 1)) / sum);
    return simd_fabs(x) >= K(TINY) ? result : x;
}

ANYCL_SIMD T simd_log2(T x) {
    T exponent;
    const T f = simd_split_exponent(x, &exponent);
    const T low = simd_fma(simd_log_tail(f), K(LOG2_E), f * K(LOG2_E_LOW));
    return simd_log_or_limit(x, exponent + simd_fma(f, K(LOG2_E), low));
}

ANYCL_SIMD T simd_log10(T x) {
    T exponent;
    const T f = simd_split_exponent(x, &exponent);
    const T lowest = simd_fma(f, K(LOG10_E_LOW), exponent * K(LOG10_2_LOW));
    const T low = simd_fma(f, K(LOG10_E), simd_fma(simd_log_tail(f), K(LOG10_E), lowest));
    return simd_log_or_limit(x, simd_fma(exponent, K(LOG10_2), low));
}

// Returns log(x) as the sum of the result and `low`, with the extra bits that pow() needs. It sums
// the series of 2 atanh(s), and keeps the rounding errors of the first two terms.
ANYCL_SIMD T simd_extended_log(T x, T* low) {
    T exponent;
    const T f = simd_split_exponent(x, &exponent);
    const T inverse = 1 / (2 + f);
    const T s = f * inverse;
    const T s_low = simd_fma(-s, f, simd_fma(s, (T)-2, f)) * inverse;

    const T z = s * s;
    const T cube = z * s;
    const T cube_low = simd_fma(simd_fma(s, s, -z), s, simd_fma(z, s, -cube));
    const T series = simd_atanh_polynomial(z);
    const T factor = simd_fma(z, series, K(TWO_THIRDS));
    const T factor_low = simd_fma(z, series, K(TWO_THIRDS) - factor) + K(TWO_THIRDS_LOW);

    const T whole = exponent * K(LN2);
    const T first = simd_fma(s, (T)2, whole);
    const T second = simd_fma(cube, factor, first);
    T rest = simd_fma(s, (T)2, whole - first) + simd_fma(cube, factor, first - second);
    rest = simd_fma(cube, factor_low, simd_fma(cube_low, factor, rest));
    rest = simd_fma(s_low, simd_fma(simd_fma(z, z, z), (T)2, (T)2), rest);
    *low = simd_fma(exponent, K(LN2_LOW), rest);
    return second;
}

// A result that T can hold exactly, such as pow(10, 3), comes out exact.
ANYCL_SIMD T simd_pow(T x, T y) {
    const T size = simd_fabs(x);
    T log_low;
    T log_high = simd_extended_log(size, &log_low);
    log_high = size < INFINITY ? log_high : size;
    log_high = size == 0 ? -INFINITY : log_high;

    const T product = y * log_high;
    const T limited = simd_clamp(product, -K(EXP_LIMIT), K(EXP_LIMIT));
    const T error = simd_fma(y, log_low, simd_fma(y, log_high, -product));
    const T product_low = limited == product ? error : 0;
    const T rounded = simd_fma(limited + product_low, K(LOG2_E), K(ROUNDER));
    const T n = rounded - K(ROUNDER);
    const T high = simd_fma(n, -K(LN2), limited);
    const T head = 1 + high;
    const T tail = (1 - head) + high + simd_exp_tail(high, simd_fma(n, -K(LN2_LOW), product_low));
    T result = simd_scale(head + tail, rounded);

    const bool is_whole = simd_trunc(y) == y;
    const bool is_odd = is_whole & (simd_trunc(y * 0.5f) != y * 0.5f);
    result = product == product ? result : NAN;
    result = ((size == 1) | (y == 0)) ? 1 : result;
    result = simd_copysign(result, is_odd ? x : 1);
    return ((x < 0) & (x > -INFINITY) & !is_whole) ? NAN : result;
}
