"""Kernels. The call itself is compiled: see python/bindings/kernels.cpp."""

from __future__ import annotations

import os
import struct
from collections.abc import Callable, Sequence
from typing import Any, Self, TextIO

import numpy as np

from anycl import _core
from anycl._runtime import queries
from anycl._runtime.constants import kernel_sub_group_info, program_build_info
from anycl._runtime.devices import CommandQueue, Device
from anycl._runtime.events import Event, WaitList
from anycl._runtime.handles import Handle
from anycl._runtime.host_arrays import Shape
from anycl._runtime.info import get_info
from anycl._runtime.numpy_compat import convert


class LocalMemory(_core.LocalMemory):
    """An argument that reserves `size` bytes of local memory for a `local` parameter."""

    def __init__(self, size: int) -> None:
        super().__init__(size)

    def __repr__(self) -> str:
        return f"LocalMemory({self.size})"


def describe_argument(value: object) -> str:
    """Describes a value for the message about an argument that does not suit its parameter."""
    if isinstance(value, np.ndarray) and value.ndim:
        return f"a NumPy array of {value.dtype}"
    if isinstance(value, np.ndarray | np.generic):
        return f"the NumPy {'struct' if value.dtype.names else value.dtype} {value}"
    if isinstance(value, int | float | complex):
        return f"the {type(value).__name__} {value}"
    name = type(value).__name__
    return "None" if value is None else f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"


def _scalar_name(dtype: np.dtype[Any]) -> str:
    """Returns the OpenCL C name of an integer or floating-point dtype, and "" for any other."""
    if dtype.kind in "iu":
        name = {1: "char", 2: "short", 4: "int", 8: "long"}[dtype.itemsize]
        return f"u{name}" if dtype.kind == "u" else name
    return {"f2": "half", "f4": "float", "f8": "double"}.get(dtype.str[1:], "")


#: Expands one of the caller's arguments into the arguments that the kernel gets for it.
Expansion = Callable[[Any], tuple[Any, ...]]


def _ordered(array: Any, data: object) -> object:
    """Returns the argument for the memory of `array`, which orders the launch with the array."""
    return _core.BaseData(array) if isinstance(array, _core.Array) else data


def _with_offset(array: Any) -> tuple[object, int]:
    return (None, 0) if array is None else (_ordered(array, array.base_data), array.offset)


def _without_offset(array: Any) -> tuple[object]:
    return (None if array is None else _ordered(array, array.data),)


def _plan(declared: Any) -> tuple[list[np.dtype[Any] | None], Expansion | None]:
    """Returns the scalar dtypes of the parameters for `declared`, and its expansion or None."""
    if declared is None:
        return [None], None
    if hasattr(declared, "with_offset"):
        if declared.with_offset:
            return [None, np.dtype(np.int64)], _with_offset
        return [None], _without_offset
    dtype = np.dtype(declared)
    if _scalar_name(dtype):
        return [dtype], None
    return [None], lambda value: (value if isinstance(value, bytes) else convert(value, dtype),)


