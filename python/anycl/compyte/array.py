"""Strides and dtypes of arrays."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from numpy.lib.stride_tricks import as_strided as as_strided

from anycl._runtime.host_arrays import contiguous_strides, single_precision
from anycl._runtime.numpy_compat import result_type

Strides = tuple[int, ...]


class ArrayIsh(Protocol):
    shape: tuple[int, ...]
    strides: Strides
    dtype: np.dtype[Any]


def c_contiguous_strides(itemsize: int, shape: tuple[int, ...]) -> Strides:
    return contiguous_strides(itemsize, shape, "C")


def f_contiguous_strides(itemsize: int, shape: tuple[int, ...]) -> Strides:
    return contiguous_strides(itemsize, shape, "F")


def equal_strides(strides1: Strides, strides2: Strides, shape: tuple[int, ...]) -> bool:
    """Returns whether both strides give the same layout.

    An axis of length 1 may have any stride.
    """
    return len(strides1) == len(strides2) == len(shape) and (
        0 in shape
        or all(n == 1 or a == b for a, b, n in zip(strides1, strides2, shape, strict=True))
    )


def is_c_contiguous_strides(strides: Strides, itemsize: int, shape: tuple[int, ...]) -> bool:
    return equal_strides(strides, c_contiguous_strides(itemsize, shape), shape)


def is_f_contiguous_strides(strides: Strides, itemsize: int, shape: tuple[int, ...]) -> bool:
    return equal_strides(strides, f_contiguous_strides(itemsize, shape), shape)


class ArrayFlags:
    """Whether an array is contiguous in C order, in Fortran order, or in either (`forc`)."""

    def __init__(self, ary: ArrayIsh) -> None:
        self.c_contiguous = is_c_contiguous_strides(ary.strides, ary.dtype.itemsize, ary.shape)
        self.f_contiguous = is_f_contiguous_strides(ary.strides, ary.dtype.itemsize, ary.shape)
        self.forc = self.c_contiguous or self.f_contiguous

    def __repr__(self) -> str:
        return f"  C_CONTIGUOUS : {self.c_contiguous}\n  F_CONTIGUOUS : {self.f_contiguous}"


def get_common_dtype(obj1: Any, obj2: Any, allow_double: bool) -> np.dtype[Any]:
    """Returns NumPy's dtype for `obj1 + obj2`, in single precision unless `allow_double`."""
    dtype = result_type(getattr(obj1, "dtype", obj1), getattr(obj2, "dtype", obj2))
    return dtype if allow_double else single_precision(dtype)
