"""Parses the arguments that the transforms share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import index
from typing import Any, Literal, SupportsIndex, TypeAlias

from anycl import _core
from anycl._runtime.errors import warn
from anycl.array._host import as_arrays, on_device, store_in_out
from anycl.array._typing import Array

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Integers: TypeAlias = Iterable[SupportsIndex] | None

#: These are the values of the engine's fft::Norm.
_NORMS = {None: 0, "backward": 0, "ortho": 1, "forward": 2}


def _norm_number(norm: Norm) -> int:
    if norm not in _NORMS:
        raise ValueError(f"`norm` is 'backward', 'ortho' or 'forward', but got {norm!r}")
    return _NORMS[norm]


def _input(a: Any, out: Any) -> Array:
    """A host value goes to the device of `out`, if that has one."""
    return as_arrays(a, out)[0] if isinstance(out, Array) else on_device(a)


def _lengths(s: Iterable[Any], array: Array, axes: list[int] | None, is_to_real: bool) -> list[int]:
    """NumPy 2 still takes two spellings that it has deprecated, and so does this."""
    lengths = list(s)
    if axes is None:
        warn("`s` without `axes` is deprecated; name the axes too", DeprecationWarning)
    if any(length is None for length in lengths):
        warn("None in `s` is deprecated; give the length, or -1", DeprecationWarning)
        if is_to_real and lengths[-1] is None:
            lengths[-1] = 2 * (array.shape[axes[-1] if axes else -1] - 1)
    return [-1 if length is None else index(length) for length in lengths]


def transform_axis(
    transform: Callable[..., Array],
    a: Any,
    n: SupportsIndex | None,
    axis: SupportsIndex,
    norm: Norm,
    out: Any,
) -> Array:
    length = None if n is None else index(n)
    result = transform(_input(a, out), length, index(axis), _norm_number(norm))
    return result if out is None else store_in_out(result, out)


def transform_axes(
    transform: Callable[..., Array], a: Any, s: Integers, axes: Integers, norm: Norm, out: Any
) -> Array:
    array = _input(a, out)
    numbers = None if axes is None else [index(axis) for axis in axes]
    lengths = None if s is None else _lengths(s, array, numbers, transform is _core.fft.irfftn)
    # Without axes, the result is a view of the input.
    result = array._own(transform(array, lengths, numbers, _norm_number(norm)))
    return result if out is None else store_in_out(result, out)
