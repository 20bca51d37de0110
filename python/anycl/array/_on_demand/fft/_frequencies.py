"""The frequencies of a spectrum's terms, and their order."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from anycl import _core
from anycl.array._axes import Axes, as_axes
from anycl.array._default_device import DeviceLike, placement_for
from anycl.array._host import as_array, as_scalar, moved_to, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _frequencies(make: Callable[..., Array], n: Any, d: Any, device: Any, dtype: Any) -> Array:
    if not hasattr(n, "__index__"):
        raise ValueError(f"`n` is an integer, but got {n!r}")
    if isinstance(d, Array):
        spacing = moved_to(device, d)
        return make(spacing, index(n), spacing, dtype)
    placement = placement_for(device)
    return make(placement, index(n), as_array(d, placement) if np.ndim(d) else as_scalar(d), dtype)


def fftfreq(
    n: SupportsIndex, d: Any = 1.0, device: DeviceLike = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Returns the frequency of each term of fft(), for `n` samples that are `d` apart.

    `dtype` is the array API's keyword, and float64 by default.
    """
    return _frequencies(_core.fft.fftfreq, n, d, device, dtype)


def rfftfreq(
    n: SupportsIndex, d: Any = 1.0, device: DeviceLike = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Returns the frequency of each term of rfft(), and takes the arguments of fftfreq()."""
    return _frequencies(_core.fft.rfftfreq, n, d, device, dtype)


@implements(np.fft.fftshift)
def fftshift(x: Any, axes: Axes | None = None) -> Array:
    """Moves the term of frequency zero to the middle of the axes, by default of all."""
    return _core.fft.fftshift(on_device(x), as_axes(axes))


@implements(np.fft.ifftshift)
def ifftshift(x: Any, axes: Axes | None = None) -> Array:
    """Undoes fftshift(), from which it differs for an odd length."""
    return _core.fft.ifftshift(on_device(x), as_axes(axes))
