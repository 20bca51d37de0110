// The complex functions that pyopencl-complex.h and the array engine's kernels share. Infinities
// and NaN give what annex G of the C standard says, and on a branch cut the sign of a zero chooses
// the side.
//
// Include this once for each type, after defining:
//   ANYCL_COMPLEX            the type, with the members x and y
//   ANYCL_PART               the type of those members
//   ANYCL_COMPLEX_FUNCTION   the specifiers of a function
//   ANYCL_C(name)            the name of a function; ANYCL_C(new)(x, y) must already exist
//   ANYCL_HELPER(name)       the name of a function that users should not see
//
// Local names end in an underscore, so that a user's macro such as `scale` cannot reach them. No
// function changes a parameter, because Mesa 22 would change the caller's struct too.

// These two multiply by i and divide by i.
ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(times_i)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(-z.y, z.x);
}
ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(times_minus_i)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(z.y, -z.x);
}

ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(mul)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    return ANYCL_C(new)(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x);
}

// Rewrites z / w as a complex numerator, which it returns, over a real denominator. This is Smith's
// method, in which no square overflows.
ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_HELPER(smith_fraction)(ANYCL_COMPLEX z, ANYCL_COMPLEX w,
                                                                  ANYCL_PART* denominator_) {
    // Dividing both operands by i makes the divisor's real part the larger one.
    const bool is_steep_ = fabs(w.x) < fabs(w.y);
    const ANYCL_PART zx_ = is_steep_ ? z.y : z.x, zy_ = is_steep_ ? -z.x : z.y;
    const ANYCL_PART wx_ = is_steep_ ? w.y : w.x, wy_ = is_steep_ ? -w.x : w.y;
    const ANYCL_PART ratio_ = wy_ / wx_;
    *denominator_ = wx_ + wy_ * ratio_;
    return ANYCL_C(new)(zx_ + zy_ * ratio_, zy_ - zx_ * ratio_);
}

ANYCL_COMPLEX_FUNCTION ANYCL_PART ANYCL_HELPER(larger_part)(ANYCL_COMPLEX z) {
    return fmax(fabs(z.x), fabs(z.y));
}

// Scaled by this factor or its square, a number's modulus neither overflows nor is denormal.
ANYCL_COMPLEX_FUNCTION ANYCL_PART ANYCL_HELPER(safe_scale)(ANYCL_COMPLEX z) {
    const ANYCL_PART size_ = ANYCL_HELPER(larger_part)(z);
    return size_ > 0x1p60f ? 0.5f : size_ < 0x1p-60f ? 0x1p60f : 1;
}

ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(sqrt)(ANYCL_COMPLEX z) {
    if (isinf(z.y)) return ANYCL_C(new)(INFINITY, z.y);
    if (z.x == 0 && z.y == 0) return ANYCL_C(new)(0, z.y);
    const ANYCL_PART scale_ = ANYCL_HELPER(safe_scale)(z);
    const ANYCL_PART x_ = z.x * (scale_ * scale_), y_ = z.y * (scale_ * scale_);
    const ANYCL_PART larger_ = sqrt((fabs(x_) + hypot(x_, y_)) / 2) / scale_;
    const ANYCL_PART smaller_ = fabs(z.y) / (2 * larger_);
    if (z.x >= 0) return ANYCL_C(new)(larger_, copysign(smaller_, z.y));
    return ANYCL_C(new)(smaller_, copysign(larger_, z.y));
}

// Returns z * factor_ * exp(x_), which may be finite where exp(x_) is not.
ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_HELPER(times_huge_exp)(ANYCL_COMPLEX z,
                                                                  ANYCL_PART factor_,
                                                                  ANYCL_PART x_) {
    const ANYCL_PART root_ = exp(x_ / 4);
    return ANYCL_C(new)(z.x * root_ * root_ * root_ * (root_ * factor_),
                        z.y * root_ * root_ * root_ * (root_ * factor_));
}

ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(exp)(ANYCL_COMPLEX z) {
    const ANYCL_PART modulus_ = exp(z.x);
    if (z.y == 0) return ANYCL_C(new)(modulus_, z.y);
    if (isinf(z.x) && !isfinite(z.y)) return ANYCL_C(new)(modulus_, z.x > 0 ? NAN : 0);
    const ANYCL_COMPLEX w = ANYCL_C(new)(cos(z.y), sin(z.y));
    if (isinf(modulus_)) return ANYCL_HELPER(times_huge_exp)(w, 1, z.x);
    return ANYCL_C(new)(modulus_ * w.x, modulus_ * w.y);
}

