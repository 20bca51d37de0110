"""Converts arguments that may be absent, on the host or on the device, in any mixture."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from typing import Any, TypeVar

from anycl.array._host import as_arrays
from anycl.array._typing import Array

Choice = TypeVar("Choice", bound=enum.Enum)


def arrays_or_none(first: Any, *others: Any, beside: Iterable[Any] = ()) -> list[Any]:
    """Does what as_arrays() does, but keeps each None among `others`.

    An Array among the further arguments `beside` may also decide on the queue.
    """
    given = [each for each in others if each is not None]
    arrays = iter(as_arrays(first, *given, *(each for each in beside if isinstance(each, Array))))
    return [next(arrays), *(None if each is None else next(arrays) for each in others)]


def on_host(value: Any) -> Any:
    """Downloads an argument that decides a shape or an error, also inside a list or a tuple."""
    if isinstance(value, list | tuple):
        return [on_host(each) for each in value]
    return value.get()[()] if isinstance(value, Array) else value


def choice_named(choices: type[Choice], name: str, parameter: str) -> Choice:
    """Returns the member of an enumeration that a string argument names."""
    if name not in choices.__members__:
        known = ", ".join(map(repr, choices.__members__))
        raise ValueError(f"`{parameter}` cannot be {name!r}; the choices are {known}")
    return choices[name]
