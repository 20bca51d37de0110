"""Values grouped by small integer keys."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList
from anycl.algorithm._radix_sort import RadixSort
from anycl.array import Array
from anycl.elementwise import ElementwiseKernel
from anycl.tools import ScalarArg, VectorArg, memoize_method

_FIND_START = """
long low = 0, high = size;
while (low < high) {
    const long middle = low + (high - low) / 2;
    if (keys[middle] < i) low = middle + 1; else high = middle;
}
starts[i] = low;
"""


class _Kernels(NamedTuple):
    by_target_sorter: RadixSort
    start_finder: ElementwiseKernel


class KeyValueSorter:
    """Groups values by their keys, which are integers in `range(nkeys)`."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @memoize_method
    def get_kernels(
        self, key_dtype: DTypeLike, value_dtype: DTypeLike, starts_dtype: DTypeLike
    ) -> _Kernels:
        """Returns the sort, and the search for each key's start in its result."""
        keys = VectorArg(key_dtype, "keys")
        sorter = RadixSort(
            self.context,
            [VectorArg(value_dtype, "values"), keys],
            key_expr="keys[i]",
            sort_arg_names=["values", "keys"],
            key_dtype=np.uint64 if keys.dtype.itemsize == 8 else np.uint32,
        )
        arguments = [VectorArg(starts_dtype, "starts"), keys, ScalarArg(np.int64, "size")]
        return _Kernels(sorter, ElementwiseKernel(self.context, arguments, _FIND_START, "starts"))

    def __call__(
        self,
        queue: CommandQueue,
        keys: Array,
        values: Array,
        nkeys: int,
        starts_dtype: DTypeLike,
        allocator: Any = None,
        wait_for: WaitList = None,
    ) -> tuple[Array, Array, Event]:
        """Returns `starts`, `lists` and an event. Key `k` has `lists[starts[k]:starts[k + 1]]`."""
        if keys.shape != values.shape:
            raise ValueError(f"the keys have the shape {keys.shape}, but the values {values.shape}")
        allocator = allocator or values.allocator
        sort, find_starts = self.get_kernels(keys.dtype, values.dtype, np.dtype(starts_dtype))
        (lists, sorted_keys), sorting = sort(
            values,
            keys,
            key_bits=max(int(nkeys) - 1, 1).bit_length(),
            queue=queue,
            allocator=allocator,
            wait_for=wait_for,
        )
        starts = Array(queue, nkeys + 1, starts_dtype, allocator=allocator)
        return starts, lists, find_starts(starts, sorted_keys, keys.size, wait_for=[sorting])