ANYCL_COMPLEX_FUNCTION ANYCL_PART ANYCL_HELPER(log_modulus)(ANYCL_COMPLEX z) {
    const ANYCL_PART scale_ = ANYCL_HELPER(safe_scale)(z);
    const ANYCL_PART modulus_ = hypot(z.x * scale_, z.y * scale_);
    if (!(modulus_ > 0.5f && modulus_ < 2)) return log(modulus_) - log(scale_);
    // Near 1, the logarithm of the modulus would show nothing but its rounding error.
    const ANYCL_PART larger_ = ANYCL_HELPER(larger_part)(z);
    const ANYCL_PART smaller_ = fmin(fabs(z.x), fabs(z.y));
    return log1p((larger_ - 1) * (larger_ + 1) + smaller_ * smaller_) / 2;
}

ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(log)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(ANYCL_HELPER(log_modulus)(z), atan2(z.y, z.x));
}

// Returns (sinh(x_) * z.x, cosh(x_) * z.y), which may be finite where cosh(x_) is not.
ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_HELPER(times_hyperbolic)(ANYCL_COMPLEX z,
                                                                    ANYCL_PART x_) {
    const ANYCL_PART cosh_ = cosh(x_);
    if (isinf(cosh_))
        return ANYCL_HELPER(times_huge_exp)(ANYCL_C(new)(sign(x_) * z.x, z.y), 0.5f, fabs(x_));
    return ANYCL_C(new)(sinh(x_) * z.x, cosh_ * z.y);
}

ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(sinh)(ANYCL_COMPLEX z) {
    if (z.y == 0) return ANYCL_C(new)(sinh(z.x), z.y);
    if (!isfinite(z.y)) return ANYCL_C(new)(z.x == 0 || isinf(z.x) ? z.x : NAN, NAN);
    return ANYCL_HELPER(times_hyperbolic)(ANYCL_C(new)(cos(z.y), sin(z.y)), z.x);
}

ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(cosh)(ANYCL_COMPLEX z) {
    if (z.y == 0) return ANYCL_C(new)(cosh(z.x), z.y * copysign((ANYCL_PART)1, z.x));
    if (!isfinite(z.y)) return ANYCL_C(new)(isinf(z.x) ? INFINITY : NAN, z.x == 0 ? 0 : NAN);
    const ANYCL_COMPLEX w = ANYCL_HELPER(times_hyperbolic)(ANYCL_C(new)(sin(z.y), cos(z.y)), z.x);
    return ANYCL_C(new)(w.y, w.x);
}

// This is Kahan's formula.
ANYCL_COMPLEX_FUNCTION ANYCL_COMPLEX ANYCL_C(tanh)(ANYCL_COMPLEX z) {
    if (z.y == 0) return ANYCL_C(new)(tanh(z.x), z.y);
    if (!isfinite(z.y)) {
        if (isinf(z.x)) return ANYCL_C(new)(sign(z.x), 0);
        return ANYCL_C(new)(z.x == 0 ? z.x : NAN, NAN);
    }
    const ANYCL_PART tan_ = tan(z.y);
    const ANYCL_PART secant2_ = 1 + tan_ * tan_;
    if (fabs(z.x) > 20) return ANYCL_C(new)(sign(z.x), 4 * tan_ / secant2_ * exp(-2 * fabs(z.x)));
    const ANYCL_PART sinh_ = sinh(z.x);
    const ANYCL_PART denominator_ = 1 + secant2_ * sinh_ * sinh_;
    return ANYCL_C(new)(secant2_ * sinh_ * sqrt(1 + sinh_ * sinh_) / denominator_,
                        tan_ / denominator_);
}
