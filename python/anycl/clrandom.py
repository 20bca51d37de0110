"""Random numbers that are generated on the device.

An element depends only on the key, the counter and its index in C order. So a seed gives the same
integers and uniform numbers on every device, and the same normal numbers up to rounding.

Your own kernels get the generators from `<pyopencl-random123/philox.cl>` and `threefry.cl`.
"""

from __future__ import annotations

import functools
import math
import numbers
import operator
import os
from collections.abc import Iterable
from typing import Any

from numpy.typing import DTypeLike

from anycl import _core, cltypes
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, enqueue_marker
from anycl._runtime.host_arrays import Shape
from anycl.array import Array
from anycl.array._host import on_queue


def _bits_of(seed: Any) -> int:
    """Returns 64 seed bits. An integer that fits is used as it is, as in C++."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    if isinstance(seed, numbers.Integral):
        seed = int(seed)
        if 0 <= seed < 2**64:
            return int(seed)
        seed = hex(seed)
    import random

    return random.Random(seed).getrandbits(64)


def _words(name: str, given: Iterable[int], most: int) -> list[int]:
    """Validates a key or counter, and pads it to four unsigned 32-bit words."""
    words = [operator.index(word) for word in given]
    if len(words) > most or not all(-(2**31) <= word < 2**32 for word in words):
        raise ValueError(f"the {name} is up to {most} integers of 32 bits, but got {words}")
    return [word % 2**32 for word in words] + [0] * (4 - len(words))


def _numbers_of(array: Array, queue: CommandQueue | None) -> Array:
    """Returns the array on `queue`, with a last axis for the lanes if its dtype is a vector."""
    view: Array = on_queue(array, queue)
    if view.dtype.kind != "V":
        return view
    if view.dtype not in cltypes.vec_type_to_scalar_and_count:
        raise TypeError(f"an array of {view.dtype} cannot be filled with random numbers")
    return view[..., None].view(cltypes.vec_type_to_scalar_and_count[view.dtype][0])


def _ceiling(number: Any) -> int:
    return int(number) if isinstance(number, numbers.Integral) else math.ceil(number)


def _last_write(array: Array) -> Event:
    assert array.queue is not None
    events = array._events()
    return events[-1] if events else enqueue_marker(array.queue)


class Random123GeneratorBase:
    """A counter-based generator: each draw encrypts and advances a counter. Threads may share it.

    `key` is up to `key_length` 32-bit integers and `counter` up to four, with the least significant
    first. What is not given is derived from `seed`, or without one from the system's entropy.
    """

    header_name: str
    generator_name: str
    key_length: int

    def __init__(
        self,
        context: Context | None,
        key: Iterable[int] | None = None,
        counter: Iterable[int] | None = None,
        seed: Any = None,
    ) -> None:
        self.context = context
        high, low = divmod(_bits_of(seed), 2**32)
        if counter is None:
            counter = [] if key is None else [0, 0, low, high]
        self._start([low, high] if key is None else key, counter)

    def _start(self, key: Iterable[int], counter: Iterable[int]) -> None:
        self._generator = _core.RandomGenerator(
            self.generator_name == "philox4x32",
            _words("key", key, self.key_length),
            _words("counter", counter, 4),
        )

    @property
    def key(self) -> list[int]:
        return self._generator.key[: self.key_length]

    @key.setter
    def key(self, key: Iterable[int]) -> None:
        self._start(key, self.counter)

    @property
    def counter(self) -> list[int]:
        """The counter at which the next draw starts."""
        return self._generator.counter

    @counter.setter
    def counter(self, counter: Iterable[int]) -> None:
        self._start(self.key, counter)

    def __copy__(self) -> Random123GeneratorBase:
        return type(self)(self.context, self.key, self.counter)

    def __deepcopy__(self, memo: object) -> Random123GeneratorBase:
        return self.__copy__()

    def fill_uniform(
        self, ary: Array, a: float = 0, b: float = 1, queue: CommandQueue | None = None
    ) -> Event:
        """Fills `ary` with uniform numbers in the half-open interval [a, b)."""
        target = _numbers_of(ary, queue)
        if target.dtype.kind in "fc":
            self._generator.fill_uniform(target, float(a), float(b))
        else:
            self._generator.fill_integers(target, _ceiling(a), _ceiling(b) - int(a != b))
        return _last_write(target)

    def fill_normal(
        self, ary: Array, mu: float = 0, sigma: float = 1, queue: CommandQueue | None = None
    ) -> Event:
        """Fills `ary` with normal numbers of the mean `mu` and the standard deviation `sigma`."""
        target = _numbers_of(ary, queue)
        self._generator.fill_normal(target, float(mu), float(sigma))
        return _last_write(target)

    def uniform(self, *args: Any, a: float = 0, b: float = 1, **kwargs: Any) -> Array:
        """Returns `Array(*args, **kwargs)`, filled by `fill_uniform()`."""
        result = Array(*args, **kwargs)
        self.fill_uniform(result, a, b)
        return result

    def normal(self, *args: Any, mu: float = 0, sigma: float = 1, **kwargs: Any) -> Array:
        """Returns `Array(*args, **kwargs)`, filled by `fill_normal()`."""
        result = Array(*args, **kwargs)
        self.fill_normal(result, mu, sigma)
        return result


class PhiloxGenerator(Random123GeneratorBase):
    """Philox4x32 with ten rounds."""

    header_name = "pyopencl-random123/philox.cl"
    generator_name = "philox4x32"
    key_length = 2


class ThreefryGenerator(Random123GeneratorBase):
    """Threefry4x32 with twenty rounds."""

    header_name = "pyopencl-random123/threefry.cl"
    generator_name = "threefry4x32"
    key_length = 4


@functools.cache
def _shared_generator() -> PhiloxGenerator:
    """Creates the generator lazily, so processes forked after the import get different numbers."""
    return PhiloxGenerator(None)


def fill_rand(result: Array, queue: CommandQueue | None = None, a: float = 0, b: float = 1) -> None:
    """Fills `result` with uniform numbers in [a, b), which differ from run to run."""
    _shared_generator().fill_uniform(result, a, b, queue)


def rand(
    queue: CommandQueue,
    shape: Shape,
    dtype: DTypeLike,
    luxury: object = None,
    a: float = 0,
    b: float = 1,
) -> Array:
    """Returns a new array, filled by `fill_rand()`. `luxury` has no effect."""
    return _shared_generator().uniform(queue, shape, dtype, a=a, b=b)
