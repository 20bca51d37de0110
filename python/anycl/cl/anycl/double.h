// Enables double precision in the versions of OpenCL C that need a pragma for it.
#if !defined(__OPENCL_C_VERSION__) || __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
