"""Types for annotations."""

from collections.abc import Callable
from typing import TypeAlias

from anycl._runtime.devices import Context
from anycl._runtime.events import WaitList
from anycl._runtime.host_arrays import HasBufferInterface
from anycl._runtime.images import Sampler
from anycl._runtime.kernels import LocalMemory
from anycl._runtime.memory import MemoryObjectHolder
from anycl._runtime.svm import SVMPointer

__all__ = ["Allocator", "CtxFactory", "HasBufferInterface", "KernelArg", "WaitList"]

Allocator: TypeAlias = Callable[[int], MemoryObjectHolder | SVMPointer | None]
CtxFactory: TypeAlias = Callable[[], Context]
KernelArg: TypeAlias = (
    MemoryObjectHolder | SVMPointer | LocalMemory | Sampler | HasBufferInterface | float | None
)
