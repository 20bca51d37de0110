"""Device arrays as the chunks of a Dask array. This module alone needs Dask."""

from __future__ import annotations

from typing import Any

import numpy as np

import anycl.array as cla

try:
    import dask.array as da
except ModuleNotFoundError as error:
    error.add_note("anycl.dask needs Dask: pip install 'dask[array,distributed]'")
    raise

__all__ = ["to_device", "to_host"]

da.register_chunk_type(cla.Array)


def _require_dask(array: object) -> None:
    if not isinstance(array, da.Array):
        raise TypeError(
            f"this takes a Dask array, but got {type(array).__module__}."
            f"{type(array).__name__}; make one with dask.array.from_array()"
        )


def _upload(chunk: Any) -> cla.Array:
    if isinstance(chunk, np.ma.MaskedArray):
        raise TypeError("a device array has no mask; call dask.array.ma.filled() first")
    return chunk if isinstance(chunk, cla.Array) else cla.to_device(cla.default_queue(), chunk)


def to_device(array: da.Array) -> da.Array:
    """Returns the same array with each chunk on the default device of the worker that holds it."""
    _require_dask(array)
    return array.map_blocks(_upload, meta=_upload(array._meta))


def to_host(array: da.Array) -> da.Array:
    """Returns the same array with NumPy arrays as chunks."""
    _require_dask(array)
    return array.map_blocks(np.asarray, meta=np.empty((0,) * array.ndim, array.dtype))
