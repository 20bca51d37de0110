"""`enqueue_copy`, which picks one of OpenCL's copy commands by the kinds of its operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from anycl import _core
from anycl._runtime.devices import CommandQueue, Platform
from anycl._runtime.events import Event, NannyEvent, WaitList
from anycl._runtime.host_arrays import HasBufferInterface, Shape
from anycl._runtime.images import Image
from anycl._runtime.memory import MemoryObjectHolder, enqueue_fill_buffer
from anycl._runtime.svm import SVM, SVMPointer, as_svm

Operand = MemoryObjectHolder | SVMPointer | HasBufferInterface


def _buffer_and_host(
    queue: CommandQueue,
    dest: Any,
    src: Any,
    *,
    src_offset: int = 0,
    dst_offset: int = 0,
    device_offset: int = 0,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> Event:
    is_read = isinstance(src, MemoryObjectHolder)
    buffer, host = (src, dest) if is_read else (dest, src)
    offset, host_offset = (src_offset, dst_offset) if is_read else (dst_offset, src_offset)
    if host_offset:
        raise ValueError("only the buffer takes an offset; slice the host's array instead")
    view = _core.HostView(host, is_read)
    event = _core.transfer_buffer(queue, is_read, view, wait_for, buffer, offset or device_offset)
    return NannyEvent._watch(event, host, view, is_blocking)


def _rectangle_and_host(
    queue: CommandQueue,
    dest: Any,
    src: Any,
    *,
    buffer_origin: Shape,
    host_origin: Shape,
    region: Shape,
    buffer_pitches: Shape | None = None,
    host_pitches: Shape | None = None,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> Event:
    is_read = isinstance(src, MemoryObjectHolder)
    buffer, host = (src, dest) if is_read else (dest, src)
    view = _core.HostView(host, is_read)
    in_buffer, in_host = (buffer_origin, buffer_pitches), (host_origin, host_pitches)
    event = _core.transfer_rect(queue, is_read, view, wait_for, buffer, in_buffer, in_host, region)
    return NannyEvent._watch(event, host, view, is_blocking)


def _image_and_host(
    queue: CommandQueue,
    dest: Any,
    src: Any,
    *,
    origin: Shape | None = None,
    region: Shape | None = None,
    pitches: Shape | None = None,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> Event:
    is_read = isinstance(src, MemoryObjectHolder)
    image, host = (src, dest) if is_read else (dest, src)
    view = _core.HostView(host, is_read)
    event = _core.transfer_image(
        queue, is_read, view, wait_for, image, origin, region, (None, pitches)
    )
    return NannyEvent._watch(event, host, view, is_blocking)


def _buffers(
    queue: CommandQueue,
    dest: MemoryObjectHolder,
    src: MemoryObjectHolder,
    *,
    byte_count: int | None = None,
    src_offset: int = 0,
    dst_offset: int = 0,
    dest_offset: int = 0,
    wait_for: WaitList = None,
) -> Event:
    dst_offset = dst_offset or dest_offset
    if byte_count is None or byte_count == -1:
        byte_count = max(min(src.size - src_offset, dest.size - dst_offset), 0)
    return _core.copy_buffer(queue, src, dest, src_offset, dst_offset, byte_count, wait_for)


def _rectangles(
    queue: CommandQueue,
    dest: MemoryObjectHolder,
    src: MemoryObjectHolder,
    *,
    src_origin: Shape,
    dst_origin: Shape,
    region: Shape,
    src_pitches: Shape | None = None,
    dst_pitches: Shape | None = None,
    wait_for: WaitList = None,
) -> Event:
    in_src, in_dest = (src_origin, src_pitches), (dst_origin, dst_pitches)
    return _core.copy_rect(queue, src, in_src, dest, in_dest, region, wait_for)


def copy_images(
    queue: CommandQueue,
    dest: MemoryObjectHolder,
    src: MemoryObjectHolder,
    *,
    src_origin: Shape | None = None,
    dest_origin: Shape | None = None,
    region: Shape | None = None,
    wait_for: WaitList = None,
) -> Event:
    return _core.copy_image(queue, src, dest, src_origin, dest_origin, region, wait_for)


def copy_image_and_buffer(
    queue: CommandQueue,
    dest: MemoryObjectHolder,
    src: MemoryObjectHolder,
    *,
    offset: int = 0,
    origin: Shape | None = None,
    region: Shape | None = None,
    wait_for: WaitList = None,
) -> Event:
    copy = _core.copy_image_to_buffer if _kind(src) == "image" else _core.copy_buffer_to_image
    return copy(queue, src, dest, origin, region, offset, wait_for)


def _shared(
    queue: CommandQueue,
    dest: Any,
    src: Any,
    *,
    byte_count: int | None = None,
    src_offset: int = 0,
    dst_offset: int = 0,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> Event:
    target, source = as_svm(dest), as_svm(src)
    if isinstance(target, SVM):
        _core.HostView(target.mem, True)  # This raises for read-only memory.
    if byte_count is None:
        byte_count = min(source.size - src_offset, target.size - dst_offset)
    source._span("clEnqueueSVMMemcpy", byte_count, src_offset)
    target._span("clEnqueueSVMMemcpy", byte_count, dst_offset)
    event = _core.copy_svm(
        queue, source.svm_ptr + src_offset, target.svm_ptr + dst_offset, byte_count, wait_for
    )
    return NannyEvent._watch(event, (dest, src), (target, source), is_blocking)


def _kind(operand: object) -> str:
    if isinstance(operand, MemoryObjectHolder):
        return "image" if isinstance(operand, Image) else "buffer"
    if isinstance(operand, _core.Array):
        raise TypeError("enqueue_copy got an Array; pass its `data`, or use its get() or set()")
    return "SVM" if isinstance(operand, SVMPointer) else "host memory"


# Maps the sorted kinds of the operands to the copy without a `region`, and the copy with one.
_COPIES: dict[tuple[str, ...], tuple[Callable[..., Event], Callable[..., Event]]] = {
    ("buffer", "host memory"): (_buffer_and_host, _rectangle_and_host),
    ("buffer", "buffer"): (_buffers, _rectangles),
    ("host memory", "image"): (_image_and_host, _image_and_host),
    ("buffer", "image"): (copy_image_and_buffer, copy_image_and_buffer),
    ("image", "image"): (copy_images, copy_images),
    ("SVM", "host memory"): (_shared, _shared),
    ("SVM", "SVM"): (_shared, _shared),
}


def enqueue_copy(queue: CommandQueue, dest: Operand, src: Operand, **kwargs: Any) -> Event:
    """Copies between buffers, images, shared virtual memory and the host.

    Every copy takes `wait_for`. One with the host or SVM also takes `is_blocking`, True by default,
    and returns a NannyEvent. The other keywords depend on the operands:

    - buffer and host: `src_offset` or `dst_offset`, in the buffer; the host's size counts
    - two buffers, or SVM and SVM or host: `byte_count`, `src_offset`, `dst_offset`
    - a rectangle, buffer and host: `buffer_origin`, `host_origin`, `region`, `buffer_pitches`,
      `host_pitches`
    - a rectangle, two buffers: `src_origin`, `dst_origin`, `region`, `src_pitches`, `dst_pitches`
    - image and host: `origin`, `region`, `pitches`
    - image and buffer: `origin`, `region`, `offset`
    - two images: `src_origin`, `dest_origin`, `region`
    """
    copies = _COPIES.get(tuple(sorted((_kind(dest), _kind(src)))))
    if copies is None:
        raise TypeError(f"enqueue_copy cannot copy from {_kind(src)} to {_kind(dest)}")
    return copies["region" in kwargs](queue, dest, src, **kwargs)


def enqueue_fill(
    queue: CommandQueue,
    dest: MemoryObjectHolder | SVMPointer,
    pattern: HasBufferInterface,
    size: int,
    *,
    offset: int = 0,
    wait_for: WaitList = None,
) -> Event:
    """Repeats `pattern` over `size` bytes of a buffer or of shared memory, from `offset`."""
    if not isinstance(dest, SVMPointer):
        return enqueue_fill_buffer(queue, dest, pattern, offset, size, wait_for)
    dest._span("clEnqueueSVMMemFill", size, offset)
    view = _core.HostView(pattern, False)
    return _core.fill_svm(queue, dest.svm_ptr + offset, size, view, wait_for)


def enqueue_copy_buffer_p2p_amd(
    platform: Platform,
    queue: CommandQueue,
    src: MemoryObjectHolder,
    dst: MemoryObjectHolder,
    byte_count: int | None = None,
    wait_for: WaitList = None,
) -> Event:
    """Copies between two AMD devices in different contexts. `queue` is that of `src`."""
    size = min(src.size, dst.size) if byte_count is None else byte_count
    return _core.copy_between_devices(platform, queue, src, dst, size, wait_for)
