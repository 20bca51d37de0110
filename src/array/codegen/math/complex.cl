// For a complex type T, a pair of P. The inverse functions use Kahan's formulas, which keep the
// sign of a zero on a branch cut. Infinities and NaN give what annex G of the C standard says.

// LLVM would join `a.x != a.x || a.y != a.y` into a vector comparison, whose result Oclgrind
// misreads. So such tests call built-ins: `isnan` here, and `all` or `any` for equality.
ANYCL_FUNCTION bool F(has_nan)(T a) { return isnan(a.x) || isnan(a.y); }

// NumPy's order: by the real part, then by the imaginary.
ANYCL_FUNCTION bool F(less)(T a, T b) {
    return (a.x < b.x && a.y == a.y && b.y == b.y) || (a.x == b.x && a.y < b.y);
}
ANYCL_FUNCTION bool F(less_equal)(T a, T b) { return F(less)(a, b) || all(a == b); }

// Times i, and divided by i.
ANYCL_FUNCTION T F(turn)(T a) { return (T)(-a.y, a.x); }
ANYCL_FUNCTION T F(unturn)(T a) { return (T)(a.y, -a.x); }

ANYCL_FUNCTION T F(multiply)(T a, T b) { return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Smith's method, in which no square overflows.
ANYCL_FUNCTION T F(divide)(T a, T b) {
    if (b.x == 0 && b.y == 0) return a / fabs(b.x);
    if (fabs(b.x) < fabs(b.y)) {
        a = F(unturn)(a);
        b = F(unturn)(b);
    }
    const P ratio = b.y / b.x;
    return (T)(a.x + a.y * ratio, a.y - a.x * ratio) * (1 / (b.x + b.y * ratio));
}

ANYCL_FUNCTION T F(reciprocal)(T a) {
    const bool is_flat = fabs(a.y) <= fabs(a.x);
    const T sorted = is_flat ? a : a.yx;
    const P ratio = sorted.y / sorted.x;
    return (is_flat ? (T)(1, -ratio) : (T)(ratio, -1)) / (sorted.x + sorted.y * ratio);
}

ANYCL_FUNCTION P F(larger_part)(T a) { return fmax(fabs(a.x), fabs(a.y)); }

// Scaled by this factor or its square, a number's length neither overflows nor is denormal.
ANYCL_FUNCTION P F(safe_scale)(T a) {
    const P size = F(larger_part)(a);
    return size > 0x1p60f ? 0.5f : size < 0x1p-60f ? 0x1p60f : 1;
}

// Beyond this, 1 is nothing beside the number's square.
ANYCL_FUNCTION bool F(is_huge)(T a) { return F(larger_part)(a) > 0x1p30f; }

ANYCL_FUNCTION T F(sign)(T a) {
    if (a.x == 0 && a.y == 0) return (T)(0, 0);
    if (isinf(a.x) && !isinf(a.y)) return (T)(sign(a.x), 0);
    if (isinf(a.y) && !isinf(a.x)) return (T)(0, sign(a.y));
    a *= F(safe_scale)(a);
    return a / hypot(a.x, a.y);
}

ANYCL_FUNCTION T F(sqrt)(T a) {
    if (isinf(a.y)) return (T)(INFINITY, a.y);
    if (a.x == 0 && a.y == 0) return (T)(0, a.y);
    const P scale = F(safe_scale)(a);
    const T scaled = a * (scale * scale);
    const P larger = sqrt((fabs(scaled.x) + hypot(scaled.x, scaled.y)) / 2) / scale;
    const P smaller = fabs(a.y) / (2 * larger);
    return a.x >= 0 ? (T)(larger, copysign(smaller, a.y)) : (T)(smaller, copysign(larger, a.y));
}

// a * factor * exp(x), which may be finite where exp(x) is not.
ANYCL_FUNCTION T F(times_huge_exp)(T a, P factor, P x) {
    const P root = exp(x / 4);
    return a * root * root * root * (root * factor);
}

ANYCL_FUNCTION T F(exp)(T a) {
    const P length = exp(a.x);
    if (a.y == 0) return (T)(length, a.y);
    if (isinf(a.x) && !isfinite(a.y)) return (T)(length, a.x > 0 ? NAN : 0);
    const T direction = (T)(cos(a.y), sin(a.y));
    return isinf(length) ? F(times_huge_exp)(direction, 1, a.x) : length * direction;
}

ANYCL_FUNCTION T F(expm1)(T a) {
    const P sine = sin(a.y / 2);
    return (T)(expm1(a.x) * cos(a.y) - 2 * sine * sine, exp(a.x) * sin(a.y));
}

ANYCL_FUNCTION P F(log_of_length)(T a) {
    const P scale = F(safe_scale)(a);
    const P length = hypot(a.x * scale, a.y * scale);
    if (!(length > 0.5f && length < 2)) return log(length) - log(scale);
    // Near 1, the length's rounding would be all that its logarithm shows.
    const P larger = F(larger_part)(a);
    const P smaller = fmin(fabs(a.x), fabs(a.y));
    return log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2;
}

ANYCL_FUNCTION T F(log)(T a) { return (T)(F(log_of_length)(a), atan2(a.y, a.x)); }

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
    // Repeated squaring is more exact.
    T result = (T)(1, 0);
    for (int rest = (int)fabs(b.x); rest != 0; rest >>= 1, a = F(multiply)(a, a)) {
        if (rest & 1) result = F(multiply)(result, a);
    }
    return b.x < 0 ? F(divide)((T)(1, 0), result) : result;
}

