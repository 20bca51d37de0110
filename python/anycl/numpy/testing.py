"""NumPy's assertions, which download the device arrays that they are given."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy.testing
from numpy.testing import assert_, assert_no_warnings, assert_raises, assert_raises_regex

from anycl.array._array import Array

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _downloaded(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_downloaded, value))
    if type(value) is dict:
        return {key: _downloaded(each) for key, each in value.items()}
    return value.get()[()] if isinstance(value, Array) else value


def _on_host(assertion: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    @functools.wraps(assertion)
    def check(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        __tracebackhide__ = True
        return assertion(*_downloaded(arguments), **_downloaded(keywords))

    return check


assert_allclose = _on_host(numpy.testing.assert_allclose)
assert_almost_equal = _on_host(numpy.testing.assert_almost_equal)
assert_approx_equal = _on_host(numpy.testing.assert_approx_equal)
assert_array_almost_equal = _on_host(numpy.testing.assert_array_almost_equal)
assert_array_almost_equal_nulp = _on_host(numpy.testing.assert_array_almost_equal_nulp)
assert_array_equal = _on_host(numpy.testing.assert_array_equal)
assert_array_less = _on_host(numpy.testing.assert_array_less)
assert_array_max_ulp = _on_host(numpy.testing.assert_array_max_ulp)
assert_equal = _on_host(numpy.testing.assert_equal)

__all__ = [
    "assert_",
    "assert_allclose",
    "assert_almost_equal",
    "assert_approx_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
    "assert_equal",
    "assert_no_warnings",
    "assert_raises",
    "assert_raises_regex",
]
