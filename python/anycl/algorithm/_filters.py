"""Stream compaction: copies of the elements that satisfy a predicate in OpenCL C.

A predicate sees the array as `ary`, and each `(name, value)` of `extra_args`, where a value is a
NumPy scalar or an Array. An output is as long as `ary`, but only its first `count` elements are
defined. The count stays on the device, so no function waits.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import Event, WaitList
from anycl._runtime.programs import _all_options
from anycl.array import Array, empty_like, zeros
from anycl.array._host import on_queue
from anycl.scan import Fetches, ScanTemplate
from anycl.tools import ScalarArg, VectorArg, context_dependent_memoize

Extras: TypeAlias = Sequence[tuple[str, Any]] | None

# A user's macro or argument may be named N.
_COUNT = "if (i == anycl_last) anycl_passed[0] = item;"
_KEEP = "if (item != prev_item) anycl_out0[prev_item] = ary[i];"
_KEEP_OTHERS = "else anycl_out1[i - item] = ary[i];"
#: The scan's output statement, keyed by the number of outputs.
_OUTPUTS = {1: _KEEP + _COUNT, 2: _KEEP + _KEEP_OTHERS + _COUNT}


class _Test(NamedTuple):
    expression: str
    fetches: Fetches = ()


def _declare(name: str, value: Any) -> VectorArg | ScalarArg:
    if isinstance(value, Array):
        return VectorArg(value.dtype, name)
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        return ScalarArg(value.dtype, name)
    raise TypeError(
        f"the extra argument {name!r} must be an Array or a NumPy scalar such as np.int32(1), "
        f"but is {type(value).__name__}"
    )


@context_dependent_memoize
def _kernel(
    context: Any,
    dtype: Any,
    index: Any,
    outputs: int,
    test: _Test,
    extras: Any,
    preamble: str,
    headers: str | None,
) -> Any:
    """Builds the scan kernel. `headers` is a digest, so that a changed header misses the cache."""
    arguments = [
        VectorArg(dtype, "ary"),
        *(VectorArg(dtype, f"anycl_out{number}") for number in range(outputs)),
        VectorArg(index, "anycl_passed"),
        ScalarArg(index, "anycl_last"),
        *extras,
    ]
    passes = f"({test.expression}\n) ? 1 : 0"
    template = ScanTemplate(
        arguments, passes, "a + b", "0", _OUTPUTS[outputs], input_fetch_exprs=test.fetches
    )
    types = {"item_t": dtype, "scan_t": index, "index_t": index}
    return template.build(context, types, more_preamble=preamble)


def _filter(
    ary: Array,
    outputs: int,
    test: _Test,
    extra_args: Extras,
    preamble: str,
    queue: CommandQueue | None,
    wait_for: WaitList,
) -> Any:
    array = on_queue(ary, queue)
    extras = dict(extra_args or ())
    index = np.dtype(np.int32 if array.size < 2**31 else np.int64)
    declared = tuple(_declare(name, value) for name, value in extras.items())
    context, headers = array.context, None
    if "include" in preamble:
        headers = _core.digest_of_headers(preamble, _all_options(context, None))
    kernel = _kernel(context, array.dtype, index, outputs, test, declared, preamble, headers)
    results = [empty_like(array) for _ in range(outputs)]
    count = (Array if array.size else zeros)(array.queue, (), index, allocator=array.allocator)
    event = kernel(array, *results, count, array.size - 1, *extras.values(), wait_for=wait_for)
    return *results, count, event


def copy_if(
    ary: Array,
    predicate: str,
    extra_args: Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Array, Array, Event]:
    """Returns the elements that satisfy a predicate like "ary[i] > 3", their count and an event."""
    out, count, event = _filter(ary, 1, _Test(predicate), extra_args, preamble, queue, wait_for)
    return out, count, event


def remove_if(
    ary: Array,
    predicate: str,
    extra_args: Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Array, Array, Event]:
    """Returns the elements that do not satisfy `predicate`, their count and an event."""
    return copy_if(ary, f"!({predicate}\n)", extra_args, preamble, queue, wait_for)


def partition(
    ary: Array,
    predicate: str,
    extra_args: Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Array, Array, Array, Event]:
    """Returns the elements that satisfy `predicate`, the rest, the former's count and an event."""
    test = _Test(predicate)
    passed, others, count, event = _filter(ary, 2, test, extra_args, preamble, queue, wait_for)
    return passed, others, count, event


def unique(
    ary: Array,
    is_equal_expr: str = "a == b",
    extra_args: Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Array, Array, Event]:
    """Returns each element `b` that differs from its predecessor `a`, their count and an event."""
    test = _Test(f"i == 0 || !({is_equal_expr}\n)", (("a", "ary", -1), ("b", "ary", 0)))
    out, count, event = _filter(ary, 1, test, extra_args, preamble, queue, wait_for)
    return out, count, event
