"""Runs the same code on NumPy's arrays and on the device's, and compares the outcomes."""

import builtins
import contextlib
import copy
import os
import pickle
import warnings

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla

IS_LONG = os.environ.get("ANYCL_TEST_LONG", "0") != "0"
DTYPES = [np.dtype(code) for code in "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()]
_SINGLES = {np.dtype("f8"): np.dtype("f4"), np.dtype("c16"): np.dtype("c8")}


def large_unless_simulated(large, small):
    """Oclgrind takes minutes, and gigabytes for finding races, over millions of elements."""
    return small if os.environ.get("ANYCL_TEST_DRIVER_NAME") == "oclgrind" else large


def has_float64(device):
    return "cl_khr_fp64" in device.extensions


def on(device, dtype):
    """The dtype, or what stands in for it on a device without float64."""
    return dtype if has_float64(device) else _SINGLES.get(dtype, dtype)


def require(device, *dtypes):
    if any(on(device, np.dtype(dtype)) != dtype for dtype in dtypes):
        pytest.skip("the device has no float64")


def keeps_denormals(device, dtype):
    """OpenCL lets a device flush those of float32. A float16's are normal in a float32."""
    is_single = dtype in (np.float32, np.complex64)
    return not is_single or bool(device.single_fp_config & cl.device_fp_config.DENORM)


@contextlib.contextmanager
def as_in_numpy(device=None):
    """Without NumPy's warnings of NaN and overflow, or that a device has no float64."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", RuntimeWarning)
        if device is not None and not has_float64(device):
            warnings.simplefilter("ignore", cla.DoubleDowncastWarning)
        yield


def to_host(value):
    if isinstance(value, tuple | list):
        return [to_host(each) for each in value]
    return value.get() if isinstance(value, cla.Array) else value


def parts_of(array):
    return (array.real, array.imag) if array.dtype.kind == "c" else (array,)


def differs(got, exact, ulps, scale=0, has_sign=True):
    """Where `got` is over `ulps` units in the last place from `exact`, which may be more precise.

    NaN and infinities must match, and so must zeros and, where `has_sign`, the signs of both. The
    unit is that of the value itself, or of `scale` if that is larger, and a complex number's parts
    share that of the larger. So no tolerance lets a small value pass for another.
    """
    if got.dtype.kind not in "fc":
        return got != exact
    limits = np.finfo(got.dtype)
    wrong = np.zeros(got.shape, bool)
    with np.errstate(all="ignore"):
        size = np.asarray(scale, np.longdouble)
        for part in parts_of(exact):
            size = np.maximum(size, np.where(np.isfinite(part.astype(limits.dtype)), abs(part), 0))
        exponent = np.frexp(np.maximum(size, limits.smallest_normal))[1]
        allowed = np.where(size > 0, ulps * np.ldexp(np.longdouble(limits.eps), exponent - 1), 0)
        for mine, theirs in zip(parts_of(got), parts_of(exact), strict=True):
            rounded = theirs.astype(limits.dtype)
            is_close = abs(mine.astype(np.longdouble) - theirs) <= allowed
            is_equal = (mine == rounded) | np.isinf(mine) & np.isinf(rounded)
            has_wrong_sign = is_equal & has_sign & (np.signbit(mine) != np.signbit(rounded))
            wrong |= ~(is_close | is_equal | np.isnan(mine) & np.isnan(rounded)) | has_wrong_sign
    return wrong


def assert_same(got, expected, ulps=None, has_sign=True):
    """In shape and dtype, and in value to `ulps`, by default the largest bound in OpenCL."""
    if isinstance(expected, tuple | list):
        assert len(got) == len(expected)
        for pair in zip(got, expected, strict=True):
            assert_same(*pair, ulps, has_sign)
        return
    if isinstance(expected, str):
        assert got == expected
        return
    expected = np.asarray(expected)
    if isinstance(got, cla.Array):
        with np.errstate(all="ignore"):
            expected = expected.astype(on(got.context.devices[0], expected.dtype), copy=False)
    got = np.asarray(to_host(got))
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    if ulps is None:
        ulps = 2 if got.dtype == np.float16 else 16
    if not has_sign and got.dtype.kind in "fc":
        has_sign = np.isinf(expected)
    wrong = differs(got, expected, ulps, has_sign=has_sign)
    assert not wrong.any(), f"got {got[wrong]!r} for {expected[wrong]!r} at {np.argwhere(wrong).T}"


def assert_on_device(got, expected):
    if isinstance(expected, tuple | list):
        for pair in zip(got, expected, strict=True):
            assert_on_device(*pair)
    elif isinstance(expected, np.ndarray) and expected.ndim > 0:
        assert isinstance(got, cla.Array), "the result left the device"


def assert_agree(on_host, on_device, raises=None, device=None):
    """Both are called. They must give the same, or both raise the error that `raises` states."""
    if raises is not None:
        for call in (on_host, on_device):
            with as_in_numpy(device), pytest.raises(raises):
                call()
        return
    with as_in_numpy():
        expected = on_host()
    with as_in_numpy(device):
        got = on_device()
    assert_on_device(got, expected)
    assert_same(got, expected)


def samples():
    f4 = np.float32
    table = np.arange(12, dtype=f4).reshape(3, 4)
    return {
        "v": np.arange(1, 7, dtype=f4),
        "w": np.array([4, -2, 0.5, 9, 3, 6], f4),
        "S": np.array([[0, 1, 2], [5, 3, 8], [7, 4, 6]], f4),
        "M": table,
        "F": np.asfortranarray(table),
        "T": np.arange(24, dtype=f4).reshape(2, 3, 4),
        "row": np.array([2, 0, -1, 4], f4),
        "big": np.ones(1000, f4),
        "ramp": np.arange(100_000, dtype=f4),
        "nn": np.array([1, np.nan, 3], f4),
        "e": np.empty(0, f4),
        "fr": np.array([0.25, 0, -0.5, 1.5], f4),
        "i": np.array([3, -1, 0, 7, -8, 2], np.int32),
        "ix": np.array([4, 0, 2], np.int32),
        "neg": np.array([-1, -6], np.int32),
        "oob": np.array([1, 6], np.int32),
        "u": np.array([0, 10, 200, 255, 7, 128], np.uint8),
        "u16": np.array([65535, 2, 40000], np.uint16),
        "z": np.array([1 + 2j, -3 + 0.5j, 0], np.complex64),
        "b": np.array([True, False, True, True, False, True]),
        "h": np.array([0.1, -2, 300], np.float16),
    }


class Names(dict):
    """Gives each of `hosts` at its first use, as `place` makes it."""

    def __init__(self, hosts, place):
        super().__init__(np=np, f4=np.float32, copy=copy, pickle=pickle)
        self.hosts = hosts
        self.place = place

    def __missing__(self, name):
        host = self.hosts[name]
        self[name] = self.place(host) if isinstance(host, np.ndarray) else host
        return self[name]

    def run(self, code):
        """`code` is statements, separated by ";", and then an expression."""
        statements, _, result = code.rpartition(";")
        exec(statements, {}, self)
        return eval(result, {}, self)


def split_error(case):
    """The code, and the error that is stated after it, as in "v[9] -> IndexError", or None."""
    code, _, error = case.partition(" -> ")
    return code, getattr(builtins, error) if error else None


def check_code(queue, case):
    """Runs code on the samples, with NumPy and on the device."""
    code, error = split_error(case)
    assert_agree(
        lambda: Names(samples(), lambda host: host).run(code),
        lambda: Names(samples(), lambda host: cla.to_device(queue, host)).run(code),
        error,
        queue.device,
    )


def lines(text):
    return [line.strip() for line in text.strip().splitlines() if line.strip()]
