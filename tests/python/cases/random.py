"""Cases for random distributions."""

OF_ANY_DTYPE = {}

CASES = {}
