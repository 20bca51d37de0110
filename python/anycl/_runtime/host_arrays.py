"""NumPy arrays over memory that OpenCL owns."""

from __future__ import annotations

import _thread
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsIndex, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Order: TypeAlias = Literal["C", "F"]


class HasBufferInterface(Protocol):
    """Host memory: a NumPy array or scalar, bytes, a memoryview and the like."""


def to_tuple(shape: Shape) -> tuple[int, ...]:
    sizes: Any = shape if np.iterable(shape) else (shape,)
    return tuple(map(index, sizes))


def contiguous_strides(itemsize: int, shape: Sequence[int], order: str) -> tuple[int, ...]:
    if order not in ("C", "F"):
        raise ValueError(f"order is 'C' or 'F', but got {order!r}")
    strides = []
    for length in shape if order == "F" else reversed(shape):
        strides.append(itemsize)
        itemsize *= max(length, 1)
    return tuple(strides if order == "F" else reversed(strides))


_interface_lock = _thread.RLock()


class Layout:
    """The shape, dtype and strides of an array, and the `size` in bytes that it spans."""

    def __init__(
        self, shape: Shape, dtype: DTypeLike, order: str = "C", strides: Shape | None = None
    ) -> None:
        dtype = np.dtype(dtype)
        if dtype.hasobject:
            raise TypeError("OpenCL's memory cannot hold Python objects")
        self.dtype = dtype.base
        self.shape = to_tuple(shape) + dtype.shape
        if strides is None:
            self.strides = contiguous_strides(self.dtype.itemsize, self.shape, order)
        else:
            self.strides = to_tuple(strides)
        if len(self.strides) != len(self.shape) or min(self.shape + self.strides, default=0) < 0:
            raise ValueError(f"no array has the shape {self.shape} and the strides {self.strides}")
        last = sum((n - 1) * step for n, step in zip(self.shape, self.strides, strict=True))
        self.size = 0 if 0 in self.shape else last + self.dtype.itemsize

    def array_at(self, address: int, owner: Any) -> NDArray[Any]:
        """Returns a NumPy array over the memory at `address`.

        Its `base` is `owner`, which keeps the memory alive.
        """
        if not address:
            return np.empty(self.shape, self.dtype)
        # NumPy makes the object that has the interface the base. Left there, the interface would
        # let a Buffer pass for host memory.
        with _interface_lock:
            owner.__array_interface__ = {
                "version": 3,
                "data": (address, False),
                "shape": self.shape,
                "strides": self.strides,
                "typestr": self.dtype.str,
                "descr": self.dtype,
            }
            try:
                return np.asarray(owner)
            finally:
                del owner.__array_interface__


def single_precision(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Returns float32 for float64, complex64 for complex128, and any other dtype as it is."""
    return np.dtype({"float64": "float32", "complex128": "complex64"}.get(dtype.name, dtype))
