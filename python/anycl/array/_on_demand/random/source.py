"""Decides where a random draw runs, and converts its arguments.

A generator's whole state is one of NumPy's bit generators. An array is drawn on the device, by a
counter-based cipher whose key and stream are the next 128 bits from that. A single number is drawn
by NumPy itself, as a round trip to the device would take many times longer.
"""

from __future__ import annotations

from dataclasses import dataclass
from operator import index
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._default_device import DeviceLike, placement_for
from anycl.array._dtypes import is_number
from anycl.array._host import Place, as_array, as_scalar, stack_or_convert, store_in_out, to_host
from anycl.array._typing import Array

_NUMBERS = (int, float, np.generic, type(None))


def _converted(value: Any) -> Any:
    """Returns a number, a device array, or a host array with dimensions."""
    if isinstance(value, _NUMBERS):
        return value
    array = stack_or_convert(value)
    return array[()] if isinstance(array, np.ndarray) and array.ndim == 0 else array


def are_numbers(*values: Any) -> bool:
    """Tests whether no value is an array with dimensions, a sequence, or on a device."""
    for each in values:
        if not isinstance(each, _NUMBERS) and isinstance(_converted(each), Array | np.ndarray):
            return False
    return True


def host_seed(seed: Any) -> Any:
    """Returns a seed that NumPy takes, from one that may be on the device."""
    return to_host(seed).tolist() if isinstance(seed, Array) else seed


def _as_bound(value: Any) -> Any:
    """Drops the fraction from a bound of random integers, as NumPy does."""
    if not isinstance(value, Array | np.ndarray):
        return int(value)
    return value if value.dtype.kind in "iu" else value.astype(np.int64)


@dataclass(frozen=True)
class Source:
    #: This is a Generator or RandomState of NumPy's, or the module `numpy.random`.
    host: Any
    device: DeviceLike = None

    def place_for(self, *values: Any) -> Place:
        """A result goes where its operands are, and otherwise to the generator's device."""
        arrays = [each for each in values if isinstance(each, Array)]
        return arrays[0] if arrays else placement_for(self.device)

    def sampler(self, place: Place) -> _core.random.RandomSampler:
        # Some bit generators make only 32 bits at a time, but all make floats of 53.
        a, b, c, d = [int(fraction * 2**32) for fraction in self.host.random(4).tolist()]
        return _core.random.RandomSampler(place, a << 32 | b, c << 32 | d)

    def on_device(self, name: str, size: Any, *parameters: Any, dtype: Any = None) -> Array:
        """Draws from the engine's distribution of this name."""
        values = [_converted(each) for each in parameters]
        place = self.place_for(*values)
        operands = [
            as_array(each, place) if isinstance(each, Array | np.ndarray) else as_scalar(each)
            for each in values
        ]
        result: Array = getattr(self.sampler(place), name)(*operands, size, dtype)
        return result

    def draw(self, name: str, size: Any, *parameters: Any) -> Any:
        """Draws from a distribution that NumPy and the engine know by the same name."""
        if size is None and are_numbers(*parameters):
            return getattr(self.host, name)(*parameters)
        return self.on_device(name, size, *parameters)

    def draw_as(self, name: str, size: Any, dtype: Any, out: Any, *parameters: Any) -> Array:
        """Draws on the device, with NumPy's keywords `dtype` and `out`."""
        if not isinstance(out, Array | np.ndarray | None):
            raise TypeError(f"`out` must be an array, but got {type(out).__name__}")
        # float64 is NumPy's default, so a device without it may give float32.
        wanted = None if np.dtype(dtype) == np.float64 else dtype
        source = Source(self.host, out.queue) if isinstance(out, Array) else self
        size = out.shape if size is None and out is not None else size
        result = source.on_device(name, size, *parameters, dtype=wanted)
        if out is not None and out.dtype not in (result.dtype, np.dtype(dtype)):
            raise TypeError(f"`out` must be of {np.dtype(dtype)}, but is of {out.dtype}")
        stored: Array = store_in_out(result, out)
        return stored

    def integers(self, low: Any, high: Any, size: Any, dtype: Any, endpoint: bool) -> Array:
        """Draws on the device. Without `high`, the bounds are 0 and `low`."""
        bounds = [
            _as_bound(_converted(each)) for each in ((0, low) if high is None else (low, high))
        ]
        if isinstance(bounds[1], int) and bounds[1] == 2**64 and not endpoint:
            bounds[1], endpoint = bounds[1] - 1, True
        if any(isinstance(each, int) and not -(2**63) <= each < 2**64 for each in bounds):
            raise ValueError(f"the bounds are out of range for {np.dtype(dtype)}")
        place = self.place_for(*bounds)
        first, last = (each if isinstance(each, int) else as_array(each, place) for each in bounds)
        return self.sampler(place).integers(first, last, size, dtype, bool(endpoint))

    def choice(self, a: Any, size: Any, replace: bool, p: Any, axis: int) -> Any:
        items = stack_or_convert(a)
        if items.ndim == 0 and items.dtype.kind not in "biu":
            raise ValueError(f"`a` is a sequence or an integer, but got {a!r}")
        population = int(items.item()) if items.ndim == 0 else items.shape[axis]
        p = None if p is None else stack_or_convert(p)
        if isinstance(items, np.ndarray) and not is_number(items.dtype):
            # Strings and objects cannot go to the device.
            p = None if p is None else to_host(p)
            return items.take(self.host.choice(population, size, replace, p), axis)

        if size is None and not isinstance(p, Array):
            chosen = self.host.choice(population, None, replace, p)
        else:
            place = self.place_for(items, p)
            weights = None if p is None else as_array(p, place)
            shape = () if size is None else size
            chosen = self.sampler(place).choice(population, shape, bool(replace), weights)
        if size is None and isinstance(items, np.ndarray) and items.ndim <= 1:
            return items[int(chosen)] if items.ndim else int(chosen)
        if items.ndim == 0:
            return chosen
        place = self.place_for(items, chosen)
        return _core.take(as_array(items, place), as_array(chosen, place), index(axis), "raise")

    def permutation(self, x: Any, axis: int) -> Any:
        items = stack_or_convert(x)
        place = self.place_for(items)
        if items.ndim == 0 and items.dtype.kind in "iu":
            return self.sampler(place).permutation(max(int(items.item()), 0))
        if isinstance(items, np.ndarray) and not is_number(items.dtype):
            length = np.moveaxis(items, axis, 0).shape[0]
            return items.take(self.host.permutation(length), axis)
        return self.sampler(place).permutation_of(as_array(items, place), index(axis))

    def shuffle(self, x: Array, axis: int) -> None:
        if x.ndim == 0:
            raise TypeError("a 0-d array cannot be shuffled")
        x[...] = self.sampler(x).permutation_of(x, index(axis))
