"""Images and samplers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from anycl import _core
from anycl._runtime import queries
from anycl._runtime.constants import channel_order, mem_flags, mem_object_type, status_code
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.errors import usage_error
from anycl._runtime.events import Event, WaitList
from anycl._runtime.formats import DTYPE_TO_CHANNEL_TYPE, DTYPE_TO_CHANNEL_TYPE_NORM, ImageFormat
from anycl._runtime.handles import Handle
from anycl._runtime.host_arrays import HasBufferInterface, Shape, to_tuple
from anycl._runtime.info import get_info
from anycl._runtime.memory import MemoryObject, MemoryObjectHolder, view_host

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The key is the number of dimensions, and whether the last one counts the images of an array.
_IMAGE_TYPES = {
    (1, False): mem_object_type.IMAGE1D,
    (2, False): mem_object_type.IMAGE2D,
    (3, False): mem_object_type.IMAGE3D,
    (2, True): mem_object_type.IMAGE1D_ARRAY,
    (3, True): mem_object_type.IMAGE2D_ARRAY,
}


class ImageDescriptor:
    """OpenCL's `cl_image_desc`."""

    image_type = 0
    shape: Sequence[int] = ()
    array_size = 0
    pitches: Sequence[int] = ()
    num_mip_levels = 0
    num_samples = 0
    buffer: MemoryObjectHolder | None = None


def _describe_image(
    shape: tuple[int, ...], is_array: bool, buffer: MemoryObjectHolder | None
) -> ImageDescriptor:
    if (len(shape), is_array) not in _IMAGE_TYPES:
        raise usage_error(
            "clCreateImage",
            f"no image{' array' * is_array} has the shape {shape}",
            status_code.INVALID_IMAGE_DESCRIPTOR,
        )
    descriptor = ImageDescriptor()
    descriptor.image_type = _IMAGE_TYPES[len(shape), is_array]
    if buffer is not None and len(shape) == 1:
        descriptor.image_type = mem_object_type.IMAGE1D_BUFFER
    descriptor.shape = shape[:-1] if is_array else shape
    descriptor.array_size = shape[-1] if is_array else 0
    descriptor.buffer = buffer
    return descriptor


def _host_bytes(descriptor: ImageDescriptor, itemsize: int) -> int:
    """Returns how many bytes of host memory the driver may access for this image."""
    width, height, depth = (*descriptor.shape, 1, 1, 1)[:3]
    row_pitch, slice_pitch = (*descriptor.pitches, 0, 0)[:2]
    slice_bytes = slice_pitch or (row_pitch or width * itemsize) * max(height, 1)
    return slice_bytes * max(depth, descriptor.array_size, 1)


