"""NumPy's functions, for arrays on an OpenCL device."""
