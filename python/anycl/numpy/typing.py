"""The annotations of numpy.typing, in which `NDArray` stands for an array on a device."""

from numpy.typing import ArrayLike, DTypeLike

from anycl.array._ndarray import ndarray as NDArray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]
