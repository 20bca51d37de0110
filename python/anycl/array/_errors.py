"""The exceptions and warnings of arrays."""


class ArrayHasOffsetError(ValueError):
    """`data` was asked of a view that does not start its buffer."""


class DoubleDowncastWarning(UserWarning):
    """A result is in single precision, as the device has no double."""


class InconsistentOpenCLQueueWarning(UserWarning):
    """An array's shared memory is freed in the order of another queue than the array's."""
