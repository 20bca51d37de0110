"""`fuse`, which traces a function of arrays and makes one kernel of it."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from anycl import _core
from anycl.array._math_functions import clip_bounds
from anycl.array._ufuncs import operations_of

_REDUCTIONS = ("sum", "prod", "min", "max", "argmin", "argmax", "any", "all", "mean")


def _exprs(operands: Iterable[Any]) -> list[Any]:
    """Returns an Expr for each traced value, and a scalar for each constant."""
    exprs: list[Any] = []
    for operand in operands:
        if isinstance(operand, Tracer):
            exprs.append(operand._expr)
        elif isinstance(operand, _core.Array) or np.ndim(operand):
            raise TypeError("a fused function must get all its arrays as arguments")
        else:
            exprs.append(operand[()] if isinstance(operand, np.ndarray) else operand)
    return exprs


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    lowest, highest = clip_bounds(a_min, a_max, min, max)
    if lowest is None and highest is None:
        return a
    return Tracer(_core.Expr.clip(*_exprs((a, lowest, highest))))


class Tracer(NDArrayOperatorsMixin):
    """Stands for an argument, or for what was computed from it, while the function is traced."""

    def __init__(self, expr: _core.Expr) -> None:
        self._expr = expr

    @staticmethod
    def _apply(operation: int, operands: Iterable[Any]) -> Tracer:
        """Records an operation. `_core.apply()` calls this too, so that `clmath` can be fused."""
        return Tracer(_core.Expr.apply(operation, _exprs(operands)))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        operations = operations_of(ufunc)
        if not operations or method != "__call__" or keywords:
            raise TypeError(f"{ufunc.__name__} cannot be fused like this: it must make a new array")
        results = tuple(self._apply(operation, inputs) for operation in operations)
        return results if ufunc.nout > 1 else results[0]

    def __array_function__(
        self, function: Any, types: object, arguments: Any, keywords: Any
    ) -> Any:
        name = {"amin": "min", "amax": "max"}.get(function.__name__, function.__name__)
        if name == "where" and len(arguments) == 3:
            return Tracer(_core.Expr.where(*_exprs(arguments)))
        if name == "clip":
            return _clip(*arguments, **keywords)
        if name not in (*_REDUCTIONS, "astype") or not isinstance(arguments[0], Tracer):
            raise TypeError(f"{name} cannot be fused: it is neither elementwise nor a reduction")
        return getattr(arguments[0], name)(*arguments[1:], **keywords)

    def astype(self, dtype: DTypeLike) -> Tracer:
        """Records a cast."""
        return Tracer(self._expr.astype(dtype))

    def clip(self, min: Any = None, max: Any = None) -> Any:
        """Records a `clip()`."""
        return _clip(self, min, max)

    def _reduce(
        self, name: str, axis: Any = None, *, dtype: Any = None, keepdims: bool = False
    ) -> Tracer:
        return Tracer(self._expr.reduce(name, axis, bool(keepdims), dtype))

    def __getattr__(self, name: str) -> Callable[..., Tracer]:
        if name not in _REDUCTIONS:
            raise AttributeError(f"an array has no attribute {name!r} inside a fused function")
        return functools.partial(self._reduce, name)

    def __bool__(self) -> bool:
        raise TypeError("a fused function cannot branch on its arguments; use numpy.where()")


class _Trace:
    def __init__(self, function: Callable[..., Any], count: int, keywords: dict[str, Any]) -> None:
        results = function(*(Tracer(_core.Expr.argument(i)) for i in range(count)), **keywords)
        self.is_tuple = isinstance(results, tuple | list)
        self.fused = _core.Fused(_exprs(results if self.is_tuple else [results]), count)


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
