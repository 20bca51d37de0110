"""Ending a program while PoCL still compiles its kernels, on threads of its own."""

import time

import pytest

import anycl as cl

START = """
import sys, threading, time
import anycl as cl, anycl.array as cla, numpy as np
queue = cl.CommandQueue(cl.create_some_context())
out = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 4)
def launch():
    source = 'kernel void k(global float* x) { *x = tgamma(*x); printf("ran"); }'
    cl.Program(queue.context, source).build().k(queue, (1,), None, out)
"""


@pytest.mark.parametrize(
    "work",
    [
        "launch()",
        "launch(); del queue",
        "thread = threading.Thread(target=launch); thread.start(); thread.join()",
        "cla.to_device(queue, np.arange(9.0)) * 2; launch()",
    ],
)
def test_an_exit_waits_for_unfinished_kernels(pocl_machine, work):
    code = f"{START}{work}; time.sleep(0.02); sys.exit(7)"
    result = pocl_machine.python("-c", code, POCL_KERNEL_CACHE="0", PYOPENCL_NO_CACHE="1")
    assert (result.returncode, result.stdout) == (7, "ran"), result.stderr


def test_a_queue_is_not_kept_past_its_last_use():
    context = cl.create_some_context(answers=["portable"])
    kernel = cl.Program(context, "kernel void k() {}").build().k
    without_queue = context.reference_count
    with cl.CommandQueue(context) as queue:
        kernel(queue, (1,), None)
        assert context.reference_count > without_queue
    del queue
    # PoCL's threads let go of a command a little after it has ended.
    for _ in range(500):
        cl.CommandQueue(context)
        if context.reference_count == without_queue:
            return
        time.sleep(0.01)
    pytest.fail("the queue is still alive")
