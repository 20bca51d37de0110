"""The part of Array that moves data to and from the host."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from anycl import _core
from anycl._runtime.constants import map_flags
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import Event, NannyEvent, WaitList
from anycl._runtime.maps import enqueue_map_buffer
from anycl.array._host import on_queue, order_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray


def _is_dense(host: NDArray[Any]) -> bool:
    return bool(host.flags.c_contiguous or host.flags.f_contiguous)


class Transfers(_core.Array):
    def _order(self) -> str:
        return "C" if self._is_contiguous("C") or not self._is_contiguous("F") else "F"

    def _shaped_for(self, host: NDArray[Any], queue: CommandQueue | None) -> Self:
        """The array as a partner in a transfer with `host`."""
        if host.size != self.size:
            raise ValueError(
                f"the array has the shape {self.shape}, but the host's has {host.shape}"
            )
        array: Self = on_queue(self, queue)
        if host.shape == self.shape:
            return array
        if not self._is_contiguous(self._order()):
            raise ValueError(f"a view with gaps needs a host array of its shape, {self.shape}")
        return array._reshape(host.shape, self._order())

    def _start_get(
        self, queue: CommandQueue | None, host: NDArray[Any] | None, blocking: bool
    ) -> tuple[NDArray[Any], NannyEvent]:
        if host is None:
            host = np.empty(self.shape, self.dtype, "F" if self._order() == "F" else "C")
        elif host.dtype != self.dtype:
            raise TypeError(f"the array holds {self.dtype}, but the host's holds {host.dtype}")
        address = self._shaped_for(host, queue)._read(host, order_of(host), blocking)
        pin = None if blocking else host
        return host, NannyEvent._watch(address, pin, pin, False)

    def get(
        self, queue: CommandQueue | None = None, ary: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """The elements as a NumPy array: a new one, or `ary`."""
        if ary is not None and not _is_dense(ary):
            ary[...] = self.get(queue)
            return ary
        return self._start_get(queue, ary, True)[0]

    def get_async(
        self, queue: CommandQueue | None = None, ary: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], Event]:
        """Like `get()`, but the host array is filled only once the event is complete."""
        return self._start_get(queue, ary, False)

    def set(self, ary: ArrayLike, queue: CommandQueue | None = None, async_: bool = False) -> None:
        """Copies from the host. With `async_`, `ary` must not change until `finish()`."""
        host = np.asarray(ary)
        if host.dtype != self.dtype or not _is_dense(host):
            # Without a dimension, NumPy 1.26 would judge the cast by the value.
            host = host[None].astype(self.dtype, order="C", casting="same_kind")[0, ...]
        address = self._shaped_for(host, queue)._write(host, order_of(host), not async_)
        event = Event.from_int_ptr(address, False)
        if async_:
            _core.keep_until_complete(event, host)

    def map_to_host(
        self,
        queue: CommandQueue | None = None,
        flags: int | None = None,
        is_blocking: bool = True,
        wait_for: WaitList = None,
    ) -> Any:
        """A NumPy array over the same memory, and the event too unless it `is_blocking`.

        Release its `base` before the device uses the array again.
        """
        array = on_queue(self, queue)
        if self.size == 0:
            empty = np.empty(self.shape, self.dtype)
            return empty if is_blocking else (empty, _core.marker(array.queue, wait_for))
        if is_blocking or any(event.command_execution_status < 0 for event in self._events()):
            array.finish()  # It raises if a command that the elements depend on has failed.
        host, event = enqueue_map_buffer(
            array.queue,
            self.base_data,
            map_flags.READ | map_flags.WRITE if flags is None else flags,
            self.offset,
            self.shape,
            self.dtype,
            strides=self.strides,
            wait_for=[*self._events(), *(wait_for or ())],
            is_blocking=is_blocking,
        )
        return host if is_blocking else (host, event)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a device array reaches NumPy only as a copy")
        return np.asarray(self.get(), dtype)

    def tolist(self) -> Any:
        return self.get().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        return self.get().tobytes(order)

    def item(self, *position: Any) -> Any:
        """One element as a Python number: the only one, or that at a position."""
        if position:
            index = position[0] if len(position) == 1 else position
            array = self if isinstance(index, tuple) else self._reshape(-1, "C")
            return array[index].item()
        if self.size != 1:
            raise ValueError(f"an array of {self.size} elements is no single number")
        return self.get().item()

    def _number(self) -> Any:
        if self.size != 1:
            raise TypeError(f"an array of {self.size} elements is no single number")
        return self.item()

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"the truth of {self.size} elements is ambiguous; use any() or all()")
        return bool(self.item())

    def __int__(self) -> int:
        return int(self._number())

    def __float__(self) -> float:
        return float(self._number())

    def __complex__(self) -> complex:
        return complex(self._number())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only an integer array without dimensions is an index")
        return int(self.item())

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array without dimensions has no length")
        return self.shape[0]

    # PyOpenCL's arrays have no `__iter__`, and its dependants tell them from lists by that.
    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[Self]: ...

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        _core.iterate_by_rows(cls)

    def safely_stringify_for_pudb(self) -> str:
        """A description that needs no transfer."""
        return f"<{type(self).__name__} of {self.dtype}, shape {self.shape}>"

    def __str__(self) -> str:
        return self.safely_stringify_for_pudb() if self.queue is None else str(self.get())

    def __repr__(self) -> str:
        # A traceback may show an array whose constructor has raised.
        if not _core.is_initialised(self):
            return object.__repr__(self)
        if self.queue is None:
            return self.safely_stringify_for_pudb()
        # Both names have five letters, so the rows stay aligned.
        return "Array" + repr(self.get()).removeprefix("array")

    def __format__(self, specification: str) -> str:
        return format(self.get(), specification) if specification else str(self)
