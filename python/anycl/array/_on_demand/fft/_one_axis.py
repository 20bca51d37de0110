"""Fourier transforms along one axis."""

from __future__ import annotations

from typing import Any, SupportsIndex

import numpy as np

from anycl import _core
from anycl.array._on_demand.fft._arguments import Norm, transform_axis
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.fft.fft)
def fft(
    a: Any,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Any = None,
) -> Array:
    """Returns the discrete Fourier transform along an axis.

    The input is cut, or padded with zeros, to the length `n`. `norm` names the direction that
    divides by that length, by default "backward". With "ortho", both divide by its square root.
    """
    return transform_axis(_core.fft.fft, a, n, axis, norm, out)


@implements(np.fft.ifft)
def ifft(
    a: Any,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Any = None,
) -> Array:
    """Undoes fft(), and takes the same arguments."""
    return transform_axis(_core.fft.ifft, a, n, axis, norm, out)


@implements(np.fft.rfft)
def rfft(
    a: Any,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Any = None,
) -> Array:
    """Returns the first `n // 2 + 1` terms of the fft() of real values, which imply the rest."""
    return transform_axis(_core.fft.rfft, a, n, axis, norm, out)


@implements(np.fft.irfft)
def irfft(
    a: Any,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Any = None,
) -> Array:
    """Undoes rfft(), and returns `n` real values. The default is `2 * (m - 1)`, for m terms."""
    return transform_axis(_core.fft.irfft, a, n, axis, norm, out)


@implements(np.fft.hfft)
def hfft(
    a: Any,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Any = None,
) -> Array:
    """Returns the real spectrum of `n` values with Hermitian symmetry, given their first half."""
    return transform_axis(_core.fft.hfft, a, n, axis, norm, out)


@implements(np.fft.ihfft)
def ihfft(
    a: Any,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Any = None,
) -> Array:
    """Undoes hfft(), and returns `n // 2 + 1` values."""
    return transform_axis(_core.fft.ihfft, a, n, axis, norm, out)
