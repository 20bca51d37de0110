// These functions are instantiated for a real type T.

ANYCL_FUNCTION T F(remainder)(T a, T b) {
    const T rest = fmod(a, b);
    if (rest == 0) return copysign((T)0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// floor(a / b) would be wrong where the quotient rounds up to a whole number.
ANYCL_FUNCTION T F(floor_divide)(T a, T b) {
    if (b == 0) return a / b;
    const T rest = fmod(a, b);
    const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    if (quotient == 0) return copysign((T)0, a / b);
    // This rounds to the nearest integer, with ties rounded down as in NumPy.
    const T whole = floor(quotient);
    return quotient - whole > 0.5f ? whole + 1 : whole;
}

ANYCL_FUNCTION T F(frexp_fraction)(T a) {
    int exponent;
    return frexp(a, &exponent);
}

ANYCL_FUNCTION int F(frexp_exponent)(T a) {
    int exponent;
    frexp(a, &exponent);
    return isfinite(a) ? exponent : 0;
}
