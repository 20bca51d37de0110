"""Random distributions have no cases here, as their numbers are not NumPy's.

test_distributions.py and test_generators.py test them.
"""

OF_ANY_DTYPE = {}

CASES = {}
