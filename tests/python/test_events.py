"""Waiting, callbacks and the lifetime of host memory."""

import gc
import threading
import weakref
from queue import Queue

import numpy as np
import pytest
from helpers import COMPLETE, READ_WRITE, download, upload

import anycl as cl


@pytest.mark.short
@pytest.mark.parametrize("wait", ["event", "finish", "copy"])
def test_other_threads_run_during_a_wait(context, queue, wait):
    gate, buffer = cl.UserEvent(context), upload(context, np.int32(0))
    barrier = cl.enqueue_barrier(queue, [gate])
    threading.Timer(0.02, gate.set_status, [COMPLETE]).start()
    waits = {
        "event": barrier.wait,
        "finish": queue.finish,
        "copy": lambda: download(queue, buffer, np.int32),
    }
    waits[wait]()
    assert barrier.command_execution_status == COMPLETE


@pytest.mark.parametrize("wait", ["queue.finish()", "cl.enqueue_copy(queue, np.empty(1), buffer)"])
def test_ctrl_c_ends_a_wait_after_a_cold_build(pocl_machine, wait):
    code = f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        queue = cl.CommandQueue(cl.Context())
        cl.Program(queue.context, "kernel void k() {{}}").build().k(queue, 1, None).wait()
        buffer, never = cl.Buffer(queue.context, 0, 8), cl.UserEvent(queue.context)
        cl.enqueue_marker(queue).wait()  # The queue is now known to be idle.
        cl.enqueue_barrier(queue, [never])
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {wait}
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert pocl_machine.run(code, POCL_CACHE_DIR=str(pocl_machine.folder)) == "interrupted"


def test_an_interrupted_read_spoils_neither_its_array_nor_a_later_read(pocl_machine):
    code = """
        import anycl.array as cla, signal
        queue = cl.CommandQueue(cl.Context())
        other = cl.CommandQueue(queue.context)
        ones, twos = cla.to_device(queue, np.int32([1])), cla.to_device(other, np.int32([2]))
        host, gate = np.int32([0]), cl.UserEvent(queue.context)
        cl.enqueue_barrier(queue, [gate])
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            ones.get(ary=host)
        except KeyboardInterrupt:
            print(twos.item(), end=" ")
        gate.set_status(cl.command_execution_status.COMPLETE)
        queue.finish()
        print(host[0], ones.item())
    """
    # The GPU's variant stages its reads through pinned memory.
    assert pocl_machine.run(code, ANYCL_KERNEL_VARIANT="gpu") == "2 0 1"


def test_ctrl_c_survives_the_wait_of_a_dropped_event(pocl_machine):
    code = """
        import anycl.array as cla, os, signal, time
        queue = cl.CommandQueue(cl.Context())
        x = cla.to_device(queue, np.float32([0]))
        source = "kernel void k(volatile global float* x) { while (x[0] != 7); }"
        cl.Program(queue.context, source).build().k(queue, 1, None, x)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.5)
            x.get_async()
            time.sleep(0.1)
        except KeyboardInterrupt:
            print("interrupted", flush=True)
        os._exit(0)
    """
    assert pocl_machine.run(code) == "interrupted"


def test_host_memory_outlives_a_transfer_that_nobody_watches(context, queue):
    gate, buffer = cl.UserEvent(context), cl.Buffer(context, READ_WRITE, 16)
    host = np.arange(4, dtype=np.int32)
    alive = weakref.ref(host)
    cl.enqueue_copy(queue, buffer, host, is_blocking=False, wait_for=[gate])
    del host
    gc.collect()
    assert alive() is not None
    gate.set_status(COMPLETE)
    assert download(queue, buffer, np.int32).tolist() == [0, 1, 2, 3]


def test_a_transfers_event_has_its_ward_and_waits_when_dropped(context, queue):
    buffer, host = upload(context, np.ones(1 << 20)), np.zeros(1 << 20)
    event = cl.enqueue_copy(queue, host, buffer, is_blocking=False)
    assert event.get_ward() is host
    del event
    assert host[-1] == 1


def test_a_callback_may_use_opencl(context, queue):
    gate, buffer, results = cl.UserEvent(context), upload(context, np.int32(7)), Queue()
    marker = cl.enqueue_marker(queue, [gate])
    marker.set_callback(
        COMPLETE, lambda status: results.put((status, *download(queue, buffer, "i")))
    )
    assert results.empty()
    gate.set_status(COMPLETE)
    assert results.get(timeout=60) == (COMPLETE, 7)


def test_profiling(context):
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    event = cl.enqueue_copy(queue, cl.Buffer(context, READ_WRITE, 8), bytes(8))
    assert event.profile.queued <= event.profile.start <= event.profile.end
    assert event.profile.queued > 0 or queue.device.profiling_timer_resolution == 0
    assert "WRITE_BUFFER, COMPLETE" in repr(event)


def test_exit_with_pending_work_is_quiet(pocl_machine):
    code = """if True:
        import anycl as cl, numpy as np, threading
        queue = cl.CommandQueue(cl.Context())
        buffer, never = cl.Buffer(queue.context, 0, 8), cl.UserEvent(queue.context)
        mapped = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ, 0, 1, np.int64)
        never.set_callback(cl.command_execution_status.COMPLETE, print)
        event = cl.enqueue_copy(queue, buffer, bytes(8), is_blocking=False, wait_for=[never])
        threading.Thread(target=never.wait, daemon=True).start()
        for _ in range(4):
            threading.Thread(target=any, args=[iter(queue.flush, 0)], daemon=True).start()
    """
    result = pocl_machine.python("-c", code)
    assert (result.returncode, result.stderr) == (0, "")
