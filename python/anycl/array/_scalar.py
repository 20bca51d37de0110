"""The classes that stand for NumPy's scalars."""

from __future__ import annotations

import functools
from numbers import Complex, Integral, Real
from typing import Any, NoReturn

import numpy as np

from anycl import _core
from anycl.array._dtypes import is_number
from anycl.array._ndarray import ndarray


class _NoLengthError(TypeError, AttributeError):
    """`len()` needs a TypeError, and `hasattr(x, "__len__")` an AttributeError."""


class scalar(ndarray):
    """A number on the device, which stands where NumPy gives a scalar, as for `a[0]` or `a.sum()`.

    It is a value: `+=` makes a new one, and it can be a key. It stays on the device until Python
    needs the number, so that it costs no wait and takes part in fusion.
    """

    __iter__ = None  # type: ignore[assignment]

    def __new__(cls, *value: Any) -> Any:
        """Converts a number, for code that writes `type(x)(0)`. Unpickling gives none."""
        return np.dtype(cls).type(*value) if value else super().__new__(cls)

    def __getattr__(self, name: str) -> Any:
        """Gives what only NumPy's scalars have, such as `numerator` and `as_integer_ratio()`."""
        if name.startswith("_") or not hasattr(self.dtype.type, name):
            raise AttributeError(f"a scalar of {self.dtype} has no attribute {name!r}")
        return getattr(self.get()[()], name)

    @property
    def __len__(self) -> NoReturn:
        raise _NoLengthError("a scalar has no length")

    def __hash__(self) -> int:
        return hash(self.item())

    def __repr__(self) -> str:
        return repr(self.get()[()])

    def __str__(self) -> str:
        return str(self.get()[()])

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item()) if digits is None else self.round(digits)

    def __trunc__(self) -> int:
        return int(self)

    def is_integer(self) -> bool:
        """Returns whether the number is whole."""
        return float(self).is_integer()


scalar.__module__ = "anycl.numpy"
_core.set_is_sequence(scalar, False)

_NUMBER_CLASSES = {"i": Integral, "u": Integral, "f": Real, "c": Complex}


@functools.cache
def scalar_class(dtype: np.dtype[Any]) -> type[scalar]:
    """Returns the class of one dtype's scalars. Like NumPy's, it can stand for that dtype."""
    if not is_number(dtype):
        return scalar
    made = type(dtype.name, (scalar,), {"dtype": dtype, "__module__": __name__})
    _core.set_is_sequence(made, False)
    if dtype.kind in _NUMBER_CLASSES:
        # Libraries check their parameters against these classes.
        _NUMBER_CLASSES[dtype.kind].register(made)
    return made


def __getattr__(name: str) -> type[scalar]:
    """Pickles name those classes."""
    if name not in np.sctypeDict:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return scalar_class(np.dtype(name))
