"""Makes views of an array's memory in another shape or dtype, for the methods of Array."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from anycl.array._dtypes import is_number
from anycl.array._typing import Array

AnyArray = TypeVar("AnyArray", bound=Array)


def axes_in_memory_order(array: Array) -> list[int]:
    """Returns the axes from the largest stride to the smallest, as the order "K" takes them.

    An axis of length 1 or stride 0 keeps its position relative to the others.
    """
    steps = [abs(step) * (n != 1) for n, step in zip(array.shape, array.strides, strict=True)]
    axes: list[int] = []
    for axis in reversed(range(array.ndim)):
        place = 0
        for position, inner in enumerate(axes):
            if steps[axis] and steps[inner]:
                if steps[inner] <= steps[axis]:
                    break
                place = position + 1
        axes.insert(place, axis)
    return axes


def reinterpret(array: AnyArray, dtype: np.dtype[Any]) -> AnyArray:
    """Returns a view of the same bytes as `dtype`. In Fortran order, the first axis is resized."""
    if not dtype.isnative and is_number(dtype):
        raise TypeError(f"a device array cannot be viewed in the foreign byte order of {dtype}")
    if dtype.itemsize != array.dtype.itemsize and array._order() == "F":
        return array.T._view(dtype).T
    return array._view(dtype)


def field_view(array: Array, name: str) -> Array:
    """Returns the view that `array[name]` gives."""
    if array.dtype.fields is None:
        raise IndexError(f"an array of {array.dtype} has no fields, so {name!r} is not an index")
    if name not in array.dtype.fields:
        raise ValueError(f"there is no field {name!r} in {array.dtype}")
    dtype, offset = array.dtype.fields[name][:2]
    strides = array.strides + np.empty(dtype.shape, dtype.base).strides
    return array._as_strided(array.shape + dtype.shape, strides, offset, dtype.base)


def iterate(array: Array) -> Iterator[Array]:
    """Returns an iterator over the first axis."""
    return map(array.__getitem__, range(len(array)))
