"""The classes that stand for NumPy's scalars."""

from __future__ import annotations

import numbers
from typing import Any, NoReturn

from anycl.array._ndarray import ndarray


class _NoLengthError(TypeError, AttributeError):
    """`len()` needs a TypeError, and `hasattr(x, "__len__")` an AttributeError."""


class scalar(ndarray):
    """A number on the device, which stands where NumPy gives a scalar, as for `a[0]` or `a.sum()`.

    It is a value: `+=` makes a new one, and it can be a key. It stays on the device until Python
    needs the number, so that it costs no wait and takes part in fusion.
    """

    __iter__ = None  # type: ignore[assignment]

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


# Libraries check their parameters against the classes of `numbers`. Pickles name these classes.


@numbers.Integral.register
class IntegerScalar(scalar):
    """A scalar of an integer dtype."""


@numbers.Real.register
class RealScalar(scalar):
    """A scalar of a floating-point dtype."""


@numbers.Complex.register
class ComplexScalar(scalar):
    """A scalar of a complex dtype."""
