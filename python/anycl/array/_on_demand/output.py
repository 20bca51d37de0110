"""NumPy's functions that print arrays and write them to files. They download what they need."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl.array import _printing
from anycl.array._host import to_host
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.array2string)
def array2string(a: Any, *arguments: Any, **options: Any) -> str:
    """Returns an array as text. It takes the options of numpy.array2string()."""
    if isinstance(a, Array):
        limits = options.get("threshold"), options.get("edgeitems")
        a, options["threshold"] = _printing.shown_part(a, *limits)
    return np.array2string(a, *arguments, **options)


@implements(np.array_repr)
def array_repr(
    arr: Any,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """Returns an array as `repr()` does."""
    options = max_line_width, precision, suppress_small
    is_on_device = isinstance(arr, Array)
    return _printing.to_repr(arr, *options) if is_on_device else np.array_repr(arr, *options)


@implements(np.array_str)
def array_str(
    a: Any,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """Returns an array as `str()` does."""
    options = max_line_width, precision, suppress_small
    return _printing.to_str(a, *options) if isinstance(a, Array) else np.array_str(a, *options)


@implements(np.save)
def save(file: Any, arr: Any, allow_pickle: bool = True) -> None:
    """Writes an array to a file in NumPy's own format, .npy."""
    np.save(file, to_host(arr), allow_pickle)


def _archive(write: Any, file: Any, arrays: tuple[Any, ...], named: dict[str, Any]) -> None:
    hosts = {
        name: to_host(each) if name != "allow_pickle" else each for name, each in named.items()
    }
    write(file, *map(to_host, arrays), **hosts)


@implements(np.savez)
def savez(file: Any, *args: Any, **kwds: Any) -> None:
    """Writes arrays to a file in NumPy's own format, .npz, under the names of their keywords."""
    _archive(np.savez, file, args, kwds)


@implements(np.savez_compressed)
def savez_compressed(file: Any, *args: Any, **kwds: Any) -> None:
    """Does what savez() does, with compression."""
    _archive(np.savez_compressed, file, args, kwds)


@implements(np.savetxt)
def savetxt(fname: Any, X: Any, *arguments: Any, **options: Any) -> None:
    """Writes a vector or a matrix as text. It takes the options of numpy.savetxt()."""
    np.savetxt(fname, to_host(X), *arguments, **options)
