"""Maps NumPy's dtypes to the engine's. Every non-numeric dtype becomes a record with a tag."""

from __future__ import annotations

import _thread
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl.array._errors import HostOnlyError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

#: As in NumPy, a number of one of these types takes the precision of the arrays that it meets.
WEAK_TYPES = (int, float, complex)
_NUMBERS = frozenset("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())
_MOST_RECORDS = 65535

_lock = _thread.allocate_lock()
_tags: dict[np.dtype[Any], int] = {}
_records: list[np.dtype[Any]] = []


def is_number(dtype: np.dtype[Any]) -> bool:
    return f"{dtype.kind}{dtype.itemsize}" in _NUMBERS


def is_native_number(dtype: np.dtype[Any]) -> bool:
    return is_number(dtype) and dtype.isnative


def require_number(dtype: DTypeLike) -> None:
    """Keeps text, dates, objects and structs out of ndarrays, which could only hold their bytes."""
    if not is_number(np.dtype(dtype)):
        raise HostOnlyError(f"a device cannot compute with the dtype {np.dtype(dtype)}")


def refuse_swapped_number(given: DTypeLike) -> None:
    """Whoever asks for the other byte order needs those bytes, which an upload would swap."""
    dtype = np.dtype(given)
    if is_number(dtype) and not dtype.isnative:
        raise HostOnlyError(f"a device cannot hold the byte order of {dtype}")


def require_native_number(dtype: DTypeLike) -> None:
    require_number(dtype)
    refuse_swapped_number(dtype)


def describe(given: DTypeLike) -> np.dtype[Any] | tuple[int, int]:
    """Returns the native dtype for a numeric type, and a record's tag and size for any other."""
    dtype = np.dtype(given)
    if is_number(dtype):
        return np.dtype(dtype.name)
    if dtype.hasobject or dtype.itemsize == 0 or dtype.shape:
        raise HostOnlyError(f"a device array cannot have the dtype {dtype}")
    with _lock:
        if dtype not in _tags:
            if len(_records) == _MOST_RECORDS:
                raise TypeError(f"arrays can have at most {_MOST_RECORDS} different struct types")
            _records.append(dtype)
            _tags[dtype] = len(_records)
        return _tags[dtype], dtype.itemsize


def record_with(tag: int, size: int) -> np.dtype[Any]:
    """Returns the dtype that `describe()` gave this tag. Tag 0 means untyped bytes."""
    return _records[tag - 1] if tag else np.dtype((np.void, size))
