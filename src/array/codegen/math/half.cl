// Converts between float16 bits and floats in integer arithmetic, which CPUs vectorise and no
// driver gets wrong.

ANYCL_FUNCTION float anycl_from_half(ushort bits) {
    const uint size = bits & 0x7FFF;
    const uint normal = (size << 13) + (size >= 0x7C00 ? 0x70000000 : 0x38000000);
    const float value = size < 0x400 ? size * 0x1p-24f : as_float(normal);
    return as_float(as_uint(value) | (uint)(bits & 0x8000) << 16);
}

// Rounds to nearest, with ties to even.
ANYCL_FUNCTION ushort anycl_half_of_float(float value) {
    const uint size = as_uint(value) & 0x7FFFFFFF;
    // The ulp of 0.5f equals that of a subnormal float16, so the addition does the rounding.
    const uint subnormal = as_uint(as_float(size) + 0.5f) - as_uint(0.5f);
    const uint normal = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
    const uint finite = size < 0x38800000 ? subnormal : min(normal, 0x7C00u);
    return (as_uint(value) >> 16 & 0x8000) | (size > 0x7F800000 ? 0x7E00 : finite);
}

#ifdef cl_khr_fp64
// The conversion to float rounds to odd, which avoids an error from double rounding.
ANYCL_FUNCTION ushort anycl_half_of_double(double value) {
    const float near = (float)value;
    const uint towards_zero = as_uint(near) - (fabs((double)near) > fabs(value));
    return anycl_half_of_float(as_float(towards_zero | (near != value)));
}
#endif
