// These functions are instantiated for an integer type T. Division by zero gives zero, as in NumPy,
// and nothing traps.

ANYCL_FUNCTION bool F(is_minus_one)(T a) { return a < 0 && a == (T)-1; }

ANYCL_FUNCTION T F(fmod)(T a, T b) { return b == 0 || F(is_minus_one)(b) ? 0 : a % b; }

ANYCL_FUNCTION T F(remainder)(T a, T b) {
    const T rest = F(fmod)(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

ANYCL_FUNCTION T F(floor_divide)(T a, T b) {
    if (b == 0) return 0;
    if (F(is_minus_one)(b)) return 0 - (U)a;
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

// A negative exponent gives the integer part of the true power.
ANYCL_FUNCTION T F(power)(T a, T b) {
    if (b < 0 && a != 1 && !F(is_minus_one)(a)) return 0;
    U result = 1;
    for (U base = a, rest = b < 0 ? b & 1 : b; rest != 0; rest >>= 1, base *= base) {
        if (rest & 1) result *= base;
    }
    return result;
}

ANYCL_FUNCTION U F(gcd)(T a, T b) {
    U larger = abs(a);
    for (U smaller = abs(b); smaller != 0;) {
        const U rest = larger % smaller;
        larger = smaller;
        smaller = rest;
    }
    return larger;
}

ANYCL_FUNCTION T F(lcm)(T a, T b) { return a == 0 ? 0 : abs(a) / F(gcd)(a, b) * abs(b); }

// OpenCL C 1.1 has no popcount(). This adds the bits in pairs, then in nibbles, then in bytes.
ANYCL_FUNCTION U F(count_bits)(U bits) {
    const U all_set = ~(U)0;
    bits -= bits >> 1 & all_set / 3;
    bits = (bits & all_set / 5) + (bits >> 2 & all_set / 5);
    bits = (bits + (bits >> 4)) & all_set / 17;
    return bits * (all_set / 255) >> (8 * sizeof(U) - 8);
}
