// The steps between neighbouring float16 values, which kernels hold as floats. linked_math.hpp
// explains the form of this file.

VECTORIZABLE T F(half_nextafter)(T from, T to) {
    if (!(from < to || from > to)) return to != to ? to : from;
    if (from == 0) return to > 0 ? 0x1p-24f : -0x1p-24f;
    return anycl_from_half(anycl_half_of_float(from) + ((from < to) == (from > 0) ? 1 : -1));
}

// Unlike that of the wider types, NumPy's spacing of a float16 is always upwards.
VECTORIZABLE T F(half_spacing)(T x) {
    return fabs(x) == INFINITY ? NAN : F(half_nextafter)(x, INFINITY) - x;
}
