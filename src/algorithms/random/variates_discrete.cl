// The discrete distributions, and those that are mixtures of Poisson's.
//
// A candidate is an exact integer near the mean plus an offset, and its probability is computed
// from its distance to the mean. So no large terms cancel, and float32 serves for any mean.

// Below this mean, counting up from zero is faster than rejection, whose constants need it too.
#define ANYCL_SMALL_MEAN 10

// Converts a number that is not negative. One that is too large, or NaN, gives the largest long.
ANYCL_INLINE long anycl_saturated(T number) { return number < 0x1p63f ? (long)number : LONG_MAX; }

// Returns the logarithm of Poisson's probability of `count`, which lies `excess` above the mean.
// Binomial and hypergeometric probabilities are proportional to products of two and four of these.
ANYCL_FUNCTION T anycl_log_mass(long count, T mean, T excess) {
    const T k = count;
    if (count < 10) {
        int factorial = 1;
        ANYCL_UNROLL
        for (int factor = 2; factor < 10; ++factor) factorial *= factor <= (int)count ? factor : 1;
        return k * anycl_logarithm(mean) - mean - anycl_logarithm(factorial);
    }
    const T inverse = 1 / k;
    const T square = inverse * inverse;
    const T stirling_error =
        inverse *
        ((T)1 / 12 - square * ((T)1 / 360 - square * ((T)1 / 1260 - square * ((T)1 / 1680))));
    return -anycl_deviance(k, mean, excess) - stirling_error -
           anycl_logarithm(2 * ANYCL_CONSTANT(M_PI) * k) / 2;
}

// Inverts a distribution whose probability of k is that of k - 1 times `(rate - (k - 1) decay) /
// k`. The small uniform numbers, which have the most bits, give the counts above zero, so that
// these occur even if they are very rare.
ANYCL_INLINE long anycl_count_up(anycl_stream* stream, T log_of_none, T rate, T decay, long most) {
    const T some = -expm1(log_of_none);
    // A mean below 10 gives a higher count with a probability below 10^-30.
    const int last = (int)min(most, 64L);
    // Only rounding leaves a level that no count reaches, so a few attempts are enough.
    _Pragma("unroll 1") for (int attempt = 0; attempt < 4; ++attempt) {
        T level = anycl_open_fraction(anycl_next_block(stream), 0);
        if (!(level < some)) break;
        T mass = exp(log_of_none);
        // NVIDIA's compiler would unroll this and hoist all 64 quotients, whose registers would
        // slow down even the draws that never come here.
        _Pragma("unroll 1") for (int count = 1; count <= last; ++count) {
            mass *= (rate - (count - 1) * decay) / count;
            level -= mass;
            if (level <= 0) return count;
        }
    }
    return 0;
}

// The hat of Hörmann's transformed rejection: a uniform u in (-1/2, 1/2) gives the candidate
// `(2 a / (1/2 - |u|) + b) u + centre` ("The transformed rejection method for generating Poisson
// random variables" and "The generation of binomial random variates", both 1993).
typedef struct {
    T a;
    T b;
    T centre;
    T height;
    // Levels below this are accepted at once, if u is not extreme.
    T squeeze;
} anycl_hat;

typedef struct {
    long offset;
    // The candidate is accepted if its probability is above this. Zero needs no test.
    T level;
} anycl_candidate;

ANYCL_INLINE anycl_candidate anycl_propose(anycl_stream* stream, anycl_hat hat) {
    const anycl_block block = anycl_next_block(stream);
    const T fraction = anycl_open_fraction(block, 0);
    const T level = anycl_open_fraction(block, 1);
    const T margin = fmin(fraction, 1 - fraction);
    const T steepness = 1 / fmax(margin, (T)0x1p-32f);
    const T offset = floor((2 * hat.a * steepness + hat.b) * (fraction - 0.5f) + hat.centre);
    anycl_candidate candidate;
    candidate.offset = (long)clamp(offset, (T)-0x1p62f, (T)0x1p62f);
    candidate.level = margin >= 0.07f && level <= hat.squeeze
                          ? 0
                          : level * hat.height / (hat.a * steepness * steepness + hat.b);
    return candidate;
}

