"""Cases for statistics, set operations and numerical calculus."""

OF_ANY_DTYPE = {}

CASES = {}
