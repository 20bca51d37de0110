"""Cases for convolution and polynomials."""

OF_ANY_DTYPE = {}

CASES = {}
