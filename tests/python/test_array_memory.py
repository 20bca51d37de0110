"""The pool's size, running out of memory, and memory that the host aligned."""

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla
from anycl import _core

LIMITED = """
import anycl.array as cla, resource
queue = cl.CommandQueue(cl.create_some_context())
big = cla.ones(queue, 1 << 22, np.float32)
(big[:-1] + big[:-1]).get()
used = dict(line.split(":") for line in open("/proc/self/status"))[{usage!r}]
resource.setrlimit(resource.{limit}, (int(used.split()[0]) * 1024 + (300 << 20),) * 2)
"""
LIMITS = [{"limit": "RLIMIT_AS", "usage": "VmSize"}, {"limit": "RLIMIT_DATA", "usage": "VmData"}]


def test_the_pool_stays_in_proportion_to_the_arrays(context):
    queue = cl.CommandQueue(cl.Context(context.devices))
    size = 10 << 20
    for shortfall in range(30):
        cla.empty(queue, size - shortfall, np.uint8)
    assert size <= _core.pooled_bytes(queue) <= 2 * size


@pytest.mark.parametrize("limit", LIMITS, ids=["-v", "-d"])
def test_arrays_that_come_and_go_fit_a_limit(pocl_machine, limit):
    code = """
for k in range(1, 60):
    y = big[:-k] + big[:-k]
print(y.get()[-1])
"""
    assert pocl_machine.run(LIMITED.format(**limit) + code) == "2.0"


def test_an_update_at_a_slice_and_an_array_takes_memory_for_its_selection_alone(pocl_machine):
    code = """
bytes = cla.zeros(queue, (1 << 13, 1 << 13), np.uint8)
np.add.at(bytes, (slice(2), [1, 1, 2]), 1)
print(bytes[1:3, :4].tolist())
"""
    assert pocl_machine.run(LIMITED.format(**LIMITS[1]) + code) == "[[0, 2, 1, 0], [0, 0, 0, 0]]"


@pytest.mark.parametrize("make", ["big + big", "cla.empty_like(big)"])
def test_running_out_raises_and_can_be_recovered_from(pocl_machine, make):
    code = f"""
kept = []
try:
    while True:
        made = {make}
        made.finish()
        kept.append(made)
except MemoryError as error:
    assert isinstance(error, cl.MemoryError) and "ulimit -v" in str(error), error
for each in kept:
    np.add(big, big, out=each).finish()
queue.finish()
assert 12 < len(kept) < 20, len(kept)
kept.clear()
print((big + big).get()[-1])
"""
    assert pocl_machine.run(LIMITED.format(**LIMITS[0]) + code) == "2.0"


def test_results_that_never_got_memory_raise_and_others_do_not(pocl_machine):
    code = """
def failure(array):
    try:
        array.finish()
    except MemoryError as error:
        return "ulimit -v" in str(error)

kept = []
try:
    while len(kept) < 1000:
        kept.append(big + big)
except MemoryError:
    assert len(kept) < 200
failed = [each for each in kept if failure(each)]
assert 4 < len(kept) - len(failed) < 20, len(failed)
kept.clear()
assert all(map(failure, [failed[0], failed[0][:5] + 1, failed[0].sum()]))
failed[0][...] = 3
print((failed[0] + big).get()[-1])
"""
    assert pocl_machine.run(LIMITED.format(**LIMITS[0]) + code) == "4.0"


def test_an_array_past_the_largest_buffer_is_a_memory_error_too(queue):
    with pytest.raises(MemoryError, match="exceeds the") as caught:
        cla.empty(queue, 1 << 50, np.uint8)
    assert isinstance(caught.value, cl.LogicError)


def on_host_memory(queue, values, shift):
    room = np.zeros(values.nbytes + 256, np.uint8)
    start = -room.ctypes.data % 128 + shift
    host = room[start : start + values.nbytes].view(values.dtype)
    host[:] = values
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR
    data = cl.Buffer(queue.context, flags, hostbuf=host)
    return cla.Array(queue, values.shape, values.dtype, data=data)


@pytest.mark.parametrize("shift", [0, 4, 8])
def test_the_hosts_memory_needs_only_its_elements_alignment(queue, shift):
    values = np.arange(1000, dtype=np.float32)
    x = on_host_memory(queue, values, shift)
    x += x
    np.testing.assert_array_equal(x.get(), 2 * values)
    assert x.sum() == 999_000


def test_vectors_at_a_misaligned_address_are_refused(queue):
    with pytest.raises(ValueError, match="no multiple of 16 bytes"):
        on_host_memory(queue, np.zeros(4, cl.cltypes.float4), 4)
