"""The objects that build arrays from a subscript: `r_`, `c_`, `mgrid` and `ogrid`.

In their slices, an imaginary step is a number of points, and the stop is then included.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from anycl import _core
from anycl._runtime.numpy_compat import result_type
from anycl.array._arguments import as_promoted_arrays, on_host
from anycl.array._default_device import placement_for
from anycl.array._host import Place
from anycl.array._typing import Array


def _placement_among(items: tuple[Any, ...]) -> Place:
    """Returns the first Array among the items and their bounds, or else the default placement."""
    for item in items:
        for each in (item.start, item.stop, item.step) if isinstance(item, slice) else (item,):
            if isinstance(each, Array):
                return each
    return placement_for()


@dataclass(frozen=True)
class _Range:
    """The numbers of a slice, on the host."""

    start: Any
    stop: Any
    #: With `counts_points`, this is the number of points.
    step: Any
    counts_points: bool

    @classmethod
    def of(cls, item: slice) -> _Range:
        start, stop, step = on_host((item.start, item.stop, item.step))
        if stop is None:
            raise TypeError("a slice that makes an array needs a stop")
        step = 1 if step is None else step
        counts_points = result_type(step).kind == "c"
        return cls(
            0 if start is None else start, stop, abs(step) if counts_points else step, counts_points
        )

    def as_vector(self, placement: Place) -> Array:
        """Returns what arange() or linspace() would."""
        if not self.counts_points:
            return _core.arange(placement, self.start, self.stop, self.step, None)
        dtype = _core.demote_if_unsupported(placement, result_type(self.start, self.stop, 1.0))
        first, last = float(self.start), float(self.stop)
        return _core.linspace(placement, first, last, int(self.step), True, dtype)

    def as_coordinates(self, placement: Place, dtype: Any) -> Array:
        """Returns the points of a grid's axis, rounded as NumPy rounds them."""
        span = self.stop - self.start
        if self.counts_points:
            count = int(self.step)
            step = span / (count - 1) if count > 1 else 0
        else:
            count, step = math.ceil(span / self.step), self.step
        numbers = _core.arange(placement, 0, count, 1, dtype)
        points: Array = numbers * dtype.type(step) + dtype.type(self.start)
        return points


@dataclass(frozen=True)
class _Grid:
    """Makes the coordinates of a grid from a slice for each axis, as in `mgrid[0:4, -1:1:5j]`.

    `mgrid` gives one array, whose slice i has coordinate i. `ogrid` gives a tuple of arrays that
    broadcast to those slices.
    """

    sparse: bool

    def __getitem__(self, key: Any) -> Any:
        slices = (key,) if isinstance(key, slice) else tuple(key)
        placement = _placement_among(slices)
        ranges = [_Range.of(each) for each in slices]
        if isinstance(key, slice) and not ranges[0].counts_points:
            return ranges[0].as_vector(placement)
        numbers = (number for each in ranges for number in (each.start, each.stop, each.step))
        dtype = _core.demote_if_unsupported(placement, result_type(0, *numbers))
        vectors = [each.as_coordinates(placement, dtype) for each in ranges]
        if isinstance(key, slice):
            return vectors[0]
        grids = _core.meshgrid(vectors, False, self.sparse, False)
        return tuple(grids) if self.sparse else _core.stack(grids, 0)


@dataclass(frozen=True)
class _Concatenator:
    """Joins arrays, numbers and slices, as in `r_[0, a, 1:2:5j]`: `r_` as rows, `c_` as columns.

    A first item such as "0,2,-1" gives the axis to join along, and may add the least number of
    dimensions, and the position that the axes of an item with fewer take among them.
    """

    axis: int
    ndmin: int = 1
    position: int = -1

    def __getitem__(self, key: Any) -> Array:
        items = key if isinstance(key, tuple) else (key,)
        if any(isinstance(item, str) for item in items[1:]):
            raise ValueError("a string that directs the joining must be the first item")
        if items and isinstance(items[0], str):
            return self._directed_by(items[0])[items[1:]]
        placement = _placement_among(items)
        parts = as_promoted_arrays(
            *(_Range.of(x).as_vector(placement) if isinstance(x, slice) else x for x in items)
        )
        return _core.concatenate([self._widened(part) for part in parts], self.axis)

    def _directed_by(self, directive: str) -> _Concatenator:
        if directive in ("r", "c"):
            raise TypeError(f"{directive!r} asks for a numpy.matrix, which no device array is")
        try:
            numbers = [int(each) for each in directive.split(",")][:3]
        except ValueError:
            raise ValueError(
                f"{directive!r} is not 'axis', 'axis,ndmin' or 'axis,ndmin,position'"
            ) from None
        return _Concatenator(*numbers, *(self.axis, self.ndmin, self.position)[len(numbers) :])

    def _widened(self, part: Array) -> Array:
        """Adds axes of length 1 around the part's own, until there are `ndmin`."""
        added = self.ndmin - part.ndim
        if added <= 0:
            return part
        before = self.position + (added + 1 if self.position < 0 else 0)
        if not 0 <= before <= added:
            raise ValueError(f"{self.ndmin} axes have no room for {part.ndim} at {self.position}")
        return part.reshape((1,) * before + part.shape + (1,) * (added - before))


mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)
r_ = _Concatenator(axis=0)
c_ = _Concatenator(axis=-1, ndmin=2, position=0)
