"""Habits of real programs that could mislead `anycl sanitize`, or hide a fault from it."""

import sys
import textwrap

import pytest
from tool_runs import Tools

START = """
import anycl as cl, numpy as np
context = cl.create_some_context(answers=["0"])
first, second = cl.CommandQueue(context), cl.CommandQueue(context)
SOURCE = '''
kernel void low(global int* a) { a[get_global_id(0)] = 1; }
kernel void high(global int* a, int start) { a[start + get_global_id(0)] = 2; }
kernel void both(global int* lo, global int* hi) { lo[0] = 1; hi[1024] = 2; }
kernel void copy(global float* x, global float* y, global float* z) { y[5] = x[5]; z[5] *= 2; }
#define KERNEL(name) kernel void name(global char* to_##name) { to_##name[5] = 1; }
'''
def kernel(name, more=""):
    return cl.Kernel(cl.Program(context, SOURCE + more).build("-w"), name)
def zeros(size):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(size))
"""


@pytest.fixture
def findings_of(driver):
    def sanitize(code):
        run = Tools(driver).under("sanitize", sys.executable, "-c", START + textwrap.dedent(code))
        assert "Traceback" not in run.errors and run.status == (not run.report["ok"]), run.errors
        keys = "id", "severity", "argument", "offset"
        return [tuple(each[key] for key in keys) for each in run.findings]

    return sanitize


def test_overruns_that_are_easily_missed_or_misnamed(findings_of):
    code = """
        kernel("copy")(first, (1,), None, *[zeros(20) for _ in range(3)]).wait()
        whole = zeros(8192)
        kernel("both")(first, (1,), None, whole[:4096], whole[4096:]).wait()
        import anycl.array as cla
        kernel("f", "KERNEL(f)")(first, (1,), None, cla.zeros(first, 5, "i1").data).wait()
    """
    located = [(argument, offset) for _, _, argument, offset in findings_of(code)]
    assert located == [("y", 20), ("z", 20), ("hi", 4096), ("to_f", 5)]


def test_halves_of_a_buffer_and_a_search_for_a_size_are_no_faults(findings_of, needs_groups):
    code = """
        whole, low = zeros(8192), kernel("low")
        low(first, (1024,), None, whole)
        kernel("high")(second, (1024,), None, whole, np.int32(1024))
        first.finish(), second.finish()
        for size in (3, 2):
            try:
                low(first, (2,), (size,), whole).wait()
            except cl.Error:
                pass
    """
    assert set(findings_of(code)) <= {("call-failed", "warning", None, None)}


def test_a_stale_handle_does_not_come_to_mean_a_new_buffer(findings_of):
    code = """
        low, buffer = kernel("low"), zeros(64)
        low.set_arg(0, buffer)
        buffer.release()
        newer = zeros(64)
        cl.enqueue_nd_range_kernel(first, low, (16,), None).wait()
    """
    assert findings_of(code) == [("use-after-release", "error", "a", None)]
