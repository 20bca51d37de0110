// The continuous distributions that need rejection.

// Returns x log(x / mean) - excess, where `excess` is x - mean and both numbers are positive. The
// terms nearly cancel if the excess is small, so the series of artanh is used there (Loader, "Fast
// and accurate computation of binomial probabilities", 2000).
ANYCL_FUNCTION T anycl_deviance(T x, T mean, T excess) {
    const T ratio = excess / (x + mean);
    if (fabs(ratio) > 0.125f) return x * anycl_logarithm(x / mean) - excess;
    T sum = 0;
    ANYCL_UNROLL
    for (int k = ANYCL_TERMS - 2; k > 0; --k) sum = (sum + (T)2 / (2 * k + 1)) * (ratio * ratio);
    return ratio * (excess + x * sum);
}

// The shape is at least 1 (Marsaglia and Tsang, "A simple method for generating gamma variables",
// 2000).
//
// A candidate is accepted with the probability exp(-p), where p is 3 centre times the integral of
// t^3 / (1 + t) from 0 to `step`. As 1 / (1 + t) is convex, a tangent and a chord bound p closely.
// The paper's looser bound leaves nearly every group of 32 lanes waiting for a logarithm.
ANYCL_INLINE T anycl_gamma_from_one(anycl_stream* stream, T shape) {
    const T centre = shape - (T)1 / 3;
    const T spread = rsqrt(centre) * ((T)1 / 3);
    T candidate = shape;
    bool is_accepted = !isfinite(shape);
    for (int attempt = 0; attempt < ANYCL_ATTEMPTS && !is_accepted; ++attempt) {
        const anycl_block block = anycl_next_block(stream);
        const T normal = anycl_gaussian(block);
        const T step = spread * normal;
        const T root = 1 + step;
        candidate = centre * (root * root * root);
        // p lies between quartic / tangent and quartic * chord / root.
        const T quartic = (normal * step) * (normal * step) * ((T)1 / 12);
        const T tangent = 1 + (T)4 / 5 * step;
        const T chord = 1 + (T)1 / 5 * step;
        // exp(-p) lies between 1 - p and 1 / (1 + p).
        const T level = anycl_coarse_fraction(block.word[3]);
        is_accepted = (root > 0) & (quartic * chord <= (1 - level) * root);
        if (!is_accepted & (root > 0) & (quartic * level <= (1 - level) * tangent)) {
            const T growth = centre * step * (3 + step * (3 + step));
            is_accepted = anycl_logarithm(level) <
                          normal * normal / 2 - anycl_deviance(centre, candidate, -growth);
        }
    }
    return candidate;
}

// A gamma variate is `factor * exp(exponent / shape)`, which for a small shape would underflow.
typedef struct {
    T factor;
    T exponent;
} anycl_gamma_parts;

ANYCL_INLINE anycl_gamma_parts anycl_gamma_in_parts(anycl_stream* stream, T shape) {
    anycl_gamma_parts parts;
    parts.exponent = 0;
    if (shape < 1)
        parts.exponent = anycl_logarithm(anycl_open_fraction(anycl_next_block(stream), 0));
    parts.factor = anycl_gamma_from_one(stream, shape < 1 ? shape + 1 : shape);
    return parts;
}

ANYCL_INLINE T anycl_gamma(anycl_stream* stream, T shape) {
    const anycl_gamma_parts parts = anycl_gamma_in_parts(stream, shape);
    return shape < 1 ? parts.factor * exp(parts.exponent / fabs(shape)) : parts.factor;
}

// The result is finite for any positive shape, as the exponent is above -64.
ANYCL_INLINE T anycl_log_gamma(anycl_stream* stream, T shape) {
    const anycl_gamma_parts parts = anycl_gamma_in_parts(stream, shape);
    if (shape == 0) return -INFINITY;
    return log(parts.factor) + parts.exponent / fmax(shape, 64 * ANYCL_SMALLEST);
}

ANYCL_INLINE T anycl_beta(anycl_stream* stream, T a, T b) {
    const anycl_gamma_parts first = anycl_gamma_in_parts(stream, a);
    const anycl_gamma_parts second = anycl_gamma_in_parts(stream, b);
    T odds = second.factor / first.factor;
    if (a < 1 || b < 1) {
        // Dividing by the smaller shape last keeps both exponents from overflowing.
        a = fmax(a, ANYCL_SMALLEST);
        b = fmax(b, ANYCL_SMALLEST);
        odds *= exp(a < b ? (second.exponent * (a / b) - first.exponent) / a
                          : (second.exponent - first.exponent * (b / a)) / b);
    }
    return 1 / (1 + odds);
}

// The candidates come from a wrapped Cauchy distribution (Best and Fisher, "Efficient simulation of
// the von Mises distribution", 1979). Their formulas are rewritten in half angles here, in which
// nothing cancels at any concentration.
ANYCL_INLINE T anycl_vonmises(anycl_stream* stream, T mode, T concentration) {
    const T gap = 0.5f + 0.25f / (hypot(concentration, (T)0.5f) + concentration);
    const T width = sqrt(gap / 2 / (gap / 2 + concentration));
    T sine = 0;
    T cosine = 1;
    for (int attempt = 0; attempt < ANYCL_ATTEMPTS; ++attempt) {
        const anycl_block block = anycl_next_block(stream);
        const T quarters = 2 * anycl_open_fraction(block, 0);
        sine = width * anycl_cosine(quarters, 0);
        cosine = anycl_cosine(quarters, 1);
        if (!(width > 0)) break;
        const T distance =
            gap + 2 * concentration * (sine * sine / (sine * sine + cosine * cosine));
        const T level = anycl_open_fraction(block, 1);
        if (level < distance * (2 - distance) || level < distance * exp(1 - distance)) break;
    }
    const T half_turn = ANYCL_CONSTANT(M_PI);
    const T angle = mode + 2 * atan2(sine, cosine);
    const T wrapped = angle - 2 * half_turn * rint(angle / (2 * half_turn));
    return fabs(wrapped) > half_turn ? copysign(half_turn, wrapped) : wrapped;
}
