"""NumPy's functions that build an array out of others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.errors import warn
from anycl._runtime.host_arrays import Shape
from anycl.array._host import as_arrays, on_device
from anycl.array._manipulation import vstack
from anycl.array._registry import implements
from anycl.array._shapes import diag
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


@implements(np.dstack)
def dstack(tup: Iterable[Any]) -> Array:
    """Joins arrays along axis 2, after atleast_3d()."""
    return _core.arranging.dstack(as_arrays(*tup))


def row_stack(
    tup: Iterable[Any], *, dtype: DTypeLike | None = None, casting: str = "same_kind"
) -> Array:
    """Joins arrays along axis 0. NumPy has deprecated this name for vstack()."""
    warn("row_stack() is deprecated; call vstack()", DeprecationWarning)
    return vstack(tup, dtype=dtype, casting=casting)


def _leaves_of(blocks: Any) -> Iterator[Any]:
    if isinstance(blocks, tuple):
        raise TypeError("only lists can arrange blocks, but got a tuple")
    if isinstance(blocks, list):
        for part in blocks:
            yield from _leaves_of(part)
    else:
        yield blocks


def _with_leaves(blocks: Any, leaves: Iterator[Array]) -> Array | list[Any]:
    is_list = isinstance(blocks, list)
    return [_with_leaves(part, leaves) for part in blocks] if is_list else next(leaves)


@implements(np.block)
def block(arrays: Any) -> Array:
    """Assembles an array from nested lists of blocks, as in `block([[a, b], [c, d]])`.

    The innermost lists are joined along the last axis, and those around them along the one before.
    """
    return _core.arranging.block(_with_leaves(arrays, iter(as_arrays(*_leaves_of(arrays)))))


@implements(np.resize)
def resize(a: Any, new_shape: Shape) -> Array:
    """Fills a new shape with the elements in C order, which are repeated or cut off as needed."""
    return _core.arranging.resize(on_device(a), new_shape)


@implements(np.diagflat)
def diagflat(v: Any, k: int = 0) -> Array:
    """Returns a new matrix with the flattened array on diagonal `k`."""
    array = on_device(v)
    return array._own(diag(array.reshape(-1), k))
