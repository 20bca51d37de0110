// Turns on double precision where that must be asked for.
#if !defined(__OPENCL_C_VERSION__) || __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
