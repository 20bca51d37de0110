"""Arrays on a device, with PyOpenCL's functions and NumPy's answers.

NumPy's own functions work on them and keep the data on the device, as in `np.mean(a, axis=0)`.
They are here too, where PyOpenCL has none of the same name.
"""

from __future__ import annotations

import importlib as _importlib
import typing as _typing

import numpy as _np

from anycl.array import _hooks
from anycl.array._array import Array
from anycl.array._creation import (
    arange,
    empty_like,
    eye,
    full,
    linspace,
    ones,
    to_device,
    zeros,
    zeros_like,
)
from anycl.array._errors import (
    ArrayHasOffsetError,
    DoubleDowncastWarning,
    InconsistentOpenCLQueueWarning,
)
from anycl.array._host import SAME_QUEUE as _SAME_QUEUE
from anycl.array._launch_sizes import splay as _splay
from anycl.array._pyopencl_functions import (
    Allocator,
    ScalarLike,
    VecLookupWarner,
    _get_common_dtype,
    as_strided,
    concatenate,
    diff,
    elwise_kernel_runner,
    free_pooled_memory,
    hstack,
    if_positive,
    logical_and,
    logical_not,
    logical_or,
    maximum,
    minimum,
    pooled_bytes,
    reshape,
    stack,
    transpose,
    vec,
)
from anycl.array._pyopencl_reductions import (
    all,
    any,
    cumsum,
    dot,
    max,
    min,
    subset_dot,
    subset_max,
    subset_min,
    sum,
    vdot,
)
from anycl.array._take_put import multi_put, multi_take, multi_take_put, take

empty = Array
#: PyOpenCL's defaults for a queue, which subclasses repeat in their own signatures.
_copy_queue = _same_as_transfer = _SAME_QUEUE

#: By name, the modules of what is imported at its first use.
_LATE = {"default_queue": "_pickling", "from_dlpack": "_dlpack"}


def __getattr__(name: str) -> _typing.Any:
    # `from anycl.array import _ufuncs` would ask this function for it.
    from anycl.array._protocols import find
    from anycl.array._ufuncs import is_known

    if name in _LATE:
        found = getattr(_importlib.import_module(f"{__name__}.{_LATE[name]}"), name)
    else:
        function = None if name.startswith("_") else vars(_np).get(name)
        is_ufunc = isinstance(function, _np.ufunc) and is_known(function)
        found = function if is_ufunc else callable(function) and find(function)
    if not found:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found
    return found
