"""Search, help(), dir() and type checkers can find each function and method of anycl.array."""

import inspect
import sys

import numpy as np
import pytest
from helpers import forwarding_methods

import anycl.array as cla
from anycl import clmath
from anycl.array import _registry, _ufuncs

#: NumPy has these second names too.
ALIASES = {
    "amax": "max",
    "amin": "min",
    "around": "round",
    "concat": "concatenate",
    "permute_dims": "transpose",
    "row_stack": "vstack",
}


@pytest.mark.parametrize(("owner", "least"), [(cla, 150), (cla.Array, 50), (clmath, 45)])
def test_each_function_is_a_documented_def_of_its_own_name(owner, least):
    public = {name: getattr(owner, name) for name in dir(owner) if name[0] != "_"}
    functions = {name: value for name, value in public.items() if inspect.isfunction(value)}
    assert len(functions) >= least
    for name, function in functions.items():
        assert function.__name__ == function.__code__.co_name, name
        assert function.__name__ in (name, ALIASES.get(name)), name
        assert "<locals>" not in function.__code__.co_qualname, name
    documented = functions | {
        name: value for name, value in public.items() if isinstance(value, property)
    }
    assert [name for name, value in documented.items() if not value.__doc__] == []


def is_released(function):
    """What has been added since release 0.1 has a name in anycl.numpy alone."""
    if version := _registry.find(function):
        return "._on_demand." not in version.__module__
    is_ufunc = type(function) is np.ufunc and _ufuncs.is_known(function)
    return is_ufunc and function.__name__ not in ("bitwise_count", "spacing")


def test_dir_lists_every_numpy_function_that_was_released_for_the_device():
    working = {
        name: function
        for name, function in vars(np).items()
        if name[0] != "_" and callable(function) and is_released(function)
    }
    assert len(working) > 200
    assert sorted(working.keys() - set(dir(cla))) == []
    for name in working.keys() - set(cla.__all__) - {"cumsum"}:
        assert getattr(cla, name) is (_registry.find(working[name]) or working[name]), name


def test_a_star_import_does_not_hide_numpys_functions_or_more_builtins():
    names = {}
    exec("from anycl.array import *", names)
    assert {"Array", "to_device", "sum"} <= names.keys()
    assert not {"abs", "round", "copy", "mean", "sqrt"} & names.keys()


def test_array_is_one_class_over_its_compiled_base():
    assert [each.__module__ for each in cla.Array.__mro__[:-1]] == ["anycl.array", "anycl._core"]


def test_a_method_passes_each_argument_to_the_function_of_its_name(monkeypatch):
    methods = forwarding_methods()
    assert len(methods) >= 24
    for name, function in methods.items():
        calls, signature = [], inspect.signature(function)
        monkeypatch.setattr(
            sys.modules[function.__module__], name, lambda *a, to=calls, **k: to.append((a, k))
        )
        first, *others = signature.parameters
        given = {each: object() for each in others}
        getattr(cla.Array, name)("the array", **given)
        ((arguments, keywords),) = calls
        assert signature.bind(*arguments, **keywords).arguments == {first: "the array", **given}
