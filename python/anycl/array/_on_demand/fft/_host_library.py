"""On a CPU the engine maps its arrays, and NumPy's own library transforms them where they lie."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from anycl._core.fft import MappedArray

#: NumPy 1.26 has no `out`, and computes every transform in double precision.
_TAKES_OUT = not np.__version__.startswith("1.")
#: A thread for fewer elements gains less than its start costs.
_MIN_ELEMENTS_FOR_THREAD = 1 << 19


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

    def run(lines: Any, spectra: Any) -> None:
        # A device does not warn of NaN or overflow.
        with np.errstate(all="ignore"):
            if _TAKES_OUT:
                transform(lines, length, 1, norm, spectra)
            else:
                spectra[...] = transform(lines, length, 1, norm)

    # NumPy's library uses one core, and releases the GIL.
    axis = 0 if values.shape[0] >= values.shape[2] else 2
    count = min(os.cpu_count() or 1, values.shape[axis], values.size // _MIN_ELEMENTS_FOR_THREAD)
    if count < 2:
        run(values, result)
        return
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(run, *(np.array_split(each, count, axis) for each in (values, result))))
