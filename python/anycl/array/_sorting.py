"""NumPy's functions that sort and search. Every sort is stable, whatever `kind` asks for."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import normalize_axis_index, normalize_axis_tuple
from anycl.array._array import Array
from anycl.array._host import as_arrays, store_in_out
from anycl.array._protocols import implements
from anycl.array._selecting import take_along_axis
from anycl.array._shapes import moveaxis


def _along(a: Array, axis: int | None) -> tuple[Array, int]:
    return (a.reshape(-1), 0) if axis is None else (a, operator.index(axis))


def _fields_order(a: Array, axis: int, order: Any) -> Array:
    """The fields in `order` decide first, and the others break ties."""
    if a.dtype.names is None:
        raise ValueError(f"`order` names fields, but an array of {a.dtype} has none")
    first = [order] if isinstance(order, str) else list(order or ())
    names = first + [name for name in a.dtype.names if name not in first]
    return _core.lexsort([a[name] for name in reversed(names)], axis)


def _check_kind(kind: str | None, stable: bool | None) -> None:
    if kind is not None:
        if stable is not None:
            raise ValueError("only one of `kind` and `stable` can be given")
        np.sort([], kind=kind)  # type: ignore[call-overload]


@implements(np.argsort)
def argsort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
) -> Array:
    _check_kind(kind, stable)
    a, axis = _along(a, axis)
    if order is None and a.dtype.names is None:
        return _core.argsort(a, axis)
    return _fields_order(a, axis, order)


@implements(np.sort)
def sort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
) -> Any:
    _check_kind(kind, stable)
    a, axis = _along(a, axis)
    if order is None and a.dtype.names is None:
        return _core.sort(a, axis)
    return take_along_axis(a, _fields_order(a, axis, order), axis)


@implements(np.lexsort)
def lexsort(keys: Any, axis: int = -1) -> Array:
    return _core.lexsort(as_arrays(*keys), operator.index(axis))


def _check_partition(a: Array, kth: Any, axis: int | None, kind: str) -> None:
    if kind != "introselect":
        raise ValueError(f"the only kind of partition is 'introselect', but got {kind!r}")
    size = a.size if axis is None else a.shape[normalize_axis_index(axis, a.ndim)]
    positions = np.ravel(kth.get() if isinstance(kth, Array) else kth)
    if positions.size and positions.dtype.kind not in "iu":
        raise TypeError(f"`kth` holds positions, but got {positions.dtype}")
    for position in positions.tolist():
        if a.size and not -size <= position < size:
            raise ValueError(f"kth({position}) is out of bounds for {size} elements")


@implements(np.partition)
def partition(
    a: Array, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None
) -> Any:
    _check_partition(a, kth, axis, kind)
    return sort(a, axis, order=order)


@implements(np.argpartition)
def argpartition(
    a: Array, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None
) -> Array:
    _check_partition(a, kth, axis, kind)
    return argsort(a, axis, order=order)


@implements(np.median)
def median(
    a: Array,
    axis: Any = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    axes = normalize_axis_tuple(range(a.ndim) if axis is None else axis, a.ndim)
    kept = [each for each in range(a.ndim) if each not in axes]
    count = math.prod(a.shape[each] for each in axes)
    rows = _core.sort(a.transpose([*kept, *axes]).reshape(*(a.shape[k] for k in kept), count), -1)
    result = rows[..., max(count - 1, 0) // 2 : count // 2 + 1].mean(-1)
    if count and a.dtype.kind in "fc":
        last = rows[..., -1]
        result = _core.where(last != last, last, result)
    if keepdims:
        result = result.reshape([1 if k in axes else size for k, size in enumerate(a.shape)])
    return store_in_out(result, out, "unsafe")


@implements(np.searchsorted)
def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Array:
    if side not in ("left", "right"):
        raise ValueError(f"the side is 'left' or 'right', but got {side!r}")
    array, values, *order = as_arrays(a, v, *([] if sorter is None else [sorter]))
    if order:
        if order[0].shape != array.shape or order[0].dtype.kind not in "iu":
            raise ValueError("`sorter` must hold one position for each element")
        array = array[order[0]]
    return _core.searchsorted(array, values, side == "right")


@implements(np.digitize)
def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    values, edges = as_arrays(x, bins)
    if "c" in (values.dtype.kind, edges.dtype.kind):
        raise TypeError("complex numbers cannot be put in bins")
    if edges.ndim != 1:
        raise ValueError(f"the bins must be a vector, but have the shape {edges.shape}")
    if not (edges[1:] < edges[:-1]).any():
        return _core.searchsorted(edges, values, not right)
    if (edges[1:] > edges[:-1]).any():
        raise ValueError("the bins must either ascend or descend")
    return edges.size - _core.searchsorted(edges[::-1], values, not right)


@implements(np.isin)
def isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Any:
    if kind not in (None, "sort", "table"):
        raise ValueError(f"the kind is None, 'sort' or 'table', but got {kind!r}")
    values, members = as_arrays(element, test_elements)
    if members.size == 0:
        return Array(values.queue, values.shape, bool).fill(bool(invert))
    members = members.reshape(-1)
    are_integers = values.dtype.kind in "iu" and members.dtype.kind in "iu"
    if are_integers and np.result_type(values, members).kind == "f":
        # Their common type would round them. What the values' type cannot hold matches none.
        limits = np.iinfo(values.dtype)
        members = members[(members >= limits.min) & (members <= limits.max)].astype(values.dtype)
        return isin(values, members, invert=invert)
    members = _core.sort(members, 0)
    nearest = members[_core.searchsorted(members[:-1], values, False)]
    return nearest != values if invert else nearest == values


def _unique_along(ar: Array, axis: int) -> tuple[Any, ...]:
    """Each slice gets a number that ascends with it, one column at a time."""
    slices: Any = moveaxis(ar, axis, 0)
    numbers = _core.zeros(ar, len(slices), np.int64, "C")
    for column in slices.reshape(len(slices), math.prod(slices.shape[1:])).T:
        values, _, ranks, _ = _core.unique(column, False, True, False, False)
        numbers = _core.unique(numbers * values.size + ranks, False, True, False, False)[2]
    _, index, inverse, counts = _core.unique(numbers, True, True, True, False)
    return moveaxis(slices[index], 0, axis), index, inverse, counts


@implements(np.unique)
def unique(
    ar: Array,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    wanted = (bool(return_index), bool(return_inverse), bool(return_counts))
    if axis is None or (normalize_axis_index(axis, ar.ndim) == 0 and ar.ndim == 1):
        values, *others = _core.unique(ar, *wanted, bool(equal_nan))
    else:
        values, *others = _unique_along(ar, axis)
    extras = [other for other, is_wanted in zip(others, wanted, strict=True) if is_wanted]
    return (values, *extras) if extras else values


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


@implements("unique_all")
def unique_all(x: Array) -> UniqueAllResult:
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


@implements("unique_counts")
def unique_counts(x: Array) -> UniqueCountsResult:
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


@implements("unique_inverse")
def unique_inverse(x: Array) -> UniqueInverseResult:
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


@implements("unique_values")
def unique_values(x: Array) -> Any:
    return unique(x, equal_nan=False)
