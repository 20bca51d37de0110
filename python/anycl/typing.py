"""Types for annotations."""

from collections.abc import Callable
from typing import TypeAlias

from anycl._devices import Context
from anycl._events import WaitList
from anycl._host import HasBufferInterface
from anycl._images import Sampler
from anycl._kernels import LocalMemory
from anycl._memory import MemoryObjectHolder
from anycl._svm import SVMPointer

__all__ = ["Allocator", "CtxFactory", "HasBufferInterface", "KernelArg", "WaitList"]

Allocator: TypeAlias = Callable[[int], MemoryObjectHolder | SVMPointer | None]
CtxFactory: TypeAlias = Callable[[], Context]
KernelArg: TypeAlias = (
    MemoryObjectHolder | SVMPointer | LocalMemory | Sampler | HasBufferInterface | float | None
)
