// An element's own supply of random bits, for the functions in the other variates_*.cl files.
//
// Philox's counter holds the element's index in 48 bits, the number of blocks that the element has
// used in 16, and the stream's number in 64. So no element's bits depend on another's rejections.

typedef struct {
    ulong position;
    ulong number;
    ulong seed;
} anycl_stream;

// No rejection loop takes more attempts than this. An attempt succeeds with a probability above
// 1/5, so only parameters such as NaN get that far, and the idle lanes of llvmpipe.
#define ANYCL_ATTEMPTS 256

ANYCL_INLINE anycl_block anycl_next_block(anycl_stream* stream) {
    const anycl_block counter = {{(uint)stream->position, (uint)(stream->position >> 32),
                                  (uint)stream->number, (uint)(stream->number >> 32)}};
    const anycl_block key = {{(uint)stream->seed, (uint)(stream->seed >> 32), 0, 0}};
    stream->position += 1UL << 48;
    return anycl_philox(counter, key);
}

#if ANYCL_REAL

// Unlike random.cl, these functions promise the same numbers only up to rounding.
#pragma OPENCL FP_CONTRACT ON

#if ANYCL_SIZE == 4
#define ANYCL_BELOW_ONE (1 - FLT_EPSILON / 2)
#define ANYCL_SMALLEST FLT_MIN
#else
#define ANYCL_BELOW_ONE (1 - DBL_EPSILON / 2)
#define ANYCL_SMALLEST DBL_MIN
#endif

// Returns a uniform number in (0, 1) from one half of a block. Small values keep all their bits.
// Both types use the same bits, so that they give the same numbers up to rounding.
ANYCL_INLINE T anycl_open_fraction(anycl_block block, int index) {
    const T number =
        block.word[2 * index + 1] * (T)0x1p-32f + (block.word[2 * index] | 1) * (T)0x1p-64f;
    return number < 1 ? number : ANYCL_BELOW_ONE;
}

// Returns a uniform number in (0, 1] from one word, which is enough for an angle or a decision.
ANYCL_INLINE T anycl_coarse_fraction(uint word) { return ((T)word + 0.5f) * 0x1p-32f; }

// Returns the radius of the Box-Muller transform, from the first half of a block.
ANYCL_INLINE T anycl_radius(anycl_block block) {
    return sqrt(-2 * anycl_logarithm(anycl_open_fraction(block, 0)));
}

// Returns the sine of at most a quarter turn, with one series where anycl_cosine() needs two.
ANYCL_INLINE T anycl_near_sine(T angle) {
    // The compiler works these out.
    T coefficients[ANYCL_TERMS + 2] = {1};
    ANYCL_UNROLL
    for (int k = 1; k < ANYCL_TERMS + 2; ++k)
        coefficients[k] = coefficients[k - 1] / (-2 * k * (2 * k + 1));
    T sum = coefficients[ANYCL_TERMS + 1];
    ANYCL_UNROLL
    for (int k = ANYCL_TERMS; k >= 0; --k) sum = fma(sum, angle * angle, coefficients[k]);
    return angle * sum;
}

// Returns a normal number, and leaves the block's last word unused. Over half a turn the sine takes
// all its values, and as often as over a whole one.
ANYCL_INLINE T anycl_gaussian(anycl_block block) {
    const T turns = ((T)as_int(block.word[2]) + 0.5f) * 0x1p-33f;
    return anycl_radius(block) * anycl_near_sine(turns * (2 * ANYCL_CONSTANT(M_PI)));
}

// These two round the numbers that random.cl gives in float64, where two elements share a block.

ANYCL_INLINE T anycl_rounded_uniform(anycl_stream* stream) {
    const bool is_second = stream->position & 1;
    stream->position >>= 1;
    const anycl_block block = anycl_next_block(stream);
    return is_second ? anycl_open_fraction(block, 1) : anycl_open_fraction(block, 0);
}

ANYCL_INLINE T anycl_rounded_normal(anycl_stream* stream) {
    const int lag = stream->position & 1;
    stream->position >>= 1;
    const anycl_block block = anycl_next_block(stream);
    return anycl_radius(block) * anycl_cosine(4 * anycl_open_fraction(block, 1), lag);
}

#endif
