"""NumPy's functions that pick each element from one of several choices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._arguments import on_device_with, with_weak_numbers
from anycl.array._host import as_array, as_arrays, store_in_out
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.select)
def select(condlist: Iterable[Any], choicelist: Iterable[Any], default: Any = 0) -> Array:
    """Takes each element from the choice of the first condition that holds, or from `default`."""
    conditions = list(condlist)
    operands = with_weak_numbers(*conditions, *choicelist, default)
    count = len(conditions)
    return _core.arranging.select(as_arrays(*operands[:count]), operands[count:-1], operands[-1])


@implements(np.choose)
def choose(a: Any, choices: Any, out: Any = None, mode: str = "raise") -> Any:
    """Takes each element from the choice that `a` names there. All are broadcast together.

    `mode` says what becomes of a number that is out of bounds: "raise", "wrap" or "clip".
    """
    if isinstance(choices, Array | np.ndarray):
        numbers = on_device_with(a, choices, out)
        chosen = _core.arranging.choose_slices(numbers, as_array(choices, numbers), str(mode))
    else:
        choices = list(choices)
        numbers = on_device_with(a, *choices, out)
        chosen = _core.arranging.choose(
            numbers, with_weak_numbers(numbers, *choices)[1:], str(mode)
        )
    if out is not None and out.shape != chosen.shape:
        raise TypeError(f"the result has the shape {chosen.shape}, but `out` has {out.shape}")
    return store_in_out(numbers._own(chosen), out, "unsafe")
