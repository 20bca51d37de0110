"""NumPy's functions that `anycl.array` does not name, in a package for each subject.

They are imported by `anycl.numpy`, or when NumPy first hands one of them a device array, so that
importing `anycl.array` does not pay for them.
"""

from anycl.array._on_demand import (
    arranging,
    contractions,
    fft,
    linalg,
    output,
    random,
    ranges,
    signal,
    statistics,
    ufuncs,
)
