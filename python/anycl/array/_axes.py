"""The spellings of an `axis` argument, in the form that the compiled module takes."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

#: This is one axis, or several.
Axes: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


def as_axis(axis: SupportsIndex | None) -> int | None:
    """Returns one axis as an int, and None as it is."""
    return None if axis is None else operator.index(axis)


def as_axes(axes: Any) -> Any:
    """Returns any iterable of axes, such as a generator, as a sequence. One axis or None stays."""
    return axes if axes is None or hasattr(axes, "__index__") else tuple(axes)
