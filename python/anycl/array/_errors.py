"""The exceptions and warnings of arrays."""


class ArrayHasOffsetError(ValueError):
    """`data` was read from a view that does not begin at the start of its buffer."""


class DoubleDowncastWarning(UserWarning):
    """Single precision was used in place of double, which the device lacks."""


class InconsistentOpenCLQueueWarning(UserWarning):
    """An array's shared virtual memory is bound to another queue than the array's."""


class HostOnlyError(TypeError):
    """A device cannot compute with this dtype. `anycl.numpy` then lets NumPy do the work."""
