"""NumPy's functions that join, split, repeat and shift arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import normalize_axis_index
from anycl.array._arguments import as_integers, as_promoted_arrays, on_device_with, on_host
from anycl.array._axes import Axes, as_axis
from anycl.array._host import as_array, as_arrays, store_in_out
from anycl.array._padding import pad as pad
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _cast_parts(arrays: Iterable[Any], out: Any, dtype: Any, casting: Any) -> list[Array]:
    """Casts each array straight to a requested dtype, as their common dtype may be less exact."""
    parts = as_arrays(*arrays, out)[:-1] if isinstance(out, Array) else as_arrays(*arrays)
    if out is not None and dtype is not None:
        raise TypeError("only one of `out` and `dtype` can be given")
    if out is not None:
        dtype = out.dtype
    if dtype is not None:
        return [part.astype(dtype, casting=casting, copy=False) for part in parts]
    if casting != "same_kind":
        common = np.result_type(*(part.dtype for part in parts))
        for part in parts:
            if not np.can_cast(part.dtype, common, casting):
                raise TypeError(f"cannot cast {part.dtype} to {common} by the rule {casting!r}")
    return parts


def _joined_slices(array: Array, axis: int) -> Array:
    """Joins the slices along axis 0 by a reshape, as they may be too many to copy one by one."""
    along = normalize_axis_index(axis, array.ndim - 1)
    shape = list(array.shape[1:])
    shape[along] *= len(array)
    return _core.moveaxis(array, 0, along).reshape(shape)


@implements(np.concatenate)
def concatenate(
    arrays: Iterable[Any],
    /,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Any:
    """Joins arrays along an existing axis. With `axis=None`, they are flattened first."""
    if axis is None:
        arrays, axis = [part.reshape(-1) for part in as_promoted_arrays(*arrays)], 0
    elif isinstance(arrays, Array) and arrays.ndim > 1 and len(arrays):
        arrays = [_joined_slices(arrays, axis)]
    parts = _cast_parts(arrays, out, dtype, casting)
    return store_in_out(_core.concatenate(parts, index(axis)), out, casting)


@implements(np.stack)
def stack(
    arrays: Iterable[Any],
    axis: int = 0,
    out: Any = None,
    *,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Any:
    """Joins arrays of one shape along a new axis."""
    parts = _cast_parts(arrays, out, dtype, casting)
    return store_in_out(_core.stack(parts, index(axis)), out, casting)


@implements(np.vstack)
def vstack(
    tup: Iterable[Any], *, dtype: DTypeLike | None = None, casting: str = "same_kind"
) -> Array:
    """Joins arrays along axis 0. A vector counts as a row."""
    return _core.vstack(_cast_parts(tup, None, dtype, casting))


@implements(np.hstack)
def hstack(
    tup: Iterable[Any], *, dtype: DTypeLike | None = None, casting: str = "same_kind"
) -> Array:
    """Joins arrays along axis 1, or vectors end to end."""
    return _core.hstack(_cast_parts(tup, None, dtype, casting))


@implements(np.column_stack)
def column_stack(tup: Iterable[Any]) -> Array:
    """Joins arrays along axis 1. A vector counts as a column."""
    return _core.column_stack(as_arrays(*tup))


@implements(np.append)
def append(arr: Any, values: Any, axis: int | None = None) -> Array:
    """Joins two arrays along an axis. Without an axis, both are flattened first."""
    first, second = as_arrays(arr, values)
    return _core.append(first, second, as_axis(axis))


def _split(
    into_sections: Callable[[Array, int, int], list[Array]], ary: Any, cuts: Any, axis: int
) -> list[Array]:
    """Splits by `into_sections` if `cuts` is a number, and otherwise at the positions in `cuts`."""
    array, cuts = on_device_with(ary, cuts), on_host(cuts)
    if np.ndim(cuts):
        parts = _core.split_at(array, cuts, index(axis))
    elif cuts == 0 and into_sections is _core.split:
        raise ZeroDivisionError("an axis cannot be split into 0 sections")
    else:
        parts = into_sections(array, int(cuts) if cuts % 1 == 0 else cuts, index(axis))
    return [array._own(part) for part in parts]


@implements(np.split)
def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Splits an axis into views, either of equal length or at the given positions."""
    return _split(_core.split, ary, indices_or_sections, axis)


@implements(np.array_split)
def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Splits as split() does, but makes the first sections one longer if there is a remainder."""
    return _split(_core.array_split, ary, indices_or_sections, axis)


@implements(np.tile)
def tile(A: Any, reps: Any) -> Array:
    """Repeats the whole array along each axis, as often as `reps` says for that axis."""
    array = on_device_with(A, reps)
    return array._own(_core.tile(array, np.ravel(on_host(reps)).tolist()))


@implements(np.repeat)
def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    """Repeats each element along an axis, by one count for all or by a count for each.

    Without an axis, the array is flattened first.
    """
    array = on_device_with(a, repeats)
    if isinstance(repeats, int | np.integer):
        return _core.repeat(array, int(repeats), as_axis(axis))
    counts = as_integers(repeats, array)
    result = _core.repeat(array, counts, as_axis(axis))
    return array._own(result) if counts.size > 1 else result


@implements(np.roll)
def roll(a: Any, shift: Any, axis: Axes | None = None) -> Array:
    """Shifts the elements along the given axes, or along the flattened array, with wraparound."""
    a = on_device_with(a, shift)
    pairs: list[Any] = list(np.broadcast(on_host(shift), 0 if axis is None else axis))  # type: ignore[arg-type]
    # The length of each axis divides the size, so this only makes each shift fit an int64.
    shifts = [int(places) % max(a.size, 1) for places, _ in pairs]
    if axis is None:
        return _core.roll_flat(a, sum(shifts))
    result = _core.roll(a, shifts, [each for _, each in pairs])
    return result if pairs else a._own(result)


@implements(np.diff)
def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """Subtracts each element from the next along an axis, `n` times over.

    `prepend` and `append` are joined to the array first.
    """
    a = on_device_with(a, prepend, append)
    first, last = (None if end is None else as_array(end, a) for end in (prepend, append))
    return _core.diff(a, index(n), index(axis), first, last)
