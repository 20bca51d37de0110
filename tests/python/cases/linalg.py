"""Cases for matrix factorisations, and what follows from them."""

OF_ANY_DTYPE = {}

CASES = {}
