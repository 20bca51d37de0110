"""NumPy's ufuncs on device arrays, and the rare operands of operators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import anycl
from anycl import _core
from anycl.array._array import Array
from anycl.array._dtypes import is_number
from anycl.array._host import as_arrays, as_operand, deliver
from anycl.array._protocols import find

_NAMES = list(_core.operations)
_ALIASES = {"rad2deg": "degrees", "deg2rad": "radians"}
_COMPARISONS = frozenset("equal not_equal less less_equal greater greater_equal".split())
_REDUCTIONS: dict[str, Any] = {
    "add": np.sum,
    "multiply": np.prod,
    "maximum": np.max,
    "minimum": np.min,
    "logical_and": np.all,
    "logical_or": np.any,
}
_WEAK = (int, float, complex)
_ACCUMULATIONS = {"add": np.cumsum, "multiply": np.cumprod}

#: The ufuncs with two results, as two operations.
_PAIRS = {
    "divmod": ("floor_divide", "remainder"),
    "modf": ("modf_fraction", "modf_whole"),
    "frexp": ("frexp_fraction", "frexp_exponent"),
}


def operation_of(ufunc: np.ufunc) -> int | None:
    """Other libraries' ufuncs may share a name with NumPy's, or with OpenCL's functions."""
    name = ufunc.__name__
    return _core.operations.get(_ALIASES.get(name, name)) if vars(np).get(name) is ufunc else None


def is_known(ufunc: np.ufunc) -> bool:
    return operation_of(ufunc) is not None or ufunc.__name__ in (*_PAIRS, "float_power")


