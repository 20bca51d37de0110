"""Image formats."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.constants import channel_order, channel_type
from anycl._runtime.devices import Context
from anycl._runtime.info import CONVERTERS

DTYPE_TO_CHANNEL_TYPE: dict[np.dtype[Any], int] = {
    np.dtype(np.float32): channel_type.FLOAT,
    np.dtype(np.float16): channel_type.HALF_FLOAT,
    np.dtype(np.int8): channel_type.SIGNED_INT8,
    np.dtype(np.int16): channel_type.SIGNED_INT16,
    np.dtype(np.int32): channel_type.SIGNED_INT32,
    np.dtype(np.uint8): channel_type.UNSIGNED_INT8,
    np.dtype(np.uint16): channel_type.UNSIGNED_INT16,
    np.dtype(np.uint32): channel_type.UNSIGNED_INT32,
}
DTYPE_TO_CHANNEL_TYPE_NORM: dict[np.dtype[Any], int] = {
    np.dtype(np.int8): channel_type.SNORM_INT8,
    np.dtype(np.int16): channel_type.SNORM_INT16,
    np.dtype(np.uint8): channel_type.UNORM_INT8,
    np.dtype(np.uint16): channel_type.UNORM_INT16,
}

# These channel types pack a whole pixel into one integer of the given size in bytes.
_PACKED_SIZES = {
    channel_type.UNORM_SHORT_555: 2,
    channel_type.UNORM_SHORT_565: 2,
    channel_type.UNORM_INT_101010: 4,
    channel_type.UNORM_INT_101010_2: 4,
}
_CHANNEL_SIZES = _PACKED_SIZES | {
    code: dtype.itemsize
    for table in (DTYPE_TO_CHANNEL_TYPE, DTYPE_TO_CHANNEL_TYPE_NORM)
    for dtype, code in table.items()
}


class ImageFormat:
    """The channels of a pixel, from `channel_order`, and their type, from `channel_type`."""

    __slots__ = ("channel_data_type", "channel_order")

    def __init__(self, channel_order: int, channel_type: int) -> None:
        self.channel_order = channel_order
        self.channel_data_type = channel_type

    @property
    def channel_count(self) -> int:
        """The number of channels in a pixel."""
        name = channel_order.to_string(self.channel_order).removeprefix("s")
        if re.fullmatch("[RGBAx]+", name):
            return len(name)
        if name in ("INTENSITY", "LUMINANCE", "DEPTH"):
            return 1
        raise ValueError(f"the number of channels in {name} is not known")

    @property
    def dtype_size(self) -> int:
        """The size in bytes of one channel, or of all channels for a packed type."""
        if self.channel_data_type not in _CHANNEL_SIZES:
            raise ValueError(f"the size of the channels in {self} is not known")
        return _CHANNEL_SIZES[self.channel_data_type]

    @property
    def itemsize(self) -> int:
        """The size of one pixel in bytes."""
        return _PACKED_SIZES.get(self.channel_data_type) or self.channel_count * self.dtype_size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ImageFormat) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash((self.channel_order, self.channel_data_type))

    def __repr__(self) -> str:
        order = channel_order.to_string(self.channel_order, "%#x")
        return f"ImageFormat({order}, {channel_type.to_string(self.channel_data_type, '%#x')})"


CONVERTERS["image_format"] = lambda row: ImageFormat(*row)


def get_supported_image_formats(context: Context, flags: int, image_type: int) -> list[ImageFormat]:
    """Returns the formats that all the context's devices support for these flags and this type."""
    return [ImageFormat(*pair) for pair in _core.image_formats(context, flags, image_type)]
