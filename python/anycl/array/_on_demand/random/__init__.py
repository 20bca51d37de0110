"""Random distributions, which `anycl.numpy.random` exports.

NumPy dispatches none of them, and they need `numpy.random`, which is slow to import. So importing
this package loads none of its modules.
"""

__all__: list[str] = []
