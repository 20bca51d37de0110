"""The names that programs take from PyOpenCL's compiled module."""

from anycl import *  # noqa: F403
from anycl._runtime.copies import copy_image_and_buffer, copy_images
from anycl._runtime.pools import (  # noqa: F401
    AccountingOnlyPool,
    AllocatorBase,
    DeferredAllocator,
    ImmediateAllocator,
    MemoryPool,
    PooledBuffer,
    PooledSVM,
    SVMAllocator,
    SVMPool,
)

_TestMemoryPool = AccountingOnlyPool
_enqueue_copy_image = copy_images
_enqueue_copy_image_to_buffer = _enqueue_copy_buffer_to_image = copy_image_and_buffer
