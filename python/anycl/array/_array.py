"""The Array class. Its operators, indexing and attributes are compiled."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from anycl import _core
from anycl._devices import CommandQueue, Context
from anycl._events import Event, WaitList
from anycl._host import Shape
from anycl.array._errors import ArrayHasOffsetError
from anycl.array._events import EventList
from anycl.array._host import check_svm_queue, on_queue
from anycl.array._methods import NumpyMethods

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

#: As a default, it stands for the array's own queue, since None means no queue.
SAME_QUEUE: Any = object()


class Flags:
    """Whether an array is contiguous in C's order, in Fortran's, or in either (`forc`)."""

    writeable = aligned = True

    def __init__(self, array: _core.Array) -> None:
        self.contiguous = self.c_contiguous = array._is_contiguous("C")
        self.f_contiguous = array._is_contiguous("F")
        self.forc = self.c_contiguous or self.f_contiguous

    def __getitem__(self, name: str) -> bool:
        return bool(
            getattr(self, {"C": "c_contiguous", "F": "f_contiguous"}.get(name, name.lower()))
        )

    def __repr__(self) -> str:
        return f"  C_CONTIGUOUS : {self.c_contiguous}\n  F_CONTIGUOUS : {self.f_contiguous}"


class Array(NumpyMethods):
    """A strided array on a device. The elements of a new one are undefined.

    `cq` is a CommandQueue, or a Context for an array without a queue. `allocator` is called with a
    size for the memory of this array and its results; by default that comes from a pool. With
    `data`, a Buffer or shared memory, the array is a view of that. `offset` and `strides` count
    bytes.
    """

    def __init__(
        self,
        cq: CommandQueue | Context | None,
        shape: Shape,
        dtype: DTypeLike = np.float64,
        order: str = "C",
        allocator: Any = None,
        data: Any = None,
        offset: int = 0,
        strides: Sequence[int] | None = None,
        events: Iterable[Event] | None = None,
        _flags: object = None,
        _fast: bool = False,
        _size: int | None = None,
        _context: Context | None = None,
        _queue: CommandQueue | None = None,
    ) -> None:
        owner = cq if cq is not None else _queue or _context or getattr(data, "context", None)
        if isinstance(data, int):  # reikna's mark for memory that it will assign later.
            data = None
        try:
            _core.Array.__init__(
                self, _core.Home(owner, allocator), shape, dtype, order, data, offset, strides
            )
        except TypeError:
            if any(
                isinstance(size, float | np.floating) for size in np.ravel(np.array(shape, object))
            ):
                raise ValueError(f"a shape holds integers, but got {shape}") from None
            raise
        if data is not None:
            check_svm_queue(data, self.queue)
        for event in events or ():
            self.add_event(event)

    def _assign(self, name: str, value: Any) -> None:
        """What assigning to an attribute such as `shape` or `base_data` does."""
        if name in ("shape", "dtype"):
            changed = self.reshape(value) if name == "shape" else self.view(value)
            if self.size and not changed._overlaps(self):
                raise AttributeError("the strides allow no such shape; use reshape()")
        else:
            parts = {"base_data": self.base_data, "offset": self.offset, "strides": self.strides}
            parts[name] = value
            owner = self.queue or self.context
            changed = Array(owner, self.shape, self.dtype, "C", self.allocator, *parts.values())
        self._become(changed)

    @property
    def data(self) -> Any:
        """The Buffer or shared memory, for kernels and copies. The offset must be zero."""
        if self.offset:
            raise ArrayHasOffsetError(
                f"the array starts {self.offset} bytes into its memory; use base_data and offset"
            )
        return self.base_data

    @property
    def events(self) -> list[Event]:
        """The writes to this memory that may be unfinished. Commands of your own wait for these."""
        return EventList(self)

    @events.setter
    def events(self, events: Iterable[Event]) -> None:
        EventList(self)[:] = list(events)

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    def __hash__(self) -> int:
        raise TypeError("an Array is not hashable")

    def with_queue(self, queue: CommandQueue | None) -> Self:
        """A view whose operations run on `queue`. With None it has no queue."""
        if self._is_shared():
            check_svm_queue(self.base_data, queue)
        return self._with_home(_core.Home(queue or self.context, self.allocator))

    def _new_like_me(
        self, dtype: DTypeLike | None = None, queue: CommandQueue | None = None
    ) -> Self:
        owner = queue or self.queue or self.context
        dtype = self.dtype if dtype is None else dtype
        return self._own(Array(owner, self.shape, dtype, self._order(), self.allocator))

    def _zero_fill(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> None:
        self.fill(np.zeros((), self.dtype), queue, wait_for)

    # Views

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Self:
        """A view with this shape if the strides allow one, else a copy. One size may be -1."""
        order = self._order() if order == "A" else order
        source = self._astype(self.dtype, order) if copy else self
        result = source._reshape(shape[0] if len(shape) == 1 else shape, order)
        if copy is False and self.size and not result._overlaps(self):
            raise ValueError(f"the strides allow no view of the shape {result.shape}")
        return result

    def ravel(self, order: str = "C") -> Self:
        """The elements as one contiguous dimension. It is a view if they are contiguous."""
        if order == "K":
            axes = sorted(range(self.ndim), key=lambda axis: -abs(self.strides[axis]))
            return self._transpose(axes).ravel()
        order = self._order() if order == "A" else order
        dense = self if self._is_contiguous(order) else self._astype(self.dtype, order)
        return dense._reshape(-1, order)

    def transpose(self, *order: Any, axes: Sequence[int] | None = None) -> Self:
        """A view with the axes in this order, by default reversed."""
        return self._transpose(order[0] if len(order) == 1 else order or axes)

    @property
    def T(self) -> Self:
        return self._transpose(None)

    @property
    def mT(self) -> Any:
        return self.swapaxes(-1, -2)

    def view(self, dtype: DTypeLike | None = None) -> Self:
        """The same bytes as another dtype."""
        dtype = self.dtype if dtype is None else np.dtype(dtype)
        if dtype.itemsize != self.itemsize and self._order() == "F":
            return self.T._view(dtype).T
        return self._view(dtype)

    @property
    def real(self) -> Self:
        return self._real()

    @real.setter
    def real(self, value: Any) -> None:
        self._real()[...] = value

    @property
    def imag(self) -> Self:
        return self._imag()

    @imag.setter
    def imag(self, value: Any) -> None:
        if self.dtype.kind != "c":
            raise TypeError(f"an array of {self.dtype} has no imaginary part to set")
        self._imag()[...] = value

    def _field(self, name: str) -> Self:
        """What `array[name]` gives."""
        if self.dtype.fields is None:
            raise IndexError(f"an array of {self.dtype} has no fields, so {name!r} is no index")
        if name not in self.dtype.fields:
            raise ValueError(f"there is no field {name!r} in {self.dtype}")
        dtype, offset = self.dtype.fields[name][:2]
        strides = self.strides + np.empty(dtype.shape, dtype.base).strides
        return self._as_strided(self.shape + dtype.shape, strides, offset, dtype.base)

    # Copies

    def astype(
        self,
        dtype: DTypeLike,
        queue: CommandQueue | str | None = None,
        *,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Self:
        """A copy of another dtype. The second argument is a queue, as in PyOpenCL, or an order."""
        if isinstance(queue, str):
            return self.astype(dtype, order=queue, casting=casting, copy=copy)
        dtype = np.dtype(dtype)
        if not np.can_cast(self.dtype, dtype, casting):
            raise TypeError(f"cannot cast {self.dtype} to {dtype} by the rule {casting!r}")
        layout = {"K": None, "A": self._order()}.get(order, order)
        if not copy and self.dtype == dtype and (not layout or self._is_contiguous(layout)):
            return self
        result: Self = on_queue(self, queue)._astype(dtype, layout)
        return result

    def copy(self, queue: Any = SAME_QUEUE, order: str = "K") -> Self:
        """A copy, with this array's layout unless `order` is given, and on `queue` if that is."""
        if isinstance(queue, str):
            queue, order = SAME_QUEUE, queue
        if queue is SAME_QUEUE:
            return self.astype(self.dtype, order=order)
        return self.astype(self.dtype, queue, order=order).with_queue(queue)

    def __copy__(self) -> Self:
        if self.queue is not None:
            return self.copy()
        copied = self.copy(CommandQueue(self.context))
        copied.finish()
        return copied.with_queue(None)

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        from anycl.array._pickling import reduce

        return reduce(self)

    def flatten(self, order: str = "C") -> Self:
        flat = self.ravel(order)
        return flat.copy() if flat._overlaps(self) else flat

    def reverse(self, queue: CommandQueue | None = None) -> Self:
        """A copy with the elements in the opposite order."""
        view: Self = on_queue(self, queue)[(slice(None, None, -1),) * self.ndim]
        return view._astype(self.dtype, "C")

    # Arithmetic

    def fill(
        self, value: Any, queue: CommandQueue | None = None, wait_for: WaitList = None
    ) -> Self:
        """Sets every element, and returns the array."""
        _core.Array.__setitem__(on_queue(self, queue, wait_for), ..., value)
        return self

    def setitem(
        self,
        subscript: Any,
        value: Any,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> None:
        """`self[subscript] = value`, on a queue and after events."""
        _core.Array.__setitem__(on_queue(self, queue, wait_for), subscript, value)

    def mul_add(
        self, selffac: Any, other: Any, otherfac: Any, queue: CommandQueue | None = None
    ) -> Any:
        """`selffac * self + otherfac * other`."""
        return on_queue(self, queue) * selffac + on_queue(other, queue) * otherfac

    def conjugate(self) -> Any:
        return np.conjugate(self) if self.dtype.kind == "c" else self

    conj = conjugate
    __div__ = _core.Array.__truediv__
    __rdiv__ = _core.Array.__rtruediv__


Array.__module__ = "anycl.array"
