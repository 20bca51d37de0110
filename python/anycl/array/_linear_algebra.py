"""NumPy's products and norms."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array._axes import Axes, as_axes
from anycl.array._dtypes import is_number
from anycl.array._host import accumulator_for, as_arrays, on_device, store_in_out
from anycl.array._registry import implements
from anycl.array._settings import setting
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

_allows_tf32 = ContextVar("allows_tf32", default=False)


def allow_tf32(allows: bool = True) -> AbstractContextManager[None]:
    """Lets `@`, matmul(), dot(), inner() and tensordot() use TF32 within a `with` block.

    TF32 rounds float32 and complex64 factors to 11 significant bits, and is much faster on tensor
    cores. The sums stay float32. A device without TF32 ignores the choice, which holds only for
    the current thread or asyncio task.
    """
    return setting(_allows_tf32, bool(allows))


def _ufunc_operands(x1: Any, x2: Any, out: Any, dtype: Any, casting: Any) -> list[Array]:
    """Returns both operands on the device, cast as the keywords ask. `out` may name the device."""
    arrays = as_arrays(x1, x2, out)[:2] if isinstance(out, Array) else as_arrays(x1, x2)
    if dtype is None and casting != "same_kind":
        dtype = _core.demote_if_unsupported(arrays[0], np.result_type(*arrays))
    if dtype is None:
        return arrays
    return [each.astype(dtype, casting=casting, copy=False) for each in arrays]


def _product(function: Callable[[Array, Array, bool], Array], a: Any, b: Any) -> Array:
    """A 0-d operand goes through `*`, which also takes vector dtypes and keeps a subclass."""
    left, right = as_arrays(a, b)
    return function(left, right, _allows_tf32.get()) if left.ndim and right.ndim else left * right


@implements(np.matmul)
def matmul(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    casting: str = "same_kind",
    dtype: DTypeLike | None = None,
    allow_tf32: bool | None = None,
) -> Any:
    """Multiplies the matrices in the last two axes, as `@` does. The other axes broadcast.

    `allow_tf32` makes the choice of allow_tf32() for this call alone.
    """
    allows_tf32 = _allows_tf32.get() if allow_tf32 is None else bool(allow_tf32)
    left, right = _ufunc_operands(x1, x2, out, dtype, casting)
    return store_in_out(_core.matmul(left, right, allows_tf32), out, casting)


@implements(np.dot)
def dot(a: Any, b: Any, out: Any = None) -> Any:
    """Sums the products over the last axis of `a` and the last but one of `b`, or its only one.

    For vectors and matrices this is matmul(). A 0-d operand multiplies each element of the other.
    """
    return store_in_out(_product(_core.dot, a, b), out)


@implements(np.inner)
def inner(a: Any, b: Any, /) -> Array:
    """Sums the products over the last axis of both operands."""
    return _product(_core.inner, a, b)


@implements(np.outer)
def outer(a: Any, b: Any, out: Any = None) -> Any:
    """Returns the matrix of all products of two arrays, which are flattened first."""
    left, right = as_arrays(a, b)
    if not is_number(left.dtype) or not is_number(right.dtype):
        # Only the operator multiplies vector dtypes.
        return store_in_out(left.ravel()[:, None] * right.ravel(), out)
    return store_in_out(left._own(_core.outer(left, right)), out)


@implements(np.vdot)
def vdot(a: Any, b: Any, /) -> Array:
    """Returns the dot product of two flattened arrays, with `a` conjugated."""
    left, right = as_arrays(a, b)
    return _core.vdot(left, right)


@implements("vecdot")
def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    axis: int = -1,
    casting: str = "same_kind",
    dtype: DTypeLike | None = None,
) -> Any:
    """Returns the dot products of the vectors along an axis, with `x1` conjugated."""
    left, right = _ufunc_operands(x1, x2, out, dtype, casting)
    return store_in_out(_core.vecdot(left, right, index(axis)), out, casting)


@implements(np.tensordot)
def tensordot(a: Any, b: Any, axes: Any = 2) -> Array:
    """Sums the products over pairs of axes.

    `axes` is a pair, of the axes of `a` and those of `b`, or a count, which stands for so many last
    axes of `a` and first axes of `b`.
    """
    left, right = as_arrays(a, b)
    if not np.iterable(axes):
        return _core.tensordot(left, right, index(axes), _allows_tf32.get())
    left_axes, right_axes = axes
    return _core.tensordot_over(
        left, right, as_axes(left_axes), as_axes(right_axes), _allows_tf32.get()
    )


@implements(np.trace)
def trace(
    a: Any,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Any = None,
) -> Any:
    """Sums the diagonal that lies `offset` places above the main one."""
    a = on_device(a)
    dtype = accumulator_for(a, dtype, out)
    total = _core.trace(a, index(offset), index(axis1), index(axis2), dtype)
    return store_in_out(total, out, "unsafe")


def as_order(order: Any, axis_count: int) -> float | str:
    """Returns the order of a norm as a float, or as one of the names that a matrix's may have."""
    if not isinstance(order, str):
        return float(order)
    if axis_count != 2 or order not in ("fro", "f", "nuc"):
        raise ValueError(f"there is no norm of order {order!r} over {axis_count} of the axes")
    return order


@implements(np.linalg.norm)
def norm(
    x: Any, ord: float | str | None = None, axis: Axes | None = None, keepdims: bool = False
) -> Array:
    """Returns the norms of the vectors along one axis, or of the matrices along two.

    The default is the Euclidean norm of all elements. The matrix norms that need singular values
    (2, -2 and "nuc") use the host's LAPACK.
    """
    array, axes = on_device(x), as_axes(axis)
    axis_count = array.ndim if axes is None else np.size(axes)
    order = None if ord is None else as_order(ord, axis_count)
    if isinstance(order, str):
        return _core.linalg.matrix_norm(array, order, axes or (0, 1), bool(keepdims))
    return _core.norm(array, order, axes, bool(keepdims))
