"""Runs the same code on NumPy's arrays and on the device's, and compares the outcomes."""

import copy
import pickle
import warnings

import numpy as np
import pytest

import anycl.array as cla


def to_host(value):
    if isinstance(value, tuple | list):
        return [to_host(each) for each in value]
    return value.get() if isinstance(value, cla.Array) else value


def assert_same(got, expected):
    """In shape and dtype, and in value to a few roundings."""
    if isinstance(expected, tuple | list):
        assert len(got) == len(expected)
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
        return
    got, expected = np.asarray(to_host(got)), np.asarray(expected)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind in "fc":
        limits = np.finfo(expected.dtype)
        tolerance = float(limits.eps) * (2 if limits.bits == 16 else 16)
        np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(got, expected)


def assert_agree(on_host, on_device):
    """Both are called. They must give the same, or raise the same kind of error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            expected = on_host()
    except (TypeError, ValueError, IndexError, OverflowError) as error:
        kinds = (TypeError, ValueError, IndexError, OverflowError)
        with pytest.raises(tuple(kind for kind in kinds if isinstance(error, kind))):
            on_device()
        return
    got = on_device()
    is_array = isinstance(expected, np.ndarray) and expected.ndim > 0
    assert isinstance(got, cla.Array) or not is_array, "the result left the device"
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


class _Names(dict):
    """Gives each sample at its first use."""

    def __init__(self, place):
        super().__init__(np=np, f4=np.float32, copy=copy, pickle=pickle)
        self.place = place

    def __missing__(self, name):
        self[name] = self.place(samples()[name])
        return self[name]


def check_code(queue, code):
    """`code` is statements on the samples, separated by ";", and then an expression."""
    statements, _, result = code.rpartition(";")

    def run(place):
        names = _Names(place)
        exec(statements, {}, names)
        return eval(result, {}, names)

    assert_agree(lambda: run(lambda host: host), lambda: run(lambda h: cla.to_device(queue, h)))


def lines(text):
    return [line.strip() for line in text.strip().splitlines() if line.strip()]
