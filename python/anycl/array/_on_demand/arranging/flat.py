"""Iterates over an array's elements in C order, and indexes them as if they were a vector."""

from __future__ import annotations

from collections.abc import Iterator
from operator import index
from typing import TYPE_CHECKING, Any, Self

from anycl import _core
from anycl.array._arguments import as_values
from anycl.array._host import FlatElements, as_index, on_device
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


class flatiter(FlatElements):
    """The elements of an array in C order, whatever its strides. `a.flat` returns one.

    It is an iterator, and it takes one integer, slice, array of integers or mask as an index.
    Reading gives a copy. Writing repeats the values if there are too few.
    """

    def __init__(self, base: Array) -> None:
        self.base = base
        #: This is the flat position of the next element.
        self.index = 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The position of the next element along each axis."""
        return self._unravel(self.index)

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Array:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def __getitem__(self, key: Any) -> Array:
        chosen = self._as_index(key)
        if isinstance(chosen, int):
            elements = self.base[self._coordinates_of(chosen)]
        else:
            elements = self.base.reshape(-1)[chosen]
        return elements.copy() if elements._overlaps(self.base) else elements

    def __setitem__(self, key: Any, value: Any) -> None:
        self.base._require_writable()
        chosen, values = self._as_index(key), as_values(_as_vector(value), self.base)
        if isinstance(chosen, int):
            if values.ndim:
                raise ValueError(f"one element cannot be set to the shape {values.shape}")
            self.base[self._coordinates_of(chosen)] = values
            return
        flat = self.base.reshape(-1)
        if not values.ndim:
            flat[chosen] = values
        elif values.size and isinstance(chosen, slice):
            flat[chosen] = _core.arranging.resize(values, flat[chosen].size)
        elif values.size and isinstance(chosen, Array):
            positions = _core.flatnonzero(chosen) if chosen.dtype == bool else chosen
            _core.put(flat, positions, values, "raise")
        # reshape() has copied the array if its strides allow no flat view.
        if not flat._overlaps(self.base):
            self.base[...] = flat.reshape(self.base.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.base.reshape(-1).__array__(dtype, copy)

    def __eq__(self, other: object) -> Any:
        return self.base.reshape(-1) == _as_vector(other)

    def __ne__(self, other: object) -> Any:
        return self.base.reshape(-1) != _as_vector(other)

    def __lt__(self, other: Any) -> Any:
        return self.base.reshape(-1) < _as_vector(other)

    def __le__(self, other: Any) -> Any:
        return self.base.reshape(-1) <= _as_vector(other)

    def __gt__(self, other: Any) -> Any:
        return self.base.reshape(-1) > _as_vector(other)

    def __ge__(self, other: Any) -> Any:
        return self.base.reshape(-1) >= _as_vector(other)

    def _as_index(self, key: Any) -> int | slice | Array:
        """Returns the one index that a subscript stands for."""
        if isinstance(key, tuple):
            if len(key) > 1:
                raise IndexError(f"a flat iterator takes one index, but got {len(key)}")
            key = key[0] if key else ...
        if key is ... or isinstance(key, slice):
            return slice(None) if key is ... else key
        chosen = key if isinstance(key, Array) else as_index(key, self.base)
        if isinstance(chosen, int):
            return chosen
        if chosen.dtype == bool and chosen.shape != (len(self),):
            raise IndexError(
                f"a mask of the shape {chosen.shape} does not fit {len(self)} elements"
            )
        if chosen.dtype.kind not in "biu":
            raise IndexError(f"an index holds integers or booleans, but got {chosen.dtype}")
        return chosen if chosen.ndim else index(chosen)

    def _coordinates_of(self, position: int) -> tuple[int, ...]:
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of bounds for the size {len(self)}")
        return self._unravel(position % len(self))

    def _unravel(self, position: int) -> tuple[int, ...]:
        """As in NumPy, the position after the last is one beyond the end of axis 0."""
        inner: list[int] = []
        for length in reversed(self.base.shape[1:]):
            position, rest = divmod(position, max(length, 1))
            inner.insert(0, rest)
        return (position, *inner) if self.base.ndim else ()


def _as_vector(value: Any) -> Any:
    """Returns the elements of a flatiter as an Array, and any other value as it is."""
    return value.base.reshape(-1) if isinstance(value, flatiter) else value


class ndenumerate(Iterator[tuple[tuple[int, ...], Array]]):
    """Iterates over the pairs of an element's coordinates and that element, in C order."""

    def __init__(self, arr: Any) -> None:
        self.iter = flatiter(on_device(arr))

    def __next__(self) -> tuple[tuple[int, ...], Array]:
        return self.iter.coords, next(self.iter)
