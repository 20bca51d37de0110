"""Prints an array as NumPy does, and downloads only the elements that are shown."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from anycl.array._typing import Array

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from numpy.typing import NDArray


def _corners(array: Array, edge: int) -> NDArray[Any]:
    """Downloads the first `edge` and the last `edge + 1` positions of each longer axis.

    The one too many makes NumPy print its "..." there.
    """
    axis = next((i for i, length in enumerate(array.shape) if length > 2 * edge + 1), None)
    if axis is None:
        return array.get()
    before = (slice(None),) * axis
    ends = array[(*before, slice(edge))], array[(*before, slice(-edge - 1, None))]
    return np.concatenate([_corners(end, edge) for end in ends], axis)


def shown_part(
    array: Array, threshold: int | None = None, edgeitems: int | None = None
) -> tuple[NDArray[Any], int]:
    """Returns a host array that prints as the whole would, and the `threshold` to print it with."""
    options = np.get_printoptions()
    threshold = options["threshold"] if threshold is None else threshold
    edge = options["edgeitems"] if edgeitems is None else edgeitems
    # With no edge items, NumPy still lets every element decide the format.
    if array.size <= threshold or edge < 1:
        return array.get(), threshold
    return _corners(array, edge), 0


def _with_threshold(threshold: int) -> AbstractContextManager[Any]:
    """NumPy forgets the formatter whenever it is given other options."""
    return np.printoptions(threshold=threshold, formatter=np.get_printoptions()["formatter"])


def to_str(array: Array, *options: Any) -> str:
    """Implements `str()`. The options are those of numpy.array_str()."""
    host, threshold = shown_part(array)
    with _with_threshold(threshold):
        return np.array_str(host, *options)


def to_repr(array: Array, line_width: int | None = None, *options: Any) -> str:
    """Implements `repr()`. The options are those of numpy.array_repr()."""
    host, threshold = shown_part(array)
    with _with_threshold(threshold):
        text = np.array_repr(host, line_width, *options)
    body, shape, rest = text.rpartition(f"shape={host.shape}")
    if not shape or host.shape == array.shape:
        return text
    # The true shape may be longer, and so need a line of its own.
    body, ending = body.rstrip(), f"shape={array.shape}{rest}"
    width = len(body.rpartition("\n")[2]) + 1 + len(ending)
    fits = width <= (line_width or np.get_printoptions()["linewidth"])
    return body + (" " if fits else "\n" + " " * len("array(")) + ending
