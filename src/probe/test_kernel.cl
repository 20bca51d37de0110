// OpenCL C 1.0, so that every device builds it. Each result depends on its input and its position.
__kernel void check(__global const uint* input, __global uint* output) {
    const uint i = get_global_id(0);
    output[i] = input[i] * 3u + i;
}
