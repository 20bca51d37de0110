"""`fuse`, which traces a function of arrays and makes one kernel of it."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from anycl import _core

_REDUCTIONS = ("sum", "prod", "min", "max", "argmin", "argmax", "any", "all", "mean")


def _terms(operands: Any) -> list[Any]:
    for operand in operands:
        if isinstance(operand, _core.Array) or np.ndim(getattr(operand, "term", operand)):
            raise TypeError("a fused function must get all its arrays as arguments")
    return [
        getattr(each, "term", each[()] if isinstance(each, np.ndarray) else each)
        for each in operands
    ]


class Traced(NDArrayOperatorsMixin):
    """Stands for an argument, or for what was computed from it, while the function is traced."""

    def __init__(self, term: _core.Expr) -> None:
        self.term = term

    @staticmethod
    def apply(operation: int, operands: Any) -> Traced:
        return Traced(_core.Expr.apply(operation, _terms(operands)))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        from anycl.array._ufuncs import operations_of

        operations = operations_of(ufunc)
        if not operations or method != "__call__" or keywords:
            raise TypeError(f"{ufunc.__name__} cannot be fused like this: it must make a new array")
        results = tuple(self.apply(operation, inputs) for operation in operations)
        return results if ufunc.nout > 1 else results[0]

    def __array_function__(
        self, function: Any, types: object, arguments: Any, keywords: Any
    ) -> Any:
        name = {"amin": "min", "amax": "max"}.get(function.__name__, function.__name__)
        if name == "where" and len(arguments) == 3:
            return Traced(_core.Expr.where(_terms(arguments)))
        if name not in (*_REDUCTIONS, "clip", "astype") or not isinstance(arguments[0], Traced):
            raise TypeError(f"{name} cannot be fused: it is no elementwise function or reduction")
        return getattr(arguments[0], name)(*arguments[1:], **keywords)

    def astype(self, dtype: DTypeLike) -> Traced:
        return Traced(self.term.astype(dtype))

    def clip(self, min: Any = None, max: Any = None) -> Any:
        raised = self if min is None else self.apply(_core.operations["maximum"], (self, min))
        return raised if max is None else self.apply(_core.operations["minimum"], (raised, max))

    def __getattr__(self, name: str) -> Callable[..., Traced]:
        if name not in _REDUCTIONS:
            raise AttributeError(f"an array has no attribute {name!r} inside a fused function")

        def reduce(axis: Any = None, *, dtype: Any = None, keepdims: bool = False) -> Traced:
            return Traced(self.term.reduce(name, axis, bool(keepdims), dtype))

        return reduce

    def __bool__(self) -> bool:
        raise TypeError("a fused function cannot branch on its arguments; use numpy.where()")


class _Trace:
    def __init__(self, function: Callable[..., Any], count: int, keywords: dict[str, Any]) -> None:
        results = function(*(Traced(_core.Expr.argument(i)) for i in range(count)), **keywords)
        self.is_tuple = isinstance(results, tuple | list)
        self.fused = _core.Fused(_terms(results if self.is_tuple else [results]), count)


def fused_version(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    @functools.lru_cache(maxsize=256, typed=True)
    def trace(count: int, /, **constants: Any) -> _Trace:
        return _Trace(function, count, constants)

    @functools.wraps(function)
    def fused(*arguments: Any, **keywords: Any) -> Any:
        if keywords:
            bound = signature.bind(*arguments, **keywords)
            bound.apply_defaults()
            arguments, keywords = bound.args, bound.kwargs
        traced = trace(len(arguments), **keywords)
        results = traced.fused.run(arguments)
        return tuple(results) if traced.is_tuple else results[0]

    return fused
