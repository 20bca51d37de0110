"""An array is pickled as its elements. A queue belongs to a process, so one is found anew."""

from __future__ import annotations

import os
import threading
import weakref
from functools import cache
from typing import Any

from numpy.typing import NDArray

from anycl import _core
from anycl._choosing import create_some_context
from anycl._devices import CommandQueue
from anycl.array._array import Array
from anycl.array._host import order_of

_queues: weakref.WeakValueDictionary[bytes, CommandQueue] = weakref.WeakValueDictionary()
_process = os.urandom(16)
_making = threading.Lock()


@cache
def _make_default_queue() -> CommandQueue:
    return CommandQueue(create_some_context(interactive=False))


def default_queue() -> CommandQueue:
    """The process's queue on the default device. Arrays from other processes arrive on it."""
    # Threads that came at once would each make a context, whose arrays could not meet.
    with _making:
        return _make_default_queue()


def reduce(array: Array) -> tuple[Any, ...]:
    queue = array.queue or CommandQueue(array.context)
    token = _process + str(queue.int_ptr).encode()
    _queues[token] = queue
    return restore, (type(array), array.get(queue), token), vars(array) or None


def restore(kind: type[Array], host: NDArray[Any], token: bytes) -> Array:
    """Pickles name this function, so its place and its parameters must stay."""
    home = _core.Home(_queues.get(token) or default_queue(), None)
    array = kind.__new__(kind)
    _core.Array.__init__(array, home, host.shape, host.dtype, order_of(host), None, 0, None)
    Array.set(array, host)
    return array
