"""Cases for ufuncs' methods and the special functions."""

OF_ANY_DTYPE = {}

CASES = {}
