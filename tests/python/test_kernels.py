"""Calling kernels."""

import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import numpy as np
import pytest
from helpers import READ_WRITE, download, upload
from hypothesis import given, strategies as st

import anycl as cl
from anycl import cltypes

SOURCE = """
typedef float real;
kernel void put(global long *out, int position, long value) { out[position] = value; }
kernel void blend(global float *out, uchar small, float number, real hidden, float2 pair) {
    out[0] = small; out[1] = number; out[2] = hidden; out[3] = pair.y;
}
kernel void ids(global long *out, local int *unused) { out[get_global_id(0)] = get_local_size(0); }
"""
PAIR = cltypes.make_float2(4, 5)


@pytest.fixture(scope="module")
def program(context):
    return cl.Program(context, SOURCE).build()


@pytest.fixture
def out(context):
    return upload(context, np.zeros(8, np.int64))


@pytest.mark.parametrize(
    "values",
    [
        (1, 2.5, np.float32(3), PAIR),
        (True, np.float64(2.5), np.float32(3), np.float32([4, 5])),
        (np.int64(1), struct.pack("f", 2.5), struct.pack("f", 3), PAIR[()]),
    ],
)
def test_numbers_take_the_parameters_types(program, queue, out, values):
    program.blend(queue, 1, None, out, *values)
    assert download(queue, out, np.float32)[:4].tolist() == [1, 2.5, 3, 5]


@given(st.integers(-(2**64), 2**64))
def test_an_integer_arrives_whole_or_is_refused(program, value):
    queue, out = cl.CommandQueue(program.context), upload(program.context, np.int64(0))
    if -(2**63) <= value < 2**63:
        program.put(queue, 1, None, out, 0, value)
        assert download(queue, out, np.int64) == [value]
    else:
        with pytest.raises(cl.LogicError, match="out of that type's range"):
            program.put(queue, 1, None, out, 0, value)


@pytest.mark.parametrize(
    ("position", "value", "message"),
    [
        (0, np.ones(4), r"argument 1 \('out', global float\*\): got a NumPy array of float64"),
        (0, 7, "got the int 7; pass a Buffer"),
        (
            1,
            np.float32(1),
            r"argument 2 \('small', uchar\): got the NumPy float32 1.0; pass an int",
        ),
        (1, 256, "out of that type's range"),
        (1, None, "got None; pass an integer"),
        (2, np.int32(1), "got the NumPy int32 1; pass a float"),
        (2, "1", "got a str"),
        (3, 1.0, r"call set_scalar_arg_dtypes\(\)"),
        (4, cltypes.make_float4(), "it has 16 bytes, not 8"),
        (4, cltypes.make_int2(), "pass a vector of that type"),
    ],
)
def test_a_wrong_argument_is_named(program, queue, out, position, value, message):
    values = [out, 1, 2.0, np.float32(3), PAIR]
    values[position] = value
    with pytest.raises(cl.LogicError, match=f"kernel 'blend', .*{message}"):
        program.blend(queue, 1, None, *values)


def test_other_mistakes_are_named(program, queue, out):
    with pytest.raises(cl.LogicError, match=r"'put' takes 3 arguments"):
        program.put(queue, 1, None, out)
    limit = program.put.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, queue.device)
    # NVIDIA's driver takes more than a kernel's stated limit.
    too_many = 2 * queue.device.max_work_group_size
    with pytest.raises(cl.LogicError, match=str(limit)):
        program.put(queue, too_many, too_many, out, 0, 0)
    with pytest.raises(TypeError, match="no keyword argument 'offset'"):
        program.put(queue, 1, None, out, 0, 0, offset=1)
    out.release()
    with pytest.raises(cl.LogicError, match="it has been released"):
        program.put(queue, 1, None, out, 0, 0)


def test_declared_types(program, queue, out):
    kernel = program.blend
    kernel.set_scalar_arg_dtypes([None, np.uint8, np.float32, np.float32, cltypes.float2])
    kernel(queue, 1, None, out, 1, 2, 3, (4, 5))
    assert download(queue, out, np.float32)[:4].tolist() == [1, 2, 3, 5]
    with pytest.raises(TypeError, match="has 5 arguments, not 1"):
        kernel.set_scalar_arg_dtypes([None])
    kernel.set_scalar_arg_dtypes([None, np.uint8, np.int32, np.float32, None])
    with pytest.raises(cl.LogicError, match="declared another type"):
        kernel(queue, 1, None, out, 1, 2, 3, PAIR)


def test_ranges(program, queue, out, needs_groups):
    scratch = cl.LocalMemory(4)
    program.ids(queue, (2,), (2,), out, scratch, global_offset=(3,), g_times_l=True)
    program.ids(queue, (0,), None, out, scratch).wait()
    assert download(queue, out, np.int64).tolist() == [0, 0, 0, 2, 2, 2, 2, 0]


def test_each_lookup_has_arguments_of_its_own(program, queue, out):
    program.put.set_args(out, 0, 1)
    with pytest.raises(cl.LogicError, match=r"argument 1 .* is not set"):
        cl.enqueue_nd_range_kernel(queue, program.put, 1, None)
    first, second = program.put, program.put
    first.set_args(out, 0, 10)
    second._set_arg_multi((0, out))
    second._set_arg_buf_pack_multi((1, b"i", 1, 2, b"q", 20))
    for kernel in (first, second):
        cl.enqueue_nd_range_kernel(queue, kernel, (1,), None)
    assert download(queue, out, np.int64)[:2].tolist() == [10, 20]
    assert first != second


def test_a_clone_keeps_the_arguments(program, queue, out):
    kernel = cl.Kernel(program, "put")
    kernel.set_args(out, 0, 7)
    clone = kernel.clone()
    kernel.set_arg(2, 8)
    cl.enqueue_nd_range_kernel(queue, clone, 1, None)
    assert download(queue, out, np.int64)[0] == 7


@pytest.mark.usefixtures("needs_threads")
def test_threads_share_a_kernel(context, program):
    kernel, count = program.put, 500

    def work(value):
        queue, out = cl.CommandQueue(context), cl.Buffer(context, READ_WRITE, 8 * count)
        for position in range(count):
            kernel(queue, 1, None, out, position, value)
        return set(download(queue, out, np.int64).tolist())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(work, range(4))) == [{0}, {1}, {2}, {3}]
    finally:
        sys.setswitchinterval(interval)


def test_a_captured_call_repeats(program, queue, monkeypatch):
    out, text = upload(queue.context, np.float32([9] * 5)), StringIO()
    program.blend.capture_call(text, queue, 1, None, out, 1, 2.5, np.float32(3), PAIR)
    monkeypatch.setenv("PYOPENCL_CTX", queue.device.platform.name)
    namespace = {}
    exec(text.getvalue(), namespace)
    new_queue, (buffer,) = namespace["main"]()
    assert download(new_queue, buffer, np.float32).tolist() == [1, 2.5, 3, 5, 9]
    assert download(queue, out, np.float32).tolist() == [9] * 5
