// Each of anycl_uniform(), anycl_normal(), anycl_bits() and anycl_integer() turns a block of random
// bits into numbers of type T, and returns the one at `index`.

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    T shift;
    T scale;
    T highest;
} anycl_parameters;

ANYCL_INLINE ulong anycl_long_word(anycl_block block, int index) {
    return (ulong)block.word[2 * index + 1] << 32 | block.word[2 * index];
}

#if ANYCL_REAL

// Returns a uniform number in [0, 1) that is a multiple of the type's precision. The conversion is
// exact.
ANYCL_INLINE T anycl_fraction(anycl_block block, int index) {
    if (ANYCL_SIZE == 4) return (int)(block.word[index] >> 8) * 0x1p-24f;
    return (anycl_long_word(block, index) >> 11) * (T)0x1p-53f;
}

// Only fma() rounds in the same way under every compiler.
ANYCL_INLINE T anycl_uniform(anycl_block block, int index, anycl_parameters parameters) {
    const T number = fma(anycl_fraction(block, index), parameters.scale, parameters.shift);
    return number < parameters.highest ? number : parameters.highest;
}

// The series below are cut off at T's precision. Unlike the built-in functions, they vectorise.
#if ANYCL_SIZE == 4
#define ANYCL_TERMS 5
#define ANYCL_CONSTANT(name) name##_F
#define ANYCL_EXPONENT(number) ((as_int(number) >> 23) - 127)
#define ANYCL_POWER_OF_TWO(exponent) as_float(((exponent) + 127) << 23)
#else
#define ANYCL_TERMS 10
#define ANYCL_CONSTANT(name) name
#define ANYCL_EXPONENT(number) ((int)(as_ulong(number) >> 52) - 1023)
#define ANYCL_POWER_OF_TWO(exponent) as_double((long)((exponent) + 1023) << 52)
#endif

// Returns the logarithm of a positive normal number, by the series of artanh.
ANYCL_INLINE T anycl_logarithm(T number) {
    const int exponent = ANYCL_EXPONENT(number * ANYCL_CONSTANT(M_SQRT2));
    const T near_one = number * ANYCL_POWER_OF_TWO(-exponent);
    const T ratio = (near_one - 1) / (near_one + 1);
    T sum = 0;
    ANYCL_UNROLL
    for (int k = ANYCL_TERMS - 1; k >= 0; --k) sum = fma(sum, ratio * ratio, (T)2 / (2 * k + 1));
    return exponent * ANYCL_CONSTANT(M_LN2) + ratio * sum;
}

// Returns the cosine of an angle of `quarters - lag` quarter turns, for `quarters` from 0 to 4.
ANYCL_INLINE T anycl_cosine(T quarters, int lag) {
    const int whole = (int)(quarters + 0.5f);
    const T angle = (quarters - whole) * ANYCL_CONSTANT(M_PI_2);
    T cosine = 1;
    T sine = 1;
    ANYCL_UNROLL
    for (int k = 2 * ANYCL_TERMS - 2; k > 0; k -= 2) {
        cosine = fma(cosine, angle * angle * ((T)-1 / (k * (k - 1))), (T)1);
        sine = fma(sine, angle * angle * ((T)-1 / (k * (k + 1))), (T)1);
    }
    const T value = (whole - lag) & 1 ? -angle * sine : cosine;
    return (whole - lag) & 2 ? -value : value;
}

// The Box-Muller transform gives a pair of numbers for a pair of words.
ANYCL_INLINE T anycl_normal(anycl_block block, int index, anycl_parameters parameters) {
    // This is never zero, and small values keep all their bits, because they make the tails.
    const T uniform = ANYCL_SIZE == 4 ? (block.word[index & ~1] | 1) * 0x1p-32f
                                      : (anycl_long_word(block, 0) | 1) * (T)0x1p-64f;
    const T radius = parameters.scale * sqrt(-2 * anycl_logarithm(uniform));
    return parameters.shift +
           radius * anycl_cosine(4 * anycl_fraction(block, index | 1), index & 1);
}

#else

ANYCL_INLINE T anycl_bits(anycl_block block, int index, anycl_parameters parameters) {
    return block.word[index];
}

// Multiplies the scale by a random fraction of twice its width, and takes the integer part. A scale
// of zero has wrapped around, and means the type's whole range.
ANYCL_INLINE T anycl_integer(anycl_block block, int index, anycl_parameters parameters) {
    const T low = ANYCL_SIZE == 4 ? block.word[2 * index] : anycl_long_word(block, 0);
    const T high = ANYCL_SIZE == 4 ? block.word[2 * index + 1] : anycl_long_word(block, 1);
    const T middle = high * parameters.scale;
    const T carry = middle + mul_hi(low, parameters.scale) < middle;
    return parameters.shift +
           (parameters.scale == 0 ? high : mul_hi(high, parameters.scale) + carry);
}

#endif
