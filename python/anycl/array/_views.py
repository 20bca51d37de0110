"""The part of Array that shows the same memory in another shape or dtype."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from anycl.array._dtypes import is_number
from anycl.array._methods import NumpyMethods
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


class Views(NumpyMethods):
    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Self:
        """A view with this shape if the strides allow one, else a copy. One size may be -1."""
        order = self._order() if order in ("A", "a") else order
        source = self._astype(self.dtype, order) if copy else self
        result = source._reshape(shape[0] if len(shape) == 1 else shape, order)
        if copy is False and self.size and not result._overlaps(self):
            raise ValueError(f"the strides allow no view of the shape {result.shape}")
        return result

    def _axes_in_memory(self) -> list[int]:
        """From the longest stride to the shortest. An axis that does not move passes no other."""
        steps = [abs(step) * (n != 1) for n, step in zip(self.shape, self.strides, strict=True)]
        axes: list[int] = []
        for axis in reversed(range(self.ndim)):
            place = 0
            for position, inner in enumerate(axes):
                if steps[axis] and steps[inner]:
                    if steps[inner] <= steps[axis]:
                        break
                    place = position + 1
            axes.insert(place, axis)
        return axes

    def ravel(self, order: str = "C") -> Self:
        """The elements as one contiguous dimension. It is a view if they are contiguous."""
        if order in ("K", "k"):
            return self._transpose(self._axes_in_memory()).ravel()
        order = self._order() if order in ("A", "a") else order
        dense = self if self._is_contiguous(order) else self._astype(self.dtype, order)
        return dense._reshape(-1, order)

    def transpose(self, *order: Any, axes: Sequence[int] | None = None) -> Self:
        """A view with the axes in this order, by default reversed."""
        return self._transpose(order[0] if len(order) == 1 else order or axes)

    @property
    def T(self) -> Self:
        return self._transpose(None)

    @property
    def mT(self) -> Any:
        return self.swapaxes(-1, -2)

    def view(self, dtype: DTypeLike | None = None) -> Self:
        """The same bytes as another dtype."""
        dtype = self.dtype if dtype is None else np.dtype(dtype)
        if not dtype.isnative and is_number(dtype):
            raise TypeError(f"a device array cannot be viewed in the foreign byte order of {dtype}")
        if dtype.itemsize != self.dtype.itemsize and self._order() == "F":
            return self.T._view(dtype).T
        return self._view(dtype)

    @property
    def real(self) -> Self:
        return self._real()

    @real.setter
    def real(self, value: Any) -> None:
        self._real()[...] = value

    @property
    def imag(self) -> Self:
        return self._imag()

    @imag.setter
    def imag(self, value: Any) -> None:
        if self.dtype.kind != "c":
            raise TypeError(f"an array of {self.dtype} has no imaginary part to set")
        self._imag()[...] = value


def field_view(array: Array, name: str) -> Array:
    """Returns the view that `array[name]` gives."""
    if array.dtype.fields is None:
        raise IndexError(f"an array of {array.dtype} has no fields, so {name!r} is no index")
    if name not in array.dtype.fields:
        raise ValueError(f"there is no field {name!r} in {array.dtype}")
    dtype, offset = array.dtype.fields[name][:2]
    strides = array.strides + np.empty(dtype.shape, dtype.base).strides
    return array._as_strided(array.shape + dtype.shape, strides, offset, dtype.base)


def iterate(array: Array) -> Iterator[Array]:
    """Returns an iterator over the first axis."""
    return map(array.__getitem__, range(len(array)))
