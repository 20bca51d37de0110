// This is OpenCL C 1.0, so that every device builds it. Both buffers hold rows of one element for
// each work-item. The built-ins get their arguments at run time, so the driver must link and run
// them.
__kernel void check(__global const uint* input, __global uint* output) {
    const uint i = get_global_id(0);
    const uint row = get_global_size(0);
    output[i] = input[i] * 3u + i;

    const float x = as_float(input[row + i]);
    const float y = as_float(input[2 * row + i]);
    output[1 * row + i] = as_uint(sqrt(x));
    output[2 * row + i] = as_uint(log(x));
    output[3 * row + i] = as_uint(exp(y));
    output[4 * row + i] = as_uint(sin(y));
    output[5 * row + i] = as_uint(pow(x, y));
}
