"""Fixtures for queues whose arrays get a CPU's kernels or a GPU's, on the tests' device."""

import functools
import os

import pytest

import anycl as cl
import anycl.array as cla


@pytest.fixture(scope="session")
def queue_with_variant(context):
    @functools.cache
    def make(variant):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ANYCL_KERNEL_VARIANT", variant)
            queue = cl.CommandQueue(cl.Context(context.devices[:1]))
            # The variable is read for a context's first array, which must stay.
            return queue, cla.empty(queue, 1, "u1")

    return lambda variant: make(variant)[0]


@pytest.fixture(scope="session")
def queues_of_each_variant(queue_with_variant):
    """Both, unless ANYCL_KERNEL_VARIANT asks for one."""
    chosen = os.environ.get("ANYCL_KERNEL_VARIANT")
    return [queue_with_variant(variant) for variant in ([chosen] if chosen else ["cpu", "gpu"])]