def _is_operand(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return not value.dtype.hasobject
    return isinstance(value, Array | np.generic | int | float | complex | list | tuple | range)


def _lanes(operand: Any, vector: np.dtype[Any]) -> Any:
    """With a last axis for the lanes of a vector."""
    if not isinstance(operand, Array):
        return operand
    scalar, count = anycl.cltypes.vec_type_to_scalar_and_count[vector]
    return (
        operand[..., None].view(scalar)[..., :count]
        if operand.dtype == vector
        else operand[..., None]
    )


def _apply_to_vectors(operation: int, operands: Sequence[Any], out: Array | None) -> Array:
    """Lane by lane, as OpenCL does."""
    arrays = [operand for operand in operands if isinstance(operand, Array)]
    records = {array.dtype for array in arrays if not is_number(array.dtype)}
    vector = records.pop()
    if records or vector not in anycl.cltypes.vec_type_to_scalar_and_count:
        raise TypeError(f"{_NAMES[operation]} does not take {vector}; use an ElementwiseKernel")
    lanes = tuple(_lanes(operand, vector) for operand in operands)
    if _NAMES[operation] in ("equal", "not_equal"):
        combine = np.all if _NAMES[operation] == "equal" else np.any
        return deliver(find(combine)(_core.apply(operation, lanes), axis=-1), out)  # type: ignore[no-any-return]
    if out is None:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        out = _core.zeros(arrays[0], shape, vector, "C")
    _core.apply(operation, lanes, _lanes(out, vector))
    return out


def _apply(operation: int, inputs: Sequence[Any], out: Array | None = None) -> Any:
    model = next(each for each in (*inputs, out) if isinstance(each, Array))
    is_exact = all(getattr(each, "dtype", model.dtype).kind in "biu" for each in inputs)
    takes_reals = not is_exact or _NAMES[operation] in _COMPARISONS or _NAMES[operation] == "divide"
    operands = []
    for each in inputs:
        if isinstance(each, int) and takes_reals and not -(2**63) <= each < 2**64:
            # Doubled, it cannot round to a 64-bit integer's double.
            each = float(each) * (2 if is_exact and _NAMES[operation] in _COMPARISONS else 1)
        operands.append(
            each if isinstance(each, Array | int | float | complex) else as_operand(each, model)
        )
    if any(isinstance(each, Array) and not is_number(each.dtype) for each in operands):
        return _apply_to_vectors(operation, operands, out)
    if not any(isinstance(each, Array) for each in operands):
        operands[0] = as_arrays(operands[0], model)[0]
    return _core.apply(operation, tuple(operands), out)


def operate(operation: int, operands: Sequence[Any], out: Array | None) -> Any:
    """An operator whose operands the compiled module does not know."""
    return _apply(operation, operands, out) if all(map(_is_operand, operands)) else NotImplemented


def _results(ufunc: np.ufunc, inputs: Sequence[Any]) -> list[Array]:
    if ufunc is np.float_power:
        base, exponent = as_arrays(*inputs)
        return [_apply(_core.operations["power"], (base * np.float64(1), exponent))]
    names = _PAIRS.get(ufunc.__name__) or [_ALIASES.get(ufunc.__name__, ufunc.__name__)]
    return [_apply(_core.operations[name], inputs) for name in names]


def _cast_for(ufunc: np.ufunc, inputs: Sequence[Any], dtype: Any, casting: Any) -> list[Any]:
    """The inputs as NumPy's loop for results of `dtype` takes them."""
    inputs = [
        each if isinstance(each, Array) or type(each) in _WEAK else np.asarray(each)
        for each in inputs
    ]
    given = (*(getattr(each, "dtype", type(each)) for each in inputs), *[None] * ufunc.nout)
    signature = (*[None] * ufunc.nin, *[dtype] * ufunc.nout)
    loop = ufunc.resolve_dtypes(given, signature=signature, casting=casting)
    return [
        wanted.type(each) if type(each) in _WEAK else each.astype(wanted, copy=False)
        for each, wanted in zip(inputs, loop, strict=False)
    ]


def _call(
    ufunc: np.ufunc,
    inputs: Sequence[Any],
    out: Sequence[Any] | None = None,
    where: Any = True,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: str = "K",
    subok: bool = True,
) -> Any:
    outs = out or [None] * ufunc.nout
    operation = operation_of(ufunc)
    is_plain = where is True and dtype is None and casting == "same_kind" and order == "K"
    if operation is not None and is_plain and isinstance(outs[0], Array | None):
        return _apply(operation, inputs, outs[0])

    model = next(each for each in (*inputs, *outs, where) if isinstance(each, Array))
    if not any(isinstance(each, Array) for each in inputs):
        inputs = as_arrays(*inputs, model)[:-1]
    if dtype is not None:
        inputs = _cast_for(ufunc, inputs, np.dtype(dtype), casting)
    delivered = []
    for result, target in zip(_results(ufunc, inputs), outs, strict=True):
        if target is not None:
            result = np.broadcast_to(result, target.shape)  # type: ignore[assignment]
        if (
            where is not True
            and target is not None
            and np.can_cast(result.dtype, target.dtype, casting)
        ):
            result = _core.where(where, result.astype(target.dtype, copy=False), target)
        delivered.append(
            deliver(result if order == "K" else result.astype(result.dtype, order), target, casting)
        )
    return delivered[0] if ufunc.nout == 1 else tuple(delivered)


def _outer(ufunc: np.ufunc, inputs: Sequence[Any], **keywords: Any) -> Any:
    first, second = as_arrays(*inputs)
    return _call(ufunc, (first[(..., *[None] * second.ndim)], second), **keywords)


def dispatch(ufunc: np.ufunc, method: str, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    if not all(each is None or _is_operand(each) for each in (*inputs, *keywords.get("out", ()))):
        return NotImplemented
    if method in ("__call__", "outer") and is_known(ufunc):
        run: Callable[..., Any] = _call if method == "__call__" else _outer
        return run(ufunc, inputs, **keywords)

    if "out" in keywords:
        (keywords["out"],) = keywords["out"]
    if method == "__call__":
        implementation = find(ufunc)
    else:
        table = {"reduce": _REDUCTIONS, "accumulate": _ACCUMULATIONS}.get(method, {})
        implementation = ufunc.__name__ in table and find(table[ufunc.__name__])
        keywords = {"axis": 0} | {
            name: value for name, value in keywords.items() if name == "axis" or value is not None
        }
    if not implementation:
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        raise TypeError(
            f"{name} has no version for device arrays; call get() to work on a copy on the host"
        )
    return implementation(*inputs, **keywords)
