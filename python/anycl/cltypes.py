"""OpenCL C's scalar and vector types for NumPy. scripts/write_stubs.py makes the stub.

For a vector type such as `float4` there are `make_float4(x, y, z, w)`, `filled_float4(value)`,
`zeros_float4()` and `ones_float4()`. A vector of 3 has the size of a vector of 4.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anycl._runtime import numpy_compat
from anycl.compyte.dtypes import get_or_register_dtype

_SCALARS = {
    name: get_or_register_dtype(name)
    for name in "char uchar short ushort int uint long ulong half float double".split()
}

#: Maps a scalar dtype and a number of lanes to the vector dtype.
vec_types: dict[tuple[np.dtype[Any], int], np.dtype[Any]] = {}
vec_type_to_scalar_and_count: dict[np.dtype[Any], tuple[np.dtype[Any], int]] = {}


def _vector_dtype(scalar: np.dtype[Any], count: int) -> np.dtype[Any]:
    """Returns a dtype with the fields s0, s1 and so on. The first four are also x, y, z and w."""
    names = [("xyzw"[lane], f"s{lane}") if lane < 4 else f"s{lane}" for lane in range(count)]
    return np.dtype([(name, scalar) for name in names + ["padding0"] * (count == 3)])


def _constructors(name: str, dtype: np.dtype[Any], count: int) -> dict[str, Callable[..., Any]]:
    """Returns the four functions that make vectors of the type `name`, by their public names."""

    def make(*elements: Any, **named: Any) -> NDArray[Any]:
        """Returns a vector of these elements. Any that are left out are zero."""
        if len(elements) > count:
            raise TypeError(f"the vector has {count} elements, but got {len(elements)}")
        vector = numpy_compat.convert(elements + (0,) * (len(dtype) - len(elements)), dtype)
        for field, value in named.items():
            vector[field] = numpy_compat.convert(value, dtype[field])
        return vector

    def filled(val: Any) -> NDArray[Any]:
        """Returns a vector whose elements are all `val`."""
        return make(*[val] * count)

    def zeros() -> NDArray[Any]:
        """Returns a vector of zeros."""
        return filled(0)

    def ones() -> NDArray[Any]:
        """Returns a vector of ones."""
        return filled(1)

    functions: list[Callable[..., Any]] = [make, filled, zeros, ones]
    for function in functions:
        function.__name__ = function.__qualname__ = f"{function.__name__}_{name}"
    return {function.__name__: function for function in functions}


def _define_all() -> dict[str, Any]:
    names: dict[str, Any] = {name: dtype.type for name, dtype in _SCALARS.items()}
    for scalar_name, scalar in _SCALARS.items():
        for count in (2, 3, 4, 8, 16):
            name = f"{scalar_name}{count}"
            names[name] = dtype = get_or_register_dtype(name, _vector_dtype(scalar, count))
            vec_types[scalar, count] = dtype
            vec_type_to_scalar_and_count[dtype] = (scalar, count)
            names |= _constructors(name, dtype, count)
    return names


# From here on, `int` and `float` are NumPy's.
globals().update(_define_all())
