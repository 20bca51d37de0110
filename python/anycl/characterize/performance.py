"""Small measurements of a device. Times are in seconds."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

import numpy as np

import anycl as cl
from anycl.tools import declare_types, get_or_register_dtype

_MEASURED_SECONDS = 0.1
_MOST_ROUNDS = 1 << 16


class Timer:
    """Adds up the times of events on the device. The queue needs PROFILING_ENABLE."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        self._events: list[cl.Event] = []

    def start(self) -> None:
        self._events = []

    def add_event(self, evt: cl.Event) -> None:
        self._events.append(evt)

    def stop(self) -> None:
        self.queue.finish()

    def get_elapsed(self) -> float:
        return sum(event.profile.end - event.profile.start for event in self._events) * 1e-9


class WallTimer(Timer):
    """Measures host time from `start()` until the queue has finished after `stop()`."""

    def start(self) -> None:
        super().start()
        self.queue.finish()
        self._started = perf_counter()

    def stop(self) -> None:
        super().stop()
        self._elapsed = perf_counter() - self._started

    def get_elapsed(self) -> float:
        return self._elapsed


TimerFactory = Callable[[cl.CommandQueue], Timer] | None


def _time(queue: cl.CommandQueue, enqueue: Callable[[], cl.Event], factory: TimerFactory) -> float:
    """Returns the mean time of one command, over enough runs to outlast the clock's noise."""
    enqueue().wait()
    rounds = 1
    while True:
        timer = (factory or WallTimer)(queue)
        timer.start()
        for _ in range(rounds):
            timer.add_event(enqueue())
        timer.stop()
        if timer.get_elapsed() >= _MEASURED_SECONDS or rounds >= _MOST_ROUNDS:
            return timer.get_elapsed() / rounds
        rounds *= 4


class HostDeviceTransferBase:
    """A block of bytes on the host and on the device. `do()` starts one transfer."""

    def __init__(self, queue: cl.CommandQueue, block_size: int) -> None:
        self.queue = queue
        self.host_buf = np.zeros(block_size, np.uint8)
        self.dev_buf = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, block_size)

    def do(self) -> cl.Event:
        raise NotImplementedError


class HostToDeviceTransfer(HostDeviceTransferBase):
    def do(self) -> cl.Event:
        return cl.enqueue_copy(self.queue, self.dev_buf, self.host_buf)


class DeviceToHostTransfer(HostDeviceTransferBase):
    def do(self) -> cl.Event:
        return cl.enqueue_copy(self.queue, self.host_buf, self.dev_buf)


class DeviceToDeviceTransfer(HostDeviceTransferBase):
    def __init__(self, queue: cl.CommandQueue, block_size: int) -> None:
        super().__init__(queue, block_size)
        self._target = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, block_size)

    def do(self) -> cl.Event:
        return cl.enqueue_copy(self.queue, self._target, self.dev_buf)


def transfer_latency(
    queue: cl.CommandQueue,
    transfer_type: type[HostDeviceTransferBase],
    timer_factory: TimerFactory = None,
) -> float:
    """Returns the time to move one byte."""
    return _time(queue, transfer_type(queue, 1).do, timer_factory)


def transfer_bandwidth(
    queue: cl.CommandQueue,
    transfer_type: type[HostDeviceTransferBase],
    block_size: int,
    timer_factory: TimerFactory = None,
) -> float:
    """Returns the bytes per second of transfers in blocks of this size."""
    return block_size / _time(queue, transfer_type(queue, block_size).do, timer_factory)


def get_empty_kernel_time(queue: cl.CommandQueue, timer_factory: TimerFactory = None) -> float:
    """Returns the time to run a kernel that does nothing."""
    kernel = cl.Program(queue.context, "kernel void nothing() {}").build().nothing
    return _time(queue, lambda: kernel(queue, 1, 1), timer_factory)


def get_profiling_overhead(
    ctx: cl.Context, timer_factory: TimerFactory = None
) -> tuple[float, float]:
    """Returns the time that PROFILING_ENABLE adds to an empty kernel, and the total with it."""
    plain, profiled = (
        get_empty_kernel_time(cl.CommandQueue(ctx, properties=properties), timer_factory)
        for properties in (0, cl.command_queue_properties.PROFILING_ENABLE)
    )
    return profiled - plain, profiled


def get_add_rate(
    queue: cl.CommandQueue, type: str = "float", timer_factory: TimerFactory = None
) -> float:
    """Returns the additions per second for a scalar type of OpenCL C."""
    dtype, items, steps = get_or_register_dtype(type), 1 << 16, 256
    # Each sum needs the one before, so that the compiler can drop none.
    source = f"""{declare_types([dtype])}
        kernel void add(global {type} *x) {{
            {type} a = x[get_global_id(0)], b = a;
            for (int step = 0; step < {steps}; ++step) {{ a += b; b += a; }}
            x[get_global_id(0)] = b;
        }}"""
    kernel = cl.Program(queue.context, source).build().add
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    buffer = cl.Buffer(queue.context, flags, hostbuf=np.zeros(items, dtype))
    return (
        2 * steps * items / _time(queue, lambda: kernel(queue, items, None, buffer), timer_factory)
    )
