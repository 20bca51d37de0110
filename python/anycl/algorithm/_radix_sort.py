"""Sorts arrays by a key that an expression gives."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList, enqueue_marker
from anycl._runtime.programs import Options, _all_options
from anycl.array._array import Array
from anycl.array._host import depending_on
from anycl.compyte.dtypes import dtype_to_ctype
from anycl.elementwise import ElementwiseKernel
from anycl.tools import _user_kernels
from anycl.tools._arguments import VectorArg


class RadixSort:
    """A stable sort of the arrays in `sort_arg_names`, by the integer `key_expr` of each `i`.

    `arguments` is a C parameter list. The key is converted to `key_dtype`. Negative keys come
    first, if the expression or `key_dtype` is signed and the sign is among the bits that count.
    `bits_at_a_time`, `index_dtype` and `scan_kernel` have no effect: the device decides those.
    """

    def __init__(
        self,
        context: Context,
        arguments: _user_kernels.Arguments,
        key_expr: str,
        sort_arg_names: Sequence[str],
        bits_at_a_time: int = 2,
        index_dtype: DTypeLike = np.int32,
        key_dtype: DTypeLike = np.uint32,
        scan_kernel: Any = None,
        options: Options = None,
    ) -> None:
        self.arguments = _user_kernels.parse(arguments)
        self.sort_arg_names = list(sort_arg_names)
        self.bits = int(bits_at_a_time)
        self.index_dtype = np.dtype(index_dtype)
        self.key_dtype = np.dtype(key_dtype)
        self.options = options
        if self.key_dtype.kind not in "iu":
            raise TypeError(f"keys are integers, but key_dtype is {self.key_dtype}")
        arrays = {each.name: each.dtype for each in self.arguments if isinstance(each, VectorArg)}
        if not self.sort_arg_names or not arrays.keys() >= set(self.sort_arg_names):
            raise ValueError(
                f"sort_arg_names must name some of the arrays {list(arrays)}, "
                f"but is {self.sort_arg_names}"
            )
        self._array_dtypes = arrays
        # Include paths and optimisation options define no macros.
        harmless = r'(?<!\S)(-I\s*("[^"]*"|\S+)|-cl-\S+|-[gw](?!\S))'
        flags = re.sub(harmless, "", _all_options(context, options))
        macros = set(re.findall(r"-D\s*(\w+)", flags))
        element = re.fullmatch(r"\s*(\w+)\s*\[\s*i\s*\]\s*", key_expr)
        is_plain = element and element[1] not in macros and not re.search(r"(?<!\S)-[^D]", flags)
        self._key_name = element[1] if element and is_plain and element[1] in arrays else None
        self._unsigned = np.dtype(f"u{self.key_dtype.itemsize}")
        code = f"{key_expr} {flags}"
        is_hidden = {"N", "n"} & macros.union(each.name for each in self.arguments)
        count = "const long N = n; " if re.search(r"\bN\b", code) and not is_hidden else ""
        self._compute_keys = ElementwiseKernel(
            context,
            [VectorArg(self._unsigned, "anycl_key"), *self.arguments],
            f"{count}anycl_key[i] = {self._ascending(key_expr)}",
            "radix_sort_keys",
            options,
            preamble=_user_kernels.typedefs_for(
                code, flags, key_t=self.key_dtype, index_t=self.index_dtype
            ),
        )

    def _ascending(self, key_expr: str) -> str:
        """Returns C code that maps the key to an unsigned integer of the same order.

        Only the compiler knows the key's type, so the code tests for a sign.
        """
        word, size = dtype_to_ctype(self._unsigned), self._unsigned.itemsize
        # The expression may end in a comment.
        key_expr += "\n"
        zero = f"(0 ? ({key_expr}) : 0)"
        is_signed = (
            "1" if self.key_dtype.kind == "i" else f"(sizeof{zero} <= {size}) & ({zero} - 1 < 0)"
        )
        return f"({word})((long)({key_expr}) ^ (({is_signed}) ? 1UL << {8 * size - 1} : 0))"

    def _ready_keys(self, given: dict[str, Any], size: int) -> Array | None:
        """Returns the argument that can serve as the keys without a kernel, or None."""
        if self._key_name is None:
            return None
        array, dtype = given[self._key_name], self._array_dtypes[self._key_name]
        if not isinstance(array, Array) or array.shape != (size,) or array.dtype != dtype:
            return None
        # The default key_dtype would cut the sign off a long.
        fits = dtype.itemsize < self.key_dtype.itemsize or self.key_dtype in (dtype, np.uint32)
        if dtype.kind == "u" and dtype.itemsize > self.key_dtype.itemsize:
            fits = False
        return array if dtype.kind in "iu" and fits else None

    def _sorted_arrays(self, given: dict[str, Any]) -> dict[str, Array]:
        arrays = {name: given[name] for name in self.sort_arg_names}
        first = arrays[self.sort_arg_names[0]]
        for name, array in arrays.items():
            if not isinstance(array, Array):
                raise TypeError(f"{name!r} is sorted, so it must be an Array, not {type(array)}")
            if array.ndim != 1 or array.shape != first.shape:
                raise ValueError(
                    f"the sorted arrays must be 1-d and of one size, but {name!r} has the shape "
                    f"{array.shape}"
                )
        return arrays

    def __call__(
        self,
        *args: Any,
        key_bits: int | None = None,
        allocator: Any = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> tuple[list[Array], Event]:
        """Returns sorted copies in the order of `sort_arg_names`, and an event.

        Only the low `key_bits` bits of a key count.
        """
        if len(args) != len(self.arguments):
            raise TypeError(f"the sort takes {len(self.arguments)} arguments, but got {len(args)}")
        bits = 64 if key_bits is None else operator.index(key_bits)
        if bits < 0:
            raise ValueError(f"key_bits cannot be {bits}")
        given = {each.name: value for each, value in zip(self.arguments, args, strict=True)}
        arrays = self._sorted_arrays(given)
        model = arrays[self.sort_arg_names[0]]
        queue = queue or next((a.queue for a in args if isinstance(a, Array) and a.queue), None)
        if queue is None:
            raise ValueError("no array has a queue; pass queue=")
        allocator = allocator or model.allocator
        if wait_for:
            _core.enqueue_wait(queue, wait_for)

        keys = self._ready_keys(given, model.size)
        if keys is None:
            key_name = None
            keys = Array(queue, model.shape, self._unsigned, allocator=allocator)
            self._compute_keys(keys, *args, queue=queue)
        else:
            key_name = self._key_name
            keys = keys._with_placement(_core.Placement(queue, allocator))
        others = {name: array for name, array in arrays.items() if name != key_name}
        copies = _core.sort_together(keys, list(others.values()), bits)
        by_name = dict(zip([key_name, *others], copies, strict=True))
        pending = [event for copy in copies for event in depending_on(wait_for, copy).events]
        return [by_name[name] for name in self.sort_arg_names], enqueue_marker(queue, pending)
