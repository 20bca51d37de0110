"""Chooses where an array goes if none of its operands is on a device."""

from __future__ import annotations

import _thread
from functools import cache
from typing import Any

from anycl import _core
from anycl._runtime.device_selection import create_some_context
from anycl._runtime.devices import CommandQueue

_default_queue_lock = _thread.allocate_lock()


@cache
def _make_default_queue() -> CommandQueue:
    return CommandQueue(create_some_context(interactive=False))


def default_queue() -> CommandQueue:
    """Returns the process's queue on the default device. Arrays from other processes use it."""
    # Without the lock, two threads could each make a context, and their arrays could not be mixed.
    with _default_queue_lock:
        return _make_default_queue()


def placement_for(device: Any = None) -> _core.Placement:
    """Returns the placement of a new array for NumPy's argument `device`."""
    return _core.Placement(device or default_queue(), None)
