"""Puts each argument of a function where it is needed, on the device or on the host."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from anycl._runtime.numpy_compat import convert, result_type
from anycl.array._dtypes import WEAK_TYPES
from anycl.array._host import as_array, as_arrays, as_value, stack_or_convert
from anycl.array._typing import Array

Choice = TypeVar("Choice", bound=enum.Enum)


def on_host(value: Any) -> Any:
    """Downloads the arrays in a value that the host needs, such as one that decides a shape."""
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(on_host, value))
    return value.get()[()] if isinstance(value, Array) else value


def write_on_host(function: Callable[..., Any], *arguments: Any) -> None:
    """Has NumPy's function write into a host array. Device operands are copied, and so reported."""
    function(*(np.asarray(each) if isinstance(each, Array) else each for each in arguments))


def on_device_with(value: Any, *others: Any) -> Array:
    """Uploads a host value to the queue of the first Array among `others`, or to the default."""
    if isinstance(value, Array):
        return value
    return as_arrays(value, *(each for each in others if isinstance(each, Array)))[0]


def with_weak_numbers(*values: Any) -> list[Any]:
    """Does what as_arrays() does, but leaves Python's numbers as they are."""
    arrays = iter(as_arrays(*(each for each in values if type(each) not in WEAK_TYPES)))
    return [each if type(each) in WEAK_TYPES else next(arrays) for each in values]


def as_promoted_arrays(*values: Any) -> list[Array]:
    """Does what as_arrays() does, but gives Python's numbers the values' common dtype."""
    given = with_weak_numbers(*values)
    dtype = result_type(*(getattr(each, "dtype", each) for each in given)) if given else None
    return as_arrays(*(each if isinstance(each, Array) else convert(each, dtype) for each in given))


def as_integers(value: Any, model: Array) -> Array:
    """Uploads positions or counts. As in NumPy, only an array has a dtype that can be wrong."""
    has_dtype = isinstance(value, Array | np.ndarray)
    return as_array(value if has_dtype else stack_or_convert(value, np.int64), model)


def as_values(values: Any, target: Array) -> Any:
    """Returns an Array as it is, and converts a host value as `target[...] = values` does."""
    return values if isinstance(values, Array) else as_value(values, target)


def arrays_or_none(first: Any, *others: Any, beside: Iterable[Any] = ()) -> list[Any]:
    """Does what as_arrays() does, but keeps each None among `others`.

    An Array among the further arguments `beside` may also decide on the queue.
    """
    given = [each for each in others if each is not None]
    arrays = iter(as_arrays(first, *given, *(each for each in beside if isinstance(each, Array))))
    return [next(arrays), *(None if each is None else next(arrays) for each in others)]


def choice_named(choices: type[Choice], name: str, parameter: str) -> Choice:
    """Returns the member of an enumeration that a string argument names."""
    if name not in choices.__members__:
        known = ", ".join(map(repr, choices.__members__))
        raise ValueError(f"`{parameter}` cannot be {name!r}; the choices are {known}")
    return choices[name]