// (sinh(x) * a.x, cosh(x) * a.y).
ANYCL_FUNCTION T F(times_hyperbolic)(T a, P x) {
    const P cosine = cosh(x);
    if (isinf(cosine)) return F(times_huge_exp)((T)(sign(x) * a.x, a.y), 0.5f, fabs(x));
    return (T)(sinh(x) * a.x, cosine * a.y);
}

ANYCL_FUNCTION T F(sinh)(T a) {
    if (a.y == 0) return (T)(sinh(a.x), a.y);
    if (!isfinite(a.y)) return (T)(a.x == 0 || isinf(a.x) ? a.x : NAN, NAN);
    return F(times_hyperbolic)((T)(cos(a.y), sin(a.y)), a.x);
}

ANYCL_FUNCTION T F(cosh)(T a) {
    if (a.y == 0) return (T)(cosh(a.x), a.y * copysign((P)1, a.x));
    if (!isfinite(a.y)) return (T)(isinf(a.x) ? INFINITY : NAN, a.x == 0 ? 0 : NAN);
    return F(times_hyperbolic)((T)(sin(a.y), cos(a.y)), a.x).yx;
}

ANYCL_FUNCTION T F(tanh)(T a) {
    if (a.y == 0) return (T)(tanh(a.x), a.y);
    if (!isfinite(a.y)) return isinf(a.x) ? (T)(sign(a.x), 0) : (T)(a.x == 0 ? a.x : NAN, NAN);
    const P tangent = tan(a.y);
    const P secant2 = 1 + tangent * tangent;
    if (fabs(a.x) > 20) return (T)(sign(a.x), 4 * tangent / secant2 * exp(-2 * fabs(a.x)));
    const P sine = sinh(a.x);
    return (T)(secant2 * sine * sqrt(1 + sine * sine), tangent) / (1 + secant2 * sine * sine);
}

// The imaginary part of the arcsine of a huge number.
ANYCL_FUNCTION P F(far_arcsin)(T a) { return copysign(F(log_of_length)(a) + CONSTANT(M_LN2), a.y); }

ANYCL_FUNCTION T F(arcsin)(T a) {
    if (F(is_huge)(a)) return (T)(atan2(a.x, fabs(a.y)), F(far_arcsin)(a));
    // The expression's products would round a denormal away.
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
