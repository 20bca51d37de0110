// The gamma function and those that are made of it.

VECTORIZABLE bool F(is_whole)(T x) { return x == ANYCL_MATH(floor)(x); }

VECTORIZABLE bool F(is_odd)(T whole) { return !F(is_whole)(whole / 2); }

VECTORIZABLE bool F(is_pole)(T x) { return x <= 0 && F(is_whole)(x); }

VECTORIZABLE T F(gammasgn)(T x) {
    if (x >= 0) return copysign((T)1, x);
    if (x != x || F(is_whole)(x)) return NAN;
    return F(is_odd)(ANYCL_MATH(floor)(x)) ? -1 : 1;
}

// This adds SciPy's values at the poles to the driver's function.
ANYCL_FUNCTION T F(gamma)(T x) {
    if (fabs(x) < EPSILON) return 1 / x;
    return x > 200 ? INFINITY : F(is_pole)(x) ? NAN : tgamma(x);
}

ANYCL_FUNCTION T F(rgamma)(T x) {
    return fabs(x) < EPSILON ? x : F(is_pole)(x) ? 0 : 1 / F(gamma)(x);
}

// Returns log(gamma(x)) less Stirling's formula, for x from 8 on.
VECTORIZABLE T F(stirling_error)(T x) {
    const T u = 1 / x;
    return u * F(stirling_polynomial)(u * u);
}

// Returns log(gamma(1 + f)) for the fractional part f of x.
VECTORIZABLE T F(log_factorial_of_fraction)(T x) {
    const T f = x - ANYCL_MATH(floor)(x);
    return f * (f - 1) * F(log_factorial_polynomial)(f);
}

// Returns gamma(x) / gamma(1 + f) for x from 1 to below 8, which is (x - 1) (x - 2) ... (1 + f).
VECTORIZABLE T F(falling_product)(T x) {
    return (x >= 2 ? x - 1 : 1) * (x >= 3 ? x - 2 : 1) * (x >= 4 ? x - 3 : 1) *
           (x >= 5 ? x - 4 : 1) * (x >= 6 ? x - 5 : 1) * (x >= 7 ? x - 6 : 1);
}

VECTORIZABLE T F(gammaln_of_positive)(T x) {
    const T logarithm = ANYCL_MATH(log)(x >= 1 && x < 8 ? F(falling_product)(x) : x);
    if (x < 8) return F(log_factorial_of_fraction)(x) + (x < 1 ? -logarithm : logarithm);
    // The constant is (log(2 pi) - 1) / 2.
    return (x - 0.5f) * (logarithm - 1) + (L(0.41893853320467274178) + F(stirling_error)(x));
}

// OpenCL sets no bound on the error of lgamma().
VECTORIZABLE T F(gammaln)(T x) {
    const T value = F(gammaln_of_positive)(fabs(x));
    if (!(x < -EPSILON)) return value;
    if (x == -INFINITY) return x;
    return -ANYCL_MATH(log)(fabs(x * CONSTANT(M_1_PI) * F(sin_of_pi_times)(x))) - value;
}

VECTORIZABLE T F(loggamma)(T x) { return x < 0 ? NAN : F(gammaln_of_positive)(fabs(x)); }

VECTORIZABLE T F(digamma_of_positive)(T x) {
    if (x > 2) {
        const T u = 1 / x;
        return ANYCL_MATH(log)(x) - u * (0.5f + u * F(digamma_far_polynomial)(u));
    }
    const T shifted = x < 1 ? x + 1 : x;
    // The root is subtracted in two parts, so that the values beside it keep their precision.
    const T from_root = shifted - L(1.4609375) - L(6.9464496836234126266e-4);
    const T near = from_root * F(digamma_near_polynomial)(shifted) / shifted;
    return x < 1 ? near - 1 / x : near;
}

