"""The part of numpy.lib that concerns arrays."""

from anycl.numpy.lib import stride_tricks

__all__ = ["stride_tricks"]
