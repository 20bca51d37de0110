"""The values of each dtype at which arithmetic goes wrong, among some ordinary ones."""

import numpy as np
from comparing import keeps_denormals, parts_of


def _integers(dtype):
    limits, bits = np.iinfo(dtype), 8 * dtype.itemsize
    sizes = [0, 1, 2, 3, 7, 12, 100, bits - 1, bits, bits + 1, limits.max - 1, limits.max]
    # Beside these, narrower integers wrap and floats round.
    sizes += [
        2**power + step for power in (7, 8, 11, 16, 24, 31, 32, 53, 63) for step in (-1, 0, 1)
    ]
    values = {limits.min, *sizes, *(-size for size in sizes)}
    held = [value for value in sorted(values) if limits.min <= value <= limits.max]
    ordinary = np.random.default_rng(0).integers(limits.min, limits.max, 8, dtype)
    return np.concatenate([np.array(held, dtype), ordinary])


def _reals(dtype, is_brief):
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, 0.75, 1, 3, limits.max, np.inf, np.nan]
    if not is_brief:
        largest_denormal = limits.smallest_normal - limits.smallest_subnormal
        sizes += [largest_denormal, limits.smallest_normal, limits.eps, 1e-3, 0.1, 0.5]
        sizes += [1 - limits.epsneg, 1 + limits.eps, 1.5, np.pi / 2, 2, 2.5, 21, 127.5, 255.5]
        # Here exp() overflows, every number is whole, and squares overflow.
        sizes += [np.log(limits.max) + 0.25, 2.0**limits.nmant + 1, 2 * np.sqrt(limits.max)]
        random = np.random.default_rng(0)
        sizes += [*random.uniform(0, 4, 4), *2 ** random.uniform(limits.minexp, limits.maxexp, 4)]
    values = np.array(sizes, dtype)
    return np.concatenate([values, -values])


def extremes_of(dtype, is_brief=False):
    """A complex dtype has every pair of parts, and `is_brief` takes fewer of those."""
    if dtype.kind == "b":
        # A view of other bytes may hold any number.
        return np.uint8([0, 1, 2, 255]).view(bool)
    if dtype.kind in "iu":
        return _integers(dtype)
    if dtype.kind == "f":
        return _reals(dtype, False)
    parts = _reals(np.finfo(dtype).dtype, is_brief)
    return np.stack(every_pair(parts, parts), axis=-1).view(dtype).ravel()


def every_pair(first, second):
    return np.repeat(first, len(second)), np.tile(second, len(first))


def plain(values):
    """With booleans as 0 and 1, since some of NumPy's loops take their bytes as they are."""
    return values.view(np.uint8) != 0 if values.dtype == bool else values


def may_flush(device, values):
    """Where the device may take or give zero in place of these values."""
    if keeps_denormals(device, values.dtype):
        return np.zeros(values.shape, bool)
    least = np.finfo(values.dtype).smallest_normal
    return np.any([(part != 0) & (abs(part) < least) for part in parts_of(values)], axis=0)