class Image(MemoryObject, queries.ImageQueries):
    """An image of one to three dimensions, or an array of images.

    `shape` is in pixels with x first, and by default that of `hostbuf`. `pitches` are the bytes
    from one row, and one slice, of `hostbuf` to the next.
    """

    def __init__(
        self,
        context: Context,
        flags: int,
        format: ImageFormat,
        shape: Shape | None = None,
        pitches: Sequence[int] | None = None,
        hostbuf: HasBufferInterface | None = None,
        is_array: bool = False,
        buffer: MemoryObjectHolder | None = None,
        *,
        desc: ImageDescriptor | None = None,
    ) -> None:
        view = view_host("clCreateImage", flags, hostbuf)
        if desc is None:
            shape = getattr(hostbuf, "shape", None) if shape is None else shape
            if shape is None:
                raise usage_error(
                    "clCreateImage", "an image needs a shape, or a hostbuf that has one"
                )
            desc = _describe_image(to_tuple(shape), bool(is_array), buffer)
            desc.pitches = pitches or ()
        if view and view.size < (needed := _host_bytes(desc, format.itemsize)):
            raise usage_error(
                "clCreateImage", f"the image needs {needed} bytes, but hostbuf has {view.size}"
            )
        order, kind = format.channel_order, format.channel_data_type
        host = view.address if view else 0
        self._adopt(_core.create_image(context, flags, order, kind, desc, host))
        self._keep_host(flags, hostbuf, view)

    def get_image_info(self, param: int) -> Any:
        """Returns the result of an `image_info` query. Each is also a property, in lower case."""
        return get_info(_core.Subject.image, param, self._address)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The size in pixels, with x first.

        For an image array, the last entry counts the images.
        """
        kind = self.type
        count, is_array = next((key for key in _IMAGE_TYPES if _IMAGE_TYPES[key] == kind), (1, 0))
        pixels = (self.width, self.height, self.depth)
        return (*pixels[: count - 1], self.array_size) if is_array else pixels[:count]

    @property
    def image(self) -> Self:
        """The image itself, which keeps the old spelling `image.image.width` working."""
        return self

    def _describe(self) -> str:
        return "(released)" if self._is_released else f"of {self.shape}, {self.format}"


MemoryObject._image_class = Image


def create_image(
    context: Context,
    flags: int,
    format: ImageFormat,
    shape: Shape | None = None,
    pitches: Sequence[int] | None = None,
    hostbuf: HasBufferInterface | None = None,
    is_array: bool = False,
    buffer: MemoryObjectHolder | None = None,
) -> Image:
    """Returns `Image(...)` of the same arguments."""
    return Image(context, flags, format, shape, pitches, hostbuf, is_array, buffer)


def image_from_array(
    ctx: Context,
    ary: NDArray[Any],
    num_channels: int | None = None,
    mode: Literal["r", "w"] = "r",
    norm_int: bool = False,
) -> Image:
    """Returns an image with a copy of `ary`, whose last index becomes x.

    Several channels are either a vector dtype or a last axis of length `num_channels`. With
    `norm_int`, kernels read integers as floats from 0 to 1.
    """
    from anycl.cltypes import vec_type_to_scalar_and_count

    if mode not in ("r", "w"):
        raise ValueError(f"mode is 'r' or 'w', but got {mode!r}")
    dtype, count = vec_type_to_scalar_and_count.get(ary.dtype, (ary.dtype, num_channels or 1))
    shape = ary.shape
    if dtype == ary.dtype and count > 1:
        if shape[-1:] != (count,):
            raise ValueError(f"{count} channels need a last axis of that length, not {shape}")
        shape = shape[:-1]
    if count > 4 or (count == 3 and dtype != ary.dtype):
        raise ValueError("a pixel has at most 4 channels, and no padding as vectors of 3 have")
    kind = (DTYPE_TO_CHANNEL_TYPE_NORM if norm_int else DTYPE_TO_CHANNEL_TYPE).get(dtype)
    if kind is None:
        raise ValueError(f"no image has {'normalised ' * norm_int}channels of {dtype}")
    flags = mem_flags.COPY_HOST_PTR | (mem_flags.READ_ONLY if mode == "r" else mem_flags.WRITE_ONLY)
    format = ImageFormat(getattr(channel_order, "RGBA"[:count]), kind)
    return Image(ctx, flags, format, shape[::-1], hostbuf=np.ascontiguousarray(ary))


def enqueue_fill_image(
    queue: CommandQueue,
    mem: Image,
    color: HasBufferInterface,
    origin: Shape,
    region: Shape,
    wait_for: WaitList = None,
) -> Event:
    """Fills a region of an image with one colour.

    `color` is four float32, or for an image of unnormalised integers four int32 or uint32.
    """
    return _core.fill_image(queue, mem, _core.HostView(color, False), origin, region, wait_for)


class Sampler(Handle, queries.SamplerQueries, _core.Sampler):
    """The rules by which a kernel reads an image.

    The form `Sampler(context, properties)` takes a list of `sampler_properties` and their values.
    """

    _native = _core.Sampler
    _subject = _core.Subject.sampler

    def __init__(
        self,
        context: Context,
        normalized_coords: bool | Sequence[int],
        addressing_mode: int | None = None,
        filter_mode: int | None = None,
    ) -> None:
        if isinstance(normalized_coords, Sequence):
            self._adopt(_core.create_sampler_with(context, normalized_coords))
        elif addressing_mode is None or filter_mode is None:
            raise TypeError("a Sampler needs an addressing_mode and a filter_mode")
        else:
            normalized = bool(normalized_coords)
            self._adopt(_core.create_sampler(context, normalized, addressing_mode, filter_mode))
