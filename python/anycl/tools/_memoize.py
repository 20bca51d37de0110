"""Decorators that cache results."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_first_arg_caches: list[dict[Hashable, Any]] = []
_nested_caches: dict[Hashable, dict[Hashable, Any]] = {}


def _key(*args: Any, **kwargs: Any) -> Hashable:
    return args, frozenset(kwargs.items())


def _remembering(
    function: Function, results: dict[Hashable, Any], key: Callable[..., Hashable] = _key
) -> Function:
    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        call = key(*args, **kwargs)
        if call not in results:
            results[call] = function(*args, **kwargs)
        return results[call]

    return cast("Function", wrapper)


def memoize(
    function: Callable[..., Any] | None = None,
    *,
    key: Callable[..., Hashable] | None = None,
    use_kwargs: bool = True,
) -> Any:
    """Calls `function` once for each set of arguments, or for each result of `key` on them."""
    if function is None:
        return functools.partial(memoize, key=key)
    return _remembering(function, {}, key or _key)


def memoize_method(method: Function) -> Function:
    """Caches a method's results in each instance. `clear_cache(self)` drops them."""
    attribute = f"_results_of_{method.__qualname__}"

    @functools.wraps(method)
    def wrapper(self: object, *args: Any, **kwargs: Any) -> Any:
        results = vars(self).setdefault(attribute, {})
        call = _key(*args, **kwargs)
        if call not in results:
            results[call] = method(self, *args, **kwargs)
        return results[call]

    def clear_cache(self: object) -> None:
        vars(self).pop(attribute, None)

    vars(wrapper)["clear_cache"] = clear_cache
    return cast("Function", wrapper)


def first_arg_dependent_memoize(func: Function) -> Function:
    """Caches results that keep a context alive, until `clear_first_arg_caches()` is called."""
    _first_arg_caches.append({})
    return _remembering(func, _first_arg_caches[-1])


context_dependent_memoize = first_arg_dependent_memoize


def first_arg_dependent_memoize_nested(nested_func: Function) -> Function:
    """Does what `first_arg_dependent_memoize` does, for a nested function."""
    return _remembering(nested_func, _nested_caches.setdefault(nested_func.__code__, {}))


def clear_first_arg_caches() -> None:
    """Drops the results of `first_arg_dependent_memoize`, so that their contexts can be freed."""
    for results in (*_first_arg_caches, *_nested_caches.values()):
        results.clear()
