// These functions are instantiated for a complex type T, a pair of P. The inverse functions use
// Kahan's formulas, which keep the sign of a zero on a branch cut. Infinities and NaN give what
// annex G of the C standard says.

ANYCL_FUNCTION T F(new)(P real, P imag) { return (T)(real, imag); }

// pyopencl-complex.h shares the functions of this header.
#define ANYCL_COMPLEX T
#define ANYCL_PART P
#define ANYCL_COMPLEX_FUNCTION ANYCL_FUNCTION
#define ANYCL_C F
#define ANYCL_HELPER F
#include <anycl/complex_math.h>
#undef ANYCL_COMPLEX
#undef ANYCL_PART
#undef ANYCL_COMPLEX_FUNCTION
#undef ANYCL_C
#undef ANYCL_HELPER

// LLVM would join `a.x != a.x || a.y != a.y` into a vector comparison, whose result Oclgrind
// misreads. So such tests call built-ins: `isnan` here, and `all` or `any` for equality.
ANYCL_FUNCTION bool F(has_nan)(T a) { return isnan(a.x) || isnan(a.y); }

// NumPy orders complex numbers by the real part, then by the imaginary part.
ANYCL_FUNCTION bool F(less)(T a, T b) {
    return (a.x < b.x && a.y == a.y && b.y == b.y) || (a.x == b.x && a.y < b.y);
}
ANYCL_FUNCTION bool F(less_equal)(T a, T b) { return F(less)(a, b) || all(a == b); }

ANYCL_FUNCTION T F(multiply)(T a, T b) { return F(mul)(a, b); }

// Multiplying by the denominator's reciprocal rounds as NumPy's division does.
ANYCL_FUNCTION T F(divide)(T a, T b) {
    if (b.x == 0 && b.y == 0) return a / fabs(b.x);
    P denominator;
    const T numerator = F(smith_fraction)(a, b, &denominator);
    return numerator * (1 / denominator);
}

ANYCL_FUNCTION T F(reciprocal)(T a) {
    const bool is_flat = fabs(a.y) <= fabs(a.x);
    const T sorted = is_flat ? a : a.yx;
    const P ratio = sorted.y / sorted.x;
    return (is_flat ? (T)(1, -ratio) : (T)(ratio, -1)) / (sorted.x + sorted.y * ratio);
}

// Beyond this size, 1 is negligible beside the number's square.
ANYCL_FUNCTION bool F(is_huge)(T a) { return F(larger_part)(a) > 0x1p30f; }

ANYCL_FUNCTION T F(sign)(T a) {
    if (a.x == 0 && a.y == 0) return (T)(0, 0);
    if (isinf(a.x) && !isinf(a.y)) return (T)(sign(a.x), 0);
    if (isinf(a.y) && !isinf(a.x)) return (T)(0, sign(a.y));
    a *= F(safe_scale)(a);
    return a / hypot(a.x, a.y);
}

ANYCL_FUNCTION T F(expm1)(T a) {
    // The array API standard wants a positive real part for both zeros.
    if (a.y == 0) return (T)(a.x == 0 ? 0 : expm1(a.x), a.y);
    if (isinf(a.x) || isinf(exp(a.x))) {
        const T power = F(exp)(a);
        return (T)(power.x - 1, power.y);
    }
    const P sine = sin(a.y / 2);
    return (T)(expm1(a.x) * cos(a.y) - 2 * sine * sine, exp(a.x) * sin(a.y));
}

ANYCL_FUNCTION T F(log1p)(T a) {
    const T plain = F(log)((T)(a.x + 1, a.y));
    return F(larger_part)(a) < 0.25f ? (T)(log1p(a.x * (2 + a.x) + a.y * a.y) / 2, plain.y) : plain;
}

ANYCL_FUNCTION T F(power)(T a, T b) {
    if (b.x == 0 && b.y == 0) return (T)(1, 0);
    if (a.x == 0 && a.y == 0) return b.x > 0 ? (T)(0, 0) : (T)(NAN, NAN);
    if (b.y != 0 || b.x != trunc(b.x) || fabs(b.x) >= 100) return F(exp)(F(multiply)(b, F(log)(a)));
    // A product with 1 would turn an infinity into NaN, and lose the sign of a zero.
    if (b.x == 1) return a;
    if (b.x == 2) return F(multiply)(a, a);
    if (b.x == 3) return F(multiply)(a, F(multiply)(a, a));
    // Repeated squaring is more accurate.
    T result = (T)(1, 0);
    for (int rest = (int)fabs(b.x); rest != 0; rest >>= 1, a = F(multiply)(a, a)) {
        if (rest & 1) result = F(multiply)(result, a);
    }
    return b.x < 0 ? F(divide)((T)(1, 0), result) : result;
}

// Returns the imaginary part of the arcsine of a huge number.
ANYCL_FUNCTION P F(far_arcsin)(T a) { return copysign(F(log_modulus)(a) + CONSTANT(M_LN2), a.y); }

ANYCL_FUNCTION T F(arcsin)(T a) {
    if (F(is_huge)(a)) return (T)(atan2(a.x, fabs(a.y)), F(far_arcsin)(a));
    // The formula's products would round a denormal away.
    if (F(larger_part)(a) < 0x1p-30f && a.x == a.x && (a.x == 0 || a.y == a.y)) return a;
    const T below = F(sqrt)((T)(1 - a.x, -a.y));
    const T above = F(sqrt)((T)(1 + a.x, a.y));
    return (T)(atan2(a.x, below.x * above.x - below.y * above.y),
               asinh(below.x * above.y - below.y * above.x));
}

ANYCL_FUNCTION T F(arccos)(T a) {
    if (F(is_huge)(a)) return (T)(atan2(fabs(a.y), a.x), -F(far_arcsin)(a));
    if (a.x == 0) return (T)(CONSTANT(M_PI_2), -asinh(a.y));
    const T below = F(sqrt)((T)(1 - a.x, -a.y));
    const T above = F(sqrt)((T)(1 + a.x, a.y));
    return (T)(2 * atan2(below.x, above.x), asinh(above.x * below.y - above.y * below.x));
}

ANYCL_FUNCTION T F(arccosh)(T a) {
    const T angle = F(arccos)(a);
    return (T)(fabs(angle.y), isnan(a.y) ? angle.x : copysign(angle.x, a.y));
}

ANYCL_FUNCTION T F(arctanh)(T a) {
    if (a.x == 0) return (T)(a.x, atan(a.y));
    if (F(is_huge)(a)) {
        const P length = hypot(a.x / 2, a.y / 2);
        const P angle = isnan(a.y) || isnan(length) ? NAN : copysign(CONSTANT(M_PI_2), a.y);
        return (T)(isinf(length) ? copysign((P)0, a.x) : a.x / length / length / 4, angle);
    }
    const P x = fabs(a.x);
    // Beside a pole, the square of the distance would underflow.
    const P size = x == 1 && fabs(a.y) < 0x1p-30f
                       ? (CONSTANT(M_LN2) - log(fabs(a.y))) / 2
                       : log1p(4 * x / ((1 - x) * (1 - x) + a.y * a.y)) / 4;
    return (T)(copysign(size, a.x), atan2(2 * a.y, (1 - x) * (1 + x) - a.y * a.y) / 2);
}
