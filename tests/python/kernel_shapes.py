"""Fixtures for queues whose arrays get a CPU's kernels or a GPU's, on the tests' device."""

import functools
import os

import pytest

import anycl as cl
import anycl.array as cla


@pytest.fixture(scope="session")
def queue_shaped_as(context):
    @functools.cache
    def make(shape):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ANYCL_KERNEL_SHAPE", shape)
            queue = cl.CommandQueue(cl.Context(context.devices[:1]))
            # The variable is read for a context's first array, which must stay.
            return queue, cla.empty(queue, 1, "u1")

    return lambda shape: make(shape)[0]


@pytest.fixture(scope="session")
def queues_of_each_shape(queue_shaped_as):
    """Both, unless ANYCL_KERNEL_SHAPE asks for one."""
    chosen = os.environ.get("ANYCL_KERNEL_SHAPE")
    return [queue_shaped_as(shape) for shape in ([chosen] if chosen else ["cpu", "gpu"])]
