"""The Array class.

Its operators, indexing and basic attributes are compiled: see python/bindings/array_class.cpp and
array_operators.cpp. A method that needs more than a few lines calls a function of another module.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList
from anycl._runtime.host_arrays import Shape
from anycl.array import (
    _dispatch,
    _host_transfers,
    _indexing,
    _linear_algebra,
    _manipulation,
    _math_functions,
    _pickling,
    _printing,
    _reductions,
    _scan_functions,
    _shapes,
    _sorting,
    _to_dlpack,
    _ufuncs,
    _view_functions,
)
from anycl.array._errors import ArrayHasOffsetError
from anycl.array._events import EventList
from anycl.array._flags import Flags
from anycl.array._host import SAME_QUEUE, apply_subok, check_svm_queue, depending_on, on_queue
from anycl.array._host_copies import report_host_copy
from anycl.array._launch_sizes import splay

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

_MATMUL_OPERANDS = (_core.Array, np.ndarray, np.generic, list, tuple, int, float)


class Array(_core.Array):
    """A strided n-dimensional array on a device. The elements of a new one are undefined.

    `cq` is a CommandQueue, or a Context for an array without a queue. `allocator` is called with a
    size to get the memory of this array and its results; by default the memory comes from a pool.
    With `data`, a Buffer or shared virtual memory, the array is a view of that memory. `offset` and
    `strides` count bytes.
    """

    __array_priority__ = 100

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
        if isinstance(data, int):  # reikna passes an int for memory that it assigns later.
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

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        _core.correct_slots(cls)

    # Attributes

    @property
    def data(self) -> Any:
        """The Buffer or SVM pointer, for kernels and copies. The array's offset must be zero."""
        if self.offset:
            raise ArrayHasOffsetError(
                f"the array starts {self.offset} bytes into its memory; use base_data and offset"
            )
        return self.base_data

    @property
    def events(self) -> list[Event]:
        """The writes to this memory that may be pending. Make your own commands wait for them."""
        return EventList(self)

    @events.setter
    def events(self, events: Iterable[Event]) -> None:
        EventList(self)[:] = list(events)

    @property
    def flags(self) -> Flags:
        """The array's contiguity flags."""
        return Flags(self)

    @property
    def itemsize(self) -> int:
        """The size of one element in bytes."""
        return self.dtype.itemsize

    def with_queue(self, queue: CommandQueue | None) -> Self:
        """Returns a view whose operations run on `queue`. With None, the view has no queue."""
        if self._is_shared():
            check_svm_queue(self.base_data, queue)
        return self._with_placement(_core.Placement(queue or self.context, self.allocator))

    def _order(self) -> str:
        """Returns "F" if the array is contiguous only in Fortran order, and otherwise "C"."""
        return "C" if self._is_contiguous("C") or not self._is_contiguous("F") else "F"

    # Transfers

    def get(
        self, queue: CommandQueue | None = None, ary: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """Copies the elements into `ary` or a new NumPy array, and returns that array."""
        if ary is not None and not _host_transfers.is_contiguous(ary):
            ary[...] = self.get(queue)
            return ary
        return _host_transfers.read(self, queue, ary)

    def get_async(
        self, queue: CommandQueue | None = None, ary: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], Event]:
        """Starts a `get()`. The host array is filled once the returned event is complete."""
        return _host_transfers.start_read(self, queue, ary)

    def set(self, ary: ArrayLike, queue: CommandQueue | None = None, async_: bool = False) -> None:
        """Copies from the host. With `async_`, `ary` must not change until `finish()`."""
        _host_transfers.write(self, ary, queue, not async_)

    def map_to_host(
        self,
        queue: CommandQueue | None = None,
        flags: int | None = None,
        is_blocking: bool = True,
        wait_for: WaitList = None,
    ) -> Any:
        """Returns a NumPy array over the same memory, and the event too unless `is_blocking`.

        Release the result's `base` before the device uses the array again.
        """
        return _host_transfers.map_to_host(on_queue(self, queue), flags, is_blocking, wait_for)

    def item(self, *position: Any) -> Any:
        """Returns the element at a position, or else the only element, as a Python scalar."""
        return _host_transfers.item(self, position)

    def tolist(self) -> Any:
        """Returns the elements as nested lists of Python scalars."""
        return self.get().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        """Returns the elements' bytes in this order."""
        return self.get().tobytes(order)

    # Views

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Self:
        """Returns a view of this shape if the strides allow one, or else a copy.

        One length may be -1. With `copy=False`, the need for a copy raises ValueError.
        """
        order = self._order() if order in ("A", "a") else order
        source = self._astype(self.dtype, order) if copy else self
        result = source._reshape(shape[0] if len(shape) == 1 else shape, order)
        if copy is False and self.size and not result._overlaps(self):
            raise ValueError(f"the strides allow no view of the shape {result.shape}")
        return result

    def ravel(self, order: str = "C") -> Self:
        """Returns the elements as a contiguous 1-d array, which is a view if possible."""
        if order in ("K", "k"):
            return self._transpose(_view_functions.axes_in_memory_order(self)).ravel()
        order = self._order() if order in ("A", "a") else order
        dense = self if self._is_contiguous(order) else self._astype(self.dtype, order)
        return dense._reshape(-1, order)

    def transpose(self, *order: Any, axes: Sequence[int] | None = None) -> Self:
        """Returns a view with the axes in this order, by default reversed."""
        return self._transpose(order[0] if len(order) == 1 else order or axes)

    @property
    def T(self) -> Self:
        """A view with the axes reversed."""
        return self._transpose(None)

    @property
    def mT(self) -> Any:
        """A view with the last two axes exchanged."""
        return self.swapaxes(-1, -2)

    def squeeze(self, axis: Any = None) -> Any:
        """Returns a view without the axes of length 1, as numpy.squeeze() does."""
        return _shapes.squeeze(self, axis)

    def swapaxes(self, axis1: int, axis2: int) -> Any:
        """Returns a view with two axes exchanged, as numpy.swapaxes() does."""
        return _shapes.swapaxes(self, axis1, axis2)

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        """Returns a view of a diagonal, as numpy.diagonal() does."""
        return _shapes.diagonal(self, offset, axis1, axis2)

    def view(self, dtype: DTypeLike | None = None) -> Self:
        """Returns a view of the same bytes as another dtype."""
        return _view_functions.reinterpret(self, self.dtype if dtype is None else np.dtype(dtype))

    @property
    def real(self) -> Self:
        """A view of the real parts."""
        return self._real()

    @real.setter
    def real(self, value: Any) -> None:
        self._real()[...] = value

    @property
    def imag(self) -> Self:
        """A view of the imaginary parts. For a real array, they are new zeros."""
        return self._imag()

    @imag.setter
    def imag(self, value: Any) -> None:
        if self.dtype.kind != "c":
            raise TypeError(f"an array of {self.dtype} has no imaginary part to set")
        self._imag()[...] = value

    # Copies. Dependants replace astype() and copy() by methods with other parameters, so neither
    # calls the other.

    def _layout(self, order: str) -> str | None:
        """Returns "C" or "F" for a copy's `order`, or None to keep the order of the strides."""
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
        """Returns a copy of another dtype.

        The second argument is a queue, as in PyOpenCL, or an order.
        """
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
        """Returns a copy.

        It keeps this array's layout and queue unless `order` or `queue` is given.
        """
        if isinstance(queue, str):
            queue, order = SAME_QUEUE, queue
        if queue is SAME_QUEUE:
            return self._astype(self.dtype, self._layout(order))
        copied: Self = on_queue(self, queue)._astype(self.dtype, self._layout(order))
        return copied.with_queue(queue)

    def flatten(self, order: str = "C") -> Self:
        """Returns the elements as a new 1-d array."""
        flat = self.ravel(order)
        return flat.copy() if flat._overlaps(self) else flat

    def reverse(self, queue: CommandQueue | None = None) -> Self:
        """Returns a copy with the elements in the opposite order."""
        backwards = (slice(None, None, -1),) * self.ndim
        view: Self = _core.Array.__getitem__(on_queue(self, queue), backwards)
        return view._astype(self.dtype, "C")

    # Assignment and selection

    def fill(
        self, value: Any, queue: CommandQueue | None = None, wait_for: WaitList = None
    ) -> Self:
        """Sets every element to `value`, and returns the array."""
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
        """Does `self[subscript] = value` on `queue`, after the events in `wait_for`."""
        _core.Array.__setitem__(on_queue(self, queue, wait_for), subscript, value)
        depending_on(wait_for, self)

    def take(
        self, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise"
    ) -> Any:
        """Returns the elements at these indices along an axis, as numpy.take() does."""
        return _indexing.take(self, indices, axis, out, mode)

    def put(self, ind: Any, v: Any, mode: str = "raise") -> None:
        """Writes the values `v` at the flat indices `ind`, as numpy.put() does."""
        _indexing.put(self, ind, v, mode)

    def repeat(self, repeats: Any, axis: int | None = None) -> Any:
        """Returns an array with each element repeated, as numpy.repeat() does."""
        return _manipulation.repeat(self, repeats, axis)

    def nonzero(self) -> Any:
        """Returns the indices of the non-zero elements for each axis, as numpy.nonzero() does."""
        return _scan_functions.nonzero(self)

    def compress(self, condition: Any, axis: int | None = None, out: Any = None) -> Any:
        """Returns the slices along an axis where `condition` is true, as numpy.compress() does."""
        return _scan_functions.compress(condition, self, axis, out)

    # Arithmetic

    def mul_add(
        self, selffac: Any, other: Any, otherfac: Any, queue: CommandQueue | None = None
    ) -> Any:
        """Returns `selffac * self + otherfac * other`."""
        return on_queue(self, queue) * selffac + on_queue(other, queue) * otherfac

    def conjugate(self) -> Any:
        """Returns the complex conjugate. A real array is returned as it is."""
        if self.dtype.kind != "c":
            return self
        # np.conjugate() would ask __array_ufunc__, which a subclass may have replaced.
        return _core.apply(_core.operations["conjugate"], (self,))

    def conj(self) -> Any:
        """Returns the complex conjugate, as `conjugate()` does."""
        return Array.conjugate(self)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        """Limits each element to the interval from `min` to `max`, as numpy.clip() does."""
        return _math_functions.clip(self, min, max, out)

    def round(self, decimals: int = 0, out: Any = None) -> Any:
        """Rounds to a number of decimals, with halves to even, as numpy.round() does."""
        return _math_functions.round(self, decimals, out)

    def dot(self, b: Any, out: Any = None) -> Any:
        """Returns the dot product with `b`, as numpy.dot() does."""
        return _linear_algebra.dot(self, b, out)

    def trace(
        self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
    ) -> Any:
        """Returns the sum along a diagonal, as numpy.trace() does."""
        return _linear_algebra.trace(self, offset, axis1, axis2, dtype, out)

    def __matmul__(self, other: Any) -> Any:
        if not isinstance(other, _MATMUL_OPERANDS):
            return NotImplemented
        return _linear_algebra.matmul(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        if not isinstance(other, _MATMUL_OPERANDS):
            return NotImplemented
        return _linear_algebra.matmul(other, self)

    def __imatmul__(self, other: Any) -> Any:
        return _linear_algebra.matmul(self, other, out=self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __round__(self, digits: int | None = None) -> Any:
        return _math_functions.round(self, digits or 0) if self.ndim else round(self.item(), digits)

    __div__ = _core.Array.__truediv__
    __rdiv__ = _core.Array.__rtruediv__

    # Reductions and scans

    def sum(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        """Returns the sum over the given axes, by default all, as numpy.sum() does."""
        return _reductions.sum(self, axis, dtype, out, keepdims, initial, where)

    def prod(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        """Returns the product over the given axes, by default all, as numpy.prod() does."""
        return _reductions.prod(self, axis, dtype, out, keepdims, initial, where)

    def max(
        self,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        """Returns the maximum over the given axes, by default all, as numpy.max() does."""
        return _reductions.max(self, axis, out, keepdims, initial, where)

    def min(
        self,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        """Returns the minimum over the given axes, by default all, as numpy.min() does."""
        return _reductions.min(self, axis, out, keepdims, initial, where)

    def argmax(self, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
        """Returns the index of the first maximum, as numpy.argmax() does."""
        return _reductions.argmax(self, axis, out, keepdims=keepdims)

    def argmin(self, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
        """Returns the index of the first minimum, as numpy.argmin() does."""
        return _reductions.argmin(self, axis, out, keepdims=keepdims)

    def mean(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        *,
        where: Any = True,
    ) -> Any:
        """Returns the mean over the given axes, by default all, as numpy.mean() does."""
        return _reductions.mean(self, axis, dtype, out, keepdims, where=where)

    def var(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Any = True,
        mean: Any = None,
        correction: float | None = None,
    ) -> Any:
        """Returns the variance over the given axes, by default all, as numpy.var() does."""
        return _reductions.var(
            self, axis, dtype, out, ddof, keepdims, where=where, mean=mean, correction=correction
        )

    def std(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Any = True,
        mean: Any = None,
        correction: float | None = None,
    ) -> Any:
        """Returns the standard deviation over the given axes, as numpy.std() does."""
        return _reductions.std(
            self, axis, dtype, out, ddof, keepdims, where=where, mean=mean, correction=correction
        )

    def any(self, queue: Any = None, wait_for: WaitList = None, **keywords: Any) -> Any:
        """Tests whether any element is true, and takes the keywords of numpy.any().

        The first argument is a queue, as in PyOpenCL, or an axis.
        """
        queue, axis = (queue, ()) if isinstance(queue, CommandQueue | None) else (None, (queue,))
        result = _reductions.any(on_queue(self, queue, wait_for), *axis, **keywords)
        return depending_on(wait_for, result)

    def all(self, queue: Any = None, wait_for: WaitList = None, **keywords: Any) -> Any:
        """Tests whether every element is true, and takes the keywords of numpy.all().

        The first argument is a queue, as in PyOpenCL, or an axis.
        """
        queue, axis = (queue, ()) if isinstance(queue, CommandQueue | None) else (None, (queue,))
        result = _reductions.all(on_queue(self, queue, wait_for), *axis, **keywords)
        return depending_on(wait_for, result)

    def cumsum(self, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        """Returns the cumulative sum along an axis, as numpy.cumsum() does."""
        return _scan_functions.cumsum(self, axis, dtype, out)

    def cumprod(self, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        """Returns the cumulative product along an axis, as numpy.cumprod() does."""
        return _scan_functions.cumprod(self, axis, dtype, out)

    # Sorting

    def sort(
        self, axis: int = -1, kind: Any = None, order: Any = None, *, stable: bool | None = None
    ) -> None:
        """Sorts the array in place along an axis. The sort is always stable."""
        self[...] = _sorting.sort(self, operator.index(axis), kind, order, stable=stable)

    def argsort(
        self,
        axis: int | None = -1,
        kind: Any = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
    ) -> Any:
        """Returns the indices that sort the array stably, as numpy.argsort() does."""
        return _sorting.argsort(self, axis, kind, order, stable=stable, descending=descending)

    def argpartition(
        self, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None
    ) -> Any:
        """Returns the indices that partition the array at `kth`, as numpy.argpartition() does."""
        return _sorting.argpartition(self, kth, axis, kind, order)

    def searchsorted(self, v: Any, side: str = "left", sorter: Any = None) -> Any:
        """Returns where `v` would go in this sorted array, as numpy.searchsorted() does."""
        return _sorting.searchsorted(self, v, side, sorter)

    # Python's protocols

    def __hash__(self) -> int:
        raise TypeError("an Array is not hashable")

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("a 0-d array has no length")
        return self.shape[0]

    # PyOpenCL's arrays have no `__iter__`, and its dependants tell them from lists by that.
    # _core.correct_slots() makes iteration work without the method.
    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[Self]: ...

    def __contains__(self, value: object) -> bool:
        return bool(_reductions.any(self == value))

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"the truth of {self.size} elements is ambiguous; use any() or all()")
        return bool(self.item())

    def __int__(self) -> int:
        return int(_host_transfers.to_scalar(self))

    def __float__(self) -> float:
        return float(_host_transfers.to_scalar(self))

    def __complex__(self) -> complex:
        return complex(_host_transfers.to_scalar(self))

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only a 0-d integer array can be used as an index")
        return int(self.item())

    def __copy__(self) -> Self:
        if self.queue is not None:
            return self.copy()
        copied = self.with_queue(CommandQueue(self.context)).copy()
        copied.finish()
        return copied.with_queue(None)

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickling.reduce(self)

    def __sizeof__(self) -> int:
        """Includes the device memory, since schedulers such as Dask's weigh a result by this."""
        stored = (
            n if step else min(n, 1) for n, step in zip(self.shape, self.strides, strict=True)
        )
        return super().__sizeof__() + math.prod(stored) * self.dtype.itemsize

    def safely_stringify_for_pudb(self) -> str:
        """Returns a description of the array that needs no transfer."""
        return f"<{type(self).__name__} of {self.dtype}, shape {self.shape}>"

    def __str__(self) -> str:
        return self.safely_stringify_for_pudb() if self.queue is None else _printing.to_str(self)

    def __repr__(self) -> str:
        # A traceback may show an array whose constructor has raised.
        if not _core.is_initialised(self):
            return object.__repr__(self)
        if self.queue is None:
            return self.safely_stringify_for_pudb()
        # Both names have five letters, so the rows stay aligned.
        return "Array" + _printing.to_repr(self).removeprefix("array")

    def __format__(self, specification: str) -> str:
        return format(self.get(), specification) if specification else str(self)

    # The protocols of NumPy, DLPack and Dask

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a device array reaches NumPy only as a copy")
        report_host_copy(self)
        return np.asarray(self.get(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        operation = _ufuncs.PLAIN_OPERATIONS.get(ufunc)
        if operation is not None and method == "__call__" and not keywords:
            result = _core.apply_to_plain(operation, inputs)
            if result is not None:
                return result
        return _ufuncs.dispatch(ufunc, method, inputs, keywords)

    def __array_function__(
        self, function: Any, types: Collection[type], arguments: Any, keywords: Any
    ) -> Any:
        return _dispatch.call_function(self, function, types, arguments, keywords)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _to_dlpack.device_of(self)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        return _to_dlpack.export(self, stream, max_version, dl_device, copy)

    def __dask_tokenize__(self) -> object:
        """Gives equal arrays the same token in every process, which their pickles would not."""
        from dask.base import normalize_token

        host = self.get(self.queue or CommandQueue(self.context))
        return normalize_token((type(self), host, vars(self)))

    # PyOpenCL's private methods that its dependants call or override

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
        """Returns an array over `data`, or over new memory for None.

        Other parts default to this array's.
        """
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


Array.__module__ = "anycl.array"
_core.correct_slots(Array)
