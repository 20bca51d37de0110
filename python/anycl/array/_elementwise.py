"""NumPy's elementwise functions that are no ufuncs, and those that ask about an array's type."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._array import Array
from anycl.array._host import as_arrays, deliver
from anycl.array._protocols import find, implements

implements(np.real)(lambda val: val.real)
implements(np.imag)(lambda val: val.imag)
implements(np.iscomplexobj)(lambda x: x.dtype.kind == "c")
implements(np.isrealobj)(lambda x: x.dtype.kind != "c")
implements(np.iscomplex)(lambda x: x.imag != 0)
implements(np.isreal)(lambda x: x.imag == 0)
implements(np.isposinf)(lambda x: x == np.inf)
implements(np.isneginf)(lambda x: x == -np.inf)
implements(np.astype)(lambda x, dtype, copy=True: x.astype(dtype, copy=copy))
implements(np.can_cast)(lambda from_, to, casting="safe": np.can_cast(from_.dtype, to, casting))


@implements(np.result_type)
def result_type(*operands: Any) -> np.dtype[Any]:
    return np.result_type(*(each.dtype if isinstance(each, Array) else each for each in operands))


@implements(np.empty_like)
def empty_like(
    prototype: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    if isinstance(dtype, list):
        # NumPy would pack the fields, where a device cannot load them. Dask's argmax does this.
        dtype = np.dtype(dtype, align=True)
    return Array(
        prototype.queue or prototype.context,
        prototype.shape if shape is None else shape,
        prototype.dtype if dtype is None else dtype,
        prototype._order() if order in ("K", "A") else order,
        prototype.allocator,
    )


@implements(np.full_like)
def full_like(a: Array, fill_value: Any, *arguments: Any, **keywords: Any) -> Array:
    return empty_like(a, *arguments, **keywords).fill(fill_value)


@implements(np.zeros_like)
def zeros_like(a: Array, *arguments: Any, **keywords: Any) -> Array:
    return full_like(a, 0, *arguments, **keywords)


@implements(np.ones_like)
def ones_like(a: Array, *arguments: Any, **keywords: Any) -> Array:
    return full_like(a, 1, *arguments, **keywords)


@implements(np.copyto)
def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if hasattr(src, "dtype") and not np.can_cast(src.dtype, dst.dtype, casting):
        raise TypeError(f"cannot cast {src.dtype} to {dst.dtype} by the rule {casting!r}")
    dst[...] = src if where is True else _core.where(where, src, dst)


@implements(np.where)
def where(condition: Any, *choices: Any) -> Any:
    if len(choices) not in (0, 2):
        raise ValueError("where takes a condition and either both choices or none")
    return _core.where(condition, *choices) if choices else find(np.nonzero)(condition)


@implements(np.clip)
def clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    lowest = min if a_min is None else a_min
    highest = max if a_max is None else a_max
    if lowest is not None and highest is not None:
        return deliver(_core.clip(a, lowest, highest), out)
    if lowest is not None:
        return np.maximum(a, lowest, out=out)
    return deliver(a.copy(), out) if highest is None else np.minimum(a, highest, out=out)


@implements(np.round, np.around)
def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    """Halves go to the even neighbour."""
    if a.dtype.kind in "iu" and decimals >= 0:
        return deliver(a.copy(), out)
    if a.dtype.kind == "c" and decimals:
        result = a._new_like_me()
        result.real, result.imag = round(a.real, decimals), round(a.imag, decimals)
        return deliver(result, out)
    if decimals == 0:
        return np.rint(a, out=out)
    scale = 10.0 ** abs(decimals)
    result = np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale
    return deliver(result.astype(a.dtype, copy=False), out)


@implements(np.angle)
def angle(z: Array, deg: bool = False) -> Any:
    radians = np.arctan2(z.imag, z.real)
    return np.degrees(radians) if deg else radians


@implements(np.sinc)
def sinc(x: Any) -> Any:
    turned = x * np.pi
    return _core.where(x == 0, 1, np.sin(turned) / turned)


@implements(np.nan_to_num)
def nan_to_num(
    x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    result = x.copy() if copy else x
    if x.dtype.kind in "fc":
        limits = np.finfo(x.dtype)
        for part in (result.real, result.imag) if x.dtype.kind == "c" else (result,):
            masks = np.isnan(part), part == np.inf, part == -np.inf
            part[masks[0]] = nan
            part[masks[1]] = limits.max if posinf is None else posinf
            part[masks[2]] = limits.min if neginf is None else neginf
    return result


@implements(np.isclose)
def isclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    b = b * 1.0 if isinstance(b, Array | int | float | complex) else as_arrays(a, b)[1] * 1.0
    close = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b) | (a == b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


@implements(np.allclose)
def allclose(*arguments: Any, **keywords: Any) -> bool:
    return bool(isclose(*arguments, **keywords).all())


@implements(np.array_equal)
def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    first, second = as_arrays(a1, a2)
    if first.shape != second.shape:
        return False
    equal: Any = first == second
    return bool((equal | np.isnan(first) & np.isnan(second) if equal_nan else equal).all())
