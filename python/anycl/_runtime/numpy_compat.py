"""Applies NumPy 2's rules to host values, where NumPy 1.26 has other rules.

NumPy 1.26 lets the value of a scalar decide a result type, and wraps an integer that does not fit.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

IS_OLD = np.__version__.startswith("1.")
#: NumPy 2.1 brought the array API's keywords, such as those of DLPack.
HAS_API_KEYWORDS = not np.__version__.startswith(("1.", "2.0."))
#: This default stands for an argument that was left out, where None has a meaning.
NO_VALUE: Any = np._NoValue

if TYPE_CHECKING or not IS_OLD:
    from numpy.lib.array_utils import (
        normalize_axis_index as normalize_axis_index,
        normalize_axis_tuple as normalize_axis_tuple,
    )
else:
    from numpy.core.numeric import normalize_axis_index, normalize_axis_tuple  # noqa: F401

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: For each weak Python scalar type: the dtype kinds that it adapts to, and its dtype otherwise.
_WEAK: dict[type, tuple[str, Any]] = {
    int: ("iufc", np.intp),
    float: ("fc", np.float64),
    complex: ("c", np.complex128),
}


def result_type(*operands: Any) -> np.dtype[Any]:
    """Does what NumPy 2's result_type() does: a Python scalar counts only by its kind."""
    if not IS_OLD:
        return np.result_type(*operands)
    typed = [np.result_type(each) for each in operands if type(each) not in _WEAK]
    dtype = np.result_type(*typed) if typed else np.dtype(bool)
    for number, (kinds, default) in _WEAK.items():
        if number in map(type, operands) and dtype.kind not in kinds:
            keeps_precision = number is complex and dtype.kind == "f"
            dtype = np.promote_types(dtype, np.complex64 if keeps_precision else default)
    return dtype


def _check_fit(value: Any, dtype: np.dtype[Any], checked_kinds: str = "") -> None:
    """Raises OverflowError if an integer in `value` does not fit `dtype`.

    A NumPy scalar is cast without a check, unless `checked_kinds` has the dtype's kind.
    """
    if dtype.names and isinstance(value, tuple | int | float):
        items = value if isinstance(value, tuple) else [value] * len(dtype.names)
        for item, name in zip(items, dtype.names, strict=False):
            _check_fit(item, dtype[name].base, "iu")
    elif isinstance(value, list | tuple | range):
        for item in value:
            _check_fit(item, dtype, "i")
    elif dtype.kind in "iu":
        if isinstance(value, np.generic) and dtype.kind not in checked_kinds:
            return
        bits = 8 * dtype.itemsize
        least = -(1 << bits - 1) if dtype.kind == "i" else 0
        is_real = isinstance(value, int | float | np.integer | np.floating)
        if is_real and not least <= int(value) < least + (1 << bits):
            raise OverflowError(f"Python integer {int(value)} out of bounds for {dtype}")


def convert(value: Any, dtype: Any, order: Any = None) -> NDArray[Any]:
    """Does what NumPy 2's asarray() does: it refuses a number that an integer dtype cannot hold."""
    if IS_OLD and dtype is not None and np.dtype(dtype).kind in "iuV":
        _check_fit(value, np.dtype(dtype).base)
    return np.asarray(value, dtype, order)


def promoted(*operands: Any) -> tuple[Any, ...]:
    """Casts host operands to NumPy 2's result type, unless they are all Python scalars."""
    if all(type(each) in (bool, *_WEAK) for each in operands):
        return operands
    given = [each if type(each) in _WEAK else np.asanyarray(each) for each in operands]
    dtype = result_type(*given)
    return tuple(
        each.astype(dtype) if isinstance(each, np.ndarray) else convert(each, dtype)
        for each in given
    )


def copy_to(target: NDArray[Any], source: Any, casting: Any, where: Any = True) -> None:
    """Does what NumPy 2's copyto() does: only a scalar's type decides whether it can be cast."""
    if IS_OLD and np.ndim(source) == 0:
        dtype = result_type(target.dtype, source) if type(source) in _WEAK else None
        source = convert(source, dtype)[None]
    np.copyto(target, source, casting, where)
