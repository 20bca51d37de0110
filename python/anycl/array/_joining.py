"""NumPy's functions that join, split and repeat arrays."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import normalize_axis_index
from anycl.array._array import Array
from anycl.array._host import as_array, as_arrays, store_in_out
from anycl.array._protocols import implements
from anycl.array._shapes import at_least


def _along(axis: int, index: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, index)


def _typed(arrays: Sequence[Any], out: Any, dtype: Any, casting: Any) -> list[Array]:
    """Each goes straight to the result's dtype, as their common one may hold less."""
    placed = as_arrays(*arrays, out)[:-1] if isinstance(out, Array) else as_arrays(*arrays)
    if out is not None and dtype is not None:
        raise TypeError("only one of `out` and `dtype` can be given")
    if out is not None:
        dtype = out.dtype
    if dtype is not None:
        return [each.astype(dtype, casting=casting, copy=False) for each in placed]
    if casting != "same_kind":
        common = np.result_type(*(each.dtype for each in placed))
        for each in placed:
            if not np.can_cast(each.dtype, common, casting):
                raise TypeError(f"cannot cast {each.dtype} to {common} by the rule {casting!r}")
    return placed


@implements(np.concatenate)
def concatenate(
    arrays: Any,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    parts = _typed(arrays, out, dtype, casting)
    if axis is None:
        parts, axis = [part.reshape(-1) for part in parts], 0
    return store_in_out(_core.concatenate(parts, operator.index(axis)), out, casting)


@implements(np.stack)
def stack(
    arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> Any:
    return store_in_out(
        _core.stack(_typed(arrays, out, dtype, casting), operator.index(axis)), out, casting
    )


@implements(np.vstack)
def vstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    arrays = [at_least(array, 2) for array in as_arrays(*tup)]
    return concatenate(arrays, 0, dtype=dtype, casting=casting)


@implements(np.hstack)
def hstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    arrays = [at_least(array, 1) for array in as_arrays(*tup)]
    return concatenate(arrays, min(arrays[0].ndim - 1, 1), dtype=dtype, casting=casting)


@implements(np.column_stack)
def column_stack(tup: Any) -> Any:
    return concatenate([a if a.ndim > 1 else a.reshape(-1, 1) for a in as_arrays(*tup)], 1)


@implements(np.append)
def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate((arr, values), axis)


@implements(np.array_split)
def array_split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    axis = normalize_axis_index(axis, ary.ndim)
    cuts = indices_or_sections
    if not np.ndim(cuts):
        if cuts < 1:
            raise ValueError(f"there must be at least one section, but got {cuts}")
        size, rest = divmod(ary.shape[axis], operator.index(cuts))
        cuts = [each * size + min(each, rest) for each in range(1, cuts)]
    return [ary[_along(axis, slice(*ends))] for ends in pairwise([None, *cuts, None])]


@implements(np.split)
def split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    if not np.ndim(indices_or_sections) and ary.shape[axis] % indices_or_sections:
        raise ValueError(f"{ary.shape[axis]} elements make no {indices_or_sections} equal sections")
    return array_split(ary, indices_or_sections, axis)


@implements(np.tile)
def tile(A: Array, reps: Any) -> Array:
    counts = [1] * (A.ndim - np.size(reps)) + list(np.ravel(reps))
    result = at_least(A, len(counts))
    for axis, count in enumerate(counts):
        before, size, after = result.shape[:axis], result.shape[axis], result.shape[axis + 1 :]
        stretched = result[_along(axis, None)]._broadcast_to((*before, count, size, *after))
        result = stretched.reshape((*before, count * size, *after))
    return result.astype(result.dtype, "C") if result._overlaps(A) else result


@implements(np.roll)
def roll(a: Array, shift: Any, axis: Any = None) -> Array:
    if axis is None:
        return roll(a.reshape(-1), shift, 0).reshape(a.shape)
    if np.size(axis) == 0:
        return a.copy()
    for places, each in np.broadcast(shift, axis):
        a = _core.roll(
            a, int(places) % max(a.shape[normalize_axis_index(each, a.ndim)], 1), int(each)
        )
    return a


@implements(np.diff)
def diff(a: Array, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    if n and (prepend is not None or append is not None):
        edge = list(a.shape)
        edge[normalize_axis_index(axis, a.ndim)] = 1
        parts = [as_array(part, a) for part in (prepend, a, append) if part is not None]
        a = concatenate([part if part.ndim else part._broadcast_to(edge) for part in parts], axis)
    return _core.diff(a, operator.index(n), operator.index(axis))


@implements(np.pad)
def pad(array: Array, pad_width: Any, mode: str = "constant", constant_values: Any = None) -> Array:
    if mode != "constant" and constant_values is not None:
        raise ValueError(f"the mode {mode!r} takes no `constant_values`")
    widths = np.broadcast_to(pad_width, (array.ndim, 2)).tolist()
    fills = np.broadcast_to(0 if constant_values is None else constant_values, (array.ndim, 2))
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        raise TypeError(f"pad has no mode {mode!r} for device arrays")
    for axis, (width, fill) in enumerate(zip(widths, fills, strict=True)):
        if mode != "constant":
            array = array[_along(axis, np.pad(np.arange(array.shape[axis]), width, mode))]  # type: ignore[call-overload]
            continue
        shapes = [(*array.shape[:axis], size, *array.shape[axis + 1 :]) for size in width]
        ends = [
            Array(array.queue, shape, array.dtype).fill(value)
            for shape, value in zip(shapes, fill, strict=True)
        ]
        array = concatenate((ends[0], array, ends[1]), axis)
    return array
