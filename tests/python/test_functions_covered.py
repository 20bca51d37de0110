"""Every function, method and keyword that we offer has a case. Only NumPy runs here.

A keyword counts once leaving it out changes what NumPy does in a case. The device must then heed it
to pass that case.
"""

import ast
import functools
import inspect

import numpy as np
import pytest
from cases import CASES, OF_ANY_DTYPE
from comparing import as_in_numpy
from function_checks import FLOAT32, expanded, hosts_for, outcome, parsed
from helpers import forwarding_methods

import anycl.array as cla
from anycl.array import _like, _on_demand, _registry, _ufuncs  # noqa: F401  (it fills the registry)
from anycl.array._ufunc_methods import METHODS

#: Hints and permissions, which change no result that NumPy defines. They need only be given.
HINTS = {"assume_unique", "kind", "overwrite_input", "sorted", "stable"}
#: These are PyOpenCL's, anycl's or the array API's, and decide nothing in NumPy.
OURS = {"allow_tf32", "allocator", "descending", "device", "queue", "wait_for"}


def functions():
    """Those that pass their options on to NumPy's own function are in test_numpy_namespace.py."""
    passing_on = {None, np.array2string, np.save, np.savetxt, np.savez, np.savez_compressed}
    return {
        key: value for key, value in _registry._implementations.items() if key not in passing_on
    }


def makers():
    """What `like=` reaches, without the parameter that stands for that."""
    return {
        function: functools.partial(make, None)
        for function, make in (_like._CONVERTERS | _like._MADE_ON_DEVICE).items()
    } | dict.fromkeys(_like._MADE_ON_HOST, lambda: None)


def methods():
    """Those that share a name with NumPy's. `data` is PyOpenCL's."""
    names = {name for name in dir(np.ndarray) if hasattr(cla.Array, name) and name[0] != "_"}
    return {name: getattr(cla.Array, name) for name in names - {"data"}}


def offered():
    """By what a case names, our version of it."""
    ufunc_methods = {(np.ufunc, name): version for name, version in METHODS.items()}
    return functions() | makers() | methods() | ufunc_methods | {np.ufunc: _ufuncs._call}


def target_of(node):
    """The key in offered() that an attribute in a case names."""
    if not all(isinstance(each, ast.Attribute | ast.Name | ast.Load) for each in ast.walk(node)):
        return node.attr
    if not ast.unparse(node).startswith("np."):
        return node.attr
    try:
        target = eval(ast.unparse(node), {"np": np})
    except AttributeError:  # An older NumPy lacks it, and then we do not offer it.
        return None
    if isinstance(getattr(target, "__self__", None), np.ufunc):
        return np.ufunc, node.attr
    return np.ufunc if isinstance(target, np.ufunc) and _ufuncs.is_known(target) else target


def fingerprint(code):
    try:
        with as_in_numpy():
            return repr(outcome(code, hosts_for(FLOAT32)))
    except Exception as error:
        return type(error)


def decisive_keywords(code, tree, call):
    """Those without which the case ends otherwise."""
    whole, keywords = fingerprint(code), call.keywords
    for keyword in keywords:
        call.keywords = [other for other in keywords if other is not keyword]
        shorter = ";".join(map(ast.unparse, tree.body))
        call.keywords = keywords
        if keyword.arg in HINTS or fingerprint(shorter) != whole:
            yield keyword.arg


@pytest.fixture(scope="module")
def covered():
    """The targets that cases name, and pairs of our version and a keyword that they try."""
    versions, found = offered(), set()
    for text in (*CASES.values(), *OF_ANY_DTYPE.values()):
        for case in expanded(text):
            code = parsed(case, FLOAT32)[0]
            tree = ast.parse(code)
            for node in ast.walk(tree):
                if isinstance(node, ast.Attribute):
                    found.add(target_of(node))
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                    target = target_of(node.func)
                    owner = functions().get(target, target) if target in versions else None
                    found |= {(owner, name) for name in decisive_keywords(code, tree, node)}
    return found


def test_every_function_and_method_has_a_case(covered):
    assert len(offered()) > 190
    assert [target for target in offered() if target not in covered] == []


def test_every_keyword_decides_a_case(covered):
    # The cases of the functions cover these, and test_array_names.py checks the forwarding.
    forwarding = forwarding_methods()
    missing = [
        f"{getattr(target, '__name__', target)}({name}=)"
        for target, version in offered().items()
        if target not in forwarding
        if inspect.isroutine(version) or isinstance(version, functools.partial)
        for name, parameter in inspect.signature(version).parameters.items()
        if parameter.default is not parameter.empty and name not in OURS
        if parameter.kind is not parameter.POSITIONAL_ONLY
        if parameter.kind is not parameter.POSITIONAL_ONLY
        if (functions().get(target, target), name) not in covered
    ]
    # NumPy's method takes its axes by position only, and this keyword is PyOpenCL's.
    assert sorted(missing) == ["transpose(axes=)"]


def test_no_function_hides_its_keywords_or_departs_from_numpys():
    for function, version in functions().items():
        if not inspect.isfunction(version):
            continue
        ours = inspect.signature(version).parameters.values()
        try:
            theirs = inspect.signature(function).parameters
        except ValueError:  # Older NumPy does not describe its compiled functions.
            continue
        # Like NumPy's, a function such as pad() hands further keywords to one of the user's.
        if any(each.kind is each.VAR_KEYWORD for each in ours):
            assert any(each.kind is each.VAR_KEYWORD for each in theirs.values()), function
        if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in theirs.values()):
            continue
        positions = [each for each in theirs.values() if each.kind is not each.KEYWORD_ONLY]
        for mine, numpys in zip(ours, positions, strict=False):
            assert mine.name == numpys.name or numpys.kind is numpys.POSITIONAL_ONLY, function