VECTORIZABLE T F(digamma)(T x) {
    const T value = F(digamma_of_positive)(x < 0 ? 1 - x : x);
    if (!(x < 0)) return value;
    if (F(is_whole)(x)) return NAN;
    return value - CONSTANT(M_PI) * F(cos_of_pi_times)(x) / F(sin_of_pi_times)(x);
}

// The compiler need not inline this at each of its calls.
ANYCL_FUNCTION T F(called_gammaln)(T x) { return F(gammaln)(x); }

// Returns log|B(a, b)| for a >= b, of which neither is a pole. Large arguments go through
// Stirling's formula, in which the terms that would cancel are left out.
ANYCL_FUNCTION T F(log_beta)(T a, T b) {
    const T sum = a + b;
    if (a == INFINITY) return b == INFINITY ? NAN : -b * a;
    if (a < 8 || sum < 8)
        return F(called_gammaln)(a) - F(called_gammaln)(sum) + F(called_gammaln)(b);
    const T of_larger = F(stirling_error)(a) - F(stirling_error)(sum) - (a - 0.5f) * log1p(b / a);
    if (b < 8) return of_larger + b - b * log(sum) + F(called_gammaln)(b);
    return of_larger + F(stirling_error)(b) - b * log1p(a / b) - log(b / (2 * CONSTANT(M_PI))) / 2;
}

// Sorts the arguments of B. Where a pole of gamma(a + b) cancels that of the smaller, it reflects
// them to positive ones. Returns the sign that this brings, or 0 if the result is infinite.
ANYCL_FUNCTION T F(regularize_beta)(T* a, T* b) {
    const T larger = *a < *b ? *b : *a;
    const T smaller = *a < *b ? *a : *b;
    *a = larger;
    *b = smaller;
    if (!F(is_pole)(larger) && !F(is_pole)(smaller)) return 1;
    if (!(larger > 0 && F(is_whole)(larger) && larger + smaller <= 0 && isfinite(smaller)))
        return 0;
    *a = fmax(larger, 1 - larger - smaller);
    *b = fmin(larger, 1 - larger - smaller);
    return F(is_odd)(larger) ? -1 : 1;
}

ANYCL_FUNCTION T F(betaln)(T a, T b) {
    return F(regularize_beta)(&a, &b) == 0 ? INFINITY : F(log_beta)(a, b);
}

ANYCL_FUNCTION T F(beta)(T a, T b) {
    const T reflection = F(regularize_beta)(&a, &b);
    if (reflection == 0) return INFINITY;
    if (F(is_pole)(a + b)) return 0;
    // Up to this size, the gamma functions and their quotient are in range.
    if (fabs(a) + fabs(b) < 30) return reflection * F(gamma)(a) / F(gamma)(a + b) * F(gamma)(b);
    return reflection * F(gammasgn)(a) * F(gammasgn)(b) * F(gammasgn)(a + b) *
           exp(F(log_beta)(a, b));
}

ANYCL_FUNCTION T F(binom)(T n, T k) {
    if (isnan(n) || (n < 0 && F(is_whole)(n))) return NAN;
    if (k < 0 && F(is_whole)(k)) return 0;
    if (k == INFINITY) return NAN;
    if (F(is_whole)(k)) {
        if (F(is_whole)(n) && k > n / 2) k = n - k;
        if (k < 0) return 0;
        if (k <= 32) {
            // For a whole n, each step gives a whole number, and so is exact while that fits.
            T product = 1;
            for (int done = 0; done < k; ++done) product = product * (n - done) / (done + 1);
            return product;
        }
    }
    if (k >= -1 && k <= n + 1) return 1 / ((n + 1) * F(beta)(n - k + 1, k + 1));
    // Outside Pascal's triangle, the reflection formula keeps the arguments positive.
    const T sine = F(sin_of_pi_times)(k < 0 ? -k : fmod(k, (T)2) - fmod(n, (T)2));
    return sine * CONSTANT(M_1_PI) * F(beta)(n + 1, k < 0 ? -k : k - n);
}