ANYCL_INLINE long anycl_poisson(anycl_stream* stream, T mean) {
    if (mean < ANYCL_SMALL_MEAN) return anycl_count_up(stream, -mean, mean, 0, LONG_MAX);
    const long base = anycl_saturated(mean);
    const T rest = mean - floor(mean);
    anycl_hat hat;
    hat.b = 0.931f + 2.53f * sqrt(mean);
    hat.a = 0.02483f * hat.b - 0.059f;
    hat.centre = rest + 0.43f;
    hat.height = 1.1239f + 1.1328f / (hat.b - 3.4f);
    hat.squeeze = 0.9277f - 3.6224f / (hat.b - 2);
    for (int attempt = 0; attempt < ANYCL_ATTEMPTS && base < LONG_MAX; ++attempt) {
        const anycl_candidate candidate = anycl_propose(stream, hat);
        if (candidate.offset < -base || candidate.offset > LONG_MAX - base) continue;
        const long count = base + candidate.offset;
        if (candidate.level == 0 ||
            candidate.level <= exp(anycl_log_mass(count, mean, candidate.offset - rest)))
            return count;
    }
    return base;
}

// The probability is at most 1/2.
ANYCL_INLINE long anycl_count_rarer(anycl_stream* stream, long trials, T chance) {
    const T mean = trials * chance;
    if (!(mean > 0)) return 0;
    if (mean < ANYCL_SMALL_MEAN) {
        const T odds = chance / (1 - chance);
        return anycl_count_up(stream, trials * log1p(-chance), trials * odds, odds, trials);
    }
    const long base = (long)mean;
    const T rest = mean - floor(mean);
    const T deviation = sqrt(mean * (1 - chance));
    anycl_hat hat;
    hat.b = 1.15f + 2.53f * deviation;
    hat.a = 0.0248f * hat.b + 0.01f * chance - 0.0873f;
    hat.centre = rest + 0.5f;
    hat.height = (2.83f + 5.1f / hat.b) * deviation;
    hat.squeeze = 0.92f - 4.2f / hat.b;
#define ANYCL_LOG_WEIGHT(offset)                              \
    (anycl_log_mass(base + (offset), mean, (offset) - rest) + \
     anycl_log_mass(trials - base - (offset), trials - mean, rest - (offset)))
    const long mode = rest + chance >= 1 ? 1 : 0;
    const T peak = ANYCL_LOG_WEIGHT(mode);
    for (int attempt = 0; attempt < ANYCL_ATTEMPTS; ++attempt) {
        const anycl_candidate candidate = anycl_propose(stream, hat);
        if (candidate.offset < -base || candidate.offset > trials - base) continue;
        if (candidate.level == 0 ||
            candidate.level <= exp(ANYCL_LOG_WEIGHT(candidate.offset) - peak))
            return base + candidate.offset;
    }
#undef ANYCL_LOG_WEIGHT
    return base;
}

// Counts the successes, where the chances of success and failure are in the ratio of the weights.
// The rarer outcome is drawn, because its probability has the more bits.
ANYCL_INLINE long anycl_binomial(anycl_stream* stream, long trials, T success, T failure) {
    const long count =
        anycl_count_rarer(stream, trials, fmin(success, failure) / (success + failure));
    return success <= failure ? count : trials - count;
}

ANYCL_INLINE long anycl_negative_binomial(anycl_stream* stream, T successes, T odds_against) {
    return anycl_poisson(stream, anycl_gamma(stream, successes) * odds_against);
}

ANYCL_INLINE T anycl_noncentral_chisquare(anycl_stream* stream, T df, T noncentrality) {
    // Beyond the range of a long, Poisson's distribution is normal.
    const T mean = noncentrality / 2;
    const T count = mean < 0x1p62f
                        ? anycl_poisson(stream, mean)
                        : mean * (1 + anycl_gaussian(anycl_next_block(stream)) * rsqrt(mean));
    return 2 * anycl_gamma(stream, df / 2 + count);
}

