"""Buffers, images, maps and the copies between them."""

import gc
import time
import weakref

import numpy as np
import pytest
from helpers import READ_WRITE, download, upload
from hypothesis import given, strategies as st

import anycl as cl

RGBA_BYTES = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNSIGNED_INT8)
PIXELS = np.arange(3 * 4 * 4, dtype=np.uint8).reshape(3, 4, 4)


@given(st.integers(0, 20), st.integers(0, 20), st.integers(1, 20))
def test_a_copy_between_buffers_matches_numpy_or_is_refused(context, start, to, count):
    queue, host = cl.CommandQueue(context), np.arange(24, dtype=np.uint8)
    source, target, expected = upload(context, host), upload(context, 0 * host), 0 * host
    options = {"src_offset": start, "dst_offset": to, "byte_count": count}
    if max(start, to) + count <= 24:
        cl.enqueue_copy(queue, target, source, **options)
        expected[to : to + count] = host[start : start + count]
    else:
        with pytest.raises(cl.LogicError, match="the buffer has 24 bytes"):
            cl.enqueue_copy(queue, target, source, **options)
    assert np.array_equal(download(queue, target, np.uint8), expected)


def test_offsets_fills_and_slices(context, queue):
    step = queue.device.mem_base_addr_align // 8
    buffer = upload(context, np.zeros(2 * step, np.uint8))
    cl.enqueue_fill(queue, buffer, np.uint8(7), 2, offset=step)
    cl.enqueue_copy(queue, buffer, b"\x08\x09", dst_offset=step + 2)
    assert download(queue, buffer[step : step + 5], np.uint8).tolist() == [7, 7, 8, 9, 0]


def test_rectangles(context, queue):
    host, result = np.arange(20, dtype=np.uint8).reshape(4, 5), np.zeros((2, 3), np.uint8)
    first, second = (cl.Buffer(context, READ_WRITE, 6) for _ in range(2))
    box = {"region": (3, 2), "buffer_origin": (0, 0)}
    cl.enqueue_copy(queue, first, host, host_origin=(1, 2), host_pitches=(5,), **box)
    cl.enqueue_copy(queue, second, first, src_origin=(0,), dst_origin=(0,), region=(3, 2))
    cl.enqueue_copy(queue, result, second, host_origin=(0, 0), **box)
    assert np.array_equal(result, host[2:, 1:4])
    with pytest.raises(cl.LogicError):
        cl.enqueue_copy(queue, result, second, host_origin=(0, 1), **box)


def test_mistakes_with_host_memory(context, queue):
    buffer = cl.Buffer(context, READ_WRITE, 8)
    with pytest.raises(cl.LogicError, match="COPY_HOST_PTR or USE_HOST_PTR"):
        cl.Buffer(context, READ_WRITE, hostbuf=bytes(8))
    with pytest.raises(cl.LogicError, match="hostbuf has 8 bytes"):
        cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, 9, bytes(8))
    with pytest.raises(cl.LogicError, match="too few for 16 bytes"):
        cl.enqueue_copy(queue, np.empty(2), buffer)
    with pytest.raises(ValueError, match="contiguous"):
        cl.enqueue_copy(queue, buffer, np.zeros(4, np.int32)[::2])
    with pytest.raises(BufferError):
        cl.enqueue_copy(queue, bytes(8), buffer)
    with pytest.raises(TypeError, match="from host memory to host memory"):
        cl.enqueue_copy(queue, bytearray(8), bytes(8))
    buffer.release()
    with pytest.raises(cl.LogicError, match="released already"):
        buffer.release()


def test_a_buffer_keeps_the_host_memory_that_it_uses(context, queue):
    host = np.arange(4, dtype=np.int32)
    alive = weakref.ref(host)
    buffer = cl.Buffer(context, READ_WRITE | cl.mem_flags.USE_HOST_PTR, hostbuf=host)
    assert buffer.get_host_array(4, np.int32).base is buffer
    other = cl.Buffer.from_int_ptr(buffer.int_ptr)
    del host, buffer
    gc.collect()
    queue.finish()
    assert alive() is not None
    other.release()
    # PoCL 7 reports a buffer's end from another thread, and any wait then lets go of the memory.
    deadline = time.monotonic() + 60
    while alive() is not None and time.monotonic() < deadline:
        queue.finish()
    assert alive() is None


def test_a_map_writes_through_and_ends_with_its_array(context, queue):
    buffer = upload(context, np.zeros(6, np.int32))
    array, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.WRITE, 8, (2, 2), np.int32, "F")
    array[:] = [[1, 2], [3, 4]]
    assert isinstance(array.base, cl.MemoryMap)
    del array
    assert download(queue, buffer, np.int32).tolist() == [0, 0, 1, 3, 2, 4]
    assert buffer.map_count == 0
    with pytest.raises(cl.LogicError, match="too few"):
        cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ, 0, 4, np.int32, strides=(8,))


def test_images_go_through_every_copy(context, queue):
    first = cl.image_from_array(context, PIXELS, 4)
    second, third = (cl.create_image(context, READ_WRITE, RGBA_BYTES, (4, 3)) for _ in range(2))
    buffer, result = cl.Buffer(context, READ_WRITE, PIXELS.nbytes), np.empty_like(PIXELS)
    assert (first.shape, first.format, first.format.itemsize) == ((4, 3), RGBA_BYTES, 4)
    cl.enqueue_copy(queue, second, first, src_origin=(0, 0), dest_origin=(0, 0), region=(4, 3))
    cl.enqueue_copy(queue, buffer, second, offset=0, origin=(0, 0), region=(4, 3))
    cl.enqueue_copy(queue, third, buffer)
    cl.enqueue_fill_image(queue, third, np.uint32([9] * 4), (0, 0), (1, 1))
    cl.enqueue_copy(queue, result, third, origin=(0, 0), region=(4, 3))
    assert result.ravel().tolist() == [9] * 4 + list(range(4, 48))
    row, *_ = cl.enqueue_map_image(queue, third, cl.map_flags.READ, (0, 1), (4, 1), (4, 4), "u1")
    with row.base:
        assert np.array_equal(row, PIXELS[1])


def test_a_kernel_samples_an_image(context, queue):
    source = """kernel void pick(read_only image2d_t image, sampler_t sampler, global uint *out) {
        *out = read_imageui(image, sampler, (int2)(9, 1)).y;
    }"""
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
    out, image = cl.Buffer(context, READ_WRITE, 4), cl.image_from_array(context, PIXELS, 4)
    cl.Program(context, source).build().pick(queue, 1, None, image, sampler, out)
    assert download(queue, out, np.uint32) == [PIXELS[1, -1, 1]]


def test_image_shapes(context):
    layers = cl.Image(context, READ_WRITE, RGBA_BYTES, (4, 3, 2), is_array=True)
    assert (layers.shape, layers.array_size) == ((4, 3, 2), 2)
    assert type(cl.MemoryObject.from_int_ptr(layers.int_ptr)) is cl.Image
    with pytest.raises(cl.LogicError, match="needs 64 bytes, but hostbuf has 48"):
        cl.Image(context, cl.mem_flags.COPY_HOST_PTR, RGBA_BYTES, (4, 4), hostbuf=PIXELS)
    with pytest.raises(ValueError, match="no image has channels of float64"):
        cl.image_from_array(context, np.ones((2, 2)))
