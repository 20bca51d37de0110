"""The class of this namespace's ufuncs."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._array import Array
from anycl.array._errors import HostOnlyError
from anycl.array._host import on_device
from anycl.array._left_to_numpy import copied_unasked
from anycl.array._ufuncs import PLAIN_OPERATIONS
from anycl.numpy._delegation import host_scalar_for_host_data, is_foreign

_NUMBERS = (int, float, complex, np.generic)


def _placed(operands: tuple[Any, ...], out: Any) -> tuple[Any, ...]:
    """Uploads the host's arrays of numbers, so that NumPy's dispatch comes back to us."""
    given = (*operands, *(out if isinstance(out, tuple) else (out,)))
    if any(isinstance(each, Array) or is_foreign(each) for each in given):
        return operands
    try:
        return tuple(each if isinstance(each, _NUMBERS) else on_device(each) for each in operands)
    except HostOnlyError:
        return operands


class ufunc:
    """An elementwise function, with the arguments, methods and attributes of NumPy's of its name.

    Host arrays and lists are uploaded. If all operands are numbers, as in `sqrt(2)`, the host
    computes the result, which is then one of NumPy's scalars.
    """

    def __init__(self, name: str) -> None:
        self.__name__ = self.__qualname__ = name
        self._operation = PLAIN_OPERATIONS.get(getattr(np, name, None))  # type: ignore[arg-type]
        self._input_count = getattr(getattr(np, name, None), "nin", 0)
        self.__doc__ = getattr(getattr(np, name, None), "__doc__", None)

    @property
    def _numpys(self) -> Any:
        if not hasattr(np, self.__name__):
            raise TypeError(f"{self.__name__} needs NumPy 2, but this is {np.__version__}")
        return getattr(np, self.__name__)

    def __getattr__(self, name: str) -> Any:
        """Gives `nin`, `nout`, `identity`, `types` and the like."""
        if name.startswith("_"):
            raise AttributeError(f"a ufunc has no attribute {name!r}")
        return getattr(self._numpys, name)

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    def __call__(self, /, *operands: Any, **keywords: Any) -> Any:
        count = self._input_count
        if self._operation is not None and not keywords and len(operands) == count:
            result = _core.apply_to_plain(self._operation, operands)
            if result is not None:
                return result
        inputs = _placed(operands[:count], keywords.get("out", operands[count:]))
        return self._numpys(*inputs, *operands[count:], **keywords)

    def reduce(self, array: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Combines the elements along an axis, by default the first."""
        result = self._numpys.reduce(*_placed((array,), None), *arguments, **keywords)
        return host_scalar_for_host_data(result, (array, *arguments, *keywords.values()))

    def accumulate(self, array: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Returns each partial result of reduce()."""
        return self._numpys.accumulate(*_placed((array,), None), *arguments, **keywords)

    def reduceat(self, array: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Reduces each segment of an axis between neighbouring `indices`."""
        return self._numpys.reduceat(*_placed((array,), None), *arguments, **keywords)

    def outer(self, A: Any, B: Any, /, **keywords: Any) -> Any:
        """Applies the function to every pair of elements of two arrays."""
        return self._numpys.outer(*_placed((A, B), None), **keywords)

    def at(self, a: Any, indices: Any, /, *operands: Any) -> None:
        """Applies the function in place to `a[indices]`. A repeated index counts each time."""
        arguments = (indices, *operands)
        # A result that belongs in a host array is the host's work.
        self._numpys.at(a, *(arguments if isinstance(a, Array) else copied_unasked(arguments)))


ufunc.__module__ = "anycl.numpy"