// This is the ratio of uniforms, with the hat of Stadlober, "The ratio of uniforms approach for
// generating discrete random variates", 1990. The counts are below 10^9.
ANYCL_INLINE long anycl_hypergeometric(anycl_stream* stream, long good, long bad, long sample) {
    // By symmetry, the rarer colour is counted in the smaller of the sample and the remainder.
    const long total = good + bad;
    const long marked = min(good, bad);
    const long taken = min(sample, total - sample);
    long count = 0;
    if (marked > 0 && taken > 0) {
        const long base = marked * taken / total;
        const T rest = (T)(marked * taken - base * total) / total;
        const T mean = base + rest;
        const long neither = total - marked - taken;
        const T variance = mean * ((neither + mean) / (total - 1));
        const T width = 1.7155278f * sqrt(variance + 0.5f) + 0.8989162f;
#define ANYCL_LOG_WEIGHT(k)                                           \
    (anycl_log_mass(k, mean, (k) - base - rest) +                     \
     anycl_log_mass(marked - (k), marked - mean, base - (k) + rest) + \
     anycl_log_mass(taken - (k), taken - mean, base - (k) + rest) +   \
     anycl_log_mass(neither + (k), neither + mean, (k) - base - rest))
        count = (marked + 1) * (taken + 1) / (total + 2);
        const T peak = ANYCL_LOG_WEIGHT(count);
        for (int attempt = 0; attempt < ANYCL_ATTEMPTS; ++attempt) {
            const anycl_block block = anycl_next_block(stream);
            const T level = anycl_open_fraction(block, 0);
            const T offset =
                floor(rest + 0.5f + width * (anycl_open_fraction(block, 1) - 0.5f) / level);
            if (fabs(offset) > 0x1p31f) continue;
            const long candidate = base + (long)offset;
            if (candidate < 0 || candidate > min(marked, taken)) continue;
            if (2 * anycl_logarithm(level) > ANYCL_LOG_WEIGHT(candidate) - peak) continue;
            count = candidate;
            break;
        }
#undef ANYCL_LOG_WEIGHT
    }
    const long in_sample = taken == sample ? count : marked - count;
    return marked == good ? in_sample : sample - in_sample;
}

// Counts the trials up to a success, given the logarithm of the chance of failure.
ANYCL_INLINE long anycl_trials_until(T fraction, T log_of_failure) {
    return max(anycl_saturated(ceil(fabs(anycl_logarithm(fraction) / log_of_failure))), 1L);
}

ANYCL_INLINE long anycl_geometric(anycl_stream* stream, T chance) {
    return anycl_trials_until(anycl_open_fraction(anycl_next_block(stream), 0), log1p(-chance));
}

// This is a geometric variate whose chance of success is (1 - p)^u, for a uniform u (Kemp,
// "Efficient generation of logarithmically distributed pseudo-random variables", 1981).
ANYCL_INLINE long anycl_logseries(anycl_stream* stream, T complement) {
    const anycl_block block = anycl_next_block(stream);
    const T log_of_success = log(complement) * anycl_open_fraction(block, 0);
    const T log_of_failure =
        log_of_success < -1 ? log1p(-exp(log_of_success)) : log(fabs(expm1(log_of_success)));
    return anycl_trials_until(anycl_open_fraction(block, 1), log_of_failure);
}

// The candidates are Pareto variates, rounded down (Devroye, "Non-uniform random variate
// generation", 1986, X.6.1). As in NumPy they are confined to a long, without a lump at its end.
ANYCL_INLINE long anycl_zipf(anycl_stream* stream, T excess_exponent) {
    const T log_of_beyond = -63 * ANYCL_CONSTANT(M_LN2) * excess_exponent;
    const T within = -expm1(log_of_beyond);
    const T first_share = -expm1(-ANYCL_CONSTANT(M_LN2) * excess_exponent);
    for (int attempt = 0; attempt < ANYCL_ATTEMPTS; ++attempt) {
        const anycl_block block = anycl_next_block(stream);
        const T fraction = anycl_open_fraction(block, 0);
        const T log_of_tail = within < 0.5f
                                  ? log1p((fraction - 1) * within)
                                  : anycl_logarithm(exp(log_of_beyond) + fraction * within);
        const T candidate = floor(exp(-log_of_tail / excess_exponent));
        if (candidate <= 1) break;
        const T share = -expm1(-excess_exponent * log1p(1 / candidate));
        if (candidate < 0x1p63f && anycl_open_fraction(block, 1) * candidate * share <= first_share)
            return (long)candidate;
    }
    return 1;
}
