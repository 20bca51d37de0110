"""NumPy's products and norms."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import normalize_axis_index, normalize_axis_tuple
from anycl.array._array import Array
from anycl.array._host import as_arrays, store_in_out
from anycl.array._protocols import implements


def _operands(x1: Any, x2: Any, out: Any, dtype: Any, casting: Any) -> list[Array]:
    """Those of a ufunc, of which only `out` need be on the device."""
    arrays = as_arrays(x1, x2, out)[:2] if isinstance(out, Array) else as_arrays(x1, x2)
    if dtype is None and casting != "same_kind":
        dtype = _core.demote_if_unsupported(arrays[0], np.result_type(*arrays))
    if dtype is None:
        return arrays
    return [each.astype(dtype, casting=casting, copy=False) for each in arrays]


@implements(np.matmul, "linalg.matmul")
def matmul(
    x1: Any, x2: Any, /, out: Any = None, *, casting: Any = "same_kind", dtype: Any = None
) -> Any:
    left, right = _operands(x1, x2, out, dtype, casting)
    return store_in_out(_core.matmul(left, right), out, casting)


@implements(np.tensordot, "linalg.tensordot")
def tensordot(a: Any, b: Any, axes: Any = 2) -> Array:
    left, right = as_arrays(a, b)
    if not np.iterable(axes):
        axes = range(-operator.index(axes), 0), range(axes)
    of_left, of_right = axes
    of_left = normalize_axis_tuple(of_left, left.ndim)
    of_right = normalize_axis_tuple(of_right, right.ndim)
    summed = [left.shape[axis] for axis in of_left]
    if summed != [right.shape[axis] for axis in of_right]:
        raise ValueError(
            f"the axes {of_left} of the shape {left.shape} do not match "
            f"the axes {of_right} of the shape {right.shape}"
        )

    def as_rows(array: Array, axes: tuple[int, ...]) -> tuple[Array, list[int]]:
        kept = [axis for axis in range(array.ndim) if axis not in axes]
        shape = [array.shape[axis] for axis in kept]
        return array._transpose((*kept, *axes)).reshape(math.prod(shape), math.prod(summed)), shape

    rows, row_shape = as_rows(left, of_left)
    columns, column_shape = as_rows(right, of_right)
    return _core.matmul(rows, columns.T).reshape(row_shape + column_shape)


@implements(np.dot)
def dot(a: Any, b: Any, out: Any = None) -> Any:
    left, right = as_arrays(a, b)
    if left.ndim == 0 or right.ndim == 0:
        return store_in_out(left * right, out)
    if right.ndim <= 2:
        return store_in_out(_core.matmul(left, right), out)
    return store_in_out(tensordot(left, right, (-1, -2)), out)


@implements(np.inner)
def inner(a: Any, b: Any, /) -> Array:
    left, right = as_arrays(a, b)
    return tensordot(left, right, (-1, -1)) if left.ndim and right.ndim else left * right


@implements(np.outer)
def outer(a: Any, b: Any, out: Any = None) -> Any:
    left, right = as_arrays(a, b)
    return store_in_out(left.reshape(-1)[:, None] * right.reshape(-1), out)


@implements(np.vdot)
def vdot(a: Any, b: Any, /) -> Any:
    left, right = as_arrays(a, b)
    return vecdot(left.reshape(-1), right.reshape(-1))


@implements("vecdot", "linalg.vecdot")
def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    axis: int = -1,
    casting: Any = "same_kind",
    dtype: Any = None,
) -> Any:
    left, right = (
        each._transpose(sorted(range(each.ndim), key=normalize_axis_index(axis, each.ndim).__eq__))
        for each in _operands(x1, x2, out, dtype, casting)
    )
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"the vectors have {left.shape[-1]} and {right.shape[-1]} elements")
    return store_in_out(_core.sum_of_products(left, right, -1, None, True), out, casting)


@implements(np.trace)
def trace(
    a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
) -> Any:
    return np.sum(a.diagonal(offset, axis1, axis2), -1, dtype, out)


def _euclidean(x: Array, axes: tuple[int, ...]) -> Any:
    # A float16's square overflows early, so the root is taken before it is rounded.
    squares = _core.sum_of_products(x, x, axes, np.result_type(x.dtype, np.float32), True)
    return np.sqrt(squares.real).astype(x.real.dtype, copy=False)


def _vector_norm(x: Any, order: Any, axis: int) -> Any:
    if isinstance(order, str):
        raise ValueError(f"a vector has no norm of the order {order!r}")
    if order == 0:
        return np.sum(x != 0, axis).astype(x.real.dtype)
    if abs(order) == math.inf:
        return np.max(abs(x), axis, initial=0) if order > 0 else np.min(abs(x), axis)
    return (
        np.sum(abs(x), axis)
        if order == 1
        else np.sum(abs(x) ** float(order), axis) ** float(1 / order)
    )


def _matrix_norm(x: Any, order: Any, rows: int, columns: int) -> Any:
    if order in (2, -2, "nuc"):
        raise TypeError(
            f"the matrix norm of the order {order!r} needs singular values, which have no version "
            "for device arrays; call get() to work on a copy on the host"
        )
    if order not in (1, -1, math.inf, -math.inf):
        raise ValueError(f"a matrix has no norm of the order {order!r}")
    sums = np.sum(abs(x), rows if abs(order) == 1 else columns, keepdims=True)
    return np.max(sums, (rows, columns), initial=0) if order > 0 else np.min(sums, (rows, columns))


@implements(np.linalg.norm)
def norm(x: Array, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = x if x.dtype.kind in "fc" else x * 1.0
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    if len(axes) not in (1, 2) and (ord is not None or axis is not None):
        raise ValueError(f"a norm is taken over one axis or two, but got {len(axes)}")
    if ord is None or ord in ((2,) if len(axes) == 1 else ("fro", "f")):
        result = _euclidean(x, axes)
    else:
        result = _vector_norm(x, ord, *axes) if len(axes) == 1 else _matrix_norm(x, ord, *axes)
    kept = [1 if each in axes else size for each, size in enumerate(x.shape)]
    return result.reshape(kept) if keepdims else result
