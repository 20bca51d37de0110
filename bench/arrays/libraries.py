"""The libraries that are compared, behind one interface."""

from __future__ import annotations

import importlib
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np

Call = Callable[[], Any]
FLOATS = "float *x, float *y"


def expression(sqrt: Any, x: Any, y: Any, z: Any) -> Any:
    return sqrt(x * x + y * y) * z + 1


class NumPy:
    """Each method that is named after a workload returns the call to time, or None."""

    device = "the host"
    #: Whether it takes NumPy's own functions and strided views.
    is_general = True
    xp: Any = np

    def put(self, host: Any) -> Any:
        return host

    def get(self, array: Any) -> Any:
        return array

    def finish(self) -> None:
        pass

    def peak_bytes(self, call: Call) -> int | None:
        """Returns the bytes that one call allocates, its result included."""
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    def sqrt(self, x: Any) -> Any:
        return self.xp.sqrt(x)

    def sum(self, x: Any) -> Call:
        call: Call = x.sum
        return call

    def dot(self, x: Any, y: Any) -> Call:
        return lambda: x.dot(y)

    def cumsum(self, counts: Any) -> Call:
        return lambda: self.xp.cumsum(counts, dtype=np.int32)

    def sort(self, keys: Any) -> Call:
        return lambda: self.xp.sort(keys)

    def uniform(self, size: int) -> Call:
        generator = np.random.default_rng(1)
        return lambda: generator.random(size, dtype=np.float32)

    def fused(self, x: Any, y: Any, z: Any) -> Call | None:
        return None

    def custom_add(self, x: Any, y: Any) -> Call | None:
        return None

    def custom_dot(self, x: Any, y: Any) -> Call | None:
        return None


class CuPy(NumPy):
    def __init__(self) -> None:
        self.xp = importlib.import_module("cupy")
        self.device = self.xp.cuda.runtime.getDeviceProperties(0)["name"].decode()

    def put(self, host: Any) -> Any:
        return self.xp.asarray(host)

    def get(self, array: Any) -> Any:
        return array.get()

    def finish(self) -> None:
        self.xp.cuda.Device().synchronize()

    def peak_bytes(self, call: Call) -> int | None:
        pool = self.xp.get_default_memory_pool()
        pool.free_all_blocks()
        before = pool.total_bytes()
        call()
        return int(pool.total_bytes() - before)

    def uniform(self, size: int) -> Call:
        return lambda: self.xp.random.random(size, dtype=np.float32)

    def custom_add(self, x: Any, y: Any) -> Call:
        kernel = self.xp.ElementwiseKernel("float32 x, float32 y", "float32 z", "z = x + y")
        z = self.xp.empty_like(x)
        return lambda: kernel(x, y, z)

    def custom_dot(self, x: Any, y: Any) -> Call:
        kernel = self.xp.ReductionKernel(
            "float32 x, float32 y", "float32 z", "x * y", "a + b", "z = a", "0"
        )
        return lambda: kernel(x, y)


class PyOpenCL(NumPy):
    package = "pyopencl"
    is_general = False

    def __init__(self) -> None:
        self.cl: Any = importlib.import_module(self.package)
        for name in ("array", "clmath", "clrandom", "algorithm", "elementwise", "reduction"):
            importlib.import_module(f"{self.package}.{name}")
        self.context = self.cl.create_some_context(interactive=False)
        self.queue = self.cl.CommandQueue(self.context)
        self.device = self.queue.device.name

    def put(self, host: Any) -> Any:
        return self.cl.array.to_device(self.queue, host)

    def get(self, array: Any) -> Any:
        return array.get()

    def finish(self) -> None:
        self.queue.finish()

    def peak_bytes(self, call: Call) -> int | None:
        return None

    def sqrt(self, x: Any) -> Any:
        return self.cl.clmath.sqrt(x)

    def sum(self, x: Any) -> Call:
        total = self.cl.array.sum
        return lambda: total(x)

    def dot(self, x: Any, y: Any) -> Call:
        return lambda: self.cl.array.dot(x, y)

    def cumsum(self, counts: Any) -> Call:
        return lambda: self.cl.array.cumsum(counts)

    def sort(self, keys: Any) -> Call:
        sorter = self.cl.algorithm.RadixSort(self.context, "uint *k", "k[i]", ["k"])
        return lambda: sorter(keys)[0][0]

    def uniform(self, size: int) -> Call:
        generator = self.cl.clrandom.PhiloxGenerator(self.context, seed=1)
        return lambda: generator.uniform(self.queue, size, np.float32)

    def custom_add(self, x: Any, y: Any) -> Call:
        kernel = self.cl.elementwise.ElementwiseKernel(
            self.context, f"{FLOATS}, float *z", "z[i] = x[i] + y[i]"
        )
        z = self.cl.array.empty_like(x)
        return lambda: kernel(x, y, z) and z

    def custom_dot(self, x: Any, y: Any) -> Call:
        kernel = self.cl.reduction.ReductionKernel(
            self.context, np.float32, "0", "a + b", "x[i] * y[i]", FLOATS
        )
        return lambda: kernel(x, y)


class AnyCL(PyOpenCL):
    package = "anycl"
    is_general = True

    def peak_bytes(self, call: Call) -> int | None:
        self.cl.array.free_pooled_memory(self.queue)
        call()
        return int(self.cl.array.pooled_bytes(self.queue))

    def fused(self, x: Any, y: Any, z: Any) -> Call:
        function = self.cl.fuse(lambda *arrays: expression(np.sqrt, *arrays))
        return lambda: function(x, y, z)


LIBRARIES = {"anycl": AnyCL, "pyopencl": PyOpenCL, "cupy": CuPy, "numpy": NumPy}
