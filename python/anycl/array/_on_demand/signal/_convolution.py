"""Convolution and correlation of vectors."""

from __future__ import annotations

from operator import index
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._host import as_arrays
from anycl.array._registry import implements
from anycl.array._typing import Array

#: NumPy and the engine's ConvolveMode both number the modes in this order.
_MODES = ("valid", "same", "full")


def _mode_number(mode: str | int) -> int:
    if mode in _MODES:
        return _MODES.index(mode)
    if isinstance(mode, str) or index(mode) not in range(len(_MODES)):
        raise ValueError(f"`mode` is 'valid', 'same' or 'full', but got {mode!r}")
    return index(mode)


@implements(np.convolve)
def convolve(a: Any, v: Any, mode: str | int = "full") -> Array:
    """Returns the sums over j of `a[j] * v[k - j]`, which are added up directly.

    "full" gives every sum, "same" as many as the longer vector has elements, and "valid" those for
    which the vectors overlap completely.
    """
    left, right = as_arrays(a, v)
    return _core.signal.convolve(left, right, _mode_number(mode))


@implements(np.correlate)
def correlate(a: Any, v: Any, mode: str | int = "valid") -> Array:
    """Returns the sums over j of `a[j + k] * conj(v[j])`, with the modes of convolve()."""
    left, right = as_arrays(a, v)
    return _core.signal.correlate(left, right, _mode_number(mode))
