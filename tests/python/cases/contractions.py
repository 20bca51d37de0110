"""Cases for einsum and the other products."""

OF_ANY_DTYPE = {}

CASES = {}
