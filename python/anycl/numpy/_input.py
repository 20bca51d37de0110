"""Reads arrays from files, bytes and iterators. NumPy parses them, and the result is uploaded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from anycl.array._default_device import DeviceLike, queue_for
from anycl.array._dtypes import is_number
from anycl.numpy._conversion import device_of, from_host

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _uploaded(loaded: Any, device: DeviceLike) -> Any:
    """Uploads an array, or each of a list of them. What is not numbers stays on the host."""
    if isinstance(loaded, list):
        return [_uploaded(each, device) for each in loaded]
    is_storable = isinstance(loaded, np.ndarray) and is_number(loaded.dtype)
    return from_host(loaded, device) if is_storable else loaded


class NpzFile(Mapping[str, Any]):
    """The arrays of a .npz file by their names. Each is read and uploaded when it is asked for."""

    def __init__(self, archive: Any, device: DeviceLike) -> None:
        self._archive = archive
        self._queue = queue_for(device)
        self.files: list[str] = archive.files

    def __getitem__(self, name: str) -> Any:
        return _uploaded(self._archive[name], self._queue)

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return repr(self._archive)

    def close(self) -> None:
        """Closes the file."""
        self._archive.close()


def load(
    file: Any, mmap_mode: Any = None, *arguments: Any, device: DeviceLike = None, **options: Any
) -> Any:
    """Reads a .npy or .npz file. It takes the options of numpy.load().

    An array of text, dates, structs or objects stays on the host.
    """
    if mmap_mode not in (None, "r", "c"):
        raise ValueError(f"a device array cannot write through to a file, as {mmap_mode!r} asks")
    loaded = np.load(file, mmap_mode, *arguments, **options)
    if isinstance(loaded, np.lib.npyio.NpzFile):
        return NpzFile(loaded, device)
    return _uploaded(loaded, device) if isinstance(loaded, np.ndarray) else loaded


def loadtxt(fname: Any, *arguments: Any, like: Any = None, **options: Any) -> Any:
    """Reads a table of text. It takes the options of numpy.loadtxt()."""
    return _uploaded(np.loadtxt(fname, *arguments, **options), device_of(like))


def genfromtxt(fname: Any, *arguments: Any, like: Any = None, **options: Any) -> Any:
    """Reads a table of text that may have gaps. It takes the options of numpy.genfromtxt()."""
    if options.get("usemask"):
        raise TypeError("a device array has no mask, so genfromtxt() takes no `usemask`")
    return _uploaded(np.genfromtxt(fname, *arguments, **options), device_of(like))


def fromfile(
    file: Any,
    dtype: DTypeLike = float,
    count: int = -1,
    sep: str = "",
    offset: int = 0,
    *,
    like: Any = None,
) -> Any:
    """Reads a vector from a file of bytes, or with `sep` of text."""
    return _uploaded(np.fromfile(file, dtype, count, sep, offset), device_of(like))


def frombuffer(
    buffer: Any, dtype: DTypeLike = float, count: int = -1, offset: int = 0, *, like: Any = None
) -> Any:
    """Copies a vector from host bytes. Unlike NumPy's, it does not share their memory."""
    return _uploaded(np.frombuffer(buffer, dtype, count, offset), device_of(like))


def fromiter(iter: Iterable[Any], dtype: DTypeLike, count: int = -1, *, like: Any = None) -> Any:
    """Makes an array of the items of an iterable."""
    return _uploaded(np.fromiter(iter, dtype, count), device_of(like))


def fromstring(
    string: str | bytes, dtype: DTypeLike = float, count: int = -1, *, sep: str, like: Any = None
) -> Any:
    """Parses a vector from text, in which `sep` parts the numbers."""
    return _uploaded(np.fromstring(string, dtype, count, sep=sep), device_of(like))
