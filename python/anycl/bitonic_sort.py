"""Sorts an array in place, along one axis of any length."""

from __future__ import annotations

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList, enqueue_marker
from anycl.array import Array
from anycl.array._host import depending_on, on_queue
from anycl.array._indexing import take_along_axis


class BitonicSort:
    """Sorts stably, as `numpy.sort()` does.

    It uses a bitonic network only where that is fastest.
    """

    def __init__(self, context: Context) -> None:
        self.context = context

    def __call__(
        self,
        arr: Array,
        idx: Array | None = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
        axis: int = 0,
    ) -> tuple[Array, Event]:
        """Sorts `arr` and returns it. The elements of `idx` move as those of `arr` do."""
        if idx is not None and idx.shape != arr.shape:
            raise ValueError(f"`idx` has the shape {idx.shape}, but the array has {arr.shape}")
        keys = depending_on(wait_for, on_queue(arr, queue, wait_for))
        if idx is None:
            keys[...] = _core.sort(keys, axis)
            return arr, enqueue_marker(keys.queue, arr.events)
        order = _core.argsort(keys, axis)
        for array in (keys, on_queue(idx, keys.queue)):
            array[...] = take_along_axis(array, order, axis)
        return arr, enqueue_marker(keys.queue, [*arr.events, *idx.events])
