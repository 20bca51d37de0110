"""The libraries that are compared, behind one interface."""

from __future__ import annotations

import importlib
import os
import tracemalloc
from collections.abc import Callable
from functools import partial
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
    #: This many threads may compile different programs at once.
    compiler_threads = 1
    xp: Any = np

    def put(self, host: Any) -> Any:
        """Returns a copy of the elements in the library's own memory."""
        return host.copy()

    def get(self, array: Any) -> Any:
        return array

    def compile(self, program: Callable[..., Any], updated_inputs: int) -> Callable[..., Any]:
        """Returns a program as a function of its arrays alone."""
        return partial(program, self.xp)

    def undeferred(self, x: Any) -> Any:
        """Returns the array in a state in which each operation on it is launched at its call."""
        return x

    def finish(self, *results: Any) -> None:
        """Waits until these results are computed and the device is idle."""

    def free_cached_memory(self) -> None:
        pass

    def planned_bytes(self, function: Any, arrays: list[Any]) -> int | None:
        """Returns the peak of a compiled program, if the compiler plans all its memory."""
        return None

    def peak_bytes(self, call: Call) -> int | None:
        """Returns the most that a call allocates at once. The call must finish its results."""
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


class JAX(NumPy):
    """It runs only the programs, under `jit`."""

    compiler_threads = 4

    def __init__(self) -> None:
        # By default, JAX takes most of a GPU's memory, which the other libraries need too.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self.jax = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        # The other libraries multiply float32 in float32, and JAX would use TF32.
        self.jax.config.update("jax_default_matmul_precision", "highest")
        self.xp = self.jax.numpy
        self.device = self.jax.devices()[0].device_kind

    def put(self, host: Any) -> Any:
        return self.xp.array(host)

    def get(self, array: Any) -> Any:
        return np.array(array)

    def compile(self, program: Callable[..., Any], updated_inputs: int) -> Callable[..., Any]:
        """Donating the updated inputs lets JAX overwrite them."""
        function: Callable[..., Any] = self.jax.jit(
            partial(program, self.xp), donate_argnums=tuple(range(updated_inputs))
        )
        return function

    def finish(self, *results: Any) -> None:
        for result in results:
            result.block_until_ready()

    def planned_bytes(self, function: Any, arrays: list[Any]) -> int | None:
        plan = function.lower(*arrays).compile().memory_analysis()
        return int(plan.temp_size_in_bytes + plan.output_size_in_bytes - plan.alias_size_in_bytes)


class CuPy(NumPy):
    compiler_threads = 4

    def __init__(self) -> None:
        self.xp = importlib.import_module("cupy")
        self.device = self.xp.cuda.runtime.getDeviceProperties(0)["name"].decode()

    def put(self, host: Any) -> Any:
        return self.xp.asarray(host)

    def get(self, array: Any) -> Any:
        return array.get()

    def finish(self, *results: Any) -> None:
        self.xp.cuda.Device().synchronize()

    def free_cached_memory(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()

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

    def finish(self, *results: Any) -> None:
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

    def __init__(self) -> None:
        super().__init__()
        self.queue = self.cl.array.default_queue()
        self.context = self.queue.context

    def undeferred(self, x: Any) -> Any:
        return self.cl.array.Array(self.queue, x.shape, x.dtype, data=x.data)

    def finish(self, *results: Any) -> None:
        for result in results:
            if isinstance(result, self.cl.array.Array):
                result.finish()
        self.queue.finish()

    def free_cached_memory(self) -> None:
        self.cl.array.free_pooled_memory(self.queue)

    def peak_bytes(self, call: Call) -> int | None:
        self.cl._core.reset_pool_peak(self.queue)
        before = self.cl._core.pool_peak_bytes(self.queue)
        call()
        return int(self.cl._core.pool_peak_bytes(self.queue) - before)

    def fused(self, x: Any, y: Any, z: Any) -> Call:
        function = self.cl.fuse(lambda *arrays: expression(np.sqrt, *arrays))
        return lambda: function(x, y, z)


LIBRARIES = {"anycl": AnyCL, "pyopencl": PyOpenCL, "jax": JAX, "cupy": CuPy, "numpy": NumPy}
#: The tables and the chart show the libraries in this order.
LABELS = {
    "anycl": "anycl",
    "jax": "JAX",
    "cub": "CUB",
    "cupy": "CuPy",
    "numpy": "NumPy",
    "pyopencl": "PyOpenCL",
}
