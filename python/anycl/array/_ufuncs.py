"""Runs NumPy's and SciPy's ufuncs on device arrays, and operators that are off the fast path."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import convert
from anycl.array import _left_to_numpy, _reductions
from anycl.array._dtypes import WEAK_TYPES, is_number
from anycl.array._host import (
    apply_subok,
    as_array,
    as_arrays,
    as_host_array,
    as_mask,
    as_operand,
    has_own_arithmetic,
    store_in_out,
)
from anycl.array._typing import Array

NAMES = list(_core.operations)
_ALIASES = {
    "deg2rad": "radians",
    "rad2deg": "degrees",
    "psi": "digamma",
    "_riemann_zeta": "zeta",
    "_zeta": "hurwitz_zeta",
}
_COMPARISONS = frozenset("equal not_equal less less_equal greater greater_equal".split())

#: Each ufunc with two results runs as two operations.
_PAIRS = {
    "divmod": ("floor_divide", "remainder"),
    "modf": ("modf_fraction", "modf_whole"),
    "frexp": ("frexp_fraction", "frexp_exponent"),
}


#: The engine's operations have at most two operands, so these of SciPy's have kernels of their own.
_TERNARY = {"betainc": _core.ufuncs.betainc, "betaincc": _core.ufuncs.betaincc}


def _is_numpys(ufunc: np.ufunc) -> bool:
    return vars(np).get(ufunc.__name__) is ufunc


def _is_scipys(ufunc: np.ufunc) -> bool:
    # Whoever holds one of SciPy's ufuncs has imported this module.
    return getattr(sys.modules.get("scipy.special._ufuncs"), ufunc.__name__, None) is ufunc


@lru_cache(maxsize=256)
def operations_of(ufunc: np.ufunc) -> tuple[int, ...]:
    """Returns the engine's operation for each result, or () if the engine lacks the ufunc."""
    name = ufunc.__name__
    # Other libraries' ufuncs may share a name with NumPy's, or with OpenCL's functions.
    if not _is_numpys(ufunc) and not _is_scipys(ufunc):
        return ()
    names = _PAIRS.get(name) or [_ALIASES.get(name, name)]
    return tuple(_core.operations[each] for each in names if each in _core.operations)


#: A call of one of these ufuncs without keywords is just this operation of the engine.
PLAIN_OPERATIONS = {
    ufunc: operation
    for name, operation in _core.operations.items()
    if isinstance(ufunc := vars(np).get(name), np.ufunc) and ufunc is not np.ldexp
}


def is_known(ufunc: np.ufunc) -> bool:
    return bool(operations_of(ufunc)) or (ufunc.__name__ in _TERNARY and _is_scipys(ufunc))


