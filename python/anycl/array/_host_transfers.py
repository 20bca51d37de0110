"""Moves an array's elements to and from the host, for `Array.get()`, `set()` and their like."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.constants import map_flags
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import Event, NannyEvent, WaitList
from anycl._runtime.maps import enqueue_map_buffer
from anycl.array._host import on_queue, order_of
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def is_contiguous(host: NDArray[Any]) -> bool:
    return bool(host.flags.forc)


def _shaped_like(array: Array, host: NDArray[Any], queue: CommandQueue | None) -> Array:
    """Returns a view of the array on `queue` that has the shape of `host`."""
    if queue is None and host.shape == array.shape:
        return array
    if host.size != array.size:
        raise ValueError(f"the array has the shape {array.shape}, but the host's has {host.shape}")
    view: Array = on_queue(array, queue)
    if host.shape == view.shape:
        return view
    if not view._is_contiguous(view._order()):
        raise ValueError(f"a non-contiguous view needs a host array of its shape, {view.shape}")
    return view._reshape(host.shape, view._order())


def _target_for(array: Array, host: NDArray[Any] | None) -> NDArray[Any]:
    if host is None:
        return np.empty(array.shape, array.dtype, "F" if array._order() == "F" else "C")
    if host.dtype != array.dtype:
        raise TypeError(f"the array holds {array.dtype}, but the host's holds {host.dtype}")
    return host


def read(array: Array, queue: CommandQueue | None, host: NDArray[Any] | None) -> NDArray[Any]:
    """Copies the array into `host`, or into a new NumPy array, and returns that."""
    host = _target_for(array, host)
    _shaped_like(array, host, queue)._read(host, order_of(host), True)
    return host


def with_strides(host: NDArray[Any], strides: tuple[int, ...]) -> NDArray[Any]:
    """Returns the elements with these strides, unless their gaps would waste much memory.

    Code that passes an array's `strides` to NumPy's as_strided() relies on that.
    """
    extents = [(length - 1) * step for length, step in zip(host.shape, strides, strict=True)]
    span = sum(map(abs, extents)) + host.itemsize
    if host.strides == strides or not host.size or span > max(4 * host.nbytes, 64 << 20):
        return host
    start = -sum(extent for extent in extents if extent < 0)
    spread: NDArray[Any] = np.ndarray(host.shape, host.dtype, np.zeros(span, "u1"), start, strides)
    spread[...] = host
    return spread


def start_read(
    array: Array, queue: CommandQueue | None, host: NDArray[Any] | None
) -> tuple[NDArray[Any], NannyEvent]:
    """Starts a `read()`, and returns the host array with the event."""
    host = _target_for(array, host)
    address = _shaped_like(array, host, queue)._read(host, order_of(host), False)
    return host, NannyEvent._watch(address, host, host, False)


def write(array: Array, values: ArrayLike, queue: CommandQueue | None, blocking: bool) -> None:
    """Copies host values into the array, after casting them to its dtype."""
    host = np.asarray(values)
    if host.dtype != array.dtype or not is_contiguous(host):
        # For a 0-d array, NumPy 1.26 would judge the cast by the value.
        host = host[None].astype(array.dtype, order="C", casting="same_kind")[0, ...]
    address = _shaped_like(array, host, queue)._write(host, order_of(host), blocking)
    if not blocking:
        _core.keep_until_complete(Event.from_int_ptr(address, False), host)


def map_to_host(
    array: Any, flags: int | None, is_blocking: bool, wait_for: WaitList
) -> NDArray[Any] | tuple[NDArray[Any], Event]:
    """Maps the array's memory. Returns a NumPy array, with the event unless `is_blocking`."""
    if array.size == 0:
        empty = np.empty(array.shape, array.dtype)
        return empty if is_blocking else (empty, _core.marker(array.queue, wait_for))
    if is_blocking or any(event.command_execution_status < 0 for event in array._events()):
        array.finish()  # This raises if a command that the elements depend on has failed.
    host, event = enqueue_map_buffer(
        array.queue,
        array.base_data,
        map_flags.READ | map_flags.WRITE if flags is None else flags,
        array.offset,
        array.shape,
        array.dtype,
        strides=array.strides,
        wait_for=[*array._events(), *(wait_for or ())],
        is_blocking=is_blocking,
    )
    return host if is_blocking else (host, event)


def item(array: Array, position: tuple[Any, ...]) -> Any:
    """Returns the element at `position`, or else the only element, as a Python scalar."""
    if position:
        index = position[0] if len(position) == 1 else position
        source = array if isinstance(index, tuple) else array._reshape(-1, "C")
        return source[index].item()
    if array.size != 1:
        raise ValueError(f"an array of {array.size} elements is not a scalar")
    return array.get().item()


def to_scalar(array: Array) -> Any:
    """Returns the only element for int(), float() and complex(), which fail with TypeError."""
    if array.size != 1:
        raise TypeError(f"an array of {array.size} elements is not a scalar")
    return array.item()
