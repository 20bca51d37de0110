"""NumPy's functions that pack truth values into bits, and unpack them."""

from __future__ import annotations

from operator import index
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._axes import as_axis
from anycl.array._host import on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.packbits)
def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> Array:
    """Packs each eight booleans or integers along an axis into the bits of a uint8.

    Zeros fill the last byte up. Without an axis, the array is flattened first.
    """
    return _core.arranging.packbits(on_device(a), as_axis(axis), str(bitorder))


@implements(np.unpackbits)
def unpackbits(
    a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Array:
    """Turns each uint8 into its eight bits along an axis, or along the flattened array.

    `count` is the number of bits to return, or if it is negative, to drop from the end.
    """
    count = None if count is None else index(count)
    return _core.arranging.unpackbits(on_device(a), as_axis(axis), count, str(bitorder))
