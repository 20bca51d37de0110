"""The form that a number takes for a fused function that treats it as an array."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from anycl.array._typing import Array


class ArrayLikeNumber(NDArrayOperatorsMixin):
    """Gives a number the methods of an array. A Python number stays weak beside arrays."""

    def __init__(self, number: Any, model: Array) -> None:
        self.number = number
        self.model = model

    def apply(self, function: Callable[..., Any], operands: Sequence[Any], **keywords: Any) -> Any:
        """Calls a function with plain numbers. If it returns a number, that is array-like again."""
        operands = [plain(each) for each in operands]
        result = function(*operands, **{name: plain(each) for name, each in keywords.items()})
        if not is_scalar(result):
            return result
        is_weak = not any(isinstance(each, np.generic | np.ndarray) for each in operands)
        number = np.asarray(result)[()]
        return ArrayLikeNumber(number.item() if is_weak else number, self.model)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        return self.apply(getattr(ufunc, method), inputs, **keywords)

    def __array_function__(
        self, function: Any, types: object, arguments: Any, keywords: Any
    ) -> Any:
        return self.apply(function, arguments, **keywords)

    def astype(self, dtype: Any) -> Any:
        return ArrayLikeNumber(np.asarray(self.number).astype(dtype)[()], self.model)

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return self.apply(np.clip, (self, min, max))

    def __bool__(self) -> bool:
        return bool(self.number)

    def __float__(self) -> float:
        return float(self.number)

    def __index__(self) -> int:
        return operator.index(self.number)


def is_scalar(value: object) -> bool:
    if isinstance(value, Array):
        return False
    return np.isscalar(value) or (isinstance(value, np.ndarray) and value.ndim == 0)


def plain(value: Any) -> Any:
    return value.number if isinstance(value, ArrayLikeNumber) else value
