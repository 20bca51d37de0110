"""NumPy's own module of masked arrays, for programs that import it by this path."""

import sys

import numpy.ma

sys.modules[__name__] = numpy.ma
