"""NumPy's functions that call a Python function on the parts of an array."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import normalize_axis_index
from anycl.array._arguments import on_device_with, on_host
from anycl.array._dtypes import is_number
from anycl.array._host import as_array, on_device
from anycl.array._registry import implements
from anycl.array._shapes import expand_dims, moveaxis, ndim
from anycl.array._typing import Array


@implements(np.apply_along_axis)
def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **kwargs: Any
) -> Array:
    """Calls `func1d(line, *args, **kwargs)` for each line along an axis, which its results replace.

    The lines stay on the device, but each launches kernels of its own. A function that takes an
    `axis` is far faster.
    """
    array = on_device_with(arr, *args)
    axis = normalize_axis_index(axis, array.ndim)
    lines = moveaxis(array, axis, -1)
    others = lines.shape[:-1]
    if 0 in others:
        raise ValueError(f"the shape {array.shape} has no line along axis {axis} to apply to")
    results = (func1d(lines[(*position, ...)], *args, **kwargs) for position in np.ndindex(others))
    first = as_array(next(results), array)
    collected = first._own(_core.empty(array, others + first.shape, first.dtype, "C"))
    for position, result in zip(np.ndindex(others), chain([first], results), strict=True):
        collected[(*position, ...)] = result
    return moveaxis(collected, range(-first.ndim, 0), range(axis, axis + first.ndim))


@implements(np.apply_over_axes)
def apply_over_axes(func: Callable[..., Any], a: Any, axes: Any) -> Array:
    """Calls `func(a, axis)` for each axis in turn, and puts the axis back if that drops it."""
    array = on_device(a)
    for given in np.ravel(on_host(axes)).tolist():
        axis = given + array.ndim if given < 0 else given
        result = as_array(func(array, axis), array)
        if result.ndim not in (array.ndim, array.ndim - 1):
            raise ValueError(f"the function made the shape {result.shape} of {array.shape}")
        array = result if result.ndim == array.ndim else expand_dims(result, axis)
    return array


@implements(np.piecewise)
def piecewise(x: Any, condlist: Any, funclist: Iterable[Any], *args: Any, **kw: Any) -> Array:
    """Computes the elements at which each condition holds by its function, or sets a constant.

    A later condition overrides an earlier one. The other elements are 0, or go to one more function
    if there is one. A function gets `(x[condition], *args, **kw)`, which waits for the device.
    """
    is_single = ndim(condlist) == 0 or (ndim(condlist) == 1 and ndim(x) > 0)
    given, pieces = [condlist] if is_single else list(condlist), list(funclist)
    array = on_device_with(x, *given)
    masks = [as_array(each, array).astype(bool, copy=False) for each in given]
    if len(pieces) == len(masks) + 1:
        masks.append(~reduce(or_, masks))
    if len(pieces) != len(masks):
        count = len(masks)
        raise ValueError(f"{count} conditions need {count} or {count + 1} functions")
    result = _core.full_like(array, 0, None, None, None)
    for mask, piece in zip(masks, pieces, strict=True):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := array[mask]).size:
            result[mask] = piece(chosen, *args, **kw)
    return array._own(result)


class vectorize(np.vectorize):
    """Wraps a Python function of numbers, so that it takes and broadcasts arrays.

    A device cannot run Python. So each call downloads its arguments, but for the `excluded` ones,
    has numpy.vectorize call the function, and uploads the results that are numbers.
    """

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not callable(self.pyfunc):  # It was made with keywords alone, to decorate a function.
            return super().__call__(*args, **kwargs)

        def argument(name: int | str, value: Any) -> Any:
            return value if name in self.excluded else on_host(value)

        def uploaded(result: Any) -> Any:
            is_numeric = is_number(result.dtype)
            return on_device_with(result, *args, *kwargs.values()) if is_numeric else result

        on_elements = np.vectorize(
            lambda *given, **named: on_host(self.pyfunc(*given, **named)),
            self.otypes,
            excluded=self.excluded,
            cache=self.cache,
            signature=self.signature,
        )
        results = on_elements(
            *(argument(*each) for each in enumerate(args)),
            **{name: argument(name, value) for name, value in kwargs.items()},
        )
        return tuple(map(uploaded, results)) if isinstance(results, tuple) else uploaded(results)
