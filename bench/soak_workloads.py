"""The jobs that soak.py's threads run. Each job checks its result, and keeps nothing."""

from __future__ import annotations

import contextlib
import pickle
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

import anycl as cl
import anycl.array as cla
from anycl.clrandom import PhiloxGenerator
from anycl.elementwise import ElementwiseKernel
from anycl.reduction import ReductionKernel
from anycl.tools import ImmediateAllocator, MemoryPool, SVMAllocator, SVMPool

SOURCE = "kernel void add(global int *x, int step) { x[get_global_id(0)] += step; }"
COMPLETE = cl.command_execution_status.COMPLETE
#: Few, as PoCL compiles a kernel anew for each size of work-group.
SIZES = (64, 1000, 20_000)


class Shared:
    """Holds the objects that live as long as the process, and that all threads use at once."""

    def __init__(self) -> None:
        self.context = cl.create_some_context()
        self.queue = cl.CommandQueue(self.context)
        self.pool = MemoryPool(ImmediateAllocator(self.queue))
        self.double = ElementwiseKernel(self.context, "int *x", "x[i] *= 2")
        self.total = ReductionKernel(self.context, np.int64, "0", "a + b", "x[i]", "int *x")

    @cached_property
    def program(self) -> cl.Program:
        return cl.Program(self.context, SOURCE).build()


Job = Callable[[Shared, Any], None]


def expect(actual: Any, wanted: Any) -> None:
    if not np.array_equal(np.asarray(actual), wanted):
        raise AssertionError(f"got {actual} in place of {wanted}")


def arrays(shared: Shared, host: Any) -> None:
    x = cla.to_device(shared.queue, host)
    expect((x * 3 + x[::-1])[1::2], (host * 3 + host[::-1])[1::2])
    expect(x[x > 50], host[host > 50])
    expect(x.reshape(8, -1).sum(axis=0), host.reshape(8, -1).sum(axis=0))
    expect(pickle.loads(pickle.dumps(x)), host)


def algorithms(shared: Shared, host: Any) -> None:
    x = cla.to_device(shared.queue, host)
    expect(np.sort(x), np.sort(host))
    expect(x.cumsum(), host.cumsum())
    expect(x.reshape(8, -1) @ x.reshape(-1, 8), host.reshape(8, -1) @ host.reshape(-1, 8))
    noise = PhiloxGenerator(shared.context, seed=1).uniform(shared.queue, x.size, np.float32)
    expect(noise.max() <= 1, True)


def kernels(shared: Shared, host: Any) -> None:
    x = cla.to_device(shared.queue, host)
    shared.program.add(shared.queue, x.shape, None, x.data, 1)
    shared.double(x)
    expect(shared.total(x), (2 * (host + 1)).sum())


def events(shared: Shared, host: Any) -> None:
    """Runs delayed transfers, a callback and a mapping, on a separate queue."""
    queue = cl.CommandQueue(shared.context)
    buffer = cl.Buffer(shared.context, cl.mem_flags.USE_HOST_PTR, hostbuf=np.empty_like(host))
    gate, called, back = cl.UserEvent(shared.context), threading.Event(), np.empty_like(host)
    cl.enqueue_copy(queue, buffer, host, wait_for=[gate], is_blocking=False)
    read = cl.enqueue_copy(queue, back, buffer, is_blocking=False)
    read.set_callback(COMPLETE, lambda status: called.set())
    gate.set_status(COMPLETE)
    cl.wait_for_events([gate, read])
    expect(called.wait(60), True)
    mapped, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ, 0, host.shape, host.dtype)
    expect(mapped, back)
    del mapped
    queue.finish()


def pools(shared: Shared, host: Any) -> None:
    queue = shared.queue
    own = MemoryPool(ImmediateAllocator(queue)), SVMPool(SVMAllocator(shared.context, queue=queue))
    for pool in (shared.pool, *own):
        expect(cla.to_device(queue, host, allocator=pool), host)


def mistakes(shared: Shared, host: Any) -> None:
    """Makes calls that fail halfway."""
    x = cla.to_device(shared.queue, host)
    for mistake in (
        lambda: x + x[1:],
        lambda: x[np.array([x.size])].get(),
        lambda: shared.program.add(shared.queue, x.shape, None, x.data, "one"),
        lambda: shared.program.add(shared.queue, x.shape, (7,), x.data, 1),
        lambda: cl.Buffer(shared.context, cl.mem_flags.READ_WRITE, 1 << 60),
    ):
        with contextlib.suppress(cl.Error, IndexError, ValueError):
            mistake()
            raise AssertionError("a wrong call succeeded")


def queues(shared: Shared, host: Any) -> None:
    """Passes arrays to a short-lived queue and back."""
    x = cla.to_device(shared.queue, host)
    there = x.with_queue(cl.CommandQueue(shared.context)) + x
    expect(there.with_queue(shared.queue) + x, 3 * host)


def contexts(shared: Shared, host: Any) -> None:
    """Makes and drops a context with its own program and arrays."""
    context = cl.Context(shared.context.devices)
    queue = cl.CommandQueue(context)
    x = cla.to_device(queue, host)
    cl.Program(context, SOURCE).build().add(queue, x.shape, None, x.data, 1)
    expect(x + x, 2 * (host + 1))


#: How often each thread runs a job in one round.
JOBS: dict[Job, int] = {
    arrays: 30,
    algorithms: 30,
    kernels: 30,
    events: 30,
    pools: 30,
    mistakes: 30,
    queues: 30,
    contexts: 1,
}
