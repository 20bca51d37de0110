"""NumPy's elementwise functions that are no ufuncs, and those that ask about an array's type."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime import numpy_compat
from anycl.array._array import Array
from anycl.array._host import apply_subok, as_array, as_arrays, as_mask, store_in_out
from anycl.array._protocols import find, implements

implements(np.real)(lambda val: val.real)
implements(np.imag)(lambda val: val.imag)
implements(np.iscomplexobj)(lambda x: x.dtype.kind == "c")
implements(np.isrealobj)(lambda x: x.dtype.kind != "c")
implements(np.iscomplex)(lambda x: x.imag != 0)
implements(np.isreal)(lambda x: x.imag == 0)
implements("astype")(lambda x, dtype, *, copy=True: x.astype(dtype, copy=copy))
implements(np.can_cast)(lambda from_, to, casting="safe": np.can_cast(from_.dtype, to, casting))


@implements(np.result_type)
def result_type(*operands: Any) -> np.dtype[Any]:
    given = (each.dtype if isinstance(each, Array) else each for each in operands)
    return numpy_compat.result_type(*given)


def _is_infinity(x: Array, infinity: float) -> Any:
    if x.dtype.kind == "c":
        raise TypeError("a complex infinity has no sign")
    return x == infinity if x.dtype.kind == "f" else np.isinf(x)


implements(np.isposinf)(lambda x: _is_infinity(x, np.inf))
implements(np.isneginf)(lambda x: _is_infinity(x, -np.inf))


@implements(np.empty_like)
def empty_like(
    prototype: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    if isinstance(dtype, list):
        # NumPy would pack the fields, where a device cannot load them. Dask's argmax does this.
        dtype = np.dtype(dtype, align=True)
    sizes = prototype.shape if shape is None else np.ravel(shape).tolist()
    order = (order or "K").upper()
    axes = list(range(len(sizes)))
    if order == "K" and len(sizes) == prototype.ndim and not prototype.flags.forc:
        axes.sort(key=lambda axis: -abs(prototype.strides[axis]))
    elif order == "A" or (order == "K" and len(sizes) == prototype.ndim):
        order = prototype._order()
    result = Array(
        prototype.queue or prototype.context,
        [sizes[axis] for axis in axes],
        prototype.dtype if dtype is None else dtype,
        "C" if order == "K" else order,
        prototype.allocator,
    )
    return apply_subok(subok, prototype._own(result._transpose(np.argsort(axes))))


@implements(np.full_like)
def full_like(
    a: Array,
    fill_value: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
) -> Array:
    return empty_like(a, dtype, order, subok, shape).fill(fill_value)


@implements(np.zeros_like)
def zeros_like(
    a: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    return full_like(a, 0, dtype, order, subok, shape)


@implements(np.ones_like)
def ones_like(
    a: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    return full_like(a, 1, dtype, order, subok, shape)


@implements(np.copyto)
def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if not isinstance(dst, Array):
        source, mask = (each.get() if isinstance(each, Array) else each for each in (src, where))
        numpy_compat.copy_to(dst, source, casting, mask)
        return
    if not isinstance(src, Array):
        # NumPy knows its rules for lists and Python's numbers.
        converted = np.empty(np.shape(src), dst.dtype)
        numpy_compat.copy_to(converted, src, casting)
        src = converted
    elif not np.can_cast(src.dtype, dst.dtype, casting):
        raise TypeError(f"cannot cast {src.dtype} to {dst.dtype} by the rule {casting!r}")
    if where is not True:
        src = _core.where(as_mask(where, dst, dst.shape), src.astype(dst.dtype, copy=False), dst)
    dst[...] = src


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
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise ValueError("clip takes either `a_min` and `a_max`, or `min` and `max`")
    lowest = min if a_min is None else a_min
    highest = max if a_max is None else a_max
    if hasattr(a, "dtype") and a.dtype.kind in "iu":
        # A bound that the type cannot hold clips nothing if it lies on its own side.
        limits = np.iinfo(a.dtype)
        lowest = None if type(lowest) is int and lowest <= limits.min else lowest
        highest = None if type(highest) is int and highest >= limits.max else highest
    if lowest is not None and highest is not None:
        return store_in_out(_core.clip(a, lowest, highest), out)
    if lowest is not None:
        return np.maximum(a, lowest, out=out)
    return store_in_out(a.copy(), out) if highest is None else np.minimum(a, highest, out=out)


@implements(np.round, np.around)
def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    """Halves go to the even neighbour."""
    decimals = operator.index(decimals)
    if a.dtype.kind == "b" and decimals:
        raise TypeError("booleans cannot be rounded to decimals; convert them with astype()")
    if a.dtype.kind in "iu" and decimals >= 0:
        return store_in_out(a.copy(), out)
    if a.dtype.kind == "c" and decimals:
        result = a._new_like_me()
        result.real, result.imag = round(a.real, decimals), round(a.imag, decimals)
        return store_in_out(result, out)
    if decimals == 0:
        return np.rint(a, out=out)
    scale = 10.0 ** abs(decimals)
    result = np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale
    return store_in_out(result.astype(a.dtype, copy=False), out)


@implements(np.angle)
def angle(z: Array, deg: bool = False) -> Any:
    radians = np.arctan2(z.imag if z.dtype.kind == "c" else 0, z.real)
    return np.degrees(radians) if deg else radians


@implements(np.sinc)
def sinc(x: Any) -> Any:
    turned = x * np.pi
    return _core.where(turned == 0, 1, np.sin(turned) / turned)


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
def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    model = next(each for each in (a, b, rtol, atol) if isinstance(each, Array))
    a, b = (
        each if type(each) in (int, float, complex) else as_array(each, model) for each in (a, b)
    )
    if not np.iscomplexobj(b):
        b = b * 1.0
    if not isinstance(b, Array):
        # On the host, NumPy 1.26 would work the tolerance out in another precision.
        rtol, atol = (
            as_array(each, model) if isinstance(each, np.generic) else each for each in (rtol, atol)
        )
    close = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b) | (a == b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


@implements(np.allclose)
def allclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


@implements(np.array_equal)
def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    first, second = as_arrays(a1, a2)
    if first.shape != second.shape:
        return False
    equal: Any = first == second
    return bool((equal | np.isnan(first) & np.isnan(second) if equal_nan else equal).all())
