// The incomplete gamma and beta functions, and the distributions and exponential integrals that are
// made of them. Numbers such as 8.7.1 are those of formulas in NIST's Digital Library of
// Mathematical Functions.

// Returns d - log(1 + d), which is small where both terms are. `ratio` is 1 + d.
ANYCL_FUNCTION T F(log_deficit)(T d, T ratio) {
    if (fabs(d) > 0.5f) return d - ANYCL_MATH(log)(ratio);
    const T s = d / (2 + d);
    return s * (d - 2 * s * s * F(atanh_polynomial)(s * s));
}

// Returns x^a exp(-x) / gamma(a + 1), which is a factor of each expansion.
ANYCL_FUNCTION T F(poisson_term)(T a, T x) {
    if (a >= 8) {
        const T exponent = a * F(log_deficit)((x - a) / a, x / a) + F(stirling_error)(a);
        return ANYCL_MATH(exp)(-exponent) / sqrt(2 * CONSTANT(M_PI)) / sqrt(a);
    }
    const T exponent = a * ANYCL_MATH(log)(x) - x - F(log_factorial_of_fraction)(a);
    return ANYCL_MATH(exp)(exponent) / (a < 1 ? 1 : a * F(falling_product)(a));
}

// Returns P(a, x) over the Poisson term, by the series 8.7.1.
ANYCL_FUNCTION T F(lower_gamma_series)(T a, T x) {
    T sum = 1;
    T term = 1;
    for (int n = 1; term > sum * (EPSILON / 4); ++n) {
        term *= x / (a + n);
        sum += term;
    }
    return sum;
}

// Returns the sum of (-x)^n / (n! (a + n)) from n = 1 on, as in 8.7.3 and 6.6.2.
ANYCL_FUNCTION T F(upper_gamma_series)(T a, T x) {
    T power = -x;
    T sum = power / (a + 1);
    for (int n = 2; fabs(power) > fabs(sum) * EPSILON; ++n) {
        power *= -x / n;
        sum += power / (a + n);
    }
    return sum;
}

// Returns the upper incomplete gamma function over x^a exp(-x), for x above both a and 1. This is
// the even part of the continued fraction 8.9.2, summed by Steed's method.
ANYCL_FUNCTION T F(upper_gamma_fraction)(T a, T x) {
    T quotient = 1 / (x - a + 1);
    T change = quotient;
    T sum = change;
    for (int n = 1; fabs(change) > sum * (EPSILON / 8); ++n) {
        const T shift = n * quotient * (n - a);
        quotient = 1 / (x - a + (2 * n + 1) - shift);
        change *= shift * quotient;
        sum += change;
    }
    return sum;
}

// Returns Q(a, x) less erfc(eta sqrt(a / 2)) / 2, over the Poisson term, for a >= 20 and |eta|
// <= 1. This is Temme's uniform expansion 8.12.8, ordered by the powers of eta. Their coefficients
// follow from b(n) = d(n + 1) + (n + 2) b(n + 2) / a, where d is the table.
ANYCL_FUNCTION T F(temme_series)(T a, T eta) {
    const T inverse = 1 / a;
    T sum = 0;
    T next = 0;
    T after_next = 0;
    for (int n = sizeof(F(temme_coefficients)) / sizeof(T) - 1; n >= 0; --n) {
        const T coefficient = F(temme_coefficients)[n] + (n + 2) * inverse * after_next;
        sum = sum * eta + coefficient;
        after_next = next;
        next = coefficient;
    }
    return sum;
}

// Returns P(a, x), or with `is_upper` Q(a, x). Each way takes at most about a hundred rounds.
ANYCL_FUNCTION T F(incomplete_gamma)(T a, T x, bool is_upper) {
    if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || isinf(a)))) return NAN;
    if (x == 0 || isinf(a)) return is_upper;
    if (a == 0 || isinf(x)) return !is_upper;
    if (is_upper && a < 1 && x < 1.5f) {
        // Here Q can be small although x is, so 1 - P would cancel.
        const T logarithm = a * (log(x) - (a - 1) * F(log_factorial_polynomial)(a));
        return -expm1(logarithm) - a * exp(logarithm) * F(upper_gamma_series)(a, x);
    }
    const T factor = F(poisson_term)(a, x);
    if (a >= 20 && x > 0.31f * a && x < 2.35f * a) {
        const T eta = copysign(sqrt(2 * F(log_deficit)((x - a) / a, x / a)), x - a);
        const T side = is_upper ? 1 : -1;
        return erfc(side * eta * sqrt(a / 2)) / 2 + side * factor * F(temme_series)(a, eta);
    }
    const bool sums_upper = x > a && x >= 1.5f;
    const T value =
        factor * (sums_upper ? a * F(upper_gamma_fraction)(a, x) : F(lower_gamma_series)(a, x));
    return sums_upper == is_upper ? value : 1 - value;
}

ANYCL_FUNCTION T F(gammainc)(T a, T x) { return F(incomplete_gamma)(a, x, false); }

ANYCL_FUNCTION T F(gammaincc)(T a, T x) { return F(incomplete_gamma)(a, x, true); }

