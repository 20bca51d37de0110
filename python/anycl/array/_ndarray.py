"""The class ndarray, which has NumPy's meaning where Array has PyOpenCL's.

python/bindings/array_wrapping.cpp decides which results are of this class. A method whose
function is imported on demand reaches it through NumPy's dispatch.
"""

from __future__ import annotations

import importlib
import operator
import pickle
import sys
from collections.abc import Iterator, Sequence
from types import GenericAlias, ModuleType
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.host_arrays import Shape
from anycl.array import _host_transfers, _printing, _reductions, _sorting
from anycl.array._array import Array
from anycl.array._default_device import DeviceLike, queue_for
from anycl.array._dtypes import is_native_number, is_number
from anycl.array._flags import NumpyFlags
from anycl.array._host import in_default_precision, moved_to
from anycl.array._host_copies import returns_its_results

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12")


def _namespace() -> ModuleType:
    """The array API has each array name its namespace, which lies in a higher layer."""
    return importlib.import_module("anycl.numpy")


class ndarray(Array):
    """An array on a device that behaves as NumPy's does. The elements of a new one are undefined.

    It is an `anycl.array.Array`, so kernels take it. `view(Array)` and `asarray()` turn each class
    into the other without a copy. `buffer` is a Buffer or shared virtual memory.
    """

    def __new__(
        cls,
        shape: Shape | None = None,
        dtype: DTypeLike | None = None,
        buffer: Any = None,
        offset: int = 0,
        strides: Sequence[int] | None = None,
        order: str | None = None,
        *,
        device: DeviceLike = None,
    ) -> Self:
        """Makes the array here, as NumPy's recipe for subclasses expects."""
        self = super().__new__(cls)
        if shape is not None:  # Unpickling gives none, and fills the object itself.
            queue = queue_for(device or getattr(buffer, "context", None))
            dtype = in_default_precision(float if dtype is None else dtype, queue)
            Array.__init__(self, queue, shape, dtype, order or "C", None, buffer, offset, strides)
            if hasattr(self, "__array_finalize__"):
                self.__array_finalize__(None)
        return self

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        if not _core.is_initialised(self):
            raise TypeError("an ndarray needs a shape")

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)

    # Attributes

    @property
    def base(self) -> Array | None:
        """The array that owns the memory, or None if this one does."""
        owner: Array | None = self._base
        return owner

    @property
    def device(self) -> CommandQueue:
        """The queue, which is what `device=` takes to put another array beside this one."""
        return self.queue or queue_for(self.context)

    @property
    def flags(self) -> NumpyFlags:
        """The array's contiguity, and whether it may be written."""
        return NumpyFlags(self)

    @property
    def flat(self) -> Any:
        """The elements in C order, to iterate over, read and write."""
        from anycl.array._on_demand.arranging import flatiter

        return flatiter(self)

    @flat.setter
    def flat(self, values: Any) -> None:
        self.flat[:] = values

    @property
    def imag(self) -> Self:
        """A view of the imaginary parts. For a real array, they are read-only zeros."""
        return self._imag() if self.dtype.kind == "c" else self._imag()._make_read_only()

    @imag.setter
    def imag(self, value: Any) -> None:
        Array.imag.fset(self, value)  # type: ignore[attr-defined]

    def setflags(self, write: bool | None = None, align: Any = None, uic: Any = None) -> None:
        """Makes the array writable or read-only. It is always aligned."""
        if uic:
            raise ValueError("a device array cannot write back to another")
        if write is not None:
            self.flags.writeable = write

    # Methods to which PyOpenCL gives other parameters or another result

    def all(  # type: ignore[override]
        self, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
    ) -> Any:
        """Tests whether every element along the axes is true, as numpy.all() does."""
        return _reductions.all(self, axis, out, keepdims, where=where)

    def any(  # type: ignore[override]
        self, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
    ) -> Any:
        """Tests whether any element along the axes is true, as numpy.any() does."""
        return _reductions.any(self, axis, out, keepdims, where=where)

    def astype(  # type: ignore[override]
        self,
        dtype: DTypeLike,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Self:
        """Returns a copy of another dtype. Without `copy`, that may be the array itself.

        Text, dates, objects and the other byte order are made on the host, and stay there.
        """
        if is_number(self.dtype) and not is_native_number(np.dtype(dtype)):
            return np.asarray(self).astype(dtype, order, casting)  # type: ignore[call-overload, no-any-return]
        dtype = in_default_precision(dtype, self)
        return Array.astype(self, dtype, order=order, casting=casting, subok=subok, copy=copy)

    def copy(self, order: str | None = "C") -> Self:  # type: ignore[override]
        """Returns a copy, by default in C order."""
        return self._astype(self.dtype, self._layout((order or "C").upper()))

    def __copy__(self) -> Self:
        return self.copy("K")

    def fill(self, value: Any, *where_and_when: Any) -> None:  # type: ignore[override]
        """Sets every element to `value`. PyOpenCL's `queue` and `wait_for` may follow."""
        Array.fill(self, value, *where_and_when)

    def view(self, dtype: Any = None, type: Any = None) -> Any:
        """Returns a view of the same bytes as another dtype, or in another class of arrays."""
        if hasattr(dtype, "_as_class") and not isinstance(dtype, Array):
            dtype, type = None, dtype
        element = self.dtype if dtype is None else np.dtype(in_default_precision(dtype, self))
        if element.itemsize != self.itemsize and self.ndim and self._order() == "F":
            raise ValueError("the last axis must be contiguous for a dtype of another size")
        view = Array.view(self, element)
        if type is None:
            return view
        result = view._as_class(type)
        if hasattr(result, "__array_finalize__"):
            result.__array_finalize__(self)
        return result

    # Methods that PyOpenCL lacks

    def byteswap(self, inplace: bool = False) -> Self:
        """Reverses the bytes of each number, and of each part of a complex one."""
        if self.dtype.kind not in "biufc":
            raise TypeError(f"byteswap takes numbers, but got {self.dtype}")
        parts = 2 if self.dtype.kind == "c" else 1
        bytes_of_parts = self.ravel().view(np.uint8).reshape(-1, self.itemsize // parts)
        swapped: Self = bytes_of_parts[:, ::-1].flatten().view(self.dtype).reshape(self.shape)
        if not inplace:
            return swapped
        self[...] = swapped
        return self

    def choose(self, *choices: Any, out: Any = None, mode: Any = "raise") -> Any:
        """Picks each element from the choice that this array names, as numpy.choose() does."""
        return np.choose(self, choices[0] if len(choices) == 1 else choices, out, mode)

    def dump(self, file: Any) -> None:
        """Pickles the array to a file, which is a path or open already."""
        if hasattr(file, "write"):
            pickle.dump(self, file)
            return
        with open(file, "wb") as opened:
            pickle.dump(self, opened)

    def dumps(self) -> bytes:
        """Returns the array's pickle."""
        return pickle.dumps(self)

    def partition(
        self, kth: Any, axis: int = -1, kind: str = "introselect", order: Any = None
    ) -> None:
        """Partitions the array in place, as numpy.partition() does with a copy."""
        self[...] = _sorting.partition(self, kth, operator.index(axis), kind, order)

    def resize(self, *shape: Any, refcheck: bool = True) -> None:
        """Changes the shape in place, and fills new elements with zeros.

        If the size changes, the array moves to new memory, and its views keep the old.
        """
        order = self._order()
        if not self._is_contiguous(order):
            raise ValueError("only a contiguous array can be resized")
        resized = _core.zeros(self, shape[0] if len(shape) == 1 else shape, self.dtype, order)
        if resized.size == self.size:
            self._become(self.reshape(resized.shape, order=order))
            return
        if self.base is not None:
            raise ValueError("a view cannot be resized, as it does not own its memory")
        kept = min(self.size, resized.size)
        resized.ravel(order)[:kept] = self.ravel(order)[:kept]
        self._become(resized)

    def to_device(self, device: DeviceLike, /, *, stream: None = None) -> Self:
        """Returns the array on another queue: a view within its context, and otherwise a copy."""
        if stream is not None:
            raise ValueError("OpenCL has no streams; pass a CommandQueue as the device")
        return cast("Self", moved_to(device, self))

    def to_numpy(self) -> NDArray[Any]:
        """Copies to the host, for libraries that look for this method. It counts as unasked.

        Matplotlib would otherwise take a matrix for a list of rows, and plot those.
        """
        return np.asarray(self)

    def tofile(self, fid: Any, sep: str = "", format: str = "%s") -> None:
        """Writes the elements in C order to a file, as bytes or as text."""
        self.get().tofile(fid, sep, format)

    # Protocols

    @property
    def _typ(self) -> str | None:
        """Makes pandas see a mask, whose elements `iloc` would take for the positions 0 and 1."""
        return "npy_extension" if self.dtype == bool and self.ndim else None

    def __iter__(self) -> Iterator[Any]:
        if not self.ndim:
            raise TypeError("a 0-d array cannot be iterated over")
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self) -> Iterator[Any]:
        return map(self.__getitem__, reversed(range(len(self))))

    def __bytes__(self) -> bytes:
        return self.tobytes()

    def __repr__(self) -> str:
        is_readable = _core.is_initialised(self) and self.queue is not None
        return _printing.to_repr(self) if is_readable else super().__repr__()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        host = super().__array__(dtype, copy)
        if copy or host.dtype != self.dtype:
            return host
        # The caller may expect a view, and a write to this copy would be lost without a word.
        host = _host_transfers.with_strides(host, self.strides)
        host.flags.writeable = returns_its_results(sys._getframe().f_back)
        return host

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"the array API {api_version!r} is not among {API_VERSIONS}")
        return _namespace()


ndarray.__module__ = "anycl.numpy"
_core.set_is_sequence(ndarray, True)
