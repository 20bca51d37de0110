"""Elementwise functions that NumPy does not offer as ufuncs."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._host import as_arrays, on_device, store_in_out
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.fix)
def fix(x: Any, out: Any = None) -> Any:
    """Rounds towards zero, as trunc() does."""
    array = as_arrays(x, out)[0] if isinstance(out, Array) else on_device(x)
    result = _core.apply(_core.operations["trunc"], (array,))
    return result if out is None else store_in_out(result._broadcast_to(out.shape), out)


@implements(np.i0)
def i0(x: Any) -> Any:
    """Returns the modified Bessel function of the first kind, of order 0."""
    array = on_device(x)
    result = _core.apply(_core.operations["i0"], (array,))
    return result.astype(np.float16) if array.dtype == np.float16 else result


@implements(np.real_if_close)
def real_if_close(a: Any, tol: float = 100) -> Array:
    """Returns the real parts if all imaginary parts are below `tol`, and otherwise the array.

    A `tol` above 1 counts in units of the dtype's epsilon. It waits for the device.
    """
    array = on_device(a)
    if array.dtype.kind != "c":
        return array
    limit = np.finfo(array.dtype).eps * tol if tol > 1 else tol
    real: Array = array.real
    return real if (abs(array.imag) < limit).all().item() else array
