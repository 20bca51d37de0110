"""Chooses the queue of an array that NumPy's functions make from nothing or from host data."""

from __future__ import annotations

import _thread
import weakref
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache
from typing import TypeAlias

from anycl import _core
from anycl._runtime.device_selection import default_context, find_device
from anycl._runtime.devices import CommandQueue, Context, Device
from anycl.array._settings import setting

#: A string is "cpu", "gpu" or a part of a device's name. None stands for the default.
DeviceLike: TypeAlias = CommandQueue | Context | Device | str | None

_lock = _thread.RLock()
_chosen_queue: ContextVar[CommandQueue | None] = ContextVar("chosen_queue", default=None)
_queues_of_contexts: weakref.WeakValueDictionary[int, CommandQueue] = weakref.WeakValueDictionary()


def _queue_of_context(context: Context) -> CommandQueue:
    with _lock:
        queue = _queues_of_contexts.get(context.int_ptr) or CommandQueue(context)
        _queues_of_contexts[context.int_ptr] = queue
        return queue


@cache
def _make_default_queue() -> CommandQueue:
    return _queue_of_context(default_context())


@cache
def _make_queue_on(device: Device) -> CommandQueue:
    return _queue_of_context(Context([device]))


def default_queue() -> CommandQueue:
    """Returns the process's queue on the default device. Arrays from other processes use it."""
    # Without the lock, two threads could each make a context, and their arrays could not be mixed.
    with _lock:
        return _make_default_queue()


def queue_for(device: DeviceLike = None) -> CommandQueue:
    """Returns the queue that NumPy's argument `device` stands for. It is the same at each call."""
    if device is None:
        return _chosen_queue.get() or default_queue()
    if isinstance(device, CommandQueue):
        return device
    if isinstance(device, Context):
        return _queue_of_context(device)
    if isinstance(device, str):
        device = find_device(device)
    if not isinstance(device, Device):
        raise TypeError(
            "`device` is a CommandQueue, a Context, a Device or a name, "
            f"but got {type(device).__name__}"
        )
    with _lock:
        return default_queue() if default_queue().device == device else _make_queue_on(device)


def placement_for(device: DeviceLike = None) -> _core.Placement:
    """Returns the placement of a new ndarray, for NumPy's argument `device`."""
    return _core.Placement(queue_for(device), None, True)


def default_device(device: DeviceLike) -> AbstractContextManager[CommandQueue]:
    """Puts the new arrays of a `with` block on this device, and gives the block their queue.

    The choice holds for the current thread or asyncio task. A result still goes where its operands
    are.
    """
    queue = queue_for(device)
    return setting(_chosen_queue, queue, target=queue)
