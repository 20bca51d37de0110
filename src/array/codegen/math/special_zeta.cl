// Riemann's and Hurwitz's zeta functions.

// Returns the sum of (q + k)^-s for a positive q: nine terms, and the rest by Euler and Maclaurin's
// formula. `from_pole` is s - 1, which the caller may know more precisely.
ANYCL_FUNCTION T F(zeta_sum)(T s, T from_pole, T q) {
    const T start = q + 9;
    const T power = pow(start, -s);
    T sum = 0;
    T derivative = power * s / start;
    for (int k = 0; k < sizeof(F(bernoulli_ratios)) / sizeof(T) && derivative > 0; ++k) {
        sum += F(bernoulli_ratios)[k] * derivative;
        derivative = derivative * ((s + (2 * k + 1)) / start) * ((s + (2 * k + 2)) / start);
    }
    sum += power / 2 + pow(start, -from_pole) / from_pole;
    for (int k = 8; k >= 0; --k) sum += pow(q + k, -s);
    return sum;
}

ANYCL_FUNCTION T F(hurwitz_zeta)(T s, T q) {
    if (s < 1) return NAN;
    if (s == 1 || F(is_pole)(q)) return INFINITY;
    if (!(q < 0)) return F(zeta_sum)(s, s - 1, q);
    if (!F(is_whole)(s)) return NAN;
    // The terms with a negative base are the difference of two sums, however many they are.
    const T negative = F(zeta_sum)(s, s - 1, ceil(q) - q) - F(zeta_sum)(s, s - 1, 1 - q);
    return F(zeta_sum)(s, s - 1, q - floor(q)) + (F(is_odd)(s) ? -negative : negative);
}

ANYCL_FUNCTION T F(zeta)(T s) {
    if (fabs(s) < EPSILON / 4) return -0.5f;
    if (!(s < 0)) return F(zeta_sum)(s, s - 1, 1);
    // This is the functional equation.
    const T sine = F(sin_of_pi_times)(s / 2);
    if (sine == 0) return 0;
    const T two_pi = 2 * CONSTANT(M_PI);
    const T growth = s > -30 ? tgamma(1 - s) * pow(two_pi, s)
                             : exp(F(gammaln_of_positive)(1 - s) + s * log(two_pi));
    return sine * CONSTANT(M_1_PI) * growth * F(zeta_sum)(1 - s, -s, 1);
}
