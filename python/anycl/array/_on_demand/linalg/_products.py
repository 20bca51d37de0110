"""The products and views of `numpy.linalg`. Most restrict a function of NumPy's top level."""

from __future__ import annotations

from collections.abc import Iterable
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array import _linear_algebra, _shapes
from anycl.array._host import as_arrays, on_device, store_in_out
from anycl.array._on_demand import contractions
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


@implements(np.linalg.matrix_power)
def matrix_power(a: Any, n: int) -> Array:
    """Multiplies each square matrix by itself `n` times. A negative `n` raises its inverse."""
    matrices, exponent = on_device(a), index(n)
    power = _core.linalg.matrix_power(matrices, exponent, _linear_algebra._allows_tf32.get())
    return matrices if exponent == 1 else power


@implements(np.linalg.multi_dot)
def multi_dot(arrays: Iterable[Any], *, out: Any = None) -> Any:
    """Multiplies matrices in the cheapest order. The first and the last may be vectors."""
    product = _core.linalg.multi_dot(as_arrays(*arrays), _linear_algebra._allows_tf32.get())
    return store_in_out(product, out)


@implements("linalg.matmul")
def matmul(x1: Any, x2: Any, /) -> Any:
    """Multiplies the matrices in the last two axes, as `@` does."""
    return _linear_algebra.matmul(x1, x2)


@implements("linalg.vecdot")
def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    """Returns the dot products of the vectors along an axis, with `x1` conjugated."""
    return _linear_algebra.vecdot(x1, x2, axis=axis)


@implements("linalg.tensordot")
def tensordot(x1: Any, x2: Any, /, *, axes: Any = 2) -> Array:
    """Sums the products over pairs of axes, as numpy.tensordot() does."""
    return _linear_algebra.tensordot(x1, x2, axes)


@implements("linalg.outer")
def outer(x1: Any, x2: Any, /) -> Any:
    """Returns the matrix of all products of two vectors."""
    left, right = as_arrays(x1, x2)
    if left.ndim != 1 or right.ndim != 1:
        raise ValueError(f"outer takes vectors, but got the shapes {left.shape} and {right.shape}")
    return _linear_algebra.outer(left, right)


@implements("linalg.cross")
def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    """Returns the cross products of the vectors of three elements along an axis."""
    left, right = as_arrays(x1, x2)
    lengths = left.shape[axis], right.shape[axis]
    if lengths != (3, 3):
        raise ValueError(
            f"cross takes vectors of 3 elements, but got {lengths[0]} and {lengths[1]}"
        )
    return contractions.cross(left, right, axis=axis)


@implements("linalg.matrix_transpose")
def matrix_transpose(x: Any, /) -> Array:
    """Returns a view in which the last two axes are exchanged."""
    return _shapes.matrix_transpose(x)


@implements("linalg.diagonal")
def diagonal(x: Any, /, *, offset: int = 0) -> Array:
    """Returns a view of a diagonal of each matrix in the last two axes."""
    return _shapes.diagonal(x, offset, -2, -1)


@implements("linalg.trace")
def trace(x: Any, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Any:
    """Sums a diagonal of each matrix in the last two axes."""
    return _linear_algebra.trace(x, offset, -2, -1, dtype)
