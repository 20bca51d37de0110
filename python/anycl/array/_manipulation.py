"""NumPy's functions that join, split, repeat and pad arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array._axes import Axes, as_axis
from anycl.array._dtypes import is_number
from anycl.array._host import as_array, as_arrays, as_value, store_in_out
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


@implements(np.concatenate)
def concatenate(
    arrays: Iterable[Any],
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
) -> Any:
    """Joins arrays along an existing axis. With `axis=None`, they are flattened first."""
    parts = _cast_parts(arrays, out, dtype, casting)
    if axis is None:
        parts, axis = [part.reshape(-1) for part in parts], 0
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
    into_sections: Callable[[Array, int, int], list[Array]], array: Array, cuts: Any, axis: int
) -> list[Array]:
    """Splits by `into_sections` if `cuts` is a number, and otherwise at the positions in `cuts`."""
    if np.ndim(cuts):
        parts = _core.split_at(array, cuts, index(axis))
    else:
        parts = into_sections(array, index(cuts), index(axis))
    return [array._own(part) for part in parts]


@implements(np.split)
def split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Splits an axis into views, either of equal length or at the given positions."""
    if not np.ndim(indices_or_sections) and indices_or_sections == 0:
        raise ZeroDivisionError("an axis cannot be split into 0 sections")
    return _split(_core.split, ary, indices_or_sections, axis)


@implements(np.array_split)
def array_split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Splits as split() does, but makes the first sections one longer if there is a remainder."""
    return _split(_core.array_split, ary, indices_or_sections, axis)


@implements(np.tile)
def tile(A: Array, reps: Any) -> Array:
    """Repeats the whole array along each axis, as often as `reps` says for that axis."""
    return A._own(_core.tile(A, np.ravel(reps).tolist()))


@implements(np.repeat)
def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    """Repeats each element along an axis, by one count for all or by a count for each.

    Without an axis, the array is flattened first.
    """
    array = as_array(a, repeats)
    if not isinstance(repeats, Array):
        host = np.asarray(repeats)
        if host.shape in ((), (1,)) and host.dtype.kind in "biu":
            return _core.repeat(array, host.item(), as_axis(axis))
        # An empty list has no dtype of its own.
        repeats = as_array(host if host.size else host.astype(np.int64), array)
    result = _core.repeat(array, repeats, as_axis(axis))
    return array._own(result) if repeats.size > 1 else result


@implements(np.pad)
def pad(array: Array, pad_width: Any, mode: str = "constant", constant_values: Any = None) -> Array:
    """Adds elements before and after the array along each axis.

    The modes are "constant", "edge", "wrap", "reflect" and "symmetric".
    """
    if mode != "constant" and constant_values is not None:
        raise ValueError(f"the mode {mode!r} takes no `constant_values`")
    sides = (array.ndim, 2)
    widths = [[index(each) for each in pair] for pair in np.broadcast_to(pad_width, sides).tolist()]
    if mode != "constant":
        return array._own(_core.pad(array, widths, str(mode), []))
    given = np.broadcast_to(0 if constant_values is None else constant_values, sides)
    # The engine converts between numbers. NumPy converts the rest, such as a number to a struct.
    are_numbers = is_number(given.dtype) and is_number(array.dtype)
    constants = [each if are_numbers else as_value(each, array) for each in given.flat]
    return _core.pad(array, widths, mode, constants)


@implements(np.roll)
def roll(a: Array, shift: Any, axis: Axes | None = None) -> Array:
    """Shifts the elements along the given axes, or along the flattened array, with wraparound."""
    pairs: list[Any] = list(np.broadcast(shift, 0 if axis is None else axis))  # type: ignore[arg-type]
    # The length of each axis divides the size, so this only makes each shift fit an int64.
    shifts = [int(places) % max(a.size, 1) for places, _ in pairs]
    if axis is None:
        return _core.roll_flat(a, sum(shifts))
    result = _core.roll(a, shifts, [each for _, each in pairs])
    return result if pairs else a._own(result)


@implements(np.diff)
def diff(a: Array, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """Subtracts each element from the next along an axis, `n` times over.

    `prepend` and `append` are joined to the array first.
    """
    first, last = (None if end is None else as_array(end, a) for end in (prepend, append))
    return _core.diff(a, index(n), index(axis), first, last)
