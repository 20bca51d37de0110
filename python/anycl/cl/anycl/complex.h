// Defines one type of pyopencl-complex.h: ANYCL_COMPLEX, a pair of ANYCL_PART, with functions that
// ANYCL_C names. An `r` in a name stands on the side of the operand that is real.
// complex_math.h adds mul, sqrt, exp, log, sinh, cosh and tanh.

typedef union
#if defined(PYOPENCL_COMPLEX_ENABLE_EXTENDED_ALIGNMENT) && \
    PYOPENCL_COMPLEX_ENABLE_EXTENDED_ALIGNMENT + 0
    __attribute__((aligned(2 * sizeof(ANYCL_PART))))
#endif
{
    struct {
        ANYCL_PART x, y;
    };
    struct {
        ANYCL_PART real, imag;
    };
} ANYCL_COMPLEX;

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(new)(ANYCL_PART real, ANYCL_PART imag) {
    ANYCL_COMPLEX z;
    z.real = real;
    z.imag = imag;
    return z;
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(fromreal)(ANYCL_PART real) {
    return ANYCL_C(new)(real, 0);
}

// Oclgrind cannot run what LLVM makes of these nested calls if it chooses itself what to inline.
#define ANYCL_COMPLEX_FUNCTION ANYCL_HEADER_INLINE
#include <anycl/complex_math.h>

ANYCL_HEADER_FUNCTION ANYCL_PART ANYCL_C(real)(ANYCL_COMPLEX z) { return z.real; }
ANYCL_HEADER_FUNCTION ANYCL_PART ANYCL_C(imag)(ANYCL_COMPLEX z) { return z.imag; }
ANYCL_HEADER_FUNCTION ANYCL_PART ANYCL_C(abs)(ANYCL_COMPLEX z) { return hypot(z.real, z.imag); }
ANYCL_HEADER_FUNCTION ANYCL_PART ANYCL_C(abs_squared)(ANYCL_COMPLEX z) {
    return z.real * z.real + z.imag * z.imag;
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(neg)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(-z.real, -z.imag);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(conj)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(z.real, -z.imag);
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(add)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    return ANYCL_C(new)(z.real + w.real, z.imag + w.imag);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(addr)(ANYCL_COMPLEX z, ANYCL_PART real) {
    return ANYCL_C(new)(z.real + real, z.imag);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(radd)(ANYCL_PART real, ANYCL_COMPLEX z) {
    return ANYCL_C(addr)(z, real);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(sub)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    return ANYCL_C(new)(z.real - w.real, z.imag - w.imag);
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(mulr)(ANYCL_COMPLEX z, ANYCL_PART real) {
    return ANYCL_C(new)(z.real * real, z.imag * real);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(rmul)(ANYCL_PART real, ANYCL_COMPLEX z) {
    return ANYCL_C(mulr)(z, real);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(fma)(ANYCL_COMPLEX z, ANYCL_COMPLEX w,
                                                 ANYCL_COMPLEX term) {
    return ANYCL_C(new)(fma(z.real, w.real, fma(-z.imag, w.imag, term.real)),
                        fma(z.real, w.imag, fma(z.imag, w.real, term.imag)));
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(divider)(ANYCL_COMPLEX z, ANYCL_PART real) {
    return ANYCL_C(new)(z.real / real, z.imag / real);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(divide)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    if (w.imag == 0) return ANYCL_C(divider)(z, w.real);
    ANYCL_PART denominator_;
    const ANYCL_COMPLEX numerator_ = ANYCL_HELPER(smith_fraction)(z, w, &denominator_);
    return ANYCL_C(divider)(numerator_, denominator_);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(rdivide)(ANYCL_PART real, ANYCL_COMPLEX z) {
    return ANYCL_C(divide)(ANYCL_C(fromreal)(real), z);
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(pow)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    if (w.real == 0 && w.imag == 0) return ANYCL_C(fromreal)(1);
    if (z.real == 0 && z.imag == 0 && w.real > 0) return ANYCL_C(fromreal)(0);
    return ANYCL_C(exp)(ANYCL_C(mul)(w, ANYCL_C(log)(z)));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(powr)(ANYCL_COMPLEX z, ANYCL_PART real) {
    const ANYCL_PART angle = real * atan2(z.imag, z.real);
    return ANYCL_C(rmul)(pow(ANYCL_C(abs)(z), real), ANYCL_C(new)(cos(angle), sin(angle)));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(rpow)(ANYCL_PART real, ANYCL_COMPLEX z) {
    return ANYCL_C(pow)(ANYCL_C(fromreal)(real), z);
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(sin)(ANYCL_COMPLEX z) {
    return ANYCL_C(times_minus_i)(ANYCL_C(sinh)(ANYCL_C(times_i)(z)));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(cos)(ANYCL_COMPLEX z) {
    return ANYCL_C(cosh)(ANYCL_C(times_i)(z));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(tan)(ANYCL_COMPLEX z) {
    return ANYCL_C(times_minus_i)(ANYCL_C(tanh)(ANYCL_C(times_i)(z)));
}

// These are the former names of times_i and times_minus_i.
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(turn)(ANYCL_COMPLEX z) { return ANYCL_C(times_i)(z); }
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(unturn)(ANYCL_COMPLEX z) {
    return ANYCL_C(times_minus_i)(z);
}

#undef ANYCL_PART
#undef ANYCL_COMPLEX
#undef ANYCL_C
#undef ANYCL_HELPER
#undef ANYCL_COMPLEX_FUNCTION