ANYCL_FUNCTION T F(chdtr)(T degrees_of_freedom, T x) {
    return F(gammainc)(degrees_of_freedom / 2, x / 2);
}

ANYCL_FUNCTION T F(chdtrc)(T degrees_of_freedom, T x) {
    return F(gammaincc)(degrees_of_freedom / 2, x / 2);
}

// Returns E1(x) by its series 6.6.2, which for a negative x is -Ei(-x).
ANYCL_FUNCTION T F(exp1_series)(T x) {
    return -L(0.57721566490153286061) - log(fabs(x)) - F(upper_gamma_series)(0, x);
}

ANYCL_FUNCTION T F(exp1)(T x) {
    if (!(x >= 0)) return NAN;
    return x <= 1 ? F(exp1_series)(x) : exp(-x) * F(upper_gamma_fraction)(0, x);
}

ANYCL_FUNCTION T F(expi)(T x) {
    if (!(x > 0)) return -F(exp1)(-x);
    // From here on, the asymptotic series 6.12.2 reaches the precision before it diverges.
    if (x < (IS_DOUBLE ? 40 : 20)) return -F(exp1_series)(-x);
    T sum = 1;
    T term = 1;
    for (int n = 1; n < x && term > EPSILON / 4; ++n) {
        term *= n / x;
        sum += term;
    }
    const T root = exp(x / 2);
    return isinf(x) ? x : root * (sum / x) * root;
}

// Returns x^a y^b / B(a, b), where y = 1 - x and `excess` = a y - b x.
ANYCL_FUNCTION T F(beta_density_term)(T a, T b, T x, T y, T excess) {
    const T sum = a + b;
    if (a < 8 || b < 8) {
        const T log_x = x > y ? log1p(-y) : log(x);
        const T log_y = x > y ? log(y) : log1p(-x);
        return exp(a * log_x + b * log_y - F(log_beta)(fmax(a, b), fmin(a, b)));
    }
    const T deficit =
        a * F(log_deficit)(-excess / a, x * sum / a) + b * F(log_deficit)(excess / b, y * sum / b);
    return sqrt(a / sum * b / (2 * CONSTANT(M_PI))) *
           exp(F(stirling_error)(sum) - F(stirling_error)(a) - F(stirling_error)(b) - deficit);
}

// Returns I(x; a, b) for an x below the mean, or little above it. This is the even part of the
// continued fraction 8.17.22, which DiDonato and Morris wrote in `excess` so that nothing cancels.
ANYCL_FUNCTION T F(beta_lower_tail)(T a, T b, T x, T y) {
    const T excess = a * y - b * x;
    const T factor = F(beta_density_term)(a, b, x, y, excess);
    if (factor == 0) return 0;
    T quotient = (a + 1) / (a * (excess + 1));
    T change = quotient;
    T sum = change;
    for (int n = 1; fabs(change) > sum * (EPSILON / 8); ++n) {
        // The rounds grow as the cube root of the smaller parameter, which here exceeds 10^10.
        if (n > 20000) return NAN;
        const T odd = a + (2 * n - 1);
        const T weight = n * (b - n) * x;
        const T shift = (a + (n - 1)) / odd * ((a + b + (n - 1)) / odd * x) * weight * quotient;
        quotient =
            1 / (n + weight / odd + (a + n) / (odd + 2) * (excess + 1 + n * (1 + y)) + shift);
        change *= -shift * quotient;
        sum += change;
    }
    return factor * sum;
}

// Returns I(x; a, b), or with `is_upper` its complement. `y` is 1 - x.
ANYCL_FUNCTION T F(incomplete_beta)(T a, T b, T x, T y, bool is_upper) {
    if (!(a >= 0 && b >= 0 && x >= 0 && y >= 0) || (a == b && (a == 0 || isinf(a)))) return NAN;
    if (x == 0 || y == 0) return (x == 0) == is_upper;
    if (a == 0 || b == 0 || isinf(a) || isinf(b)) return (a > b) == is_upper;
    const bool swaps = x * (b + 1) > y * (a + 1);
    const T tail = F(beta_lower_tail)(swaps ? b : a, swaps ? a : b, swaps ? y : x, swaps ? x : y);
    return swaps == is_upper ? tail : 1 - tail;
}

ANYCL_FUNCTION T F(betainc)(T a, T b, T x) { return F(incomplete_beta)(a, b, x, 1 - x, false); }

ANYCL_FUNCTION T F(betaincc)(T a, T b, T x) { return F(incomplete_beta)(a, b, x, 1 - x, true); }

ANYCL_FUNCTION T F(stdtr)(T degrees_of_freedom, T t) {
    if (!(degrees_of_freedom > 0)) return NAN;
    if (degrees_of_freedom > 1 / (EPSILON * EPSILON)) return F(ndtr)(t);
    const T ratio = t / degrees_of_freedom * t;
    const T x = 1 / (1 + ratio);
    const T tails =
        F(incomplete_beta)(degrees_of_freedom / 2, 0.5f, x, ratio > 1 ? 1 - x : ratio * x, false);
    return t < 0 ? tails / 2 : 1 - tails / 2;
}
