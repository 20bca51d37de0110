"""Runs a program of fusion_programs.py with NumPy and twice on a device, and compares the runs.

A program is Python source. It leaves all that differs between NumPy and anycl to its object `on`.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np
from comparing import as_in_numpy

import anycl as cl
import anycl.array as cla
from anycl.elementwise import ElementwiseKernel

#: The users' kernels exist for these types.
C_TYPES = {np.dtype("i4"): "int", np.dtype("f4"): "float", np.dtype("u1"): "uchar"}


def values(seed, shape, dtype):
    """Returns small numbers. With an odd seed, floats use their whole mantissa, and so round."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)

    def floats():
        sizes = random.uniform(0.25, 4, shape) if seed % 2 else random.integers(1, 17, shape) / 4
        return sizes * random.choice([-1, 1], shape)

    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind in "iu":
        return np.asarray(random.integers(0 if dtype.kind == "u" else -20, 21, shape), dtype)
    return np.asarray(floats() + 1j * floats() if dtype.kind == "c" else floats(), dtype)


class OnHost:
    """Defines, with NumPy, what each method of `on` means."""

    def __init__(self):
        #: By its label, this has each value that the program has read.
        self.seen = {}

    def run(self, source):
        with as_in_numpy():
            exec(source, self.namespace())
        return self.seen

    def namespace(self):
        return {"np": np, "on": self, "values": values}

    def upload(self, host, queue):
        return host

    def zeros(self, shape, dtype, queue):
        return np.zeros(shape, dtype)

    def with_queue(self, array, queue):
        return array[...]

    def set(self, array, host):
        array[...] = host

    def fill(self, array, value):
        array.fill(value)

    def get(self, label, array):
        self.seen[label] = np.array(array)

    get_async = read_lent = get

    def lend(self, array):
        """Returns a handle for `read_lent` and `write_lent`, which bypass the array."""
        return array[...]

    write_lent = set

    def plain_kernel(self, target, source):
        target[...] = source - target

    elementwise_kernel = plain_kernel

    def synchronize(self, how, array):
        """Waits or flushes in one of the ways of `SYNCHRONIZATIONS`."""

    def in_threads(self, *functions):
        for function in functions:
            function()


SYNCHRONIZATIONS = {
    "array.finish": lambda array: array.finish(),
    "array.events": lambda array: [event.wait() for event in array.events],
    "array.add_event": lambda array: array.add_event(cl.enqueue_marker(array.queue)),
    "queue.finish": lambda array: array.queue.finish(),
    "queue.flush": lambda array: array.queue.flush(),
    "barrier": lambda array: cl.enqueue_barrier(array.queue),
}


@cache
def plain_program(context, c_type):
    source = f"""kernel void subtract(global {c_type} *target, global const {c_type} *source) {{
        const size_t i = get_global_id(0);
        target[i] = source[i] - target[i];
    }}"""
    return cl.Program(context, source).build()


@cache
def elementwise_kernel(context, c_type):
    parameters = f"{c_type} *target, const {c_type} *source"
    return ElementwiseKernel(context, parameters, "target[i] = source[i] - target[i]")


@dataclass
class LentMemory:
    queue: cl.CommandQueue
    buffer: cl.Buffer
    offset: int
    shape: tuple
    dtype: np.dtype
    #: A command of the program's own needs the array's events only if there is a second queue.
    array: cla.Array | None

    def copy(self, target, source, **offset):
        events = None if self.array is None else self.array.events
        cl.enqueue_copy(self.queue, target, source, wait_for=events, **offset)


class OnDevice(OnHost):
    def __init__(self, context, queue_count, is_deferred):
        super().__init__()
        # Nothing is deferred on a queue that the program asked to profile.
        properties = 0 if is_deferred else cl.command_queue_properties.PROFILING_ENABLE
        self.context = context
        self.queues = [cl.CommandQueue(context, properties=properties) for _ in range(queue_count)]
        self.transfers = []

    def run(self, source):
        super().run(source)
        for event in self.transfers:
            event.wait()
        for queue in self.queues:
            queue.finish()
        return self.seen

    def upload(self, host, queue):
        return cla.to_device(self.queues[queue], host)

    def zeros(self, shape, dtype, queue):
        return cla.zeros(self.queues[queue], shape, dtype)

    def with_queue(self, array, queue):
        return array.with_queue(self.queues[queue])

    def set(self, array, host):
        array.set(host)

    def get(self, label, array):
        self.seen[label] = array.get()

    def get_async(self, label, array):
        self.seen[label], event = array.get_async()
        self.transfers.append(event)

    def lend(self, array):
        buffer = array.base_data if array.offset else array.data
        held = array if len(self.queues) > 1 else None
        return LentMemory(array.queue, buffer, array.offset, array.shape, array.dtype, held)

    def read_lent(self, label, memory):
        self.seen[label] = np.empty(memory.shape, memory.dtype)
        memory.copy(self.seen[label], memory.buffer, src_offset=memory.offset)

    def write_lent(self, memory, host):
        # An array's events are its writes, and another queue may still be reading it.
        for queue in self.queues:
            if queue is not memory.queue:
                queue.finish()
        memory.copy(memory.buffer, host, dst_offset=memory.offset)

    def plain_kernel(self, target, source):
        # Each call has its own kernel object, as threads cannot share one.
        kernel = cl.Kernel(plain_program(self.context, C_TYPES[target.dtype]), "subtract")
        kernel(target.queue, (target.size,), None, target, source)

    def elementwise_kernel(self, target, source):
        elementwise_kernel(self.context, C_TYPES[target.dtype])(target, source)

    def synchronize(self, how, array):
        SYNCHRONIZATIONS[how](array)

    def in_threads(self, *functions):
        with ThreadPoolExecutor(len(functions)) as threads:
            for outcome in [threads.submit(function) for function in functions]:
                outcome.result()


def has_same_bits(first, second):
    """Any NaN counts as equal to any other."""
    if first.dtype.kind == "c":
        return has_same_bits(first.real, second.real) and has_same_bits(first.imag, second.imag)
    if first.dtype.kind == "f":
        first, second = (np.where(np.isnan(x), x.dtype.type("nan"), x) for x in (first, second))
    return first.tobytes() == second.tobytes()


def has_same_values(first, second):
    """NumPy and a device may choose different zeros as a maximum, so a zero's sign is ignored."""
    return np.array_equal(first, second, equal_nan=True)


def require_agreement(runs, first, second, agree):
    assert runs[first].keys() == runs[second].keys(), f"{first} and {second} read different values"
    for label, expected in runs[second].items():
        got = runs[first][label]
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype) and agree(
            got, expected
        ), (
            f"{label!r} differs.\n{first}: {got.dtype} {got!r}\n"
            f"{second}: {expected.dtype} {expected!r}"
        )


def run_all(context, source, queue_count):
    return {
        "NumPy": OnHost().run(source),
        "undeferred": OnDevice(context, queue_count, is_deferred=False).run(source),
        "deferred": OnDevice(context, queue_count, is_deferred=True).run(source),
    }


def compare(runs, is_exact):
    """A program that is not exact shares only its shapes and types with NumPy."""
    require_agreement(runs, "deferred", "undeferred", has_same_bits)
    require_agreement(runs, "undeferred", "NumPy", has_same_values if is_exact else lambda *_: True)


def check_program(context, source, queue_count, is_exact):
    compare(run_all(context, source, queue_count), is_exact)