def _is_operand(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return not value.dtype.hasobject and not has_own_arithmetic(type(value))
    return isinstance(value, Array | np.generic | int | float | complex | list | tuple | range)


def _lanes(operand: Any, vector: np.dtype[Any], scalar: np.dtype[Any], count: int) -> Any:
    """Returns an array operand with an extra last axis for the lanes of a vector dtype."""
    if not isinstance(operand, Array):
        return operand
    return (
        operand[..., None].view(scalar)[..., :count]
        if operand.dtype == vector
        else operand[..., None]
    )


def _apply_to_vectors(operation: int, operands: Sequence[Any], out: Array | None) -> Array:
    """Applies an operation to arrays of a vector dtype lane by lane, as OpenCL does."""
    from anycl.cltypes import vec_type_to_scalar_and_count

    arrays = [operand for operand in operands if isinstance(operand, Array)]
    records = {array.dtype for array in arrays if not is_number(array.dtype)}
    vector = records.pop()
    if records or vector not in vec_type_to_scalar_and_count:
        raise TypeError(f"{NAMES[operation]} does not take {vector}; use an ElementwiseKernel")
    scalar, count = vec_type_to_scalar_and_count[vector]
    lanes = tuple(_lanes(operand, vector, scalar, count) for operand in operands)
    if NAMES[operation] in ("equal", "not_equal"):
        combine = _reductions.all if NAMES[operation] == "equal" else _reductions.any
        return store_in_out(combine(_core.apply(operation, lanes), axis=-1), out)  # type: ignore[no-any-return]
    if out is None:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        out = _core.zeros(arrays[0], shape, vector, "C")
    _core.apply(operation, lanes, _lanes(out, vector, scalar, count))
    return out


def map_lanes(function: Callable[..., Array], array: Array, *arguments: Any) -> Array:
    """Calls an elementwise function of the engine. A vector dtype goes through it lane by lane."""
    if is_number(array.dtype):
        return function(array, *arguments)
    from anycl.cltypes import vec_type_to_scalar_and_count

    if array.dtype not in vec_type_to_scalar_and_count:
        raise TypeError(
            f"{function.__name__} does not take {array.dtype}; use an ElementwiseKernel"
        )
    layout = (array.dtype, *vec_type_to_scalar_and_count[array.dtype])
    result = _core.zeros(array, array.shape, array.dtype, "C")
    _lanes(result, *layout)[...] = function(_lanes(array, *layout), *arguments)
    return result


def _apply(
    operation: int, inputs: Sequence[Any], out: Array | None = None, model: Any = None
) -> Any:
    """Applies an operation.

    Host operands go to the queue of an input, of `out`, or else of `model`.
    """
    model = next(each for each in (*inputs, out, model) if isinstance(each, Array))
    is_exact = all(getattr(each, "dtype", model.dtype).kind in "biu" for each in inputs)
    takes_reals = not is_exact or NAMES[operation] in (
        *_COMPARISONS,
        "divide",
        "float_power",
    )
    operands = []
    for each in inputs:
        if isinstance(each, int) and takes_reals and not -(2**63) <= each < 2**64:
            # Doubling keeps it from rounding to the same double as a 64-bit integer.
            each = float(each) * (2 if is_exact and NAMES[operation] in _COMPARISONS else 1)
        operands.append(
            each if isinstance(each, Array | int | float | complex) else as_operand(each, model)
        )
    if any(isinstance(each, Array) and not is_number(each.dtype) for each in operands):
        return _apply_to_vectors(operation, operands, out)
    if not any(isinstance(each, Array) for each in operands):
        # One operand must become an array. A Python scalar would lose its weak type.
        chosen = int(type(operands[0]) in WEAK_TYPES and len(operands) > 1)
        operands[chosen] = as_arrays(operands[chosen], model)[0]
    return _core.apply(operation, tuple(operands), out)


def apply_operator(operation: int, operands: Sequence[Any], out: Array | None) -> Any:
    """Applies an operator to operands that the compiled module does not know."""
    if not all(map(_is_operand, operands)):
        return NotImplemented
    is_product = NAMES[operation] == "multiply" and out is None
    if is_product and any(isinstance(each, np.matrix) for each in operands):
        raise TypeError("`*` is ambiguous with a numpy.matrix; use `@` or numpy.multiply()")
    return _apply(operation, operands, out)


def _cast_for(
    ufunc: np.ufunc, inputs: Sequence[Any], signature: Any, casting: Any, model: Array
) -> list[Any]:
    """Checks `casting` for the ufunc's loop. With a `signature`, it casts the inputs to it."""
    inputs = [
        each if isinstance(each, Array) or type(each) in WEAK_TYPES else as_host_array(each)
        for each in inputs
    ]
    given = (*(getattr(each, "dtype", type(each)) for each in inputs), *[None] * ufunc.nout)
    # NumPy 2.4 crashes here if a Python number breaks the rule "equiv", and 1.26 lets it pass.
    is_equiv = casting == "equiv" and any(type(each) in WEAK_TYPES for each in inputs)
    loop = ufunc.resolve_dtypes(
        given, signature=signature or (None,) * ufunc.nargs, casting="no" if is_equiv else casting
    )
    for each, wanted in zip(inputs, loop, strict=False):
        is_uncast = wanted.kind in ("biu" if ufunc.__name__ in _COMPARISONS else "b")
        if (
            is_equiv
            and type(each) in WEAK_TYPES
            and not is_uncast
            and wanted != np.dtype(type(each))
        ):
            raise TypeError(f"cannot cast the number {each} to {wanted} by the rule 'equiv'")
    if signature is None:
        return inputs
    return [
        convert(each, wanted)[()]
        if type(each) in WEAK_TYPES
        else each.astype(_core.demote_if_unsupported(model, wanted), copy=False)
        for each, wanted in zip(inputs, loop, strict=False)
    ]


def _layout_for(order: str | None, inputs: Sequence[Any]) -> str:
    if order not in ("A", "a"):
        return (order or "K").upper()
    flags = [each.flags for each in inputs if isinstance(each, Array | np.ndarray)]
    return "F" if all(each.f_contiguous for each in flags) else "C"


def _call(
    ufunc: np.ufunc,
    inputs: Sequence[Any],
    out: Sequence[Any] | None = None,
    where: Any = True,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: str = "K",
    subok: bool = True,
    signature: Any = None,
) -> Any:
    outs = out or [None] * ufunc.nout
    operations = operations_of(ufunc)
    # SciPy's ufuncs each have their own rule for types, so their loop is always asked for.
    if signature is None and (dtype is not None or not _is_numpys(ufunc)):
        signature = (
            *[None] * ufunc.nin,
            *[None if dtype is None else np.dtype(dtype)] * ufunc.nout,
        )
    # The engine's ldexp is also clmath's, which takes any exponent.
    has_own_rule = signature is not None or casting != "same_kind" or ufunc is np.ldexp
    is_plain = where is True and not has_own_rule and order == "K" and subok
    if is_plain and len(operations) == 1 and isinstance(outs[0], Array | None):
        return _apply(operations[0], inputs, outs[0])

    model = next(each for each in (*inputs, *outs, where) if isinstance(each, Array))
    layout = _layout_for(order, inputs)
    if has_own_rule:
        inputs = _cast_for(ufunc, inputs, signature, casting, model)
    results = [_apply(operation, inputs, model=model) for operation in operations] or [
        _TERNARY[ufunc.__name__](*(as_array(each, model) for each in inputs))
    ]
    shapes = [np.shape(each) for each in (results[0], where, *outs) if each is not None]
    shape = np.broadcast_shapes(*shapes)
    mask = None if where is True else as_mask(where, model, shape)
    delivered = []
    for result, target in zip(results, outs, strict=True):
        stretched = result._broadcast_to(shape)
        if target is None:
            is_shaped = result.shape == shape
            result = stretched.astype(result.dtype, order=layout, copy=not is_shaped)
            delivered.append(apply_subok(subok, result))
            continue
        if mask is not None and np.can_cast(result.dtype, target.dtype, casting):
            stretched = _core.where(mask, stretched.astype(target.dtype, copy=False), target)
        delivered.append(store_in_out(stretched, target, casting))
    return delivered[0] if ufunc.nout == 1 else tuple(delivered)


def _outer(ufunc: np.ufunc, inputs: Sequence[Any], **keywords: Any) -> Any:
    first, second = as_arrays(*inputs)
    return _call(ufunc, (first[(..., *[None] * second.ndim)], second), **keywords)


def dispatch(ufunc: np.ufunc, method: str, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Implements `Array.__array_ufunc__()`."""
    if method in ("__call__", "outer") and _left_to_numpy.is_for_host(inputs):
        return _left_to_numpy.call_ufunc(getattr(ufunc, method), inputs, keywords)
    # The second input of these methods is a subscript.
    operands = (inputs[0], *inputs[2:]) if method in ("at", "reduceat") else inputs
    if not all(each is None or _is_operand(each) for each in (*operands, *keywords.get("out", ()))):
        return NotImplemented
    if method in ("__call__", "outer") and is_known(ufunc):
        run: Callable[..., Any] = _call if method == "__call__" else _outer
        return run(ufunc, inputs, **keywords)

    if "out" in keywords and ufunc.nout == 1:
        (keywords["out"],) = keywords["out"]
    if ufunc.__name__ == "clip" and method == "__call__":
        # A host array's clip() calls this private ufunc, where a bound is on the device.
        return np.clip(*inputs, **keywords)
    if ufunc.signature and _is_numpys(ufunc) and method == "__call__":
        from anycl.array import _gufuncs

        return _gufuncs.call(ufunc, inputs, **keywords)
    if len(operations := operations_of(ufunc)) == 1:
        from anycl.array._ufunc_methods import METHODS

        return METHODS[method](operations[0], *inputs, **keywords)
    name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
    raise TypeError(
        f"{name} has no version for device arrays; call get() to work on a copy on the host"
    )