class Kernel(Handle, queries.KernelQueries, _core.Kernel):
    """One of a program's kernels, with arguments of its own.

    `kernel(queue, global_size, local_size, *args, global_offset=None, wait_for=None,
    g_times_l=False)` sets the arguments and enqueues it as one step, so threads may share it.
    A size is an int or a tuple. With `g_times_l`, the global size counts work-groups.
    """

    _native = _core.Kernel
    _subject = _core.Subject.kernel
    _scalar_dtypes: Sequence[np.dtype[Any] | None] = ()
    _prepare: Callable[..., tuple[Any, ...]] | None = None

    def __init__(self, program: _core.Program, name: str) -> None:
        _core.Kernel.__init__(self, _core.create_kernel(program, name), False, is_foreign=False)

    @classmethod
    def _of_own(cls, address: int) -> Self:
        """Adopts a kernel handle that no other code has a reference to."""
        self = cls.__new__(cls)
        _core.Kernel.__init__(self, address, False, is_foreign=False)
        return self

    @property
    def int_ptr(self) -> int:
        """The driver's own handle, which other OpenCL code in this process may use."""
        return self._export()

    def __hash__(self) -> int:
        # Asking for int_ptr may replace the handle, but never the name.
        return hash(self.function_name)

    def clone(self) -> Self:
        """Returns a copy of the kernel with the same arguments. It needs OpenCL 2.1."""
        copy = self._clone()
        vars(copy).update(vars(self))
        return copy

    def get_work_group_info(self, param: int, device: Device) -> Any:
        """Returns the result of a `kernel_work_group_info` query."""
        return get_info(_core.Subject.work_group, param, self._address, device.int_ptr)

    def get_arg_info(self, arg_index: int, param: int) -> Any:
        """Returns the result of a `kernel_arg_info` query."""
        return get_info(_core.Subject.argument, param, self._address, index=arg_index)

    def get_sub_group_info(
        self, device: Device, param: int, input_value: Shape | None = None
    ) -> int | list[int]:
        """Returns the result of a `kernel_sub_group_info` query."""
        if param == kernel_sub_group_info.LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
            return self._sub_group_info(device, param, input_value, 3)
        return self._sub_group_info(device, param, input_value, 1)[0]

    def set_scalar_arg_dtypes(self, arg_types: Sequence[Any]) -> None:
        """Declares each argument's dtype, or None for an argument that is not a scalar.

        Python scalars need this only where the driver does not report the type, as for a typedef.
        For a `tools.VectorArg`, the caller then passes an Array.
        """
        plans = [_plan(declared) for declared in arg_types]
        dtypes = [dtype for plan in plans for dtype in plan[0]]
        kernel_name, count = self.function_name, self.num_args
        if len(dtypes) != count:
            raise TypeError(f"kernel {kernel_name!r} has {count} arguments, not {len(dtypes)}")
        expansions = [plan[1] for plan in plans]

        def prepare(*args: Any) -> tuple[Any, ...]:
            if len(args) != len(expansions):
                raise TypeError(
                    f"kernel {kernel_name!r} takes {len(expansions)} arguments, not {len(args)}"
                )
            prepared: list[Any] = []
            for expand, value in zip(expansions, args, strict=True):
                prepared += expand(value) if expand else (value,)
            return tuple(prepared)

        self._scalar_dtypes = dtypes
        self._prepare = prepare if any(expansions) else None
        self._declare(
            ["" if each is None else _scalar_name(each) for each in dtypes], self._prepare
        )

    set_arg_types = set_scalar_arg_dtypes

    def set_arg(self, index: int, arg: object) -> None:
        """Sets one argument for `enqueue_nd_range_kernel()`."""
        self._set(index, arg, isinstance(arg, int | float))

    def set_args(self, *args: object) -> None:
        """Sets all the arguments for `enqueue_nd_range_kernel()`."""
        if self._prepare:
            args = self._prepare(*args)
        self._require_count(len(args))
        for index, value in enumerate(args):
            self._set(index, value, True)

    def capture_call(
        self,
        output_file: str | os.PathLike[str] | TextIO,
        queue: CommandQueue,
        global_size: Shape,
        local_size: Shape | None,
        *args: object,
        **kwargs: Any,
    ) -> None:
        """Writes a program that repeats this call with its data, instead of making the call."""
        from anycl._runtime.capture import write_program

        program = self.program
        if not program.source:
            raise ValueError("capture_call needs a program that was made from source")
        options = program.get_build_info(queue.device, program_build_info.OPTIONS)
        kernel = (self.function_name, program.source, options, self._scalar_dtypes)
        args = self._prepare(*args) if self._prepare else args
        write_program(*kernel, output_file, queue, global_size, local_size, *args, **kwargs)

    # loopy's generated code calls these methods, with argument indices and values alternating.

    def _set_arg_multi(self, items: Sequence[Any]) -> None:
        for index, value in zip(items[::2], items[1::2], strict=True):
            self._set(index, value, False)

    _set_arg_buf_multi = _set_arg_multi

    def _set_arg_buf_pack_multi(self, items: Sequence[Any]) -> None:
        for index, code, value in zip(items[::3], items[1::3], items[2::3], strict=True):
            self._set(index, struct.pack(b"b" if code == b"c" else code, value), False)

    def _set_arg_null(self, index: int) -> None:
        self._set(index, None, False)

    _set_arg_buf = _set_arg_svm = set_arg

    def _describe(self) -> str:
        return repr(self.function_name)


def enqueue_nd_range_kernel(
    queue: CommandQueue,
    kernel: Kernel,
    global_work_size: Shape,
    local_work_size: Shape | None,
    global_work_offset: Shape | None = None,
    wait_for: WaitList = None,
    g_times_l: bool = False,
    allow_empty_ndrange: bool = False,
) -> Event:
    """Launches a kernel whose arguments are set. An empty range is always allowed."""
    return kernel._enqueue(
        queue, global_work_size, local_work_size, global_work_offset, wait_for, bool(g_times_l)
    )
