"""Runs matmul and NumPy's other ufuncs that work on whole axes, wherever `axes` puts those."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from anycl.array._host import as_arrays, store_in_out
from anycl.array._shapes import expand_dims, moveaxis
from anycl.array._typing import Array


def _core_ranks(ufunc: np.ufunc, operands: Sequence[Array]) -> list[int]:
    """Returns how many axes the ufunc works on in each operand, and then in the result."""
    if ufunc is np.matmul:
        left, right = (min(each.ndim, 2) for each in operands)
        return [left, right, left + right - 2]
    groups = str(ufunc.signature).split("(")[1:]
    return [0 if group.startswith(")") else group.split(")")[0].count(",") + 1 for group in groups]


def core_axes(axes: Any, ranks: Sequence[int]) -> list[tuple[int, ...]]:
    """Checks `axes`, whose entries must have `ranks` axes. That of a 0-d result may be left out."""
    if not isinstance(axes, list):
        raise TypeError(f"`axes` is a list with an entry for each operand, but got {axes!r}")
    entries = [each if isinstance(each, tuple) else (operator.index(each),) for each in axes]
    if len(entries) == len(ranks) - 1 and ranks[-1] == 0:
        entries.append(())
    if len(entries) != len(ranks):
        raise ValueError(f"`axes` needs {len(ranks)} entries, one for each operand and the result")
    if [len(each) for each in entries] != list(ranks):
        raise np.exceptions.AxisError(f"the entries of `axes` must have the lengths {ranks}")
    return entries


def call(
    ufunc: np.ufunc,
    inputs: Sequence[Any],
    axes: Any = None,
    keepdims: bool = False,
    **keywords: Any,
) -> Any:
    """Calls the device version of the ufunc, with the core axes moved to the end."""
    model = next(each for each in (*inputs, keywords.get("out")) if isinstance(each, Array))
    if axes is None and not keepdims:
        # This looks the version up, and imports it if that has not happened yet.
        return model.__array_function__(ufunc, (), inputs, keywords)

    out = keywords.pop("out", None)
    operands = as_arrays(*inputs, model)[:-1]
    ranks = _core_ranks(ufunc, operands)
    if keepdims and ranks != [1, 1, 0]:
        raise TypeError(f"{ufunc.__name__} takes no `keepdims`, as its result has core axes")
    if axes is None:
        axes = [keywords.pop("axis", -1)] * len(ranks)
    *of_operands, of_result = core_axes(axes, [1, 1, 1] if keepdims and len(axes) == 3 else ranks)
    moved = [
        moveaxis(operand, own, range(-len(own), 0))
        for operand, own in zip(operands, of_operands, strict=True)
    ]
    result = model.__array_function__(ufunc, (), moved, keywords)
    if keepdims:
        result = expand_dims(result, of_result or -1)
    elif of_result:
        result = moveaxis(result, range(-len(of_result), 0), of_result)
    return store_in_out(result, out, keywords.get("casting", "same_kind"))
