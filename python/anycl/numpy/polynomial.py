"""NumPy's own module of polynomials, for programs that import it by this path."""

import sys

import numpy.polynomial

sys.modules[__name__] = numpy.polynomial
