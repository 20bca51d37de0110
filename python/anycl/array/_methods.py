"""The methods of Array that NumPy's functions of the same name define, and its protocols."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import WaitList
from anycl.array._host import depending_on, has_own_arithmetic, on_queue
from anycl.array._protocols import find
from anycl.array._transfers import Transfers


def _like_numpy(function: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: _core.Array, *arguments: Any, **keywords: Any) -> Any:
        return find(function)(self, *arguments, **keywords)

    method.__name__ = method.__qualname__ = function.__name__
    method.__doc__ = f"As numpy.{function.__name__}()."
    return method


def _is_operand(value: object) -> bool:
    return isinstance(value, _core.Array | np.ndarray | np.generic | list | tuple | int | float)


def _find_like(function: Any, like: Any) -> Any:
    from anycl.array._like import find_like

    return find_like(function, like)


class NumpyMethods(Transfers):
    __array_priority__ = 100

    argmax = _like_numpy(np.argmax)
    argmin = _like_numpy(np.argmin)
    argpartition = _like_numpy(np.argpartition)
    argsort = _like_numpy(np.argsort)
    cumprod = _like_numpy(np.cumprod)
    cumsum = _like_numpy(np.cumsum)
    diagonal = _like_numpy(np.diagonal)
    dot = _like_numpy(np.dot)
    max = _like_numpy(np.max)
    mean = _like_numpy(np.mean)
    min = _like_numpy(np.min)
    nonzero = _like_numpy(np.nonzero)
    prod = _like_numpy(np.prod)
    put = _like_numpy(np.put)
    repeat = _like_numpy(np.repeat)
    round = _like_numpy(np.round)
    searchsorted = _like_numpy(np.searchsorted)
    squeeze = _like_numpy(np.squeeze)
    std = _like_numpy(np.std)
    sum = _like_numpy(np.sum)
    swapaxes = _like_numpy(np.swapaxes)
    take = _like_numpy(np.take)
    trace = _like_numpy(np.trace)
    var = _like_numpy(np.var)

    def _truth(self, function: Any, first: Any, wait_for: WaitList, keywords: Any) -> Any:
        queue, axis = (first, ()) if isinstance(first, CommandQueue | None) else (None, (first,))
        result = find(function)(on_queue(self, queue, wait_for), *axis, **keywords)
        return depending_on(wait_for, result)

    def any(self, queue: Any = None, wait_for: WaitList = None, **keywords: Any) -> Any:
        """As numpy.any(). The first argument is a queue, as in PyOpenCL, or an axis."""
        return self._truth(np.any, queue, wait_for, keywords)

    def all(self, queue: Any = None, wait_for: WaitList = None, **keywords: Any) -> Any:
        """As numpy.all(). The first argument is a queue, as in PyOpenCL, or an axis."""
        return self._truth(np.all, queue, wait_for, keywords)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        return find(np.clip)(self, min, max, out)

    def compress(self, condition: Any, axis: int | None = None, out: Any = None) -> Any:
        return find(np.compress)(condition, self, axis, out)

    def sort(
        self, axis: int = -1, kind: Any = None, order: Any = None, *, stable: bool | None = None
    ) -> None:
        """Sorts in place."""
        self[...] = find(np.sort)(self, operator.index(axis), kind, order, stable=stable)

    def __matmul__(self, other: Any) -> Any:
        return find(np.matmul)(self, other) if _is_operand(other) else NotImplemented

    def __rmatmul__(self, other: Any) -> Any:
        return find(np.matmul)(other, self) if _is_operand(other) else NotImplemented

    def __imatmul__(self, other: Any) -> Any:
        return find(np.matmul)(self, other, out=self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item(), digits) if not self.ndim else find(np.round)(self, digits or 0)

    def __contains__(self, value: object) -> bool:
        return bool(find(np.any)(self == value))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        from anycl.array._ufuncs import dispatch

        return dispatch(ufunc, method, inputs, keywords)

    def __array_function__(
        self, function: Any, types: Collection[type], arguments: Any, keywords: Any
    ) -> Any:
        implementation = find(function) or _find_like(function, self)
        for kind in types:
            if not issubclass(kind, _core.Array | np.ndarray) or has_own_arithmetic(kind):
                return NotImplemented
        if implementation is None:
            raise TypeError(
                f"{function.__module__}.{function.__name__} has no version for device arrays; "
                "call get() to work on a copy on the host"
            )
        return implementation(*arguments, **keywords)

    def __sizeof__(self) -> int:
        """With the elements, as schedulers such as Dask's weigh a result by this."""
        stored = (
            n if step else min(n, 1) for n, step in zip(self.shape, self.strides, strict=True)
        )
        return super().__sizeof__() + math.prod(stored) * self.dtype.itemsize

    def __dask_tokenize__(self) -> object:
        """Equal arrays get one name in every process, which their pickles would not give."""
        from dask.base import normalize_token

        host = self.get(self.queue or CommandQueue(self.context))
        return normalize_token((type(self), host, vars(self)))

    def __dlpack_device__(self) -> tuple[int, int]:
        from anycl.array._dlpack import device_of

        return device_of(self)

    def __dlpack__(self, **keywords: Any) -> object:
        from anycl.array._dlpack import export

        return export(self, **keywords)
