// One type of pyopencl-complex.h: ANYCL_COMPLEX, a pair of ANYCL_PART, with functions that ANYCL_C
// names. An `r` in a name stands on the side of the operand that is real.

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

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(mul)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    return ANYCL_C(new)(z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real);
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

// Times i, and divided by i.
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(turn)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(-z.imag, z.real);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(unturn)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(z.imag, -z.real);
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(divider)(ANYCL_COMPLEX z, ANYCL_PART real) {
    return ANYCL_C(new)(z.real / real, z.imag / real);
}
// Smith's method, in which no square overflows.
ANYCL_HEADER_INLINE ANYCL_COMPLEX ANYCL_C(divide)(ANYCL_COMPLEX z, ANYCL_COMPLEX w) {
    if (w.imag == 0) return ANYCL_C(divider)(z, w.real);
    if (fabs(w.real) < fabs(w.imag)) {
        z = ANYCL_C(unturn)(z);
        w = ANYCL_C(unturn)(w);
    }
    const ANYCL_PART ratio = w.imag / w.real;
    return ANYCL_C(divider)(ANYCL_C(new)(z.real + z.imag * ratio, z.imag - z.real * ratio),
                            w.real + w.imag * ratio);
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(rdivide)(ANYCL_PART real, ANYCL_COMPLEX z) {
    return ANYCL_C(divide)(ANYCL_C(fromreal)(real), z);
}

// On the cuts of these two, the sign of a zero chooses the side.
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(sqrt)(ANYCL_COMPLEX z) {
    if (isinf(z.imag)) return ANYCL_C(new)(INFINITY, z.imag);
    if (z.real == 0 && z.imag == 0) return ANYCL_C(new)(0, z.imag);
    const ANYCL_PART larger = sqrt(fabs(z.real) / 2 + hypot(z.real / 2, z.imag / 2));
    const ANYCL_PART smaller = fabs(z.imag) / (2 * larger);
    if (z.real < 0) return ANYCL_C(new)(smaller, copysign(larger, z.imag));
    return ANYCL_C(new)(larger, copysign(smaller, z.imag));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(log)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(log(ANYCL_C(abs)(z)), atan2(z.imag, z.real));
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(exp)(ANYCL_COMPLEX z) {
    const ANYCL_PART size = exp(z.real);
    return ANYCL_C(new)(size * cos(z.imag), z.imag == 0 ? z.imag : size * sin(z.imag));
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

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(sinh)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(sinh(z.real) * cos(z.imag),
                        z.imag == 0 ? z.imag : cosh(z.real) * sin(z.imag));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(cosh)(ANYCL_COMPLEX z) {
    return ANYCL_C(new)(cosh(z.real) * cos(z.imag), z.imag == 0 ? 0 : sinh(z.real) * sin(z.imag));
}
// By the addition theorem, in which nothing overflows.
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(tanh)(ANYCL_COMPLEX z) {
    const ANYCL_PART slope = tanh(z.real);
    const ANYCL_PART tangent = tan(z.imag);
    return ANYCL_C(divide)(ANYCL_C(new)(slope, tangent), ANYCL_C(new)(1, slope * tangent));
}

ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(sin)(ANYCL_COMPLEX z) {
    return ANYCL_C(unturn)(ANYCL_C(sinh)(ANYCL_C(turn)(z)));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(cos)(ANYCL_COMPLEX z) {
    return ANYCL_C(cosh)(ANYCL_C(turn)(z));
}
ANYCL_HEADER_FUNCTION ANYCL_COMPLEX ANYCL_C(tan)(ANYCL_COMPLEX z) {
    return ANYCL_C(unturn)(ANYCL_C(tanh)(ANYCL_C(turn)(z)));
}

#undef ANYCL_PART
#undef ANYCL_COMPLEX
#undef ANYCL_C
