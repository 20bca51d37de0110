// For a complex type T, a pair of P. The inverse functions use Kahan's formulas, which keep the
// sign of a zero on a branch cut.

ANYCL_FUNCTION bool F(has_nan)(T a) { return a.x != a.x || a.y != a.y; }

// NumPy's order: by the real part, then by the imaginary.
ANYCL_FUNCTION bool F(less)(T a, T b) {
    return (a.x < b.x && a.y == a.y && b.y == b.y) || (a.x == b.x && a.y < b.y);
}
ANYCL_FUNCTION bool F(less_equal)(T a, T b) { return F(less)(a, b) || (a.x == b.x && a.y == b.y); }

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

ANYCL_FUNCTION T F(sign)(T a) { return a.x == 0 && a.y == 0 ? (T)(0, 0) : a / hypot(a.x, a.y); }

ANYCL_FUNCTION T F(sqrt)(T a) {
    if (isinf(a.y)) return (T)(INFINITY, a.y);
    if (a.x == 0 && a.y == 0) return (T)(0, a.y);
    const P larger = sqrt(fabs(a.x) / 2 + hypot(a.x / 2, a.y / 2));
    const P smaller = fabs(a.y) / (2 * larger);
    return a.x >= 0 ? (T)(larger, copysign(smaller, a.y)) : (T)(smaller, copysign(larger, a.y));
}

ANYCL_FUNCTION T F(exp)(T a) {
    return a.y == 0 ? (T)(exp(a.x), a.y) : exp(a.x) * (T)(cos(a.y), sin(a.y));
}

ANYCL_FUNCTION T F(expm1)(T a) {
    const P sine = sin(a.y / 2);
    return (T)(expm1(a.x) * cos(a.y) - 2 * sine * sine, exp(a.x) * sin(a.y));
}

ANYCL_FUNCTION T F(log)(T a) { return (T)(log(hypot(a.x, a.y)), atan2(a.y, a.x)); }

ANYCL_FUNCTION T F(power)(T a, T b) {
    if (b.x == 0 && b.y == 0) return (T)(1, 0);
    if (a.x == 0 && a.y == 0) return b.x > 0 ? (T)(0, 0) : (T)(NAN, NAN);
    if (b.y != 0 || b.x != trunc(b.x) || fabs(b.x) >= 100) return F(exp)(F(multiply)(b, F(log)(a)));
    // Repeated squaring is more exact.
    T result = (T)(1, 0);
    for (int rest = (int)fabs(b.x); rest != 0; rest >>= 1, a = F(multiply)(a, a)) {
        if (rest & 1) result = F(multiply)(result, a);
    }
    return b.x < 0 ? F(divide)((T)(1, 0), result) : result;
}

ANYCL_FUNCTION T F(sinh)(T a) {
    return (T)(sinh(a.x) * cos(a.y), a.y == 0 ? a.y : cosh(a.x) * sin(a.y));
}

ANYCL_FUNCTION T F(cosh)(T a) {
    return (T)(cosh(a.x) * cos(a.y), a.y == 0 ? a.y * sign(a.x) : sinh(a.x) * sin(a.y));
}

ANYCL_FUNCTION T F(tanh)(T a) {
    if (fabs(a.x) > 20) return (T)(sign(a.x), 2 * sin(2 * a.y) * exp(-2 * fabs(a.x)));
    const P tangent = tan(a.y);
    const P secant2 = 1 + tangent * tangent;
    const P sine = sinh(a.x);
    return (T)(secant2 * sine * sqrt(1 + sine * sine), tangent) / (1 + secant2 * sine * sine);
}

ANYCL_FUNCTION T F(arcsin)(T a) {
    const T below = F(sqrt)((T)(1 - a.x, -a.y));
    const T above = F(sqrt)((T)(1 + a.x, a.y));
    return (T)(atan2(a.x, below.x * above.x - below.y * above.y),
               asinh(below.x * above.y - below.y * above.x));
}

ANYCL_FUNCTION T F(arccos)(T a) {
    const T below = F(sqrt)((T)(1 - a.x, -a.y));
    const T above = F(sqrt)((T)(1 + a.x, a.y));
    return (T)(2 * atan2(below.x, above.x), asinh(above.x * below.y - above.y * below.x));
}

ANYCL_FUNCTION T F(arccosh)(T a) {
    const T below = F(sqrt)((T)(a.x - 1, a.y));
    const T above = F(sqrt)((T)(a.x + 1, a.y));
    return (T)(asinh(below.x * above.x + below.y * above.y), 2 * atan2(below.y, above.x));
}

ANYCL_FUNCTION T F(arctanh)(T a) {
    const P x = fabs(a.x);
    return (T)(copysign(log1p(4 * x / ((1 - x) * (1 - x) + a.y * a.y)) / 4, a.x),
               atan2(2 * a.y, (1 - x) * (1 + x) - a.y * a.y) / 2);
}
