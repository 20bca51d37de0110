"""The windows by which a signal is tapered. Each is a symmetric vector on the default device."""

from __future__ import annotations

from anycl import _core
from anycl.array._default_device import placement_for
from anycl.array._typing import Array


def bartlett(M: float) -> Array:
    """Returns a triangle of `M` points, whose ends are zero."""
    return _core.ufuncs.bartlett(placement_for(), float(M))


def hanning(M: float) -> Array:
    """Returns a raised cosine of `M` points, whose ends are zero."""
    return _core.ufuncs.hanning(placement_for(), float(M))


def hamming(M: float) -> Array:
    """Returns a raised cosine of `M` points, whose ends are 0.08."""
    return _core.ufuncs.hamming(placement_for(), float(M))


def blackman(M: float) -> Array:
    """Returns a sum of three cosines at `M` points, which has very low side lobes."""
    return _core.ufuncs.blackman(placement_for(), float(M))


def kaiser(M: float, beta: float) -> Array:
    """Returns Kaiser's window of `M` points. A larger `beta` makes it narrower."""
    return _core.ufuncs.kaiser(placement_for(), float(M), float(beta))
