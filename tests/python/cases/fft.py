"""Cases for Fourier transforms."""

OF_ANY_DTYPE = {}

CASES = {}
