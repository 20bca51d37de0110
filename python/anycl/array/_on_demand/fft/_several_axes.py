"""Fourier transforms along several axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._on_demand.fft._arguments import Integers, Norm, transform_axes
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.fft.fftn)
def fftn(
    a: Any, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Any = None
) -> Array:
    """Applies fft() along several axes, by default along all.

    `s` has the length `n` for each of them, where -1 stands for the input's length.
    """
    return transform_axes(_core.fft.fftn, a, s, axes, norm, out)


@implements(np.fft.ifftn)
def ifftn(
    a: Any, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Any = None
) -> Array:
    """Undoes fftn(), and takes the same arguments."""
    return transform_axes(_core.fft.ifftn, a, s, axes, norm, out)


@implements(np.fft.rfftn)
def rfftn(
    a: Any, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Any = None
) -> Array:
    """Applies rfft() along the last of the axes, and fft() along the others."""
    return transform_axes(_core.fft.rfftn, a, s, axes, norm, out)


@implements(np.fft.irfftn)
def irfftn(
    a: Any, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Any = None
) -> Array:
    """Undoes rfftn(). `s` is the shape of the result along the axes, which an odd length needs."""
    return transform_axes(_core.fft.irfftn, a, s, axes, norm, out)


@implements(np.fft.fft2)
def fft2(
    a: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Any = None
) -> Array:
    """Works as fftn() does, by default along the last two axes."""
    return fftn(a, s, axes, norm, out)


@implements(np.fft.ifft2)
def ifft2(
    a: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Any = None
) -> Array:
    """Works as ifftn() does, by default along the last two axes."""
    return ifftn(a, s, axes, norm, out)


@implements(np.fft.rfft2)
def rfft2(
    a: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Any = None
) -> Array:
    """Works as rfftn() does, by default along the last two axes."""
    return rfftn(a, s, axes, norm, out)


@implements(np.fft.irfft2)
def irfft2(
    a: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Any = None
) -> Array:
    """Works as irfftn() does, by default along the last two axes."""
    return irfftn(a, s, axes, norm, out)
