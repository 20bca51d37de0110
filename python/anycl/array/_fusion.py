"""`fuse`, which runs a function of arrays as it is written, and makes one kernel of its work."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core
from anycl.array._host import as_array
from anycl.array._typing import Array


class _ArrayLikeNumber:
    """Gives a Python number the methods of an array, while it stays weak beside arrays."""

    model: Any

    def astype(self, dtype: DTypeLike) -> Any:
        return self.on_device().astype(dtype)

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return _array_like(np.clip(np.asarray(self), min, max).item(), self.model)

    def on_device(self) -> Any:
        return as_array(self, self.model)


class _Int(_ArrayLikeNumber, int):
    pass


class _Float(_ArrayLikeNumber, float):
    pass


def _array_like(value: Any, model: Any) -> Any:
    kind = {int: _Int, float: _Float}.get(type(value))
    if kind is None:
        return value
    number = kind(value)
    number.model = model
    return number


def apply(operation: int, operands: tuple[Any, ...]) -> Array:
    """Applies an operation as `_core.apply()` does, and also to a fused function's numbers."""
    first = operands[0]
    if not isinstance(first, _ArrayLikeNumber) or not all(map(np.isscalar, operands)):
        return _core.apply(operation, operands)
    result = _core.apply(operation, (first.on_device(), *operands[1:]))
    return cast("Array", _array_like(result.item(), first.model))


def fused_version(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    def call(*arguments: Any, **constants: Any) -> Any:
        try:
            return function(*arguments, **constants)
        except (AttributeError, TypeError):
            # The function may treat a number as an array, as in `k.astype()` or `clmath.sqrt(k)`.
            has_numbers = any(type(each) in (int, float) for each in arguments)
            if not has_numbers or _core.fused_call_has_written():
                raise
        model = next(each for each in arguments if isinstance(each, _core.Array))
        return function(*(_array_like(each, model) for each in arguments), **constants)

    @functools.wraps(function)
    def fused(*arguments: Any, **keywords: Any) -> Any:
        if not keywords:
            return _core.call_fused(call, arguments)
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        return _core.call_fused(functools.partial(call, **bound.kwargs), bound.args)

    return fused
