"""Convolution and polynomials."""

from anycl.array._on_demand.signal._convolution import convolve, correlate
from anycl.array._on_demand.signal._polynomials import (
    polyadd,
    polyder,
    polydiv,
    polyint,
    polymul,
    polysub,
    polyval,
    vander,
)

__all__ = [
    "convolve",
    "correlate",
    "polyadd",
    "polyder",
    "polydiv",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "vander",
]
