"""The Array class. Its operators, indexing and attributes are compiled."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList
from anycl._runtime.host_arrays import Shape
from anycl.array._errors import ArrayHasOffsetError
from anycl.array._events import EventList
from anycl.array._host import SAME_QUEUE, apply_subok, check_svm_queue, depending_on, on_queue
from anycl.array._launch_sizes import splay
from anycl.array._subclasses import attributes_of_result
from anycl.array._views import Views

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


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


class Array(Views):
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
                self, _core.Placement(owner, allocator), shape, dtype, order, data, offset, strides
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
        return self._with_placement(_core.Placement(queue or self.context, self.allocator))

    def _new_with_changes(
        self,
        data: Any,
        offset: int | None,
        shape: Shape | None = None,
        dtype: DTypeLike | None = None,
        strides: Sequence[int] | None = None,
        queue: CommandQueue | None = SAME_QUEUE,
        allocator: Any = None,
    ) -> Self:
        """An array on `data`, or with None on new memory. What is not given stays as it is here."""
        changed = Array(
            (self.queue if queue is SAME_QUEUE else queue) or self.context,
            self.shape if shape is None else shape,
            self.dtype if dtype is None else dtype,
            allocator=self.allocator if allocator is None else allocator,
            data=data,
            offset=self.offset if offset is None else offset,
            strides=self.strides if strides is None else strides,
            events=None if data is None else self.events,
        )
        return self._own(changed)

    def _get_sizes(
        self, queue: CommandQueue, kernel_specific_max_wg_size: int | None = None
    ) -> tuple[tuple[int], tuple[int]]:
        return splay(queue.device, self.size, kernel_specific_max_wg_size)

    def _new_like_me(
        self, dtype: DTypeLike | None = None, queue: CommandQueue | None = None
    ) -> Self:
        owner = queue or self.queue or self.context
        dtype = self.dtype if dtype is None else dtype
        return self._own(Array(owner, self.shape, dtype, self._order(), self.allocator))

    def _zero_fill(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> None:
        self.fill(np.zeros((), self.dtype), queue, wait_for)

    # Copies. Dependants replace astype() and copy() by methods with other parameters, so neither
    # calls the other.

    def _layout(self, order: str) -> str | None:
        """With None, a copy keeps the order of the strides."""
        return {"K": None, "A": self._order()}.get(order, order)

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
            return Array.astype(self, dtype, order=queue, casting=casting, subok=subok, copy=copy)
        dtype = np.dtype(dtype)
        if not np.can_cast(self.dtype, dtype, casting):
            raise TypeError(f"cannot cast {self.dtype} to {dtype} by the rule {casting!r}")
        layout = self._layout(order)
        is_ready = not copy and self.dtype == dtype and (not layout or self._is_contiguous(layout))
        result: Any = self if is_ready else on_queue(self, queue)._astype(dtype, layout)
        return cast("Self", result if type(self) is Array else apply_subok(subok, result))

    def copy(self, queue: Any = SAME_QUEUE, order: str = "K") -> Self:
        """A copy, with this array's layout unless `order` is given, and on `queue` if that is."""
        if isinstance(queue, str):
            queue, order = SAME_QUEUE, queue
        if queue is SAME_QUEUE:
            return self._astype(self.dtype, self._layout(order))
        copied: Self = on_queue(self, queue)._astype(self.dtype, self._layout(order))
        return copied.with_queue(queue)

    def __copy__(self) -> Self:
        if self.queue is not None:
            return self.copy()
        copied = self.with_queue(CommandQueue(self.context)).copy()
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
        backwards = (slice(None, None, -1),) * self.ndim
        view: Self = _core.Array.__getitem__(on_queue(self, queue), backwards)
        return view._astype(self.dtype, "C")

    # Arithmetic

    def fill(
        self, value: Any, queue: CommandQueue | None = None, wait_for: WaitList = None
    ) -> Self:
        """Sets every element, and returns the array."""
        _core.Array.__setitem__(on_queue(self, queue, wait_for), ..., value)
        depending_on(wait_for, self)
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
        depending_on(wait_for, self)

    def mul_add(
        self, selffac: Any, other: Any, otherfac: Any, queue: CommandQueue | None = None
    ) -> Any:
        """`selffac * self + otherfac * other`."""
        return on_queue(self, queue) * selffac + on_queue(other, queue) * otherfac

    def conjugate(self) -> Any:
        if self.dtype.kind != "c":
            return self
        # np.conjugate() would ask __array_ufunc__, which a subclass may have replaced.
        return _core.apply(_core.operations["conjugate"], (self,))

    conj = conjugate
    __div__ = _core.Array.__truediv__
    __rdiv__ = _core.Array.__rtruediv__


Array.__module__ = "anycl.array"


def assign_attribute(array: Array, name: str, value: Any) -> None:
    """Carries out an assignment to an attribute such as `shape` or `base_data`."""
    if name in ("shape", "dtype"):
        changed = array.reshape(value) if name == "shape" else array.view(value)
        if array.size and not changed._overlaps(array):
            raise AttributeError("the strides allow no such shape; use reshape()")
    else:
        parts = {"base_data": array.base_data, "offset": array.offset, "strides": array.strides}
        parts[name] = value
        owner = array.queue or array.context
        changed = Array(owner, array.shape, array.dtype, "C", array.allocator, *parts.values())
    array._become(changed)


def inherit_attributes(array: Array, model: Array) -> None:
    """Completes a view or result of `model`, which is an instance of a subclass."""
    vars(array).update(attributes_of_result(array, model, Array))
