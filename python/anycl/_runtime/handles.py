"""The base class of the wrappers of OpenCL's objects."""

from __future__ import annotations

import re
from typing import Any, ClassVar, Self

from anycl import _core
from anycl._runtime.info import get_info


class Handle:
    """One reference to an OpenCL object. Instances are equal if they refer to the same object."""

    __slots__ = ()

    #: The compiled base class, which holds the reference.
    _native: ClassVar[Any]
    _subject: ClassVar[_core.Subject]
    _address: int

    @classmethod
    def from_int_ptr(cls, int_ptr_value: int, retain: bool = True) -> Self:
        """Wraps a handle from other code. Without `retain`, it adopts the caller's reference."""
        if not int_ptr_value:
            raise ValueError(f"a null handle is not a valid {cls.__name__}")
        self = cls.__new__(cls)
        cls._native.__init__(self, int_ptr_value, bool(retain))
        return self

    def _adopt(self, address: int) -> None:
        self._native.__init__(self, address, False)

    @property
    def int_ptr(self) -> int:
        """The driver's own handle, which other OpenCL code in this process may use."""
        return self._address

    def get_info(self, param: int) -> Any:
        """Returns the result of an info query. Each query is also a property, in lower case."""
        return get_info(self._subject, param, self._address)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle):
            return NotImplemented
        # A driver that is no ICD may give objects of two types the same number.
        is_same_type = self._subject == other._subject
        return self is other or (is_same_type and self._address == other._address != 0)

    def __hash__(self) -> int:
        return hash(self._address)

    def _describe(self) -> str:
        return ""

    def __repr__(self) -> str:
        if not _core.is_initialised(self):
            return object.__repr__(self)
        try:
            description = _core.printable(self._describe())
        except Exception:  # repr() must not fail in a traceback, or after a fork.
            description = ""
        parts = (f"anycl.{type(self).__name__}", description, f"at {self._address:#x}")
        return f"<{' '.join(filter(None, parts))}>"

    def __reduce__(self) -> str:
        raise TypeError(
            f"cannot pickle or copy a {type(self).__name__}: it belongs to this process's driver"
        )


def parse_version(text: str) -> tuple[int, int]:
    """Parses a platform's or device's version string. A malformed one counts as OpenCL 1.0."""
    match = re.match(r"OpenCL (\d+)\.(\d+)", text)
    return (int(match[1]), int(match[2])) if match else (1, 0)
