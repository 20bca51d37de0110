"""NumPy's own module of exceptions and warnings, for programs that import it by this path."""

import sys

import numpy.exceptions

sys.modules[__name__] = numpy.exceptions
