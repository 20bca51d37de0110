"""On a CPU the engine maps its arrays, and NumPy's own library transforms them where they lie."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from anycl._core.fft import MappedArray

#: NumPy 1.26 has no `out`, and computes every transform in double precision.
_TAKES_OUT = not np.__version__.startswith("1.")


def transform_mapped(
    source: MappedArray, target: MappedArray, length: int, is_inverse: bool, is_normalized: bool
) -> None:
    """Transforms the middle axis. Only an inverse transform may be normalised."""
    values: Any = np.ndarray(*source)
    result: Any = np.ndarray(*target)
    transform: Any
    if values.dtype == result.dtype:
        transform = np.fft.ifft if is_inverse else np.fft.fft
    else:
        transform = np.fft.irfft if is_inverse else np.fft.rfft
    norm = "forward" if is_inverse and not is_normalized else "backward"
    # A device does not warn of NaN or overflow.
    with np.errstate(all="ignore"):
        if _TAKES_OUT:
            transform(values, length, 1, norm, result)
        else:
            result[...] = transform(values, length, 1, norm)
