"""Pickles an array as its elements. A queue belongs to one process, so unpickling picks one."""

from __future__ import annotations

import os
import pickle
import weakref
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl.array import _host_transfers
from anycl.array._default_device import default_queue
from anycl.array._host import order_of
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import NDArray

_queues: weakref.WeakValueDictionary[bytes, CommandQueue] = weakref.WeakValueDictionary()
_process = os.urandom(16)


class _Elements(np.ndarray[Any, Any]):
    """A host array that unpickles as a plain ndarray under any version of NumPy.

    NumPy 2's own pickles name a module that NumPy 1.26 lacks.
    """

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        raw: Any = self.ravel("K").view(np.uint8)
        data = pickle.PickleBuffer(raw) if int(protocol) >= 5 else raw.tobytes()
        return np.ndarray, (self.shape, self.dtype, data, 0, None, order_of(self))


def reduce(array: Array) -> tuple[Any, ...]:
    """Implements `Array.__reduce__()`. The token finds the queue again within this process."""
    queue = array.queue or CommandQueue(array.context)
    token = _process + str(queue.int_ptr).encode()
    _queues[token] = queue
    return restore, (type(array), array.get(queue).view(_Elements), token), vars(array) or None


class StrandedArray:
    """Stands for an array that could not reach a device in this worker. Any use raises the reason.

    A worker of a multiprocessing pool dies of an error in unpickling, and its task is then waited
    for without end. An error in the task itself goes back to the caller.
    """

    def __init__(self, error: Exception, arguments: tuple[Any, ...]) -> None:
        self._error = error
        self._arguments = arguments
        self._state = None

    def __setstate__(self, state: Any) -> None:
        self._state = state

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, self._arguments, self._state

    def __repr__(self) -> str:
        return f"<an Array that reached no device: {self._error}>"

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise self._error.with_traceback(None)

    __getattr__ = _refuse


# Python and NumPy look for operators and protocols on the class.
_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()
_PROTOCOLS = """eq ne lt le gt ge neg pos abs invert round bool int float complex index len iter
    contains getitem setitem array array_ufunc array_function""".split()
for _name in (*_OPERATORS, *(f"r{each}" for each in _OPERATORS), *_PROTOCOLS):
    setattr(StrandedArray, f"__{_name}__", StrandedArray._refuse)


def restore(kind: type[Array], host: NDArray[Any], token: bytes) -> Array | StrandedArray:
    """Unpickles an array. Pickles name this function, so its module and parameters must stay."""
    try:
        placement = _core.Placement(_queues.get(token) or default_queue(), None)
        array = kind.__new__(kind)
        _core.Array.__init__(
            array, placement, host.shape, host.dtype, order_of(host), None, 0, None
        )
        _host_transfers.write(array, host, None, True)
    except Exception as error:
        import multiprocessing

        if multiprocessing.parent_process() is None:
            raise
        return StrandedArray(error, (kind, host, token))
    return array
