"""The attributes that a view or result gets from an instance of a subclass of Array.

PyOpenCL makes each result by calling the subclass's constructor, so results start afresh. Its
dependants rely on that: arraycontext keeps a tag for each axis, and xobjects marks an array as
read-only. A subclass that PyOpenCL could not call, or whose `_new_like_me()` is there to pass its
attributes on, gets copies of them instead.
"""

from __future__ import annotations

from typing import Any

from anycl.array._array import Array
from anycl.array._ndarray import ndarray

_PYOPENCLS_KEYWORDS = frozenset(
    ("allocator", "strides", "data", "offset", "events", "_fast", "_context", "_queue", "_size")
)


def _names_pyopencls_keywords(constructor: Any) -> bool:
    code = getattr(constructor, "__code__", None)
    return code is not None and _PYOPENCLS_KEYWORDS.issubset(
        code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    )


def _attributes_of_result(result: Array, model: Array) -> dict[str, Any]:
    subclass = type(model)
    passes_them_on = subclass._new_like_me is not Array._new_like_me
    if passes_them_on or not _names_pyopencls_keywords(subclass.__init__):
        return vars(model)
    if subclass.__init__ is Array.__init__:
        return {}
    twin = subclass(
        None,
        result.shape,
        result.dtype,
        allocator=result.allocator,
        strides=result.strides,
        data=result.base_data,
        offset=result.offset,
        events=None,
        _fast=True,
        _context=result.context,
        _queue=result.queue,
        _size=result.size,
    )
    return vars(twin)


def inherit_attributes(result: Array, model: Array) -> None:
    """Sets the attributes of a view or result of `model`, which is an instance of a subclass."""
    if isinstance(model, ndarray) and hasattr(result, "__array_finalize__"):
        result.__array_finalize__(model)
        return
    vars(result).update(_attributes_of_result(result, model))
