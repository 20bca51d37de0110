"""`fuse`, which runs a function of arrays as it is written, and makes one kernel of its work."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._host import as_array


def _with_numbers_as_arrays(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Replaces each number by a 0-d array, of the type that it would take beside an array."""
    model = next(each for each in arguments if isinstance(each, _core.Array))

    def converted(number: Any) -> Any:
        is_real = isinstance(number, float) and model.dtype.kind == "f"
        return as_array(np.asarray(number, model.dtype if is_real else None), model)

    return tuple(converted(each) if np.isscalar(each) else each for each in arguments)


def fused_version(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    def call(*arguments: Any, **constants: Any) -> Any:
        try:
            return function(*arguments, **constants)
        except (AttributeError, TypeError):
            # The function may treat a number as an array, as in `k.astype()` or `clmath.sqrt(k)`.
            if not any(map(np.isscalar, arguments)):
                raise
        return function(*_with_numbers_as_arrays(arguments), **constants)

    @functools.wraps(function)
    def fused(*arguments: Any, **keywords: Any) -> Any:
        if not keywords:
            return _core.call_fused(call, arguments)
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        return _core.call_fused(functools.partial(call, **bound.kwargs), bound.args)

    return fused
