"""NumPy's functions that sort and search. Every sort is stable, whatever `kind` asks for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from anycl import _core
from anycl.array._axes import Axes, as_axes, as_axis
from anycl.array._host import as_arrays, on_device, store_in_out
from anycl.array._indexing import take_along_axis
from anycl.array._registry import implements
from anycl.array._typing import Array

#: These are the names of the fields by which an array of structs is sorted first.
Fields: TypeAlias = str | Sequence[str] | None


def _flatten_if_none(a: Any, axis: int | None) -> tuple[Array, int]:
    array = on_device(a)
    return (array.reshape(-1), 0) if axis is None else (array, index(axis))


def _sorts_by_fields(a: Array, order: Fields) -> bool:
    return order is not None or a.dtype.names is not None


def _argsort_by_fields(a: Array, axis: int, order: Fields) -> Array:
    """Sorts by the fields in `order`, and breaks ties by the others. Only NumPy knows fields."""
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
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: Fields = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Array:
    """Returns the positions from which sort() takes its elements."""
    _check_kind(kind, stable)
    a, axis = _flatten_if_none(a, axis)
    if descending:
        # Reversing twice keeps equal elements in their order.
        positions = argsort(_core.flip(a, axis), axis, order=order)
        return (a.shape[axis] - 1) - _core.flip(positions, axis)  # type: ignore[no-any-return]
    if _sorts_by_fields(a, order):
        return _argsort_by_fields(a, axis, order)
    return _core.argsort(a, axis)


@implements(np.sort)
def sort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: Fields = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Array:
    """Returns a copy that is sorted along an axis, with NaN last. The sort is always stable.

    With `axis=None`, the array is flattened first. `order` names the fields that decide first.
    `descending` is the array API's, and puts NaN first.
    """
    _check_kind(kind, stable)
    a, axis = _flatten_if_none(a, axis)
    if descending:
        return _core.flip(sort(_core.flip(a, axis), axis, order=order), axis).copy(order="C")
    if _sorts_by_fields(a, order):
        return take_along_axis(a, _argsort_by_fields(a, axis, order), axis)
    return _core.sort(a, axis)


@implements(np.lexsort)
def lexsort(keys: Iterable[Any], axis: int = -1) -> Array:
    """Returns the positions that sort by the last key. The key before it breaks ties, and so on."""
    return _core.lexsort(as_arrays(*keys), index(axis))


def _partition_positions(kth: Any, kind: str) -> list[int]:
    if kind != "introselect":
        raise ValueError(f"the only kind of partition is 'introselect', but got {kind!r}")
    positions = np.ravel(kth.get() if isinstance(kth, Array) else kth)
    if positions.size and positions.dtype.kind not in "iu":
        raise TypeError(f"`kth` must hold integers, but got {positions.dtype}")
    return [int(each) for each in positions]


@implements(np.partition)
def partition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Fields = None
) -> Array:
    """Returns a copy in which each position in `kth` holds the element that sort() puts there.

    No greater element comes before it, and no smaller one after it. This costs as much as sort().
    """
    positions = _partition_positions(kth, kind)
    a, axis = _flatten_if_none(a, axis)
    if _sorts_by_fields(a, order):
        _core.check_partition(a, positions, axis)
        return sort(a, axis, order=order)
    return _core.partition_array(a, positions, axis)


@implements(np.argpartition)
def argpartition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Fields = None
) -> Array:
    """Returns the positions from which partition() takes its elements."""
    positions = _partition_positions(kth, kind)
    a, axis = _flatten_if_none(a, axis)
    if _sorts_by_fields(a, order):
        _core.check_partition(a, positions, axis)
        return _argsort_by_fields(a, axis, order)
    return _core.argpartition(a, positions, axis)


@implements(np.median)
def median(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """Returns the middle element in sorted order, or the mean of the two middle ones.

    The result is NaN if an element is. The input is never overwritten.
    """
    return store_in_out(_core.median(on_device(a), as_axes(axis), bool(keepdims)), out, "unsafe")


@implements(np.searchsorted)
def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Array:
    """Returns, for each value in `v`, the position at which inserting it keeps `a` sorted.

    `side` says whether it goes before or after its equals. `sorter` holds positions that sort `a`.
    """
    if side not in ("left", "right"):
        raise ValueError(f"`side` must be 'left' or 'right', but got {side!r}")
    if sorter is None:
        array, values = as_arrays(a, v)
    else:
        array, values, sorter = as_arrays(a, v, sorter)
    return _core.searchsorted(array, values, side == "right", sorter)


@implements(np.digitize)
def digitize(x: Any, bins: Any, right: bool = False) -> Array:
    """Returns the number of each value's bin, where bin i lies between `bins[i - 1]` and `bins[i]`.

    The edges ascend or descend. A bin includes its lower edge, or with `right` its upper edge.
    """
    values, edges = as_arrays(x, bins)
    return _core.digitize(values, edges, bool(right))


@implements(np.isin)
def isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Returns whether each element is among `test_elements`, or with `invert` whether it is not."""
    if kind not in (None, "sort", "table"):
        raise ValueError(f"`kind` must be None, 'sort' or 'table', but got {kind!r}")
    values, members = as_arrays(element, test_elements)
    return values._own(_core.isin(values, members, bool(invert)))


@implements(np.unique)
def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """Returns the distinct elements, or the distinct slices along an axis, in ascending order.

    On request, a tuple adds where each first occurs, which of them each input is, and their counts.
    """
    ar = on_device(ar)
    wanted = bool(return_index), bool(return_inverse), bool(return_counts)
    values, *others = _core.unique(ar, *wanted, bool(equal_nan), as_axis(axis))
    if axis is not None and ar.ndim > 1:
        values = ar._own(values)
    extras = [other for other in others if other is not None]
    return (values, *extras) if extras else values


class UniqueAllResult(NamedTuple):
    """The results of unique_all()."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    """The results of unique_counts()."""

    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    """The results of unique_inverse()."""

    values: Array
    inverse_indices: Array


@implements("unique_all")
def unique_all(x: Any) -> UniqueAllResult:
    """Returns all four results of unique(). Each NaN counts as a distinct value."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


@implements("unique_counts")
def unique_counts(x: Any) -> UniqueCountsResult:
    """Returns the distinct elements and their counts. Each NaN counts as a distinct value."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


@implements("unique_inverse")
def unique_inverse(x: Any) -> UniqueInverseResult:
    """Returns the distinct elements, and which of them each input is. Each NaN is distinct."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


@implements("unique_values")
def unique_values(x: Any) -> Array:
    """Returns the distinct elements. Each NaN counts as a distinct value."""
    values: Array = unique(x, equal_nan=False)
    return values
