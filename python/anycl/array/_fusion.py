"""`fuse`, which runs a function of arrays as it is written, and makes one kernel of its work."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, cast

from anycl import _core
from anycl.array._array_like_number import ArrayLikeNumber, is_scalar, plain
from anycl.array._host import as_array
from anycl.array._typing import Array


def apply(operation: int, operands: tuple[Any, ...]) -> Array:
    """Applies an operation as `_core.apply()` does, and also to a fused function's numbers."""
    if isinstance(operands[0], _core.Array):
        return _core.apply(operation, operands)
    number = next((each for each in operands if isinstance(each, ArrayLikeNumber)), None)
    if number is None or not all(is_scalar(plain(each)) for each in operands):
        return _core.apply(operation, operands)

    def on_device(first: Any, *others: Any) -> Any:
        return _core.apply(operation, (as_array(first, number.model), *others)).get()

    return cast("Array", number.apply(on_device, operands))


def fused_version(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    def call(*arguments: Any, **constants: Any) -> Any:
        try:
            return function(*arguments, **constants)
        except (AttributeError, TypeError):
            # The function may treat a number as an array, as in `k.astype()` or `clmath.sqrt(k)`.
            if not any(map(is_scalar, arguments)) or _core.fused_call_has_written():
                raise
        model: Any = next(each for each in arguments if isinstance(each, _core.Array))
        results = function(
            *(ArrayLikeNumber(each, model) if is_scalar(each) else each for each in arguments),
            **constants,
        )
        return [*map(plain, results)] if isinstance(results, tuple | list) else plain(results)

    @functools.wraps(function)
    def fused(*arguments: Any, **keywords: Any) -> Any:
        if not keywords:
            return _core.call_fused(call, arguments)
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        return _core.call_fused(functools.partial(call, **bound.kwargs), bound.args)

    return fused
