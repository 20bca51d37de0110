"""Cases for functions that build, cut and index arrays."""

OF_ANY_DTYPE = {}

CASES = {}
